//! Starting, pausing and ending scans.

use chrono::{DateTime, Utc};
use skillcensus_verify::model::Plan;
use skillcensus_verify::rules::RULESET;
use skillcensus_verify::words;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::batches::plan_batches;
use super::jobs::{dequeue_batches, enqueue_batches};
use super::pauses::retry_delay;
use super::restart::cancel_if_outdated;
use crate::store::summaries::counts;
use crate::store::{Result, Store, StoreError};

words! {
    pub enum ScanState {
        Queued = "queued",
        Running = "running",
        /// Stopped by a fault on our side. Workers try it again later.
        Paused = "paused",
        /// It ended, but saw too little of its list. It counts nowhere unless the operator accepts it.
        Held = "held",
        Complete = "complete",
        /// The operator took it out of every figure.
        Retracted = "retracted",
        Cancelled = "cancelled",
    }
}

impl ScanState {
    pub const fn is_finished(self) -> bool {
        !matches!(self, Self::Queued | Self::Running | Self::Paused)
    }

    pub(crate) const fn is_active(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }
}

/// What a new scan probes for. It keeps this to its end, whichever workers take part.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScanSpec {
    pub plan: Plan,
    /// The operator's label for where the scan runs from.
    pub vantage: Option<String>,
}

impl ScanSpec {
    pub fn new(plan: Plan, vantage: Option<String>) -> Self {
        Self { plan: Plan { obey_robots: true, ..plan }, vantage }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Started {
    pub id: i32,
    /// The list had an unfinished scan, which goes on with the settings that it began with.
    pub resumed: bool,
}

impl Store {
    /// Queues a scan of a list, or resumes its unfinished one.
    pub async fn start_scan(&self, list: &str, spec: &ScanSpec) -> Result<Started> {
        self.tidy_partitions().await?;
        let mut tx = self.begin_brief().await?;
        let started = start(&mut tx, list, spec, None).await?;
        tx.commit().await?;
        Ok(started)
    }

    /// Queues a scan that records its times as if it had begun `at`, and marks the database as simulated for good.
    pub async fn start_simulated_scan(&self, list: &str, spec: &ScanSpec, at: DateTime<Utc>) -> Result<Started> {
        let mut tx = self.begin_brief().await?;
        sqlx::query("INSERT INTO marks (key) VALUES ('simulated') ON CONFLICT DO NOTHING").execute(&mut *tx).await?;
        let started = start(&mut tx, list, spec, Some(at)).await?;
        tx.commit().await?;
        Ok(started)
    }

    /// Ends an unfinished or held scan, keeping the results that it has. Returns the state that the scan was in.
    pub async fn cancel_scan(&self, scan: i32) -> Result<ScanState> {
        let mut tx = self.begin_brief().await?;
        let state = lock(&mut tx, scan).await?;
        if !state.is_finished() || state == ScanState::Held {
            end(&mut tx, scan, ScanState::Cancelled).await?;
        }
        tx.commit().await?;
        Ok(state)
    }

    pub(crate) async fn pause_scan(&self, scan: i32, reason: &str) -> Result<()> {
        let mut tx = self.begin_brief().await?;
        if lock(&mut tx, scan).await?.is_active() {
            pause(&mut tx, scan, reason).await?;
        }
        Ok(tx.commit().await?)
    }

    /// Paused scans that have waited long enough.
    pub(crate) async fn scans_to_retry(&self) -> Result<Vec<i32>> {
        let query = "SELECT id FROM scans WHERE state = 'paused' AND resume_at <= now() AND ruleset = $1";
        Ok(sqlx::query_scalar(query).bind(RULESET).fetch_all(&self.pool).await?)
    }

    /// The unfinished scans that a later version began, each with its ruleset.
    pub(crate) async fn scans_of_later_rulesets(&self) -> Result<Vec<(i32, i32)>> {
        let query = "SELECT id, ruleset FROM scans WHERE state IN ('queued', 'running', 'paused') AND ruleset > $1";
        Ok(sqlx::query_as(query).bind(RULESET).fetch_all(&self.pool).await?)
    }

    pub(crate) async fn retry_scan(&self, scan: i32) -> Result<()> {
        let mut tx = self.begin_brief().await?;
        resume(&mut tx, scan).await?;
        Ok(tx.commit().await?)
    }
}

pub(crate) async fn start(
    db: &mut PgConnection,
    list: &str,
    spec: &ScanSpec,
    at: Option<DateTime<Utc>>,
) -> Result<Started> {
    // The lock keeps out a second start, and an import that would drop this edition's members.
    let query = "SELECT id, edition_id FROM lists WHERE name = $1 AND edition_id IS NOT NULL FOR NO KEY UPDATE";
    let found: Option<(i32, i32)> = sqlx::query_as(query).bind(list).fetch_optional(&mut *db).await?;
    let (list_id, edition) = found.ok_or_else(|| StoreError::NoSuchList(list.to_owned()))?;

    let query = "SELECT id, ruleset FROM scans WHERE list_id = $1 AND state IN ('queued', 'running', 'paused') FOR NO KEY UPDATE";
    if let Some((id, ruleset)) = sqlx::query_as(query).bind(list_id).fetch_optional(&mut *db).await? {
        if ruleset > RULESET {
            return Err(StoreError::OtherRuleset { scan: id, ruleset });
        }
        if !cancel_if_outdated(db, id).await? {
            resume(db, id).await?;
            return Ok(Started { id, resumed: true });
        }
    }
    let id = sqlx::query_scalar(
        "INSERT INTO scans (list_id, edition_id, plan, subdomains, ruleset, started_at, backdated, vantage, version, provenance)
         VALUES ($1, $2, $3, $4, $5, coalesce($6, now()), make_interval(secs => coalesce(extract(epoch FROM now() - $6), 0)), $7, $8,
                 (SELECT provenance FROM lists WHERE id = $1))
         RETURNING id",
    )
    .bind(list_id)
    .bind(edition)
    .bind(Json(&spec.plan))
    .bind(&spec.plan.subdomains)
    .bind(RULESET)
    .bind(at)
    .bind(&spec.vantage)
    .bind(env!("CARGO_PKG_VERSION"))
    .fetch_one(&mut *db)
    .await?;
    plan_batches(db, id).await?;
    enqueue_batches(db, id).await?;
    Ok(Started { id, resumed: false })
}

/// Every writer of a scan takes this lock first.
pub(crate) async fn lock(db: &mut PgConnection, scan: i32) -> Result<ScanState> {
    let query = sqlx::query_scalar("SELECT state FROM scans WHERE id = $1 FOR NO KEY UPDATE").bind(scan);
    let state: Option<String> = query.fetch_optional(db).await?;
    Ok(state.ok_or(StoreError::NoSuchScan(scan))?.parse()?)
}

pub(crate) async fn pause(db: &mut PgConnection, scan: i32, reason: &str) -> Result<()> {
    let pauses = sqlx::query_scalar("SELECT pauses FROM scans WHERE id = $1").bind(scan).fetch_one(&mut *db).await?;
    let query = "
        UPDATE scans SET state = 'paused', pause_reason = $2, pauses = pauses + 1,
                         resume_at = now() + make_interval(secs => $3)
        WHERE id = $1";
    sqlx::query(query).bind(scan).bind(reason).bind(retry_delay(pauses).as_secs_f64()).execute(&mut *db).await?;
    tracing::warn!(scan, reason, "scan paused");
    metrics::counter!("skillcensus_scan_pauses_total").increment(1);
    dequeue_batches(db, scan).await
}

async fn resume(db: &mut PgConnection, scan: i32) -> Result<()> {
    let query =
        "UPDATE scans SET state = 'queued', pause_reason = NULL, resume_at = NULL WHERE id = $1 AND state = 'paused'";
    if sqlx::query(query).bind(scan).execute(&mut *db).await?.rows_affected() > 0 {
        enqueue_batches(db, scan).await?;
    }
    Ok(())
}

/// Gives a scan its last state, and drops what only an unfinished scan needs.
pub(crate) async fn end(db: &mut PgConnection, scan: i32, state: ScanState) -> Result<()> {
    dequeue_batches(db, scan).await?;
    let query = "
        WITH no_batches AS (DELETE FROM batches WHERE scan_id = $1),
             no_waiting AS (DELETE FROM waiting WHERE scan_id = $1),
             no_witnesses AS (DELETE FROM witnesses WHERE scan_id = $1),
             no_members AS (
                 DELETE FROM members WHERE edition_id = (
                     SELECT scans.edition_id FROM scans JOIN lists ON lists.id = scans.list_id
                     WHERE scans.id = $1 AND lists.edition_id <> scans.edition_id))
        UPDATE scans SET state = $2, finished_at = coalesce(finished_at, clock_timestamp() - backdated),
                         last_concurrent_scan = coalesce(last_concurrent_scan, (SELECT max(id) FROM scans)),
                         pause_reason = NULL, resume_at = NULL, busiest_addresses = NULL, busiest_hosts = NULL
        WHERE id = $1";
    sqlx::query(query).bind(scan).bind(state.as_str()).execute(&mut *db).await?;
    counts::trim_refusals(db, scan).await
}
