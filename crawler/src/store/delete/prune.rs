//! Dropping old evidence, and old scans' results of targets that have never published.

use std::time::Duration;

use super::partitions::repack;
use super::unused::delete_bodies;
use crate::store::queue::scans::lock;
use crate::store::{Lock, Result, Store};

const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pruned {
    /// Sets of evidence. A set is all that was fetched from one publisher, and scans that fetched the same share it.
    pub evidence: u64,
    pub bodies: u64,
    pub bytes: u64,
    pub checks: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, sqlx::FromRow)]
pub struct PrunableScan {
    pub id: i32,
    /// How many of its results would be dropped.
    pub results: i64,
}

impl Store {
    /// Drops evidence that no scan has met for `age`, and on-demand checks as old. Results and skills' texts stay.
    pub async fn prune(&self, age: Duration, dry_run: bool) -> Result<Pruned> {
        let mut tx = self.begin_brief().await?;
        Lock::take_for_deletion(&mut tx).await?;
        let mut pruned = Pruned::default();
        for (count, query) in [
            (&mut pruned.evidence, "DELETE FROM evidence WHERE last_seen_at < now() - make_interval(secs => $1)"),
            (&mut pruned.checks, "DELETE FROM checks WHERE finished_at < now() - make_interval(secs => $1)"),
        ] {
            *count = sqlx::query(query).bind(age.as_secs_f64()).execute(&mut *tx).await?.rows_affected();
        }
        (pruned.bodies, pruned.bytes) = delete_bodies(&mut tx).await?;
        if !dry_run {
            tx.commit().await?;
        }
        Ok(pruned)
    }

    /// The scans that ended more than `age` ago and are not yet pruned, oldest first. A held scan is not among them, nor
    /// a list's newest complete scan of any channel.
    pub async fn prunable_scans(&self, age: Duration) -> Result<Vec<PrunableScan>> {
        let query = "
            SELECT id, (SELECT coalesce(sum(targets), 0) FROM cohorts WHERE scan_id = scans.id) - (
                SELECT count(*) FROM publishers, LATERAL (
                    SELECT FROM results WHERE scan_id = scans.id AND target_id = publishers.target_id LIMIT 1) kept) AS results
            FROM scans WHERE state IN ('complete', 'retracted', 'cancelled') AND pruned_at IS NULL
            AND finished_at < now() - make_interval(secs => $1) AND id NOT IN (
                SELECT max(id) FROM scans, jsonb_array_elements_text(plan -> 'channels') AS channel
                WHERE state = 'complete' GROUP BY list_id, channel)
            ORDER BY id";
        Ok(sqlx::query_as(query).bind(age.as_secs_f64()).fetch_all(&self.pool).await?)
    }

    /// Drops the results of the targets that have never published, all at once or not at all. It waits for long readers,
    /// such as a backup, without holding anyone up.
    pub async fn prune_scan(&self, scan: PrunableScan) -> Result<()> {
        let mut wait = Duration::from_millis(250);
        loop {
            let mut tx = self.begin_brief().await?;
            Lock::History.take(&mut tx).await?;
            lock(&mut tx, scan.id).await?;
            let query = "UPDATE scans SET pruned_at = coalesce(pruned_at, now()) WHERE id = $1";
            sqlx::query(query).bind(scan.id).execute(&mut *tx).await?;
            match repack(&mut tx, &[scan.id]).await {
                Ok(()) => break tx.commit().await?,
                Err(error) if error.is_lock_timeout() => tx.rollback().await?,
                Err(error) => return Err(error),
            }
            if wait == Duration::from_secs(1) {
                tracing::warn!(scan = scan.id, "waiting for a backup, an export or the end of a scan before pruning");
            }
            tokio::time::sleep(wait).await;
            wait = LONGEST_WAIT.min(wait * 2);
        }
        self.tidy_partitions().await
    }
}
