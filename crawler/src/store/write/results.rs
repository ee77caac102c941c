//! Storing what a batch found: all of it or none, and only once.

use std::collections::HashMap;
use std::net::IpAddr;

use ipnet::IpNet;
use skillcensus_verify::model::{Sha256, Target};
use sqlx::PgConnection;
use sqlx::types::Json;

use super::deferrals::{Deferral, TargetResult, defer};
use super::reports::report_ids;
use crate::statistics::{Cohort, Stratum, group_into_cohorts};
use crate::store::opt_outs::coverage::is_withheld_after_scan;
use crate::store::opt_outs::exclusions;
use crate::store::queue::batches::{Batch, PendingTarget, start_over};
use crate::store::queue::jobs::{complete, dequeue_batches, enqueue_batches};
use crate::store::queue::pauses::WITNESSES;
use crate::store::queue::scans::lock;
use crate::store::summaries::traffic;
use crate::store::{Result, Store, column};

#[derive(Debug, Default)]
pub(crate) struct BatchResults {
    pub(crate) results: Vec<(PendingTarget, TargetResult)>,
    pub(crate) waiting: Vec<(PendingTarget, Deferral)>,
    /// A few targets that answered.
    pub(crate) witnesses: Vec<Target>,
    /// The network of each member that refused us or never answered.
    pub(crate) refusals: Vec<IpNet>,
    /// The targets that are still being examined. They are all that is left of the batch.
    pub(crate) unfinished: Vec<PendingTarget>,
    /// By address.
    pub(crate) requests: HashMap<IpAddr, u64>,
    pub(crate) bytes: u64,
}

impl BatchResults {
    pub(crate) fn is_last(&self) -> bool {
        self.unfinished.is_empty()
    }
}

impl Store {
    /// Stores what was found, and with the last of it completes the job. False, with nothing stored, if the batch is no
    /// longer ours.
    pub(crate) async fn commit_batch(&self, batch: &Batch, found: &BatchResults) -> Result<bool> {
        let first_tries = found.waiting.iter().flat_map(|(_, wait)| wait.first_try());
        let results = found.results.iter().map(|(_, result)| result).chain(first_tries);
        let distinct: HashMap<_, _> = results.map(|result| (result.report.hash, &*result.report)).collect();
        let reports = report_ids(&mut *self.pool.acquire().await?, &Vec::from_iter(distinct.into_values())).await?;

        let mut tx = self.begin_brief().await?;
        lock(&mut tx, batch.scan).await?;
        let fence = if found.is_last() {
            complete(&mut tx, &batch.job).await?;
            sqlx::query("DELETE FROM batches WHERE id = $1 AND job_id = $2 AND starts = $3")
        } else {
            sqlx::query("UPDATE batches SET shards = NULL WHERE id = $1 AND job_id = $2 AND starts = $3")
        };
        if fence.bind(batch.id).bind(batch.job.id()).bind(batch.starts).execute(&mut *tx).await?.rows_affected() == 0 {
            return Ok(false);
        }
        defer(&mut tx, batch, &found.waiting, &found.unfinished, &reports).await?;
        traffic::add(&mut tx, batch.scan, &found.requests, found.bytes).await?;
        store_results(&mut tx, batch.scan, &found.results, &reports).await?;
        count_refusals(&mut tx, batch.scan, &found.refusals).await?;
        // Until now no witness could show that we saw the web. Every result so far is a failure, and may be ours.
        if add_witnesses(&mut tx, batch.scan, &found.witnesses).await? && !batch.is_from_list {
            dequeue_batches(&mut tx, batch.scan).await?;
            start_over(&mut tx, batch.scan).await?;
            enqueue_batches(&mut tx, batch.scan).await?;
        }
        tx.commit().await?;
        Ok(true)
    }
}

/// Says whether they are the scan's first.
async fn add_witnesses(db: &mut PgConnection, scan: i32, witnesses: &[Target]) -> Result<bool> {
    if witnesses.is_empty() {
        return Ok(false);
    }
    let query = "
        UPDATE scans SET witnesses = (scans.witnesses || $2::text[])[1:$3], pauses = 0
        FROM scans before WHERE scans.id = $1 AND before.id = $1 RETURNING before.witnesses = '{}'";
    let query = sqlx::query_scalar(query).bind(scan).bind(column(witnesses, Target::as_str));
    Ok(query.bind(WITNESSES as i32).fetch_one(db).await?)
}

async fn count_refusals(db: &mut PgConnection, scan: i32, networks: &[IpNet]) -> Result<()> {
    if !networks.is_empty() {
        let query = "
            INSERT INTO refusals (scan_id, network, targets)
            SELECT $1, network::cidr, count(*) FROM unnest($2::inet[]) AS network GROUP BY network
            ON CONFLICT (scan_id, network) DO UPDATE SET targets = refusals.targets + excluded.targets";
        sqlx::query(query).bind(scan).bind(networks).execute(db).await?;
    }
    Ok(())
}

