//! One target across scans, and finding it.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Cursor, Page, Reader, Result, Window, select};
use crate::model::{Report, Status, Target};
use crate::store::{Stratum, read_report};

/// A report, and when it was made.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Observation {
    #[serde(flatten)]
    pub report: Report,
    pub scan: i32,
    /// The version of the rules that gave this report.
    pub ruleset: i32,
    pub checked_at: DateTime<Utc>,
    /// Its rank in the scan's list.
    pub rank: Option<i32>,
    pub stratum: Stratum,
}

/// One scan's result for a target, without the report.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Visit {
    pub scan: i32,
    pub list: String,
    pub status: Status,
    pub skills: u32,
    pub checked_at: DateTime<Utc>,
    pub rank: Option<i32>,
    pub stratum: Stratum,
    pub ruleset: i32,
    /// The rulesets under which its evidence has been judged again.
    pub rejudged: Vec<i32>,
}

/// A target of any list, with its newest result if it has one.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Domain {
    pub target: Target,
    pub status: Option<Status>,
    pub scan: Option<i32>,
}

/// A result judged again from its evidence, beside the original.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Rejudged {
    pub target: Target,
    pub ruleset: i32,
    pub status: Status,
    pub original_status: Status,
    /// Whether anything in the two reports differs.
    pub differs: bool,
}

/// How many of a scan's results were judged again under one ruleset.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Rejudgement {
    pub ruleset: i32,
    pub judged_at: DateTime<Utc>,
    pub targets: u32,
    /// Those whose report differs from the original.
    pub differing: u32,
}

#[derive(Deserialize)]
struct StoredReport {
    body: String,
    scan: i32,
    ruleset: i32,
    checked_at: DateTime<Utc>,
    rank: Option<i32>,
    stratum: Stratum,
}

/// The results of target `t`, as `r`, with their scans as `s`. Results are keyed by scan first, so it probes each scan.
const RESULTS_OF_TARGET: &str =
    "scans s CROSS JOIN LATERAL (SELECT * FROM results WHERE scan_id = s.id AND target_id = t.id LIMIT 1) r";

/// A search as targets are spelled: a pasted address or an international name finds its target.
pub(super) fn search_text(typed: &str) -> String {
    match Target::parse(typed) {
        // Half a name, such as `1` or `10.20`, would be read as a short form of an address.
        Ok(target) if !target.is_address() => target.as_str().to_owned(),
        _ => typed.trim().to_lowercase(),
    }
}

/// Rows of (name, id) for the targets `t` that start with `search`, and the publishers that contain it. All the
/// arguments are SQL.
pub(super) fn names_that_fit(search: &str, after: &str, length: &str, also: &str) -> String {
    format!(
        "(SELECT t.name, t.id FROM targets t
          WHERE t.name >= {search} AND t.name < {search} || chr(127) AND t.name > {after} AND NOT t.withheld AND {also}
          ORDER BY t.name LIMIT {length})
         UNION
         (SELECT p.name, t.id
          FROM (SELECT * FROM publishers WHERE strpos(name, {search}) > 1 AND name > {after} ORDER BY name OFFSET 0) p,
               LATERAL (SELECT * FROM targets WHERE id = p.target_id LIMIT 1) t
          WHERE NOT t.withheld AND {also} ORDER BY p.name LIMIT {length})"
    )
}

