//! Deleting a scan that counts nowhere, or a list with all of its own.

use sqlx::PgConnection;

use super::unused;
use crate::store::queue::ScanState;
use crate::store::queue::scans::lock;
use crate::store::summaries::skills::renew_shared_names;
use crate::store::{Lock, Result, Store, StoreError, history, summaries};

impl Store {
    /// Deletes a retracted or cancelled scan, and leaves any other alone. Returns the state that the scan was in.
    pub async fn delete_scan(&self, scan: i32) -> Result<ScanState> {
        let mut tx = self.begin_brief().await?;
        Lock::take_for_deletion(&mut tx).await?;
        let state = lock(&mut tx, scan).await?;
        if matches!(state, ScanState::Retracted | ScanState::Cancelled) {
            let reports = delete_scans(&mut tx, &[scan]).await?;
            delete_results(&mut tx, &[scan], &reports).await?;
        }
        tx.commit().await?;
        self.tidy_partitions().await?;
        Ok(state)
    }

    /// Deletes a list, and returns how many scans went with it. One that has any is refused unless `with_scans` is set.
    pub async fn delete_list(&self, name: &str, with_scans: bool) -> Result<usize> {
        let mut tx = self.begin_brief().await?;
        Lock::Import.take(&mut tx).await?;
        Lock::take_for_deletion(&mut tx).await?;
        let query = sqlx::query_scalar("SELECT id FROM lists WHERE name = $1 FOR UPDATE").bind(name);
        let list: i32 = query.fetch_optional(&mut *tx).await?.ok_or_else(|| StoreError::NoSuchList(name.to_owned()))?;
        let query = sqlx::query_scalar("SELECT id FROM scans WHERE list_id = $1 ORDER BY id").bind(list);
        let scans: Vec<i32> = query.fetch_all(&mut *tx).await?;
        for &scan in &scans {
            if !lock(&mut tx, scan).await?.is_finished() {
                return Err(StoreError::ListBeingScanned(scan));
            }
        }
        if !scans.is_empty() && !with_scans {
            return Err(StoreError::ListHasScans(scans.len()));
        }
        history::forget(&mut tx, &scans).await?;
        renew_shared_names(&mut tx).await?;
        // Pruned scans no longer name their targets, and many large ones name more than there are. Then all are considered.
        let query = "
            SELECT coalesce(sum(pruned) > 0 OR sum(targets) > 2 * (SELECT max(id)::bigint FROM targets), false)
            FROM cohorts WHERE scan_id = ANY ($1)";
        let may_be_any = sqlx::query_scalar(query).bind(&scans).fetch_one(&mut *tx).await?;
        let reports = delete_scans(&mut tx, &scans).await?;
        delete_list_and_targets(&mut tx, list, &scans, may_be_any).await?;
        delete_results(&mut tx, &scans, &reports).await?;
        tx.commit().await?;
        self.tidy_partitions().await?;
        Ok(scans.len())
    }
}

/// Deletes all of these scans but their results, and gives the reports of their publishers.
async fn delete_scans(db: &mut PgConnection, scans: &[i32]) -> Result<Vec<i32>> {
    summaries::clear(db, scans).await?;
    let query = "
        WITH no_rejudged AS (DELETE FROM rejudged WHERE scan_id = ANY ($1) RETURNING report_id),
             no_scans AS (DELETE FROM scans WHERE id = ANY ($1))
        SELECT report_id FROM results WHERE scan_id = ANY ($1) AND evidence_id IS NOT NULL
        UNION TABLE no_rejudged";
    Ok(sqlx::query_scalar(query).bind(scans).persistent(false).fetch_all(db).await?)
}

/// Rows are deleted only from a partition that other scans still use. Any other is dropped whole after the commit.
async fn delete_results(db: &mut PgConnection, scans: &[i32], reports: &[i32]) -> Result<()> {
    let query = "
        SELECT scan FROM partitions, unnest(scan_ids) AS scan
        WHERE scan = ANY ($1) AND EXISTS (SELECT FROM scans WHERE id = ANY (scan_ids))";
    let sharing: Vec<i32> = sqlx::query_scalar(query).bind(scans).fetch_all(&mut *db).await?;
    let query = sqlx::query("DELETE FROM results WHERE scan_id = ANY ($1)");
    query.bind(sharing).persistent(false).execute(&mut *db).await?;
    unused::delete_reports(db, reports).await?;
    unused::delete_snapshots(db).await.map(drop)
}

async fn delete_list_and_targets(db: &mut PgConnection, list: i32, scans: &[i32], may_be_any: bool) -> Result<()> {
    // A target goes too if nothing else knows it.
    let query = "
        WITH own AS (SELECT id FROM editions WHERE list_id = $1),
        lone AS MATERIALIZED (
            SELECT target_id FROM (
                SELECT target_id FROM members WHERE edition_id IN (TABLE own)
                UNION SELECT target_id FROM results WHERE scan_id = ANY ($2) AND NOT $3
                UNION SELECT id FROM targets WHERE $3
                EXCEPT SELECT target_id FROM members WHERE edition_id NOT IN (TABLE own)
                EXCEPT SELECT target_id FROM waiting) unused
            WHERE NOT EXISTS (
                SELECT FROM scans, LATERAL (
                    SELECT FROM results WHERE scan_id = scans.id AND target_id = unused.target_id LIMIT 1) result
                OFFSET 0)),
        no_histories AS (DELETE FROM histories WHERE target_id IN (TABLE lone)),
        no_sources AS (DELETE FROM content_sources WHERE target_id IN (TABLE lone)),
        no_digests AS (DELETE FROM served_digests WHERE target_id IN (TABLE lone)),
        no_publishers AS (DELETE FROM publishers WHERE target_id IN (TABLE lone)),
        no_targets AS (DELETE FROM targets WHERE id IN (TABLE lone)),
        no_evidence AS (
            DELETE FROM evidence WHERE id IN (
                SELECT evidence_id FROM unnest($2) AS scan, publishers, LATERAL (
                    SELECT evidence_id FROM results WHERE scan_id = scan AND target_id = publishers.target_id LIMIT 1) result
                WHERE target_id IN (TABLE lone))),
        no_members AS (DELETE FROM members WHERE edition_id IN (TABLE own)),
        no_editions AS (DELETE FROM editions WHERE list_id = $1)
        DELETE FROM lists WHERE id = $1";
    sqlx::query(query).bind(list).bind(scans).bind(may_be_any).persistent(false).execute(db).await?;
    Ok(())
}
