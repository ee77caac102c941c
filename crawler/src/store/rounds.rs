//! What a scan does next: another round of batches, a pause, or its completion.

use std::collections::BTreeSet;

use sqlx::PgConnection;

use super::batches::target_ids;
use super::queue::enqueue_batches;
use super::reports::load_report;
use super::scans::{end, lock, pause};
use super::{Facet, Result, ScanState, Store, figures, history};

/// A round is cut into about this many batches, so that several workers can share even a short list...
const BATCHES_A_ROUND: i64 = 64;
/// ...within these bounds on a batch's targets.
const SMALLEST_BATCH: i64 = 20;
const LARGEST_BATCH: i64 = 500;
/// With this many targets tried and none answering, a scan does not wait for its end to pause.
const LONGEST_SILENCE: i64 = 5_000;
/// A list this short may really hold nothing but names that do not exist.
const SHORT_LIST: i64 = 20;

fn batch_size(targets: i64) -> i64 {
    (targets / BATCHES_A_ROUND).clamp(SMALLEST_BATCH, LARGEST_BATCH)
}

/// Cuts the list into equal ranges of shards, without reading its members.
pub(super) async fn plan_first_round(db: &mut PgConnection, scan: i32) -> Result<()> {
    let targets: i64 = sqlx::query_scalar(
        "SELECT e.size::bigint * (1 + cardinality(s.subdomains)) FROM scans s JOIN editions e ON e.id = s.edition_id
         WHERE s.id = $1",
    )
    .bind(scan)
    .fetch_one(&mut *db)
    .await?;
    sqlx::query(
        "INSERT INTO batches (scan_id, shards)
         SELECT $1, int8range((n << 31) / $2, ((n + 1) << 31) / $2) FROM generate_series(0, $2 - 1) AS n",
    )
    .bind(scan)
    .bind((targets / batch_size(targets)).max(1))
    .execute(db)
    .await?;
    Ok(())
}

#[derive(sqlx::FromRow)]
struct Standing {
    id: i32,
    has_batches: bool,
    /// Nothing has answered.
    is_silent: bool,
    has_been_silent_too_long: bool,
}

/// Of the scans under way, one or all.
async fn standings(db: &mut PgConnection, only: Option<i32>) -> Result<Vec<Standing>> {
    Ok(sqlx::query_as(
        "SELECT id, EXISTS (SELECT FROM batches WHERE scan_id = s.id) AS has_batches, witnesses = '{}' AS is_silent,
                CASE WHEN witnesses <> '{}' THEN false ELSE
                    (SELECT coalesce(sum(targets), 0) FROM cohorts
                     WHERE scan_id = s.id AND stratum = 'list' AND NOT 'code:opted-out' = ANY(facets))
                    + (SELECT count(*) FROM waiting WHERE scan_id = s.id AND stratum = 'list' AND tried) >= $2
                END AS has_been_silent_too_long
         FROM scans s WHERE state IN ('queued', 'running') AND id = coalesce($1, id)",
    )
    .bind(only)
    .bind(LONGEST_SILENCE)
    .fetch_all(db)
    .await?)
}

impl Store {
    /// The scans, of one or of all, that cannot go on until [`Self::advance_scan`] is called.
    pub(crate) async fn scans_to_advance(&self, only: Option<i32>) -> Result<Vec<i32>> {
        let scans = standings(&mut *self.pool.acquire().await?, only).await?;
        Ok(scans.iter().filter(|scan| !scan.has_batches || scan.has_been_silent_too_long).map(|scan| scan.id).collect())
    }

    pub(crate) async fn advance_scan(&self, scan: i32) -> Result<()> {
        let mut tx = self.begin_brief().await?;
        lock(&mut tx, scan).await?;
        let Some(standing) = standings(&mut tx, Some(scan)).await?.pop() else { return Ok(()) };
        let is_over = !standing.has_batches && !begin_round(&mut tx, scan).await?;
        if (standing.has_been_silent_too_long || standing.is_silent && is_over)
            && let Some(reason) = explain_silence(&mut tx, scan, is_over).await?
        {
            pause(&mut tx, scan, &reason).await?;
            start_over(&mut tx, scan).await?;
        } else if is_over {
            let publishers = history::record(&mut tx, scan).await?;
            figures::record(&mut tx, scan, publishers).await?;
            end(&mut tx, scan, ScanState::Complete).await?;
            tracing::info!(scan, "scan complete");
            metrics::counter!("skillcensus_scans_completed_total").increment(1);
        }
        Ok(tx.commit().await?)
    }
}

