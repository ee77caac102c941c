//! One batch, from its targets to its commit.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::examine::{ExaminedTarget, Examiner, TargetOutcome};
use super::state::{BEAT, WorkerState, joined};
use super::vantage::BatchError;
use crate::policy::pausing::is_suspicious;
use crate::store::{Batch, BatchResults, Deferral, PendingTarget, Result};

/// A batch that this many workers took and never finished is split into single targets. A single one is given up.
const MOST_LOSSES: i32 = 3;
const WITNESSES_A_BATCH: usize = 16;

/// `has_room` is dropped once the worker may take another batch.
pub(super) async fn run(worker: Arc<WorkerState>, batch: Batch, has_room: oneshot::Sender<()>) -> Result<()> {
    let (store, batch) = (&worker.store, Arc::new(batch));
    let until_lost = async {
        loop {
            sleep(BEAT).await;
            if !store.still_holds(&batch).await? {
                return Ok(false);
            }
        }
    };
    let gathered = tokio::select! {
        lost = until_lost => Err(lost),
        gathered = gather(&worker, &batch, has_room) => Ok(gathered),
    };
    let stored = match gathered {
        Ok(Ok(found)) => commit(&worker, &batch, &found).await,
        Ok(Err(BatchError::Store(error))) => Err(error),
        Ok(Err(reason)) => {
            worker.is_unwell.store(true, Ordering::Relaxed);
            store.pause_scan(batch.scan, &reason.to_string()).await.map(|()| false)
        }
        Err(lost) => lost,
    };
    match stored {
        Ok(true) => Ok(()),
        Ok(false) => store.forget_batch(&batch).await,
        Err(error) if error.is_bad_data() => store.blame_batch(&batch).await.and(Err(error)),
        Err(error) if error.is_out_of_room() => store.pause_scan(batch.scan, &error.to_string()).await.and(Err(error)),
        Err(error) => Err(error),
    }
}

async fn gather(
    worker: &Arc<WorkerState>,
    batch: &Arc<Batch>,
    has_room: oneshot::Sender<()>,
) -> Result<BatchResults, BatchError> {
    let targets = worker.store.batch_targets(batch).await?;
    let examiner = Arc::new(Examiner::new(worker.clone(), batch.clone()));
    let mut found = BatchResults::default();
    if batch.losses >= MOST_LOSSES {
        tracing::warn!(scan = batch.scan, batch = batch.id, targets = targets.len(), "a batch keeps failing");
        let is_alone = targets.len() == 1;
        for pending in targets {
            // Not even a first try's result is kept, since that may be what cannot be stored.
            let outcome = if is_alone {
                TargetOutcome::Final(examiner.give_up(&pending).await?)
            } else {
                TargetOutcome::Later(Deferral::Suspect)
            };
            add(&mut found, pending, outcome);
        }
        return Ok(found);
    }
    let confirm_vantage = |since| worker.vantage.confirm(&worker.store, &worker.net, batch.scan, since);
    if targets.iter().any(|pending| pending.tried) {
        confirm_vantage(batch.due_since).await?;
    }
    let (mut asked, mut silent, mut last_doubt) = (0, 0, None);
    // No other batch starts beside a lone target that may have killed a worker, so that none shares its blame.
    let is_quarantined = batch.losses > 0 && targets.len() == 1;
    let mut has_room = Some(has_room);
    let mut queue = targets.into_iter();
    let mut tasks = JoinSet::new();
    while queue.len() > 0 || !tasks.is_empty() {
        tokio::select! {
            biased;
            Some(ended) = tasks.join_next() => {
                let (pending, examined): (PendingTarget, ExaminedTarget) = joined(ended)?;
                asked += usize::from(examined.has_answered.is_some());
                silent += usize::from(examined.has_answered == Some(false));
                last_doubt = examined.needs_witnesses.then(Instant::now).or(last_doubt);
                found.witnesses.extend(examined.witness.filter(|_| found.witnesses.len() < WITNESSES_A_BATCH));
                found.refusals.extend(examined.refusing_network);
                add(&mut found, pending, examined.outcome);
            }
            slot = worker.slots.clone().acquire_owned(), if queue.len() > 0 => {
                if let Some(pending) = queue.next() {
                    let examiner = examiner.clone();
                    tasks.spawn(async move {
                        let _slot = slot;
                        examiner.examine(&pending).await.map(|examined| (pending, examined))
                    });
                }
                has_room.take_if(|_| queue.len() == 0 && !is_quarantined);
            }
        }
    }
    // First tries that failed are not stored, so this only spares the rest of the list a wasted round.
    let is_going_badly = batch.is_first_round && is_suspicious(silent, asked);
    if let Some(since) = last_doubt.or(is_going_badly.then(Instant::now)) {
        confirm_vantage(since).await?;
    }
    Ok(found)
}

fn add(found: &mut BatchResults, pending: PendingTarget, outcome: TargetOutcome) {
    match outcome {
        TargetOutcome::Final(result) => found.results.push((pending, result)),
        TargetOutcome::Later(wait) => found.waiting.push((pending, wait)),
    }
}

async fn commit(worker: &WorkerState, batch: &Batch, found: &BatchResults) -> Result<bool> {
    let _turn = worker.writers.acquire().await;
    let is_stored = worker.store.commit_batch(batch, found).await?;
    metrics::counter!("skillcensus_batches_total", "outcome" => if is_stored { "stored" } else { "fenced" })
        .increment(1);
    if is_stored {
        let (results, waiting) = (found.results.len(), found.waiting.len());
        tracing::debug!(scan = batch.scan, batch = batch.id, results, waiting, "batch stored");
        metrics::counter!("skillcensus_targets_deferred_total").increment(waiting as u64);
        for status in crate::model::Status::ALL {
            let count = found.results.iter().filter(|(_, result)| result.report.status == *status).count();
            metrics::counter!("skillcensus_results_total", "status" => status.as_str()).increment(count as u64);
        }
    }
    Ok(is_stored)
}
