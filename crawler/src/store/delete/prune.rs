//! Dropping old scans' results of targets that have never published, and telling from the rolls what those were.

use std::time::Duration;

use skillcensus_verify::model::Channel;
use sqlx::PgConnection;

use super::partitions::repack;
use crate::statistics::IdSet;
use crate::store::queue::scans::lock;
use crate::store::{Result, Store};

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

/// The members that a pruned scan saw not to publish on a channel. Only some still have a row. Empty for any other scan.
pub(crate) async fn absent_members(db: &mut PgConnection, scan: i32, channel: Channel) -> Result<IdSet> {
    let query = "
        SELECT conclusive, publishing FROM rolls JOIN scans ON id = scan_id
        WHERE id = $1 AND channel = $2 AND pruned_at IS NOT NULL";
    let query = sqlx::query_as(query).bind(scan).bind(channel.as_str());
    let (conclusive, publishing) = query.fetch_optional(db).await?.unwrap_or_default();
    let mut absent = IdSet(conclusive);
    IdSet(publishing).ids().for_each(|id| absent.remove(id));
    Ok(absent)
}
