//! Starts afresh the unfinished scans that can never end, and so would block their lists.

use skillcensus_verify::model::Plan;
use skillcensus_verify::rules::RULESET;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::scans::{end, start};
use super::{ScanSpec, ScanState};
use crate::store::{Result, Store};

/// The scans that an earlier ruleset than $1 began, and those that wait for a time noted under a clock that ran ahead.
const OUTDATED_SCANS: &str = "
    scans WHERE state IN ('queued', 'running', 'paused') AND (ruleset < $1 OR ruleset = $1 AND now() + interval '1 day' < greatest(
        started_at, resume_at, (SELECT max(not_before) FROM batches WHERE scan_id = scans.id),
        (SELECT max(not_before) FROM waiting WHERE scan_id = scans.id)))";

impl Store {
    /// Each new scan probes for what the old one did.
    pub(crate) async fn restart_outdated_scans(&self) -> Result<()> {
        let query = format!(
            "SELECT id, (SELECT name FROM lists WHERE id = list_id), plan, subdomains, vantage FROM {OUTDATED_SCANS}"
        );
        let outdated = sqlx::query_as(sqlx::AssertSqlSafe(query)).bind(RULESET).fetch_all(&self.pool).await?;
        for row in outdated {
            let (id, list, Json(plan), subdomains, vantage): (i32, String, Json<Plan>, _, _) = row;
            let mut tx = self.begin_brief().await?;
            // The list's row is locked before the scan's, as when any scan starts.
            sqlx::query("SELECT FROM lists WHERE name = $1 FOR NO KEY UPDATE").bind(&list).execute(&mut *tx).await?;
            if cancel_if_outdated(&mut tx, id).await? {
                start(&mut tx, &list, &ScanSpec { plan: Plan { subdomains, ..plan }, vantage }, None).await?;
            }
            tx.commit().await?;
        }
        Ok(())
    }
}

pub(super) async fn cancel_if_outdated(db: &mut PgConnection, scan: i32) -> Result<bool> {
    let query = format!("SELECT ruleset FROM {OUTDATED_SCANS} AND id = $2 FOR NO KEY UPDATE");
    let query = sqlx::query_scalar::<_, i32>(sqlx::AssertSqlSafe(query)).bind(RULESET).bind(scan);
    let Some(ruleset) = query.fetch_optional(&mut *db).await? else { return Ok(false) };
    let cause = if ruleset < RULESET { "it was begun under an earlier ruleset" } else { "the clock has gone back" };
    tracing::warn!(scan, "cancelling a scan and starting it afresh, because {cause}");
    end(db, scan, ScanState::Cancelled).await?;
    Ok(true)
}
