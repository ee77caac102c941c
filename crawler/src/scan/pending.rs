//! What a batch has found and not yet stored.

use std::time::Instant;

use skillcensus_verify::model::Status;

use crate::probe::Layer;
use crate::store::queue::batches::Batch;
use crate::store::write::results::{BatchResults, TargetOutcome};

const WITNESSES_A_COMMIT: usize = 16;

#[derive(Default)]
pub(super) struct PendingResults {
    pub(super) found: BatchResults,
    /// When a result last came that an outage of ours could have caused, and the furthest layer at which one failed.
    pub(super) doubt: Option<(Instant, Layer)>,
}

impl From<TargetOutcome> for PendingResults {
    fn from(outcome: TargetOutcome) -> Self {
        Self { found: BatchResults { outcomes: vec![outcome], ..BatchResults::default() }, ..Self::default() }
    }
}

impl PendingResults {
    pub(super) fn note_doubt(&mut self, at: Instant, layer: Layer) {
        self.doubt = Some(self.doubt.map_or((at, layer), |(earlier, other)| (at.max(earlier), layer.max(other))));
    }

    pub(super) fn merge(&mut self, other: Self) {
        other.doubt.into_iter().for_each(|(at, layer)| self.note_doubt(at, layer));
        self.found.outcomes.extend(other.found.outcomes);
        self.found.refusals.extend(other.found.refusals);
        self.found.witnesses.extend(other.found.witnesses);
        self.found.witnesses.sort_by_key(|witness| !witness.may_dial);
        self.found.witnesses.truncate(WITNESSES_A_COMMIT);
    }
}

/// Adds what was stored to the metrics.
pub(super) fn count(batch: &Batch, stored: &BatchResults) {
    let with_status = |status| stored.outcomes.iter().filter(|outcome| outcome.final_status() == status).count();
    let (targets, deferred) = (stored.outcomes.len(), with_status(None));
    tracing::debug!(scan = batch.scan, batch = batch.id, targets, deferred, "results stored");
    metrics::counter!("skillcensus_targets_deferred_total").increment(deferred as u64);
    metrics::counter!("skillcensus_downloaded_bytes_total").increment(stored.usage.bytes);
    for &status in Status::ALL {
        let results = with_status(Some(status)) as u64;
        metrics::counter!("skillcensus_results_total", "status" => status.as_str()).increment(results);
    }
}
