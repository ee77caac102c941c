//! One target across scans, and finding it.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use skillcensus_verify::changes::with_mcp_from;
use skillcensus_verify::model::{Report, Severity, Status, Target};
use skillcensus_verify::rules;
use sqlx::AssertSqlSafe;
use sqlx::types::Json;
use utoipa::ToSchema;

use super::{Cursor, Page, Reader, RowCount, Window, data_version, select, select_ids, select_prepared};
use crate::statistics::Stratum;
use crate::store::Result;
use crate::store::opt_outs::redaction::Redactor;

/// A report, and when it was made.
#[derive(Clone, Debug, Serialize, ToSchema)]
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
    /// In a target's latest report: the scan that last examined MCP, if that is not `scan`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mcp_scan: Option<i32>,
}

/// One scan's result for a target, without the report.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Visit {
    pub scan: i32,
    pub list: String,
    pub status: Status,
    pub serves_mcp_skills: bool,
    /// Whether what it serves over MCP has an error. `status` says nothing of that.
    #[serde(rename(deserialize = "mcp_facets"), deserialize_with = "any_mcp_error")]
    #[schema(rename = "has_mcp_error")]
    pub has_mcp_error: bool,
    pub skills: u32,
    pub checked_at: DateTime<Utc>,
    pub rank: Option<i32>,
    pub stratum: Stratum,
    pub ruleset: i32,
    /// The rulesets under which its evidence has been judged again.
    pub rejudged: Vec<i32>,
}

/// A target of any list, with each channel as it was last examined in a complete scan.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Domain {
    pub target: Target,
    pub status: Option<Status>,
    pub scan: Option<i32>,
    pub serves_mcp_skills: bool,
    /// Whether what it serves over MCP has an error. `status` says nothing of that.
    #[serde(rename(deserialize = "mcp_facets"), deserialize_with = "any_mcp_error")]
    #[schema(rename = "has_mcp_error")]
    pub has_mcp_error: bool,
}

fn any_mcp_error<'de, D: serde::Deserializer<'de>>(facets: D) -> Result<bool, D::Error> {
    let facets = Option::<Vec<String>>::deserialize(facets)?.unwrap_or_default();
    Ok(facets.iter().filter_map(|facet| facet.strip_prefix("fault:")).any(is_mcp_error))
}

/// Takes a value of the facet `fault`.
pub fn is_mcp_error(fault: &str) -> bool {
    fault.strip_prefix("mcp:").and_then(rules::find).is_some_and(|rule| rule.severity == Severity::Error)
}

/// A result judged again from its evidence, beside the original.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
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
pub struct Rejudgement {
    pub ruleset: i32,
    pub judged_at: DateTime<Utc>,
    pub targets: u32,
    /// Those whose report differs from the original.
    pub differing: u32,
}

/// Each of `scans` with its `result` for `target`. Results are keyed by scan first, so this looks one up in each scan.
const RESULTS_OF_TARGET: &str = "
    scans CROSS JOIN LATERAL (
        SELECT report_id, cohort_id, rank, checked_at FROM results
        WHERE scan_id = scans.id AND target_id = target.id LIMIT 1) result";

/// For `target`, its last result on each channel, as `well_known` and `mcp`. It finds the newest scan that has the target.
/// A clock can jump, so times decide only among that scan and those that had not ended when it began.
const LAST_ON_EACH_CHANNEL: &str = "
    LATERAL (
        WITH counted AS MATERIALIZED (
            SELECT id AS scan, last_concurrent_scan, plan -> 'channels' AS channels FROM scans WHERE state = 'complete'
            ORDER BY id DESC)
        SELECT coalesce(max(scan) FILTER (WHERE channel = 'well-known'), max(scan)) AS well_known,
               max(scan) FILTER (WHERE channel = 'mcp') AS mcp
        FROM (VALUES ('well-known'), ('mcp')) AS wanted (channel), LATERAL (
            SELECT scan AS since FROM counted, LATERAL (
                SELECT checked_at FROM results WHERE scan_id = scan AND target_id = target.id LIMIT 1) result
            WHERE channels ? channel LIMIT 1
        ) found, LATERAL (
            SELECT scan FROM counted, LATERAL (
                SELECT checked_at FROM results WHERE scan_id = scan AND target_id = target.id LIMIT 1) result
            WHERE channels ? channel AND coalesce(last_concurrent_scan, scan) >= since ORDER BY checked_at DESC, scan DESC LIMIT 1) newest) last";

const DOMAIN_COLUMNS: &str = "
    target.name AS target, last.well_known AS scan,
    (SELECT status FROM reports WHERE id = (
        SELECT report_id FROM results WHERE scan_id = last.well_known AND target_id = target.id)),
    (SELECT facets FROM cohorts WHERE id = (
        SELECT cohort_id FROM results WHERE scan_id = last.mcp AND target_id = target.id)) AS mcp_facets,
    EXISTS (SELECT FROM cohorts WHERE 'mcp:serves-skills' = ANY (facets) AND id = (
        SELECT cohort_id FROM results WHERE scan_id = last.mcp AND target_id = target.id)) AS serves_mcp_skills";

