//! What a batch has found and not yet stored.

use std::time::Instant;

use skillcensus_verify::model::Status;

use super::outage::{BatchError, is_suspicious};
use super::state::WorkerState;
use super::target::{ExaminedTarget, TargetOutcome};
use crate::net::Meter;
use crate::store::Result;
use crate::store::queue::batches::{Batch, PendingTarget};
use crate::store::write::results::BatchResults;

const WITNESSES_A_BATCH: usize = 16;

#[derive(Default)]
pub(super) struct PendingResults {
    found: BatchResults,
    asked: usize,
    silent: usize,
    /// When a result last came that an outage of ours could have caused.
    last_doubt: Option<Instant>,
}

impl PendingResults {
    pub(super) fn is_empty(&self) -> bool {
        self.found.results.is_empty() && self.found.waiting.is_empty()
    }

    pub(super) fn add(&mut self, pending: PendingTarget, examined: ExaminedTarget) {
        self.asked += usize::from(examined.has_answered.is_some());
        self.silent += usize::from(examined.has_answered == Some(false));
        self.last_doubt = examined.needs_witnesses.then(Instant::now).or(self.last_doubt);
        let found = &mut self.found;
        found.witnesses.extend(examined.witness.filter(|_| found.witnesses.len() < WITNESSES_A_BATCH));
        found.refusals.extend(examined.refusing_network);
        match examined.outcome {
            TargetOutcome::Final(result) => found.results.push((pending, result)),
            TargetOutcome::Later(wait) => found.waiting.push((pending, wait)),
        }
    }

    /// What may be stored, once the witnesses have shown that none of it comes from an outage of ours.
    pub(super) async fn confirmed(
        mut self,
        worker: &WorkerState,
        batch: &Batch,
        meter: &Meter,
    ) -> Result<BatchResults, BatchError> {
        // First tries that failed are not stored, so this only spares the rest of the list a wasted try.
        let is_going_badly = batch.is_from_list && is_suspicious(self.silent, self.asked);
        if let Some(since) = self.last_doubt.or(is_going_badly.then(Instant::now)) {
            worker.outage_check.confirm(&worker.store, &worker.net, batch.scan, since).await?;
        }
        (self.found.requests, self.found.bytes) = meter.take();
        Ok(self.found)
    }
}

/// False if the batch is no longer this worker's.
pub(super) async fn commit(worker: &WorkerState, batch: &Batch, found: &BatchResults) -> Result<bool> {
    let _turn = worker.writers.acquire().await;
    let is_stored = worker.store.commit_batch(batch, found).await?;
    if found.is_last() {
        let outcome = if is_stored { "stored" } else { "fenced" };
        metrics::counter!("skillcensus_batches_total", "outcome" => outcome).increment(1);
    }
    if is_stored {
        let (results, waiting, unfinished) = (found.results.len(), found.waiting.len(), found.unfinished.len());
        tracing::debug!(scan = batch.scan, batch = batch.id, results, waiting, unfinished, "batch stored");
        metrics::counter!("skillcensus_targets_deferred_total").increment(waiting as u64);
        metrics::counter!("skillcensus_downloaded_bytes_total").increment(found.bytes);
        for status in Status::ALL {
            let count = found.results.iter().filter(|(_, result)| result.report.status == *status).count();
            metrics::counter!("skillcensus_results_total", "status" => status.as_str()).increment(count as u64);
        }
    }
    Ok(is_stored)
}
