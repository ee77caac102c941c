//! One batch, from its targets to its commit.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::Worker;
use super::examine::{Examiner, Outcome, Stop};
use super::worker::BEAT;
use crate::store::{Batch, Harvest, Pending, Result, Wait};

/// After this many lost starts, a batch is split into single targets, and a single target is given up.
const MOST_LOSSES: i32 = 3;
const WITNESSES_A_BATCH: usize = 2;

/// `has_room` is dropped once the worker may take another batch.
pub(super) async fn run(worker: Worker, batch: Batch, has_room: oneshot::Sender<()>) -> Result<()> {
    let (store, batch) = (&worker.0.store, Arc::new(batch));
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
        Ok(Ok(harvest)) => commit(&worker, &batch, &harvest).await,
        Ok(Err(Stop::Pause(reason))) => {
            worker.0.is_unwell.store(true, Ordering::Relaxed);
            store.pause_scan(batch.scan, &reason).await.map(|()| false)
        }
        Ok(Err(Stop::Store(error))) => Err(error),
        Err(lost) => lost,
    };
    match stored {
        Ok(true) => Ok(()),
        Ok(false) => store.forget_batch(&batch).await,
        Err(error) if error.is_bad_data() => store.blame_batch(&batch).await.and(Err(error)),
        Err(error) => Err(error),
    }
}

async fn gather(worker: &Worker, batch: &Arc<Batch>, has_room: oneshot::Sender<()>) -> Result<Harvest, Stop> {
    let targets = worker.0.store.batch_targets(batch).await?;
    let examiner = Arc::new(Examiner::new(worker.clone(), batch.clone()));
    let mut harvest = Harvest::default();
    if batch.losses >= MOST_LOSSES {
        tracing::warn!(scan = batch.scan, batch = batch.id, targets = targets.len(), "a batch keeps failing");
        let is_alone = targets.len() == 1;
        for pending in targets {
            // Not even a first try's verdict is kept, since that may be what cannot be stored.
            let outcome = if is_alone {
                Outcome::Final(examiner.give_up(&pending).await?)
            } else {
                Outcome::Later(Wait::Suspect)
            };
            add(&mut harvest, pending, outcome);
        }
        return Ok(harvest);
    }
    // No other batch starts beside a lone target that may have killed a worker, so that none shares its blame.
    let is_quarantined = batch.losses > 0 && targets.len() == 1;
    let mut has_room = Some(has_room);
    let mut queue = targets.into_iter();
    let mut tasks = JoinSet::new();
    while queue.len() > 0 || !tasks.is_empty() {
        tokio::select! {
            biased;
            Some(ended) = tasks.join_next() => {
                let (pending, (outcome, answered)): (Pending, _) =
                    ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
                if answered && harvest.witnesses.len() < WITNESSES_A_BATCH {
                    harvest.witnesses.push(pending.target().clone());
                }
                add(&mut harvest, pending, outcome);
            }
            slot = worker.0.slots.clone().acquire_owned(), if queue.len() > 0 => {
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
    worker.0.silence.rule_out_outage(worker, batch).await?;
    Ok(harvest)
}

fn add(harvest: &mut Harvest, pending: Pending, outcome: Outcome) {
    match outcome {
        Outcome::Final(verdict) => harvest.results.push((pending, verdict)),
        Outcome::Later(wait) => harvest.waiting.push((pending, wait)),
    }
}

async fn commit(worker: &Worker, batch: &Batch, harvest: &Harvest) -> Result<bool> {
    let _turn = worker.0.writers.acquire().await;
    let is_stored = worker.0.store.commit_batch(batch, harvest).await?;
    metrics::counter!("skillcensus_batches_total", "outcome" => if is_stored { "stored" } else { "fenced" })
        .increment(1);
    if is_stored {
        let (results, waiting) = (harvest.results.len(), harvest.waiting.len());
        tracing::debug!(scan = batch.scan, batch = batch.id, results, waiting, "batch stored");
        metrics::counter!("skillcensus_targets_deferred_total").increment(waiting as u64);
        for status in crate::model::Status::ALL {
            let count = harvest.results.iter().filter(|(_, verdict)| verdict.report.status == *status).count();
            metrics::counter!("skillcensus_results_total", "status" => status.as_str()).increment(count as u64);
        }
    }
    Ok(is_stored)
}
