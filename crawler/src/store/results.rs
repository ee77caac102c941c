//! Storing what a batch found: all of it or none, and only once.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use sqlx::PgConnection;
use sqlx::types::Json;

use super::queue::complete;
use super::reports::report_ids;
use super::scans::lock;
use super::{Band, Batch, Facet, Packed, Pending, Result, Store, Stratum, column, exclusions};
use crate::model::{Sha256, Target};

/// What one examination left.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub(crate) report: Arc<Packed>,
    pub(crate) evidence_id: Option<i32>,
    /// The target itself has opted out.
    pub(crate) opted_out: bool,
}

/// Why a target is handed on to a later round.
#[derive(Debug)]
pub(crate) enum Wait {
    Busy(IpAddr),
    /// `first` is kept if it settled anything.
    SecondTry {
        after: Duration,
        first: Option<Verdict>,
    },
    /// Examining it failed on our side, or may have taken its worker down.
    Suspect,
}

#[derive(Debug, Default)]
pub(crate) struct Harvest {
    pub(crate) results: Vec<(Pending, Verdict)>,
    pub(crate) waiting: Vec<(Pending, Wait)>,
    /// A few targets that answered.
    pub(crate) witnesses: Vec<Target>,
}

impl Store {
    /// Stores the harvest and completes the job. False, with nothing stored, if the batch is no longer ours.
    pub(crate) async fn commit_batch(&self, batch: &Batch, harvest: &Harvest) -> Result<bool> {
        let first_tries = harvest.waiting.iter().flat_map(|(_, wait)| first_try(wait));
        let verdicts = harvest.results.iter().map(|(_, verdict)| verdict).chain(first_tries);
        let distinct: HashMap<_, _> = verdicts.map(|verdict| (verdict.report.hash, &*verdict.report)).collect();
        let reports = report_ids(&mut *self.pool.acquire().await?, &Vec::from_iter(distinct.into_values())).await?;

        let mut tx = self.begin_brief().await?;
        lock(&mut tx, batch.scan).await?;
        complete(&mut tx, &batch.job).await?;
        let fence = sqlx::query("DELETE FROM batches WHERE id = $1 AND job_id = $2 AND starts = $3");
        if fence.bind(batch.id).bind(batch.job.id()).bind(batch.starts).execute(&mut *tx).await?.rows_affected() == 0 {
            return Ok(false);
        }
        hand_on(&mut tx, batch, &harvest.waiting, &reports).await?;
        store_results(&mut tx, batch.scan, &harvest.results, &reports).await?;
        if !harvest.witnesses.is_empty() {
            sqlx::query("UPDATE scans SET witnesses = ($2::text[] || witnesses)[1:6], pauses = 0 WHERE id = $1")
                .bind(batch.scan)
                .bind(column(&harvest.witnesses, Target::as_str))
                .execute(&mut *tx)
                .await?;
        }
        tx.commit().await?;
        Ok(true)
    }
}

fn first_try(wait: &Wait) -> Option<&Verdict> {
    match wait {
        Wait::SecondTry { first, .. } => first.as_ref(),
        Wait::Busy(_) | Wait::Suspect => None,
    }
}

async fn hand_on(
    db: &mut PgConnection,
    batch: &Batch,
    waiting: &[(Pending, Wait)],
    reports: &HashMap<Sha256, i32>,
) -> Result<()> {
    if !batch.is_first_round {
        sqlx::query("DELETE FROM waiting WHERE batch_id = $1").bind(batch.id).execute(&mut *db).await?;
    }
    if waiting.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO waiting (scan_id, target_id, rank, stratum, tried, strikes, report_id, evidence_id, address, not_before)
         SELECT $1, id, rank, stratum, tried, strikes, report, evidence, address, now() + make_interval(secs => delay)
         FROM unnest($2::int[], $3::int[], $4::text[], $5::bool[], $6::int[], $7::int[], $8::int[], $9::inet[], $10::float8[])
             AS w (id, rank, stratum, tried, strikes, report, evidence, address, delay)",
    )
    .bind(batch.scan)
    .bind(column(waiting, |(pending, _)| pending.id))
    .bind(column(waiting, |(pending, _)| pending.rank))
    .bind(column(waiting, |(pending, _)| pending.stratum.as_str()))
    .bind(column(waiting, |(pending, wait)| pending.tried || matches!(wait, Wait::SecondTry { .. })))
    .bind(column(waiting, |(pending, wait)| pending.strikes + i32::from(matches!(wait, Wait::Suspect))))
    .bind(column(waiting, |(pending, wait)| first_try(wait).map(|first| reports[&first.report.hash]).or(pending.report_id)))
    .bind(column(waiting, |(pending, wait)| first_try(wait).map_or(pending.evidence_id, |first| first.evidence_id)))
    .bind(column(waiting, |(_, wait)| if let Wait::Busy(address) = wait { Some(*address) } else { None }))
    .bind(column(waiting, |(_, wait)| if let Wait::SecondTry { after, .. } = wait { after.as_secs_f64() } else { 0.0 }))
    .execute(db)
    .await?;
    Ok(())
}

