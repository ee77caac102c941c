//! What a batch has found and not yet stored.

use std::time::Instant;

use skillcensus_verify::model::Status;

use super::outage::{BatchError, is_suspicious};
use super::state::WorkerState;
use crate::net::Meter;
use crate::store::queue::batches::Batch;
use crate::store::write::results::{BatchResults, TargetOutcome};

const WITNESSES_A_COMMIT: usize = 16;

#[derive(Default)]
pub(super) struct PendingResults {
    pub(super) found: BatchResults,
    /// Members that were asked, and those of them that never answered.
    asked: usize,
    silent: usize,
    /// When a result last came that an outage of ours could have caused.
    last_doubt: Option<Instant>,
}

impl From<TargetOutcome> for PendingResults {
    fn from(outcome: TargetOutcome) -> Self {
        Self { found: BatchResults { outcomes: vec![outcome], ..BatchResults::default() }, ..Self::default() }
    }
}

impl PendingResults {
    pub(super) fn note_asked(&mut self, answered: bool) {
        self.asked += 1;
        self.silent += usize::from(!answered);
    }

    pub(super) fn note_doubt(&mut self) {
        self.last_doubt = Some(Instant::now());
    }

    pub(super) fn merge(&mut self, other: Self) {
        (self.asked, self.silent) = (self.asked + other.asked, self.silent + other.silent);
        self.last_doubt = self.last_doubt.max(other.last_doubt);
        self.found.outcomes.extend(other.found.outcomes);
        self.found.refusals.extend(other.found.refusals);
        self.found.witnesses.extend(other.found.witnesses);
        self.found.witnesses.truncate(WITNESSES_A_COMMIT);
    }

    /// Stores what was found, once the witnesses have shown that none of it comes from an outage of ours. False if the
    /// batch is no longer this worker's.
    pub(super) async fn commit(
        &mut self,
        worker: &WorkerState,
        batch: &Batch,
        meter: &Meter,
    ) -> Result<bool, BatchError> {
        // First tries that failed are not stored, so this only spares the rest of the list a wasted try.
        let is_going_badly = batch.is_from_list && is_suspicious(self.silent, self.asked);
        if let Some(since) = self.last_doubt.take().or(is_going_badly.then(Instant::now)) {
            worker.outage_check.confirm(&worker.store, &worker.net, batch.scan, since).await?;
        }
        let mut found = std::mem::take(&mut self.found);
        (found.requests, found.bytes) = meter.take();
        let _turn = worker.writers.acquire().await;
        let is_stored = worker.store.commit_results(batch, &mut found).await?;
        if found.is_last {
            let outcome = if is_stored { "stored" } else { "fenced" };
            metrics::counter!("skillcensus_batches_total", "outcome" => outcome).increment(1);
        }
        if is_stored {
            count(batch, &found);
        }
        Ok(is_stored)
    }
}

fn count(batch: &Batch, stored: &BatchResults) {
    let with_status = |status| stored.outcomes.iter().filter(|outcome| outcome.final_status() == status).count();
    let (targets, deferred) = (stored.outcomes.len(), with_status(None));
    tracing::debug!(scan = batch.scan, batch = batch.id, targets, deferred, "results stored");
    metrics::counter!("skillcensus_targets_deferred_total").increment(deferred as u64);
    metrics::counter!("skillcensus_downloaded_bytes_total").increment(stored.bytes);
    for &status in Status::ALL {
        let results = with_status(Some(status)) as u64;
        metrics::counter!("skillcensus_results_total", "status" => status.as_str()).increment(results);
    }
}