/// Queues the targets left waiting. False if there are none.
async fn begin_round(db: &mut PgConnection, scan: i32) -> Result<bool> {
    if count_waiting(db, scan).await? == 0 {
        await_links(db, scan).await?;
    }
    let waiting = count_waiting(db, scan).await?;
    // Busy addresses take turns, so that all are worked on at once. A suspect is alone, so that it can sink no other.
    sqlx::query(
        "WITH turns AS (
             SELECT target_id, strikes, not_before,
                    CASE WHEN address IS NULL THEN 0 ELSE row_number() OVER (PARTITION BY address) END AS turn
             FROM waiting WHERE scan_id = $1
         ), parts AS (
             SELECT target_id, not_before, CASE WHEN strikes > 0 THEN (1::bigint << 32) + target_id
                    ELSE (row_number() OVER (ORDER BY strikes, turn, not_before) - 1) / $2 END AS part
             FROM turns
         ), numbered AS (
             SELECT *, nextval(pg_get_serial_sequence('batches', 'id')) AS id
             FROM (SELECT array_agg(target_id) AS targets, max(not_before) AS not_before FROM parts GROUP BY part ORDER BY part) p
         ), added AS (
             INSERT INTO batches (id, scan_id, not_before) OVERRIDING SYSTEM VALUE SELECT id, $1, not_before FROM numbered
         )
         INSERT INTO waiting (scan_id, target_id, stratum, batch_id) SELECT $1, unnest(targets), '', id FROM numbered
         ON CONFLICT (scan_id, target_id) DO UPDATE SET batch_id = excluded.batch_id",
    )
    .bind(scan)
    .bind(batch_size(waiting))
    .execute(&mut *db)
    .await?;
    enqueue_batches(db, scan).await?;
    Ok(waiting > 0)
}

async fn count_waiting(db: &mut PgConnection, scan: i32) -> Result<i64> {
    Ok(sqlx::query_scalar("SELECT count(*) FROM waiting WHERE scan_id = $1").bind(scan).fetch_one(db).await?)
}

/// Once in a scan, adds the targets that its sites link to and that it has not examined.
async fn await_links(db: &mut PgConnection, scan: i32) -> Result<()> {
    let query = sqlx::query("UPDATE scans SET links_queued = true WHERE id = $1 AND NOT links_queued").bind(scan);
    if query.execute(&mut *db).await?.rows_affected() == 0 {
        return Ok(());
    }
    let linking: Vec<(String, i32)> = sqlx::query_as(
        "SELECT (SELECT name FROM targets WHERE id = r.target_id), r.report_id FROM cohorts c
         CROSS JOIN LATERAL (SELECT * FROM results WHERE cohort_id = c.id OFFSET 0) r
         WHERE c.scan_id = $1 AND $2 = ANY(c.facets)",
    )
    .bind(scan)
    .bind(Facet::Has.of("links"))
    .fetch_all(&mut *db)
    .await?;
    let mut links = BTreeSet::new();
    for (target, report) in linking {
        links.extend(load_report(db, &target, report).await?.links);
    }
    let ids = target_ids(db, &Vec::from_iter(links)).await?;
    sqlx::query(
        "INSERT INTO waiting (scan_id, target_id, stratum) SELECT $1, id, 'link' FROM unnest($2::int[]) AS id
         WHERE NOT EXISTS (SELECT FROM results WHERE scan_id = $1 AND target_id = id OFFSET 0)",
    )
    .bind(scan)
    .bind(Vec::from_iter(ids.into_values()))
    .execute(db)
    .await?;
    Ok(())
}

/// Why a scan in which nothing answered must pause; `None` if the silence is no sign of a fault on our side.
async fn explain_silence(db: &mut PgConnection, scan: i32, is_over: bool) -> Result<Option<String>> {
    let (size, was_alive, unexplained, codes): (i32, bool, Vec<bool>, Option<String>) = sqlx::query_as(
        "SELECT e.size,
                EXISTS (SELECT FROM scans earlier JOIN editions its ON its.id = earlier.edition_id
                        WHERE its.hash = e.hash AND (totals #>> '{funnel,conclusive}')::int > 0),
                ARRAY(SELECT 'code:dns-not-found' = ANY(facets) FROM cohorts
                      WHERE scan_id = $1 AND NOT 'code:opted-out' = ANY(facets)),
                (SELECT string_agg(targets || ' ' || substr(facet, 6), ', ' ORDER BY targets DESC) FROM facet_counts
                 WHERE scan_id = $1 AND stratum = 'list' AND facet LIKE 'code:%')
         FROM scans s JOIN editions e ON e.id = s.edition_id WHERE s.id = $1",
    )
    .bind(scan)
    .fetch_one(db)
    .await?;
    let are_dead_names = i64::from(size) <= SHORT_LIST && !was_alive && unexplained.iter().all(|is_dead| *is_dead);
    if is_over && (unexplained.is_empty() || are_dead_names) {
        return Ok(None);
    }
    Ok(Some(format!(
        "no target answered{}, so the fault is probably on our side and no verdict was kept. Check the network, \
         the resolver and any firewall; if the list itself is dead, cancel the scan",
        codes.map(|codes| format!(" ({codes})")).unwrap_or_default()
    )))
}

/// Forgets everything that a paused scan found.
async fn start_over(db: &mut PgConnection, scan: i32) -> Result<()> {
    sqlx::query(
        "WITH no_results AS (DELETE FROM results WHERE scan_id = $1),
              no_cohorts AS (DELETE FROM cohorts WHERE scan_id = $1),
              no_counts AS (DELETE FROM facet_counts WHERE scan_id = $1),
              no_waiting AS (DELETE FROM waiting WHERE scan_id = $1),
              no_batches AS (DELETE FROM batches WHERE scan_id = $1)
         UPDATE scans SET links_queued = false WHERE id = $1",
    )
    .bind(scan)
    .execute(&mut *db)
    .await?;
    plan_first_round(db, scan).await
}
