//! Taking scans out of the record: retracting one, and deleting a list with all of its own.

use sqlx::PgConnection;
use sqlx::types::Json;

use super::figures::{ScanFigures, renew_shared_names};
use super::purging::{delete_unused_reports, delete_unused_snapshots};
use super::scans::lock;
use super::{Lock, Result, ScanState, Store, StoreError, history, rolls};

impl Store {
    /// Takes a complete or held scan out of every figure and out of the history, and leaves any other alone. Returns the
    /// state that the scan was in.
    pub async fn retract_scan(&self, scan: i32, reason: &str) -> Result<ScanState> {
        let mut tx = self.begin_brief().await?;
        let state = lock(&mut tx, scan).await?;
        if matches!(state, ScanState::Complete | ScanState::Held) {
            history::forget(&mut tx, &[scan]).await?;
            let query = "
                WITH no_tlds AS (DELETE FROM tld_totals WHERE scan_id = $1),
                     no_skills AS (DELETE FROM skill_cohorts WHERE scan_id = $1),
                     no_faults AS (DELETE FROM fault_spans WHERE scan_id = $1),
                     no_names AS (DELETE FROM shared_names WHERE scan_id = $1)
                UPDATE scans SET state = 'retracted', retraction_reason = $2, totals = NULL WHERE id = $1";
            sqlx::query(query).bind(scan).bind(reason).execute(&mut *tx).await?;
            renew_panels(&mut tx, scan).await?;
            rolls::renew_lifetimes(&mut tx, scan).await?;
            renew_shared_names(&mut tx).await?;
        }
        tx.commit().await?;
        Ok(state)
    }

    /// Deletes a list, and returns how many scans went with it. One that has any is refused unless `with_scans` is set.
    pub async fn delete_list(&self, name: &str, with_scans: bool) -> Result<usize> {
        let mut tx = self.begin_brief().await?;
        Lock::Import.take(&mut tx).await?;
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
        let query = "
            SELECT report_id FROM unnest($1::int[]) AS scan, publishers, LATERAL (
                SELECT report_id FROM results
                WHERE scan_id = scan AND target_id = publishers.target_id AND evidence_id IS NOT NULL LIMIT 1) result
            UNION SELECT report_id FROM rejudged WHERE scan_id = ANY ($1)";
        let reports: Vec<i32> = sqlx::query_scalar(query).bind(&scans).fetch_all(&mut *tx).await?;
        delete_rows(&mut tx, list, &scans).await?;
        delete_unused_reports(&mut tx, &reports).await?;
        delete_unused_snapshots(&mut tx).await?;
        tx.commit().await?;
        self.tidy_partitions().await?;
        Ok(scans.len())
    }
}

/// Compares the scans whose panels rest on `retracted` with the scan before that one.
async fn renew_panels(db: &mut PgConnection, retracted: i32) -> Result<()> {
    let query = "SELECT id FROM scans WHERE state = 'complete' AND (totals #>> '{panel,previous_scan}')::int = $1";
    for scan in sqlx::query_scalar(query).bind(retracted).fetch_all(&mut *db).await? {
        let panel = ScanFigures::load(db, scan).await?.panel();
        let query = "UPDATE scans SET totals = jsonb_set(totals, '{panel}', $2) WHERE id = $1";
        sqlx::query(query).bind(scan).bind(Json(panel)).execute(&mut *db).await?;
    }
    Ok(())
}

async fn delete_rows(db: &mut PgConnection, list: i32, scans: &[i32]) -> Result<()> {
    // The other scans' partitions are dropped whole afterwards.
    let query = "
        SELECT scan FROM partitions, unnest(scan_ids) AS scan
        WHERE scan = ANY ($1) AND EXISTS (SELECT FROM scans WHERE id = ANY (scan_ids) AND id <> ALL ($1))";
    let sharing_a_partition: Vec<i32> = sqlx::query_scalar(query).bind(scans).fetch_all(&mut *db).await?;
    // Pruned scans no longer name their targets, and many large ones name more than there are. Then all are considered.
    let query = "
        SELECT coalesce(sum(pruned) > 0 OR sum(targets) > 2 * (SELECT max(id)::bigint FROM targets), false)
        FROM cohorts WHERE scan_id = ANY ($1)";
    let may_be_any: bool = sqlx::query_scalar(query).bind(scans).fetch_one(&mut *db).await?;
    // A target goes too if nothing else knows it. A running scan may hold the ids of hosts that it has only guessed.
    let query = "
        WITH own AS (SELECT id FROM editions WHERE list_id = $1),
        lone AS MATERIALIZED (
            SELECT target_id FROM (
                SELECT target_id FROM members WHERE edition_id IN (TABLE own)
                UNION SELECT target_id FROM results WHERE scan_id = ANY ($2) AND NOT $4
                UNION SELECT id FROM targets WHERE $4
                EXCEPT SELECT target_id FROM members WHERE edition_id NOT IN (TABLE own)
                EXCEPT SELECT target_id FROM waiting) unused
            WHERE NOT EXISTS (SELECT FROM scans WHERE state IN ('queued', 'running') AND subdomains <> '{}')
            AND NOT EXISTS (
                SELECT FROM scans, LATERAL (
                    SELECT FROM results WHERE scan_id = scans.id AND target_id = unused.target_id LIMIT 1) result
                WHERE id <> ALL ($2) OFFSET 0)),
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
        no_results AS (DELETE FROM results WHERE scan_id = ANY ($3)),
        no_cohorts AS (DELETE FROM cohorts WHERE scan_id = ANY ($2)),
        no_counts AS (DELETE FROM facet_counts WHERE scan_id = ANY ($2)),
        no_tlds AS (DELETE FROM tld_totals WHERE scan_id = ANY ($2)),
        no_files AS (DELETE FROM export_files WHERE scan_id = ANY ($2)),
        no_rejudged AS (DELETE FROM rejudged WHERE scan_id = ANY ($2)),
        no_names AS (DELETE FROM shared_names WHERE scan_id = ANY ($2)),
        no_refusals AS (DELETE FROM refusals WHERE scan_id = ANY ($2)),
        no_scans AS (DELETE FROM scans WHERE id = ANY ($2)),
        no_members AS (DELETE FROM members WHERE edition_id IN (TABLE own)),
        no_editions AS (DELETE FROM editions WHERE list_id = $1)
        DELETE FROM lists WHERE id = $1";
    sqlx::query(query)
        .bind(list)
        .bind(scans)
        .bind(sharing_a_partition)
        .bind(may_be_any)
        .persistent(false)
        .execute(db)
        .await?;
    Ok(())
}