async fn store_results(
    db: &mut PgConnection,
    scan: i32,
    results: &[(PendingTarget, TargetResult)],
    reports: &HashMap<Sha256, i32>,
) -> Result<()> {
    if results.is_empty() {
        return Ok(());
    }
    let rows = column(results, |(pending, result)| (pending.stratum, pending.rank, &result.report.facets[..]));
    let cohorts = add_to_cohorts(db, scan, rows).await?;
    sqlx::query(
        "INSERT INTO results (checked_at, scan_id, target_id, report_id, cohort_id, rank, evidence_id)
         SELECT (SELECT now() - backdated FROM scans WHERE id = $1), $1, target, report, cohort, rank, evidence
         FROM unnest($2::int[], $3::int[], $4::int[], $5::int[], $6::int[]) AS given (target, report, cohort, rank, evidence)",
    )
    .bind(scan)
    .bind(column(results, |(pending, _)| pending.id))
    .bind(column(results, |(_, result)| reports[&result.report.hash]))
    .bind(cohorts)
    .bind(column(results, |(pending, _)| pending.rank))
    .bind(column(results, |(_, result)| result.evidence_id))
    .execute(&mut *db)
    .await?;
    note_opt_outs(db, results).await
}

fn ids_where(
    results: &[(PendingTarget, TargetResult)],
    test: impl Fn(&PendingTarget, &TargetResult) -> bool,
) -> Vec<i32> {
    results.iter().filter(|(pending, result)| test(pending, result)).map(|(pending, _)| pending.id).collect()
}

async fn note_opt_outs(db: &mut PgConnection, results: &[(PendingTarget, TargetResult)]) -> Result<()> {
    let is_withheld = |pending: &PendingTarget, result: &TargetResult, is_excluded| {
        is_withheld_after_scan(pending.withheld, result.opted_out, result.report.status, is_excluded)
    };
    if results.iter().all(|(pending, result)| is_withheld(pending, result, false) == pending.withheld) {
        return Ok(());
    }
    let exclusions = exclusions::in_force(&mut *db).await?;
    let covered =
        exclusions::covered_among(db, &ids_where(results, |pending, _| pending.withheld), &exclusions).await?;
    let turning = |withheld| {
        ids_where(results, |pending, result| {
            pending.withheld != withheld && is_withheld(pending, result, covered.contains(&pending.id)) == withheld
        })
    };
    let query = "UPDATE targets SET withheld = id = ANY($1::int[]) WHERE id = ANY($1::int[] || $2::int[])";
    sqlx::query(query).bind(turning(true)).bind(turning(false)).execute(db).await?;
    Ok(())
}

/// Takes each result's stratum, rank and facets. Adds them to the scan's cohorts and counts, and gives each one's cohort.
pub(crate) async fn add_to_cohorts(
    db: &mut PgConnection,
    scan: i32,
    rows: Vec<(Stratum, Option<i32>, &[String])>,
) -> Result<Vec<i32>> {
    let (cohorts, positions) = group_into_cohorts(rows);
    let hash = |cohort: &Cohort| *Sha256::of(format!("{}\0{}", cohort.stratum, cohort.facets.join("\0"))).as_bytes();
    // Updating first spares an id for each cohort that exists already. The scan's lock keeps other writers out.
    let query = "
        WITH batch AS (
            SELECT hash, stratum, facets, targets
            FROM ROWS FROM (unnest($2::bytea[]), jsonb_to_recordset($3) AS (stratum text, facets text[], targets int))
                AS given (hash, stratum, facets, targets)
        ), counted AS (
            INSERT INTO facet_counts (scan_id, stratum, facet, targets)
            SELECT $1, stratum, facet, sum(targets) FROM batch, unnest(facets) AS facet GROUP BY stratum, facet
            ON CONFLICT (scan_id, stratum, facet) DO UPDATE SET targets = facet_counts.targets + excluded.targets
        ), grown AS (
            UPDATE cohorts SET targets = cohorts.targets + batch.targets FROM batch
            WHERE cohorts.scan_id = $1 AND cohorts.hash = batch.hash RETURNING cohorts.hash, cohorts.id
        ), added AS (
            INSERT INTO cohorts (scan_id, hash, stratum, facets, targets)
            SELECT $1, hash, stratum, facets, targets FROM batch WHERE hash NOT IN (SELECT hash FROM grown)
            RETURNING hash, id
        )
        SELECT hash, id FROM grown UNION ALL SELECT hash, id FROM added";
    let hashes = column(&cohorts, hash);
    let ids = sqlx::query_as(query).bind(scan).bind(&hashes).bind(Json(&cohorts)).fetch_all(db).await?;
    let ids: HashMap<[u8; 32], i32> = ids.into_iter().collect();
    Ok(column(&positions, |position| ids[&hashes[*position]]))
}
