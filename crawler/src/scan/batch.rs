//! One batch, from its targets to its last commit.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, oneshot};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use super::outage::BatchError;
use super::pending::PendingResults;
use super::state::{HEARTBEAT, POLL, WorkerState, joined};
use super::target::Examiner;
use crate::store::Result;
use crate::store::queue::batches::{Batch, PendingTarget};
use crate::store::write::deferrals::Deferral;
use crate::store::write::results::TargetOutcome;

/// A batch that this many workers took and never finished is split into single targets. A single one is given up.
const MOST_LOSSES: i32 = 3;
/// Once every target has begun, what was found is stored without the stragglers: when none has ended for the first of
/// these times, and at the latest after the second.
const FLUSH_WHEN_IDLE: Duration = Duration::from_millis(1500);
const FLUSH_AT_LATEST: Duration = Duration::from_secs(10);

/// `has_room` is dropped once the worker may take another batch.
pub(super) async fn run(worker: Arc<WorkerState>, batch: Batch, has_room: oneshot::Sender<()>) -> Result<()> {
    let (store, batch) = (&worker.store, Arc::new(batch));
    let examiner = Arc::new(Examiner::new(worker.clone(), batch.clone()));
    let until_lost = async {
        loop {
            sleep(HEARTBEAT).await;
            if !store.still_holds(&batch).await? {
                return Ok(None);
            }
        }
    };
    let gathered = tokio::select! {
        lost = until_lost => lost,
        gathered = gather(&worker, &batch, &examiner, has_room) => gathered.map(Some),
    };
    // The last commit deletes the batch, so it must not be watched for a loss.
    let stored = match gathered {
        Ok(Some(mut last)) => {
            last.found.is_last = true;
            examiner.commit(&mut last).await
        }
        other => other.map(|_| false),
    };
    match stored {
        Ok(true) => Ok(()),
        Ok(false) | Err(BatchError::ScanStopped) => store.forget_batch(&batch).await,
        Err(BatchError::Store(error)) if error.is_bad_data() => store.blame_batch(&batch).await.and(Err(error)),
        Err(BatchError::Store(error)) if error.is_out_of_room() => {
            store.pause_scan(batch.scan, &error.to_string()).await.and(Err(error))
        }
        Err(BatchError::Store(error)) => Err(error),
        Err(BatchError::Fault(reason)) => {
            worker.has_local_fault.store(true, Ordering::Relaxed);
            store.pause_scan(batch.scan, &reason.to_string()).await?;
            store.forget_batch(&batch).await
        }
    }
}

/// Examines every target, and gives what has not been stored along the way.
async fn gather(
    worker: &Arc<WorkerState>,
    batch: &Batch,
    examiner: &Arc<Examiner>,
    has_room: oneshot::Sender<()>,
) -> Result<PendingResults, BatchError> {
    let targets = worker.store.batch_targets(batch).await?;
    if batch.losses >= MOST_LOSSES {
        return Ok(break_up(batch, examiner, targets)?);
    }
    examiner.prepare_second_tries(&targets).await?;
    // No other batch starts beside a lone target that may have killed a worker, so that none shares its blame.
    let is_quarantined = batch.losses > 0 && targets.len() == 1;
    let (mut has_room, mut running) = (Some(has_room), JoinSet::new());
    let (set_aside, queue): (Vec<_>, Vec<_>) = targets.into_iter().partition(|pending| pending.address.is_some());
    if !set_aside.is_empty() {
        running.extend(set_aside.into_iter().map(|pending| examine(worker.clone(), examiner.clone(), pending, None)));
        // Each worker has its own share of an address's rate, so the others get a chance at the next such batch.
        sleep(POLL).await;
    }
    let (mut queue, mut results, mut unstored_since) = (queue.into_iter(), PendingResults::default(), Instant::now());
    while queue.len() > 0 || !running.is_empty() {
        has_room.take_if(|_| queue.len() == 0 && !is_quarantined);
        let time_to_flush =
            async { sleep_until((Instant::now() + FLUSH_WHEN_IDLE).min(unstored_since + FLUSH_AT_LATEST)).await };
        tokio::select! {
            biased;
            Some(ended) = running.join_next() => results.merge(joined(ended)?),
            slot = worker.slots.clone().acquire_owned(), if queue.len() > 0 => {
                running.extend(queue.next().map(|pending| examine(worker.clone(), examiner.clone(), pending, slot.ok())));
                unstored_since = Instant::now();
            }
            () = time_to_flush, if queue.len() == 0 && !results.found.outcomes.is_empty() => {
                examiner.close_sample(running.len()).await?;
                // If the batch has been taken from us, `run` learns of it by itself.
                examiner.commit(&mut std::mem::take(&mut results)).await?;
                unstored_since = Instant::now();
            }
        }
    }
    examiner.close_sample(0).await?;
    Ok(results)
}

/// A target that was set aside comes without a slot. It takes one only when its address is free, so that it holds back
/// no other target while it waits.
async fn examine(
    worker: Arc<WorkerState>,
    examiner: Arc<Examiner>,
    pending: PendingTarget,
    mut _slot: Option<OwnedSemaphorePermit>,
) -> Result<PendingResults, BatchError> {
    if let Some(address) = pending.address {
        worker.net.wait_until_free(address).await;
        _slot = worker.slots.clone().acquire_owned().await.ok();
    }
    Box::pin(examiner.examine(&pending)).await
}

/// Sets aside each target of a batch that keeps failing, to be tried alone. One that was alone already is given up.
fn break_up(batch: &Batch, examiner: &Examiner, targets: Vec<PendingTarget>) -> Result<PendingResults> {
    tracing::warn!(scan = batch.scan, batch = batch.id, targets = targets.len(), "a batch keeps failing");
    let (mut results, is_alone) = (PendingResults::default(), targets.len() == 1);
    for pending in targets {
        results.found.outcomes.push(if is_alone {
            // Not even a first try's result is kept, since that may be what cannot be stored.
            examiner.give_up(PendingTarget { has_first_try: false, ..pending })?
        } else {
            TargetOutcome::deferred(pending, Deferral::Suspect)
        });
    }
    Ok(results)
}