// The two halves of a search for $1, after the name $2. More conditions on `target` may follow each.
pub(super) const TARGETS_THAT_START: &str = "
    SELECT target.name, target.id FROM visible_targets target
    WHERE target.name >= $1 AND target.name < $1 || chr(127) AND target.name > $2";
pub(super) const PUBLISHERS_THAT_CONTAIN: &str = "
    SELECT publisher.name, target.id
    FROM (SELECT name, target_id FROM visible_publishers WHERE strpos(name, $1) > 1 AND name > $2 ORDER BY name OFFSET 0) publisher,
         LATERAL (SELECT id, tld FROM visible_targets WHERE id = publisher.target_id LIMIT 1) target
    WHERE publisher.name > $2";

/// Spells a search as targets are stored, so that a pasted address or an international name finds its target.
pub(super) fn search_text(typed: &str) -> String {
    match Target::parse(typed) {
        // Half a name, such as `1` or `10.20`, would be read as a short form of an address.
        Ok(target) if !target.is_address() => target.as_str().to_owned(),
        _ => typed.trim().to_lowercase(),
    }
}

impl Reader {
    /// By name.
    pub async fn domains(&self, search: &str, window: &Window) -> Result<Page<Domain>> {
        let sql = format!(
            "WITH found AS (
                 ({TARGETS_THAT_START} ORDER BY name LIMIT $3) UNION ({PUBLISHERS_THAT_CONTAIN} ORDER BY name LIMIT $3))
             SELECT id FROM found ORDER BY name LIMIT $3"
        );
        let query = select_ids(&sql).bind(search_text(search)).bind(window.text()).bind(window.rows());
        let ids = query.fetch_all(&self.pool).await?;
        if ids.is_empty() {
            return Ok(Page::of([], window));
        }
        let sql = format!(
            "SELECT {DOMAIN_COLUMNS} FROM unnest($1::int[]) AS wanted_id,
             LATERAL (SELECT id, name FROM visible_targets WHERE id = wanted_id LIMIT 1) target, {LAST_ON_EACH_CHANNEL}
             ORDER BY target.name"
        );
        let rows = self.all(select_prepared(&sql).bind(ids)).await?;
        Ok(window.page(rows, |row: &Domain| Cursor::new(0, row.target.as_str())))
    }

    pub async fn domain(&self, target: &Target) -> Result<Option<Domain>> {
        let sql =
            format!("SELECT {DOMAIN_COLUMNS} FROM visible_targets target, {LAST_ON_EACH_CHANNEL} WHERE name = $1");
        self.first(select_prepared(&sql).bind(target.as_str())).await
    }

    /// Its results in complete scans, the newest scan first.
    pub async fn history(&self, target: &Target, window: &Window) -> Result<Page<Visit>> {
        let sql = format!(
            "SELECT scans.id AS scan, lists.name AS list, status, skills, checked_at, rank, stratum, scans.ruleset,
                    facets AS mcp_facets, 'mcp:serves-skills' = ANY (facets) AS serves_mcp_skills, ARRAY (
                 SELECT ruleset FROM rejudged WHERE scan_id = scans.id AND target_id = target.id ORDER BY ruleset) AS rejudged
             FROM visible_targets target CROSS JOIN {RESULTS_OF_TARGET} JOIN lists ON lists.id = scans.list_id
             JOIN reports ON reports.id = result.report_id JOIN cohorts ON cohorts.id = result.cohort_id
             WHERE target.name = $1 AND scans.state = 'complete' AND scans.id < $2
             ORDER BY scans.id DESC LIMIT $3"
        );
        let rows =
            self.all(select_prepared(&sql).bind(target.as_str()).bind(window.below()).bind(window.rows())).await?;
        Ok(window.page(rows, |visit: &Visit| Cursor::at(visit.scan)))
    }

    pub async fn newest_visit(&self, target: &Target) -> Result<Option<Visit>> {
        Ok(self.history(target, &Window::first(1)).await?.data.pop())
    }

    /// The target's report in `scan`, or else each channel as a complete scan last examined it. With a `ruleset`, it is
    /// the report as rejudged under that.
    pub async fn report(
        &self,
        target: &Target,
        scan: Option<i32>,
        ruleset: Option<i32>,
    ) -> Result<Option<Observation>> {
        if scan.is_some() || ruleset.is_some() {
            return self.report_in(target, scan, ruleset).await;
        }
        let sql = format!("SELECT well_known, mcp FROM visible_targets target, {LAST_ON_EACH_CHANNEL} WHERE name = $1");
        let query = sqlx::query_as(AssertSqlSafe(sql)).bind(target.as_str());
        let Some((Some(scan), mcp_scan)) = query.fetch_optional(&self.pool).await? else { return Ok(None) };
        let seen = self.report_in(target, Some(scan), None).await?;
        let Some(mcp_scan) = Option::filter(mcp_scan, |other| *other != scan) else { return Ok(seen) };
        Ok(seen.zip(self.report_in(target, Some(mcp_scan), None).await?).map(|(seen, other)| Observation {
            report: with_mcp_from(seen.report, other.report),
            mcp_scan: Some(mcp_scan),
            ..seen
        }))
    }

    async fn report_in(&self, target: &Target, scan: Option<i32>, ruleset: Option<i32>) -> Result<Option<Observation>> {
        let sql = format!(
            "SELECT (SELECT body FROM reports WHERE id = coalesce(rejudged.report_id, result.report_id)), scans.id,
                    coalesce(rejudged.ruleset, scans.ruleset), result.checked_at, result.rank,
                    (SELECT to_json(stratum) FROM cohorts WHERE id = result.cohort_id), to_json(state)
             FROM visible_targets target CROSS JOIN {RESULTS_OF_TARGET}
             LEFT JOIN rejudged ON rejudged.scan_id = scans.id AND rejudged.target_id = target.id AND rejudged.ruleset = $3
             WHERE target.name = $1 AND ($2::int IS NULL AND state = 'complete' OR scans.id = $2)
               AND ($3 IS NULL OR rejudged.ruleset = $3)
             ORDER BY scans.id DESC LIMIT 1"
        );
        let query = sqlx::query_as(AssertSqlSafe(sql)).bind(target.as_str()).bind(scan).bind(ruleset);
        let row: Option<(String, _, _, _, _, _, _)> = query.fetch_optional(&self.pool).await?;
        let Some((body, scan, ruleset, checked_at, rank, Json(stratum), Json(state))) = row else { return Ok(None) };
        data_version::note_if_unfinished(state);
        let report = Redactor::load(&self.pool).await?.report(target.as_str(), &body)?;
        Ok(Some(Observation { report, scan, ruleset, checked_at, rank, stratum, mcp_scan: None }))
    }

    /// Oldest ruleset first.
    pub async fn rejudgements(&self, scan: i32) -> Result<Vec<Rejudgement>> {
        let sql = "
            SELECT ruleset, max(judged_at) AS judged_at, count(*) AS targets, count(*) FILTER (
                WHERE report_id <> (SELECT report_id FROM results WHERE scan_id = $1 AND target_id = rejudged.target_id)
            ) AS differing
            FROM rejudged WHERE scan_id = $1 GROUP BY ruleset ORDER BY ruleset";
        self.all(select(sql).bind(scan)).await
    }

    pub async fn count_rejudged(&self, scan: i32, ruleset: i32, differs: Option<bool>) -> Result<RowCount> {
        let sql = "
            SELECT count(*) FILTER (WHERE NOT is_withheld) AS shown, count(*) FILTER (WHERE is_withheld) AS withheld
            FROM (SELECT target_id IN (SELECT id FROM withheld_targets) AS is_withheld FROM rejudged
                  WHERE scan_id = $1 AND ruleset = $2 AND ($3::bool IS NULL OR $3 = (
                      report_id <> (SELECT report_id FROM results WHERE scan_id = $1 AND target_id = rejudged.target_id)))) fitting";
        Ok(self.first(select(sql).bind(scan).bind(ruleset).bind(differs)).await?.unwrap_or_default())
    }

    pub async fn rejudged(
        &self,
        scan: i32,
        ruleset: i32,
        differs: Option<bool>,
        window: &Window,
    ) -> Result<Page<Rejudged>> {
        #[derive(Deserialize)]
        struct RejudgedRow {
            target_id: i32,
            #[serde(flatten)]
            rejudged: Rejudged,
        }
        let sql = "
            SELECT target_id, (SELECT name FROM visible_targets WHERE id = rejudged.target_id) AS target, ruleset,
                   report_id <> original_id AS differs, (SELECT status FROM reports WHERE id = rejudged.report_id),
                   (SELECT status FROM reports WHERE id = original_id) AS original_status
            FROM rejudged, LATERAL (
                SELECT report_id AS original_id FROM visible_results WHERE scan_id = $1 AND target_id = rejudged.target_id LIMIT 1) result
            WHERE scan_id = $1 AND ruleset = $2 AND ($3::bool IS NULL OR (report_id <> original_id) = $3)
              AND target_id > $4
            ORDER BY target_id LIMIT $5";
        let query = select(sql).bind(scan).bind(ruleset).bind(differs).bind(window.above()).bind(window.rows());
        Ok(window.page(self.all(query).await?, |row: &RejudgedRow| Cursor::at(row.target_id)).map(|row| row.rejudged))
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
