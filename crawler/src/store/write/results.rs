//! The one transaction that stores results, with all that they refer to.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;
use skillcensus_verify::model::{Guess, Status};
use sqlx::PgConnection;

use super::deferrals::{Deferral, DeferredTarget, defer, first_try, queue_places};
use super::evidence::store_evidence;
use super::reports::{StorableReport, report_ids};
use crate::net::NetUsage;
use crate::probe::{Examination, Witness};
use crate::store::opt_outs::exclusions::{added_since, update_withheld};
use crate::store::queue::batches::{Batch, PendingTarget, start_over, target_ids};
use crate::store::queue::jobs::{complete, dequeue_batches, enqueue_batches};
use crate::store::queue::scans::lock;
use crate::store::queue::witnesses;
use crate::store::summaries::{counts, traffic};
use crate::store::{Lock, Result, Store, column};

/// What one examination of a target found.
#[derive(Debug)]
pub(crate) struct TargetResult {
    pub(crate) report: Arc<StorableReport>,
    pub(crate) evidence: ResultEvidence,
    /// The hosts that answered, with their addresses.
    pub(crate) peers: Vec<(String, IpAddr)>,
    /// The member's other places that have, or once had, an index. They are queued with its result.
    pub(crate) places: Vec<Guess>,
    /// The target itself has opted out.
    pub(crate) opted_out: bool,
}

#[derive(Debug)]
pub(crate) enum ResultEvidence {
    /// All that was fetched from a publisher.
    Fetched(Box<Examination>),
    /// The id of evidence that is stored already. Only a publisher has any.
    Stored(Option<i32>),
}

/// What became of one target. A result that comes with a deferral is its first try.
#[derive(Debug)]
pub(crate) struct TargetOutcome {
    pub(crate) pending: PendingTarget,
    pub(crate) result: Option<TargetResult>,
    pub(crate) deferral: Option<Deferral>,
}

/// Some or all of a batch's targets.
#[derive(Debug, Default)]
pub(crate) struct BatchResults {
    pub(crate) outcomes: Vec<TargetOutcome>,
    /// No other target of the batch is left.
    pub(crate) is_last: bool,
    /// A few targets that answered.
    pub(crate) witnesses: Vec<Witness>,
    /// The network of each member that refused us or never answered.
    pub(crate) refusals: Vec<IpNet>,
    pub(crate) usage: NetUsage,
}

impl TargetOutcome {
    pub(crate) fn deferred(pending: PendingTarget, reason: Deferral) -> Self {
        Self { pending, result: None, deferral: Some(reason) }
    }

    pub(crate) fn final_status(&self) -> Option<Status> {
        self.result.as_ref().filter(|_| self.deferral.is_none()).map(|result| result.report.status)
    }
}

impl Store {
    /// Stores what was found, and with the last of it completes the job. False, with nothing stored, if the batch is no
    /// longer ours. It leaves `found` as it was stored.
    pub(crate) async fn commit_results(&self, batch: &Batch, found: &mut BatchResults) -> Result<bool> {
        let mut tx = self.begin_brief().await?;
        Lock::Content.share(&mut tx).await?;
        if !batch.is_held(&mut tx).await? {
            return Ok(false);
        }
        reconsider(&mut tx, batch, &mut found.outcomes).await?;
        // Bodies can take long to write, so they go in before the scan's row is locked.
        let ids = store_content(&mut tx, batch.scan, &found.outcomes).await?;
        let places = Vec::from_iter(found.outcomes.iter().flat_map(|it| &it.result).flat_map(|result| &result.places));
        let place_ids = target_ids(&mut tx, &column(&places, |place| place.target.clone())).await?;
        lock(&mut tx, batch.scan).await?;
        if !pass_fence(&mut tx, batch, found.is_last).await? {
            return Ok(false);
        }
        let (mut results, mut deferred) = (Vec::new(), Vec::new());
        for (TargetOutcome { pending, result, deferral }, (report_id, evidence_id)) in found.outcomes.iter().zip(ids) {
            match *deferral {
                Some(reason) => deferred.push(DeferredTarget { pending, reason, report_id, evidence_id }),
                None => results.extend(result.as_ref().map(|result| (pending, result, report_id, evidence_id))),
            }
        }
        defer(&mut tx, batch.scan, &deferred).await?;
        queue_places(&mut tx, batch.scan, &places, &place_ids).await?;
        insert_results(&mut tx, batch, &results).await?;
        traffic::add(&mut tx, batch.scan, &found.usage).await?;
        counts::add_refusals(&mut tx, batch.scan, &found.refusals).await?;
        // Until now no witness could show that we saw the web. Every result so far is a failure, and may be ours.
        if witnesses::add(&mut tx, batch.scan, &found.witnesses).await? && !batch.is_from_list {
            dequeue_batches(&mut tx, batch.scan).await?;
            start_over(&mut tx, batch.scan).await?;
            enqueue_batches(&mut tx, batch.scan).await?;
        }
        tx.commit().await?;
        Ok(true)
    }
}