async fn store_results(
    db: &mut PgConnection,
    scan: i32,
    results: &[(Pending, Verdict)],
    reports: &HashMap<Sha256, i32>,
) -> Result<()> {
    if results.is_empty() {
        return Ok(());
    }
    let cohorts = count_in(db, scan, results).await?;
    sqlx::query(
        "INSERT INTO results (checked_at, scan_id, target_id, report_id, cohort_id, rank, evidence_id)
         SELECT (SELECT now() - backdated FROM scans WHERE id = $1), $1, *
         FROM unnest($2::int[], $3::int[], $4::int[], $5::int[], $6::int[])",
    )
    .bind(scan)
    .bind(column(results, |(pending, _)| pending.id))
    .bind(column(results, |(_, verdict)| reports[&verdict.report.hash]))
    .bind(cohorts)
    .bind(column(results, |(pending, _)| pending.rank))
    .bind(column(results, |(_, verdict)| verdict.evidence_id))
    .execute(&mut *db)
    .await?;

    let publishers = ids_where(results, |_, verdict| verdict.evidence_id.is_some());
    if !publishers.is_empty() {
        let query = "
            INSERT INTO publishers SELECT id, name FROM targets WHERE id = ANY ($1) ORDER BY id ON CONFLICT DO NOTHING";
        sqlx::query(query).bind(publishers).execute(&mut *db).await?;
    }
    note_opt_outs(db, results).await
}

fn ids_where(results: &[(Pending, Verdict)], test: impl Fn(&Pending, &Verdict) -> bool) -> Vec<i32> {
    results.iter().filter(|(pending, verdict)| test(pending, verdict)).map(|(pending, _)| pending.id).collect()
}

/// Only a scan learns that a target lies in an excluded range, or has left one.
async fn note_opt_outs(db: &mut PgConnection, results: &[(Pending, Verdict)]) -> Result<()> {
    let has_left = |pending: &Pending, verdict: &Verdict| !pending.withheld && verdict.opted_out;
    let is_back = |pending: &Pending, verdict: &Verdict| pending.withheld && verdict.report.status.is_conclusive();
    if !results.iter().any(|(pending, verdict)| has_left(pending, verdict) || is_back(pending, verdict)) {
        return Ok(());
    }
    // An excluded domain stays withheld even if it answered just before its worker heard of the exclusion.
    let excluded = exclusions::in_force(&mut *db).await?;
    sqlx::query("UPDATE targets SET withheld = id = ANY($1) WHERE id = ANY($1::int[] || $2::int[])")
        .bind(ids_where(results, has_left))
        .bind(ids_where(results, |pending, verdict| is_back(pending, verdict) && !excluded.covers(pending.target())))
        .execute(db)
        .await?;
    Ok(())
}

#[derive(serde::Serialize)]
struct Cohort<'a> {
    hash: String,
    stratum: Stratum,
    facets: Vec<&'a str>,
    targets: i32,
}

/// Adds the results to the scan's cohorts and counts, and gives each one's cohort.
async fn count_in(db: &mut PgConnection, scan: i32, results: &[(Pending, Verdict)]) -> Result<Vec<i32>> {
    let bands: BTreeMap<_, _> = Band::ALL.iter().map(|band| (*band, Facet::Band.of(band))).collect();
    let mut cohorts = Vec::new();
    let mut seen = HashMap::new();
    let mut places = Vec::with_capacity(results.len());
    for (pending, Verdict { report, .. }) in results {
        let (stratum, band) = (pending.stratum, pending.rank.map(Band::of));
        let place = *seen.entry((stratum, band, &report.facets)).or_insert_with(|| {
            let facets: Vec<_> =
                report.facets.iter().chain(band.map(|band| &bands[&band])).map(String::as_str).collect();
            let hash = Sha256::of(format!("{stratum}\0{}", facets.join("\0"))).hex();
            cohorts.push(Cohort { hash, stratum, facets, targets: 0 });
            cohorts.len() - 1
        });
        cohorts[place].targets += 1;
        places.push(place);
    }
    // Updating first spares an id for each cohort that exists already. The scan's lock keeps other writers out.
    let ids: Vec<(String, i32)> = sqlx::query_as(
        "WITH batch AS (
             SELECT decode(hash, 'hex') AS hash, stratum, facets, targets
             FROM jsonb_to_recordset($2) AS c (hash text, stratum text, facets text[], targets int)
         ), counted AS (
             INSERT INTO facet_counts SELECT $1, stratum, facet, sum(targets) FROM batch, unnest(facets) AS facet
             GROUP BY stratum, facet
             ON CONFLICT (scan_id, stratum, facet) DO UPDATE SET targets = facet_counts.targets + excluded.targets
         ), grown AS (
             UPDATE cohorts c SET targets = c.targets + batch.targets FROM batch
             WHERE c.scan_id = $1 AND c.hash = batch.hash RETURNING c.hash, c.id
         ), added AS (
             INSERT INTO cohorts (scan_id, hash, stratum, facets, targets)
             SELECT $1, * FROM batch WHERE hash NOT IN (SELECT hash FROM grown) RETURNING hash, id
         )
         SELECT encode(hash, 'hex'), id FROM (TABLE grown UNION ALL TABLE added) AS both_kinds",
    )
    .bind(scan)
    .bind(Json(&cohorts))
    .fetch_all(db)
    .await?;
    let ids: HashMap<_, _> = ids.into_iter().collect();
    let ids = column(&cohorts, |cohort| ids[&cohort.hash]);
    Ok(column(&places, |place| ids[*place]))
}
