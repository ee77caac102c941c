//! A whole scan, a page at a time. No connection is held between pages, so a slow download holds up nothing.

use chrono::{DateTime, Utc};

use crate::store::opt_outs::redaction::Redactor;
use crate::store::write::reports::stored_body;
use crate::store::{Result, Store};

const PAGE_ROWS: i64 = 2_000;
/// Reports up to this size come with the page. Larger ones are fetched singly, until the page has `PAGE_BYTES` of them.
const SMALL_REPORT_BYTES: i32 = 2_048;
const PAGE_BYTES: usize = 2 << 20;

#[derive(Debug, sqlx::FromRow)]
pub(crate) struct ExportedResult {
    /// Where the next page starts.
    pub(crate) target_id: i32,
    pub(crate) target: String,
    pub(crate) rank: Option<i32>,
    pub(crate) stratum: String,
    pub(crate) checked_at: DateTime<Utc>,
    report_id: i32,
    /// As JSON.
    pub(crate) report: String,
}

impl Store {
    /// The newest complete scan, of one list or of any.
    pub async fn newest_complete_scan(&self, list: Option<&str>) -> Result<Option<i32>> {
        let query = "
            SELECT max(scans.id) FROM scans JOIN lists ON lists.id = scans.list_id
            WHERE scans.state = 'complete' AND lists.name = coalesce($1, lists.name)";
        Ok(sqlx::query_scalar(query).bind(list).fetch_one(&self.pool).await?)
    }

    /// The results after the target with id `after`, without those that have opted out. Empty at the end.
    pub(crate) async fn export_page(
        &self,
        scan: i32,
        after: i32,
        only_with_skills: bool,
    ) -> Result<Vec<ExportedResult>> {
        // OFFSET 0 keeps each join a look-up by key. A hash or merge join would read whole tables for every page.
        let query = "
            WITH remaining AS (
                SELECT target_id, rank, checked_at, report_id, cohort_id FROM results
                WHERE scan_id = $1 AND target_id > $2 ORDER BY target_id
            )
            SELECT target_id, target.name AS target, rank, cohort.stratum, checked_at, report_id, report.body AS report
            FROM remaining,
            LATERAL (SELECT CASE WHEN octet_length(body) <= $4 THEN body ELSE '' END AS body FROM reports
                     WHERE id = remaining.report_id AND (skills > 0 OR NOT $3) OFFSET 0) report,
            LATERAL (SELECT name FROM visible_targets WHERE id = remaining.target_id OFFSET 0) target,
            LATERAL (SELECT stratum FROM cohorts WHERE id = remaining.cohort_id OFFSET 0) cohort
            ORDER BY target_id LIMIT $5";
        let query = sqlx::query_as(query).bind(scan).bind(after).bind(only_with_skills);
        let rows: Vec<ExportedResult> = query.bind(SMALL_REPORT_BYTES).bind(PAGE_ROWS).fetch_all(&self.pool).await?;
        let redactor = Redactor::load(&self.pool).await?;
        let (mut page, mut bytes) = (Vec::with_capacity(rows.len()), 0);
        for mut row in rows {
            if row.report.is_empty() {
                row.report = stored_body(&self.pool, row.report_id).await?;
                bytes += row.report.len();
            }
            row.report = redactor.json(&row.target, &row.report)?;
            page.push(row);
            if bytes >= PAGE_BYTES {
                break;
            }
        }
        Ok(page)
    }

    /// How many of the scan's results are withheld, and a digest of all that can change its exports.
    pub(crate) async fn scan_fingerprint(&self, scan: i32) -> Result<(i64, String)> {
        let query = "
            SELECT count(*), encode(sha256(coalesce(string_agg(int4send(id), '' ORDER BY id), '') || convert_to(concat(
                (SELECT concat_ws(' ', id, extract(epoch FROM started_at), pruned_at IS NULL) FROM scans WHERE id = $1),
                (SELECT extract(epoch FROM made_at) FROM marks WHERE key = 'purged'),
                ARRAY(SELECT id FROM exclusions ORDER BY id)), 'UTF8')), 'hex')
            FROM withheld_targets targets WHERE EXISTS (SELECT FROM results WHERE scan_id = $1 AND target_id = targets.id OFFSET 0)";
        Ok(sqlx::query_as(query).bind(scan).fetch_one(&self.pool).await?)
    }

    /// A digest of all that can change the export of the whole study.
    pub(crate) async fn study_fingerprint(&self) -> Result<String> {
        let query = "
            SELECT encode(sha256(convert_to(json_build_array(
                (SELECT json_agg(json_build_array(id, extract(epoch FROM started_at), pruned_at IS NULL) ORDER BY id)
                 FROM scans WHERE state = 'complete'),
                (SELECT json_agg(id ORDER BY id) FROM withheld_targets),
                (SELECT json_agg(id ORDER BY id) FROM exclusions),
                (SELECT json_agg(extract(epoch FROM made_at) ORDER BY key) FROM marks WHERE key IN ('purged', 'simulated')))::text, 'UTF8')), 'hex')";
        Ok(sqlx::query_scalar(query).fetch_one(&self.pool).await?)
    }
}