/// Holds each outcome against what only the database knows: who has opted out since, and what a first try saw.
async fn reconsider(db: &mut PgConnection, batch: &Batch, outcomes: &mut [TargetOutcome]) -> Result<()> {
    let excluded = added_since(&mut *db, &batch.known_exclusions).await?;
    for TargetOutcome { pending, result: outcome, deferral } in outcomes {
        let Some(result) = outcome.as_mut().filter(|result| !result.opted_out) else { continue };
        if excluded.covers(&pending.target) || result.peers.iter().any(|(host, at)| excluded.covers_peer(host, *at)) {
            (*outcome, *deferral) = (None, Some(Deferral::OptedOutMeanwhile));
        } else if pending.has_first_try
            && let Some((first, evidence_id)) = first_try(db, batch.scan, pending).await?
            && first.how_much_was_seen() > result.report.how_much_was_seen()
        {
            (result.report, result.evidence) = (Arc::new(first), ResultEvidence::Stored(evidence_id));
        }
    }
    Ok(())
}

/// Gives each outcome's report id and evidence id.
async fn store_content(
    db: &mut PgConnection,
    scan: i32,
    outcomes: &[TargetOutcome],
) -> Result<Vec<(Option<i32>, Option<i32>)>> {
    let (mut fetched, mut reports) = (Vec::new(), HashMap::new());
    for (target, result) in outcomes.iter().filter_map(|it| Some((it.pending.id, it.result.as_ref()?))) {
        reports.insert(result.report.hash, &*result.report);
        if let ResultEvidence::Fetched(examination) = &result.evidence {
            fetched.push((target, &**examination));
        }
    }
    let evidence = store_evidence(db, scan, fetched).await?;
    let reports = report_ids(db, &Vec::from_iter(reports.into_values())).await?;
    Ok(column(outcomes, |TargetOutcome { pending, result, .. }| {
        let Some(result) = result else { return (None, None) };
        let evidence_id = match result.evidence {
            ResultEvidence::Fetched(_) => Some(evidence[&pending.id]),
            ResultEvidence::Stored(id) => id,
        };
        (Some(reports[&result.report.hash]), evidence_id)
    }))
}

/// Whether the batch's fencing token is still ours. With its last results, the batch and its job end.
async fn pass_fence(db: &mut PgConnection, batch: &Batch, is_last: bool) -> Result<bool> {
    let query = if is_last {
        complete(&mut *db, &batch.job).await?;
        "DELETE FROM batches WHERE id = $1 AND job_id = $2 AND starts = $3"
    } else {
        // The lock makes a worker that takes the batch over wait, so that it sees these results.
        "SELECT FROM batches WHERE id = $1 AND job_id = $2 AND starts = $3 FOR SHARE"
    };
    let query = sqlx::query(query).bind(batch.id).bind(batch.job.id()).bind(batch.starts);
    Ok(query.execute(db).await?.rows_affected() > 0)
}

/// Takes each result with its report id and evidence id.
async fn insert_results(
    db: &mut PgConnection,
    batch: &Batch,
    results: &[(&PendingTarget, &TargetResult, Option<i32>, Option<i32>)],
) -> Result<()> {
    if results.is_empty() {
        return Ok(());
    }
    let rows = column(results, |(pending, result, ..)| (pending.stratum, pending.rank, &result.report.facets[..]));
    let (cohorts, targets) = (counts::add(db, batch.scan, rows).await?, column(results, |(pending, ..)| pending.id));
    sqlx::query(
        "INSERT INTO results (checked_at, scan_id, target_id, report_id, cohort_id, rank, evidence_id)
         SELECT (SELECT now() - backdated FROM scans WHERE id = $1), $1, target, report, cohort, rank, evidence
         FROM unnest($2::int[], $3::int[], $4::int[], $5::int[], $6::int[]) AS given (target, report, cohort, rank, evidence)",
    )
    .bind(batch.scan)
    .bind(&targets)
    .bind(column(results, |(_, _, report, _)| *report))
    .bind(cohorts)
    .bind(column(results, |(pending, ..)| pending.rank))
    .bind(column(results, |(.., evidence)| *evidence))
    .execute(&mut *db)
    .await?;
    if !batch.is_from_list {
        let query = sqlx::query("DELETE FROM waiting WHERE scan_id = $1 AND target_id = ANY ($2)");
        query.bind(batch.scan).bind(&targets).persistent(false).execute(&mut *db).await?;
    }
    update_withheld(db, &column(results, |(pending, result, ..)| (*pending, result.opted_out, result.report.status)))
        .await
}
