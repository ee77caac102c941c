//! Puts the targets that were set aside back on the queue, as `capacity` decides.
//!
//! `waiting` swells and empties within a scan, so a plan that suited it a minute ago may not now. None is kept.

use std::net::IpAddr;
use std::time::Duration;

use sqlx::PgConnection;

use super::batching::batch_size;
use super::capacity::{Capacity, QueueState, second_tries};
use super::jobs::enqueue_batches;
use crate::store::{Result, column};

pub(crate) async fn requeue(db: &mut PgConnection, scan: i32, capacity: Capacity) -> Result<()> {
    let crowded = next_at_busy_addresses(db, scan, capacity).await?;
    form_batches(db, scan, &crowded, capacity.crowd_batch).await?;
    let due = next_to_try_again(db, scan, capacity).await?;
    form_batches(db, scan, &due, batch_size(due.len() as i64)).await?;
    if !crowded.is_empty() || !due.is_empty() {
        enqueue_batches(db, scan).await?;
    }
    Ok(())
}

/// The addresses take turns, so that all of them are worked on at once.
async fn next_at_busy_addresses(db: &mut PgConnection, scan: i32, capacity: Capacity) -> Result<Vec<i32>> {
    // It skips from one address to the next in the index, and so reads one row of each.
    let query = "
        WITH RECURSIVE crowd AS (
            SELECT min(address) AS address FROM waiting WHERE scan_id = $1 AND batch_id IS NULL
            UNION ALL
            SELECT (SELECT min(address) FROM waiting WHERE scan_id = $1 AND batch_id IS NULL AND address > crowd.address)
            FROM crowd WHERE address IS NOT NULL
        ), queued AS (
            SELECT address, count(*) FROM waiting WHERE scan_id = $1 AND batch_id IS NOT NULL GROUP BY address
        )
        SELECT address, coalesce(count, 0) FROM crowd LEFT JOIN queued USING (address) WHERE address IS NOT NULL";
    let crowds: Vec<(IpAddr, i64)> = sqlx::query_as(query).bind(scan).persistent(false).fetch_all(&mut *db).await?;
    let query = "
        SELECT target_id FROM unnest($2::inet[], $3::bigint[]) AS crowd (address, capacity), LATERAL (
            SELECT target_id, row_number() OVER (ORDER BY not_before) AS turn FROM (
                SELECT target_id, not_before FROM waiting
                WHERE scan_id = $1 AND batch_id IS NULL AND address = crowd.address ORDER BY not_before LIMIT capacity) oldest
        ) next ORDER BY turn";
    let query = sqlx::query_scalar(query).bind(scan).bind(column(&crowds, |(address, _)| *address));
    Ok(query.bind(column(&crowds, |(_, queued)| capacity.for_address(*queued))).persistent(false).fetch_all(db).await?)
}

/// Second tries, and also suspects and the targets that sites link to.
async fn next_to_try_again(db: &mut PgConnection, scan: i32, capacity: Capacity) -> Result<Vec<i32>> {
    let query = "
        SELECT extract(epoch FROM now() - backdated - started_at)::float8,
               EXISTS (SELECT FROM batches WHERE scan_id = $1),
               NOT EXISTS (SELECT FROM batches WHERE scan_id = $1 AND shards IS NOT NULL AND holder IS NULL),
               (SELECT count(*) FROM waiting WHERE scan_id = $1 AND batch_id IS NOT NULL AND address IS NULL AND tried),
               (SELECT extract(epoch FROM clock_timestamp() - not_before)::float8 FROM waiting
                WHERE scan_id = $1 AND batch_id IS NULL AND address IS NULL ORDER BY address, not_before LIMIT 1)
        FROM scans WHERE id = $1";
    let (age, has_batches, is_list_begun, second_tries_queued, due): (f64, _, _, _, Option<f64>) =
        sqlx::query_as(query).bind(scan).persistent(false).fetch_one(&mut *db).await?;
    let [age, longest_due] = [age, due.unwrap_or(0.0)].map(|seconds| Duration::from_secs_f64(seconds.max(0.0)));
    let state = QueueState { age, has_batches, is_list_begun, second_tries_queued, longest_due };
    let Some(quota) = second_tries(state, capacity) else { return Ok(Vec::new()) };
    let query = "
        SELECT target_id FROM waiting WHERE scan_id = $1 AND batch_id IS NULL AND address IS NULL
        AND not_before <= (SELECT clock_timestamp() - make_interval(secs => $2)) ORDER BY address, not_before LIMIT $3";
    let query = sqlx::query_scalar(query).bind(scan).bind(quota.rest.as_secs_f64()).bind(quota.most);
    let due = query.persistent(false).fetch_all(db).await?;
    Ok(if due.len() as i64 >= quota.fewest { due } else { Vec::new() })
}

/// A target whose examination failed on our side gets a batch to itself, so that it cannot spoil the others.
async fn form_batches(db: &mut PgConnection, scan: i32, targets: &[i32], size: i64) -> Result<()> {
    if targets.is_empty() {
        return Ok(());
    }
    let query = "
        WITH parts AS (
            SELECT target_id, not_before,
                   CASE WHEN internal_errors > 0 THEN (1::bigint << 32) + target_id ELSE (place - 1) / $3 END AS part
            FROM unnest($2::int[]) WITH ORDINALITY AS given (target_id, place),
                 LATERAL (SELECT internal_errors, not_before FROM waiting
                          WHERE scan_id = $1 AND target_id = given.target_id LIMIT 1) its
        ), grouped AS (
            SELECT array_agg(target_id) AS targets, max(not_before) AS not_before FROM parts GROUP BY part ORDER BY part
        ), numbered AS (
            SELECT targets, not_before, nextval(pg_get_serial_sequence('batches', 'id')) AS id FROM grouped
        ), added AS (
            INSERT INTO batches (id, scan_id, not_before) OVERRIDING SYSTEM VALUE
            SELECT id, $1, least(not_before, clock_timestamp()) FROM numbered
        )
        INSERT INTO waiting (scan_id, target_id, stratum, batch_id) SELECT $1, unnest(targets), '', id FROM numbered
        ON CONFLICT (scan_id, target_id) DO UPDATE SET batch_id = excluded.batch_id";
    sqlx::query(query).bind(scan).bind(targets).bind(size).persistent(false).execute(db).await?;
    Ok(())
}
