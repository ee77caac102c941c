//! Reports, stored once for all the hosts that answer alike.

use std::collections::HashMap;

use skillcensus_verify::model::{Report, Sha256, Status, Target};
use sqlx::{PgConnection, PgExecutor};

use crate::statistics::facets_of;
use crate::store::{Result, column};

/// Stands for the target's host. JSON never holds a raw control character, so the exchange is exactly reversible.
const HOST: &str = "\u{1}";

/// The report that `body` (`reports.body` or `checks.report`) stands for at `target`.
pub(crate) fn read_report(target: &str, body: &str) -> Result<Report> {
    Ok(serde_json::from_str(&report_json(target, body))?)
}

/// As [`read_report`], but left as JSON text.
pub(crate) fn report_json(target: &str, body: &str) -> String {
    body.replace(HOST, Target::from_stored(target.to_owned()).host())
}

/// The inverse of [`read_report`].
pub(crate) fn report_body(report: &Report) -> Result<String> {
    Ok(serde_json::to_string(report)?.replace(report.target.host(), HOST))
}

/// A report in the form in which it is stored and counted.
#[derive(Debug)]
pub(crate) struct StorableReport {
    pub(crate) hash: Sha256,
    pub(crate) status: Status,
    pub(crate) mcp_conclusive: bool,
    pub(crate) facets: Vec<String>,
    skills: i32,
    /// The snapshots that must be kept for as long as it is.
    pub(crate) snapshots: Vec<Sha256>,
    pub(crate) body: String,
}

impl StorableReport {
    /// The text that equal answers share, and its hash.
    pub(crate) fn key(report: &Report) -> Result<(Sha256, String)> {
        report_body(report).map(|body| (Sha256::of(&body), body))
    }

    pub(crate) fn new(report: &Report, (hash, body): (Sha256, String)) -> Self {
        let (status, mcp_conclusive) = (report.status, report.mcp_conclusive == Some(true));
        let (facets, skills) = (facets_of(report), report.skills.len() as i32);
        let snapshots = report.skills.iter().filter_map(|skill| skill.snapshot.or(skill.content)).collect();
        Self { hash, status, mcp_conclusive, facets, skills, snapshots, body }
    }

    pub(crate) fn of(report: &Report) -> Result<Self> {
        Ok(Self::new(report, Self::key(report)?))
    }

    /// Orders two tries: first by what they tell about the index, then about its artifacts, then about MCP.
    pub(crate) fn how_much_was_seen(&self) -> impl Ord + use<> {
        (self.status.is_conclusive(), self.status != Status::Unverified, self.mcp_conclusive)
    }
}

pub(crate) async fn stored_body(db: impl PgExecutor<'_>, id: i32) -> Result<String> {
    Ok(sqlx::query_scalar("SELECT body FROM reports WHERE id = $1").bind(id).fetch_one(db).await?)
}

pub(crate) async fn load_report(db: &mut PgConnection, target: &str, id: i32) -> Result<Report> {
    read_report(target, &stored_body(db, id).await?)
}

/// The id of each report, storing those that are new. Share `Lock::Content` until something refers to them.
pub(crate) async fn report_ids(db: &mut PgConnection, reports: &[&StorableReport]) -> Result<HashMap<Sha256, i32>> {
    let mut ids = find(db, reports).await?;
    let mut new: Vec<_> = reports.iter().copied().filter(|report| !ids.contains_key(&report.hash)).collect();
    if !new.is_empty() {
        // All writers insert in the same order, so that they cannot deadlock.
        new.sort_by_key(|report| report.hash);
        sqlx::query(
            "INSERT INTO reports (hash, status, mcp_conclusive, skills, body, snapshots)
             SELECT hash, status, mcp_conclusive, skills, body,
                    ARRAY(SELECT decode(digest, 'hex') FROM string_to_table(snapshots, ' ') AS digest)
             FROM unnest($1::bytea[], $2::text[], $3::bool[], $4::int[], $5::text[], $6::text[])
                 AS given (hash, status, mcp_conclusive, skills, body, snapshots)
             ON CONFLICT DO NOTHING",
        )
        .bind(column(&new, |report| report.hash.as_bytes()))
        .bind(column(&new, |report| report.status.as_str()))
        .bind(column(&new, |report| report.mcp_conclusive))
        .bind(column(&new, |report| report.skills))
        .bind(column(&new, |report| report.body.as_str()))
        .bind(column(&new, |report| column(&report.snapshots, Sha256::hex).join(" ")))
        .execute(&mut *db)
        .await?;
        ids.extend(find(db, &new).await?);
    }
    Ok(ids)
}

pub(crate) async fn report_id(db: &mut PgConnection, report: &StorableReport) -> Result<i32> {
    Ok(report_ids(db, &[report]).await?[&report.hash])
}

async fn find(db: &mut PgConnection, reports: &[&StorableReport]) -> Result<HashMap<Sha256, i32>> {
    let rows: Vec<([u8; 32], i32)> = sqlx::query_as("SELECT hash, id FROM reports WHERE hash = ANY($1)")
        .bind(column(reports, |report| report.hash.as_bytes()))
        .fetch_all(db)
        .await?;
    Ok(rows.into_iter().map(|(hash, id)| (hash.into(), id)).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn report(target: &str, quoted: &str) -> Report {
        let request = serde_json::json!({"method": "GET", "url": quoted, "redirects": []});
        let report = serde_json::json!({
            "target": target, "status": "absent", "findings": [], "skills": [], "indexes": [], "mcp": [], "links": [],
            "requests": [request],
        });
        serde_json::from_value(report).unwrap()
    }

    #[test]
    fn the_index_counts_before_its_artifacts_and_those_before_mcp() {
        let seen = |(status, mcp)| {
            let report = Report { status, mcp_conclusive: Some(mcp), ..report("alpha.test", "") };
            StorableReport::of(&report).unwrap().how_much_was_seen()
        };
        let tries =
            [(Status::Blocked, true), (Status::Unverified, true), (Status::Broken, false), (Status::Absent, true)];
        assert!(tries.map(seen).is_sorted_by(|less, more| less < more));
    }

    #[test]
    fn hosts_that_answer_alike_share_a_body() {
        let body = |host| report_body(&report(host, &format!("https://www.{host}/robots.txt"))).unwrap();
        assert_eq!(body("alpha.test"), body("beta.example"));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_text_comes_back_as_it_was(quoted in r"(n\.t|\.t|[\x00\x01\n\\n.t]){0,12}") {
            let report = report("n.t", &quoted);
            prop_assert_eq!(read_report("n.t", &report_body(&report).unwrap()).unwrap(), report);
        }
    }
}
