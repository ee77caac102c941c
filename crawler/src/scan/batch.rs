//! One batch, from its targets to its commit.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, oneshot};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use super::outage::BatchError;
use super::pending::{PendingResults, commit};
use super::state::{HEARTBEAT, POLL, WorkerState, joined};
use super::target::{ExaminedTarget, Examiner, TargetOutcome};
use crate::store::Result;
use crate::store::queue::batches::{Batch, PendingTarget};
use crate::store::write::deferrals::Deferral;
use crate::store::write::results::BatchResults;

/// A batch that this many workers took and never finished is split into single targets. A single one is given up.
const MOST_LOSSES: i32 = 3;
/// Once every target has begun, what was found is stored without the stragglers: when none has ended for the first of
/// these times, and at the latest after the second.
const LULL: Duration = Duration::from_millis(1500);
const LONGEST_UNSTORED: Duration = Duration::from_secs(10);

/// `has_room` is dropped once the worker may take another batch.
pub(super) async fn run(worker: Arc<WorkerState>, batch: Batch, has_room: oneshot::Sender<()>) -> Result<()> {
    let (store, batch) = (&worker.store, Arc::new(batch));
    let until_lost = async {
        loop {
            sleep(HEARTBEAT).await;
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
            worker.has_local_fault.store(true, Ordering::Relaxed);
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
    if batch.losses >= MOST_LOSSES {
        return break_up(batch, &examiner, targets).await?.confirmed(worker, batch, &examiner.meter).await;
    }
    if targets.iter().any(|pending| pending.tried) {
        worker.outage_check.confirm(&worker.store, &worker.net, batch.scan, batch.due_since).await?;
    }
    // No other batch starts beside a lone target that may have killed a worker, so that none shares its blame.
    let is_quarantined = batch.losses > 0 && targets.len() == 1;
    let mut has_room = Some(has_room);
    let mut running = RunningTargets { worker, examiner: &examiner, tasks: JoinSet::new(), targets: HashMap::new() };
    let (set_aside, queue): (Vec<_>, Vec<_>) = targets.into_iter().partition(|pending| pending.address.is_some());
    if !set_aside.is_empty() {
        set_aside.into_iter().for_each(|pending| running.start(pending, None));
        // Each worker has its own share of an address's rate, so the others get a chance at the next such batch.
        sleep(POLL).await;
    }
    let (mut queue, mut pending_results, mut unstored_since) =
        (queue.into_iter(), PendingResults::default(), Instant::now());
    while queue.len() > 0 || !running.tasks.is_empty() {
        has_room.take_if(|_| queue.len() == 0 && !is_quarantined);
        let time_to_store = async { sleep_until((Instant::now() + LULL).min(unstored_since + LONGEST_UNSTORED)).await };
        tokio::select! {
            biased;
            Some(ended) = running.next_to_end() => {
                let (pending, examined) = ended?;
                pending_results.add(pending, examined);
            }
            slot = worker.slots.clone().acquire_owned(), if queue.len() > 0 => {
                queue.next().into_iter().zip(slot).for_each(|(pending, slot)| running.start(pending, Some(slot)));
                unstored_since = Instant::now();
            }
            () = time_to_store, if queue.len() == 0 && !pending_results.is_empty() => {
                let mut found = std::mem::take(&mut pending_results).confirmed(worker, batch, &examiner.meter).await?;
                found.unfinished = running.targets.values().cloned().collect();
                // If the batch has been taken from us, `run` learns of it by itself.
                commit(worker, batch, &found).await?;
                unstored_since = Instant::now();
            }
        }
    }
    pending_results.confirmed(worker, batch, &examiner.meter).await
}

/// Hands on each target of a batch that keeps failing, to be tried alone. One that was alone already is given up.
async fn break_up(batch: &Batch, examiner: &Examiner, targets: Vec<PendingTarget>) -> Result<PendingResults> {
    tracing::warn!(scan = batch.scan, batch = batch.id, targets = targets.len(), "a batch keeps failing");
    let (mut pending_results, is_alone) = (PendingResults::default(), targets.len() == 1);
    for pending in targets {
        // Not even a first try's result is kept, since that may be what cannot be stored.
        let outcome = if is_alone {
            TargetOutcome::Final(examiner.give_up(&pending).await?)
        } else {
            TargetOutcome::Later(Deferral::Suspect)
        };
        pending_results.add(pending, outcome.into());
    }
    Ok(pending_results)
}

struct RunningTargets<'a> {
    worker: &'a Arc<WorkerState>,
    examiner: &'a Arc<Examiner>,
    tasks: JoinSet<Result<ExaminedTarget, BatchError>>,
    targets: HashMap<tokio::task::Id, PendingTarget>,
}

impl RunningTargets<'_> {
    /// A target that was set aside comes without a slot. It takes one only when its address is free, so that it holds
    /// back no other target while it waits.
    fn start(&mut self, pending: PendingTarget, mut slot: Option<OwnedSemaphorePermit>) {
        let (worker, examiner, own) = (self.worker.clone(), self.examiner.clone(), pending.clone());
        let task = self.tasks.spawn(async move {
            if let Some(address) = own.address {
                worker.net.wait_until_free(address).await;
                slot = worker.slots.clone().acquire_owned().await.ok();
            }
            let examined = Box::pin(examiner.examine(&own)).await;
            drop(slot);
            examined
        });
        self.targets.insert(task.id(), pending);
    }

    async fn next_to_end(&mut self) -> Option<Result<(PendingTarget, ExaminedTarget), BatchError>> {
        let (task, examined) = joined(self.tasks.join_next_with_id().await?);
        let pending = self.targets.remove(&task)?;
        Some(examined.map(|examined| (pending, examined)))
    }
}
