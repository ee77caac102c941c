//! Rewriting the partitions of `results`: without pruned or deleted rows, or several small ones as one.

use sqlx::PgConnection;

use crate::store::{Lock, Result, Store};

/// A finished scan with fewer rows than this needs no partition of its own.
const FEW_ROWS: i64 = 20_000;
const SCANS_A_SHARED_PARTITION: i64 = 25;

impl Store {
    /// Drops the partitions of deleted scans, and gathers those of small ones. While a backup or the like is reading
    /// the results, this is left for the next call.
    pub(crate) async fn tidy_partitions(&self) -> Result<()> {
        loop {
            let query = "
                WITH small AS (
                    SELECT id FROM partitions JOIN scans ON scan_ids = ARRAY[id] WHERE finished_at IS NOT NULL
                    AND (SELECT coalesce(sum(targets - pruned), 0) FROM cohorts WHERE scan_id = scans.id) < $1
                    ORDER BY id LIMIT $2)
                SELECT id FROM small WHERE (SELECT count(*) FROM small) = $2
                UNION ALL SELECT scan_ids[1] FROM partitions WHERE NOT EXISTS (SELECT FROM scans WHERE id = ANY (scan_ids))";
            let query = sqlx::query_scalar(query).bind(FEW_ROWS).bind(SCANS_A_SHARED_PARTITION);
            let scans: Vec<i32> = query.fetch_all(&self.pool).await?;
            if scans.is_empty() {
                return Ok(());
            }
            let mut tx = self.begin_brief().await?;
            match repack(&mut tx, &scans).await {
                Err(error) if error.is_lock_timeout() => return Ok(tx.rollback().await?),
                repacked => repacked?,
            }
            tx.commit().await?;
        }
    }
}

/// Replaces the partitions that hold these finished scans by one that has only the rows still wanted. Commit at once.
///
/// The swap needs `results` to itself, and while it waits, so does every page. It therefore fails with a lock timeout
/// rather than wait for a long reader.
pub(crate) async fn repack(db: &mut PgConnection, scans: &[i32]) -> Result<()> {
    sqlx::query("SET LOCAL lock_timeout = '200ms'").execute(&mut *db).await?;
    // Whoever changes a finished scan's rows holds this lock.
    Lock::History.take(db).await?;
    let query = "
        WITH outdated AS (SELECT name, scan_ids FROM partitions WHERE scan_ids && $1),
             kept AS (SELECT id, pruned_at FROM scans JOIN outdated ON id = ANY (scan_ids) ORDER BY id)
        SELECT ARRAY(SELECT name FROM outdated), ARRAY(SELECT id FROM kept WHERE pruned_at IS NULL),
               ARRAY(SELECT id FROM kept WHERE pruned_at IS NOT NULL)";
    let (outdated, whole, pruned): (Vec<String>, Vec<i32>, Vec<i32>) =
        sqlx::query_as(query).bind(scans).fetch_one(&mut *db).await?;

    sqlx::query("CREATE TABLE repacked (LIKE results INCLUDING INDEXES)").execute(&mut *db).await?;
    let query = "
        INSERT INTO repacked SELECT * FROM results WHERE scan_id = ANY ($1)
        UNION ALL SELECT result.* FROM unnest($2::int[]) AS scan, publishers, LATERAL (
            SELECT * FROM results WHERE scan_id = scan AND target_id = publishers.target_id LIMIT 1) result
        ORDER BY scan_id, target_id";
    sqlx::query(query).bind(&whole).bind(&pruned).persistent(false).execute(&mut *db).await?;
    sqlx::query("ANALYZE repacked").execute(&mut *db).await?;
    let query = "
        UPDATE cohorts SET pruned = targets - (SELECT count(*) FROM repacked WHERE cohort_id = cohorts.id)
        WHERE scan_id = ANY ($1)";
    sqlx::query(query).bind(&pruned).persistent(false).execute(&mut *db).await?;
    sqlx::query("SELECT replace_partitions($1, $2)").bind(outdated).bind([whole, pruned].concat()).execute(db).await?;
    Ok(())
}