impl Reader {
    /// By name.
    pub async fn domains(&self, search: &str, window: &Window) -> Result<Page<Domain>> {
        let sql = format!(
            "SELECT t.name AS target, latest.* FROM ({} ORDER BY 1 LIMIT $3) t LEFT JOIN LATERAL (
                 SELECT (SELECT status FROM reports WHERE id = r.report_id), s.id AS scan FROM {RESULTS_OF_TARGET}
                 ORDER BY s.id DESC LIMIT 1) latest ON true
             ORDER BY t.name",
            names_that_fit("$1", "$2", "$3", "true")
        );
        let rows = self.all(select(&sql).bind(search_text(search)).bind(window.text()).bind(window.rows())).await?;
        Ok(window.page(rows, |row: &Domain| Cursor::new(0, row.target.as_str())))
    }

    /// Newest first.
    pub async fn history(&self, target: &Target, window: &Window) -> Result<Page<Visit>> {
        let sql = format!(
            "SELECT s.id AS scan, l.name AS list, p.status, p.skills, r.checked_at, r.rank, c.stratum, s.ruleset,
                    ARRAY (SELECT ruleset FROM rejudged WHERE scan_id = s.id AND target_id = t.id ORDER BY 1) AS rejudged
             FROM targets t CROSS JOIN {RESULTS_OF_TARGET}
             JOIN lists l ON l.id = s.list_id JOIN reports p ON p.id = r.report_id JOIN cohorts c ON c.id = r.cohort_id
             WHERE t.name = $1 AND NOT t.withheld AND s.id < $2 ORDER BY s.id DESC LIMIT $3"
        );
        let rows = self.all(select(&sql).bind(target.as_str()).bind(window.below()).bind(window.rows())).await?;
        Ok(window.page(rows, |visit: &Visit| Cursor::at(visit.scan)))
    }

    pub async fn newest_visit(&self, target: &Target) -> Result<Option<Visit>> {
        Ok(self.history(target, &Window::first(1)).await?.data.pop())
    }

    /// The target's report in `scan`, or else its newest; as rejudged under `ruleset`, or else the original.
    pub async fn report(
        &self,
        target: &Target,
        scan: Option<i32>,
        ruleset: Option<i32>,
    ) -> Result<Option<Observation>> {
        let sql = format!(
            "SELECT (SELECT body FROM reports WHERE id = coalesce(j.report_id, r.report_id)), s.id AS scan,
                    coalesce(j.ruleset, s.ruleset) AS ruleset, r.checked_at, r.rank,
                    (SELECT stratum FROM cohorts WHERE id = r.cohort_id)
             FROM targets t CROSS JOIN {RESULTS_OF_TARGET}
             LEFT JOIN rejudged j ON j.scan_id = s.id AND j.target_id = t.id AND j.ruleset = $3
             WHERE t.name = $1 AND NOT t.withheld AND ($2 IS NULL OR s.id = $2) AND ($3 IS NULL OR j.ruleset = $3)
             ORDER BY s.id DESC LIMIT 1"
        );
        let stored = self.first(select(&sql).bind(target.as_str()).bind(scan).bind(ruleset)).await?;
        let Some(StoredReport { body, scan, ruleset, checked_at, rank, stratum }) = stored else { return Ok(None) };
        Ok(Some(Observation { report: read_report(target.as_str(), &body)?, scan, ruleset, checked_at, rank, stratum }))
    }

    /// Oldest ruleset first.
    pub async fn rejudgements(&self, scan: i32) -> Result<Vec<Rejudgement>> {
        let sql = "
            SELECT ruleset, max(judged_at) AS judged_at, count(*) AS targets, count(*) FILTER (
                WHERE j.report_id <> (SELECT report_id FROM results WHERE scan_id = $1 AND target_id = j.target_id)
            ) AS differing
            FROM rejudged j WHERE scan_id = $1 GROUP BY ruleset ORDER BY ruleset";
        self.all(select(sql).bind(scan)).await
    }

    pub async fn rejudged(
        &self,
        scan: i32,
        ruleset: i32,
        differs: Option<bool>,
        window: &Window,
    ) -> Result<Page<Rejudged>> {
        #[derive(Deserialize)]
        struct Row {
            target_id: i32,
            #[serde(flatten)]
            rejudged: Rejudged,
        }
        let sql = "
            SELECT j.target_id, (SELECT name FROM targets WHERE id = j.target_id) AS target, j.ruleset,
                   j.report_id <> r.report_id AS differs, (SELECT status FROM reports WHERE id = j.report_id),
                   (SELECT status FROM reports WHERE id = r.report_id) AS original_status
            FROM rejudged j, LATERAL (SELECT * FROM results WHERE scan_id = $1 AND target_id = j.target_id LIMIT 1) r
            WHERE j.scan_id = $1 AND j.ruleset = $2 AND ($3 IS NULL OR (j.report_id <> r.report_id) = $3)
              AND j.target_id > $4 AND j.target_id NOT IN (SELECT id FROM targets WHERE withheld)
            ORDER BY j.target_id LIMIT $5";
        let query = select(sql).bind(scan).bind(ruleset).bind(differs).bind(window.above()).bind(window.rows());
        Ok(window.page(self.all(query).await?, |row: &Row| Cursor::at(row.target_id)).map(|row| row.rejudged))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_is_spelled_as_targets_are() {
        for (typed, spelled) in [
            (" Alpha", "alpha"),
            ("https://Alpha.test/docs/", "alpha.test/docs"),
            ("bücher.test", "xn--bcher-kva.test"),
            ("360", "360"),
        ] {
            assert_eq!(search_text(typed), spelled);
        }
    }
}
