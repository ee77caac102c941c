//! One target of a scan: examining it, and deciding whether that is its result.

use std::collections::HashMap;
use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use futures_util::FutureExt;
use ipnet::IpNet;
use skillcensus_verify::model::{FailureKind, Report, Sha256};
use skillcensus_verify::rules::not_examined;
use tokio::time::sleep;

use super::outage::{BatchError, OpenSample, Reach, WitnessContext};
use super::pending::{self, PendingResults};
use super::stale_digests::recognise_earlier_versions;
use super::state::{HEARTBEAT, WorkerState};
use crate::locked;
use crate::net::{Fault, Meter};
use crate::probe::{self, Attempt, Examination, Layer, ScanContext};
use crate::statistics::Stratum;
use crate::store::Result;
use crate::store::opt_outs::coverage::{conceal_opt_outs, has_opted_out};
use crate::store::queue::batches::{Batch, PendingTarget};
use crate::store::write::deferrals::Deferral;
use crate::store::write::reports::StorableReport;
use crate::store::write::results::{ResultEvidence, TargetOutcome, TargetResult};

/// A report of more bytes than this is unlikely to be another site's too.
const LARGE_REPORT: usize = 16 << 10;
/// The bytes of publishers' files and large reports that may wait for their batch's commit. The rest are stored at once.
const HELD_BYTES: usize = 256 << 10;

/// What the targets of one batch share.
pub(super) struct Examiner {
    worker: Arc<WorkerState>,
    batch: Arc<Batch>,
    meter: Arc<Meter>,
    /// How the first tries go, in a batch that is a part of the list.
    sample: Mutex<Option<OpenSample>>,
    /// Most hosts answer alike, so a batch holds only a few different reports.
    reports: Mutex<HashMap<Sha256, Arc<StorableReport>>>,
    /// What is left of [`HELD_BYTES`].
    room: AtomicUsize,
}

impl Examiner {
    pub(super) fn new(worker: Arc<WorkerState>, batch: Arc<Batch>) -> Self {
        let sample = Mutex::new(batch.is_from_list.then(|| worker.outage_check.open_sample()));
        // On any later try each publisher is stored alone, so that rows which the database refuses cost only their site.
        let room = AtomicUsize::new(if batch.is_from_list && batch.losses == 0 { HELD_BYTES } else { 0 });
        Self { worker, batch, meter: Arc::default(), sample, reports: Mutex::default(), room }
    }

    /// Makes sure that the first tries of `targets` did not fail in an outage of ours that is still going on.
    pub(super) async fn prepare_second_tries(&self, targets: &[PendingTarget]) -> Result<(), BatchError> {
        let layer = |pending: &PendingTarget| if pending.was_unreached { Layer::Connection } else { Layer::Dns };
        let Some(layer) = targets.iter().filter(|pending| pending.tried).map(layer).max() else { return Ok(()) };
        self.confirm_network(layer, self.batch.due_since).await
    }

    /// Tells the worker how the first tries went. The `stragglers`, which are still under way, count as silent.
    pub(super) async fn close_sample(&self, stragglers: usize) -> Result<(), BatchError> {
        let Some(mut sample) = locked(&self.sample).take() else { return Ok(()) };
        let suspect = sample.tries.suspect_layer();
        (0..stragglers).for_each(|_| sample.tries.add(Reach::Silent));
        self.worker.outage_check.close_sample(sample);
        let Some(layer) = suspect else { return Ok(()) };
        self.confirm_network(layer, Instant::now()).await
    }

    /// Makes sure that `layer` has worked at `since` or later, or else pauses the scan.
    async fn confirm_network(&self, layer: Layer, since: Instant) -> Result<(), BatchError> {
        let WorkerState { store, net, outage_check, .. } = &*self.worker;
        let context = WitnessContext { store, net, scan: self.batch.scan, meter: &self.meter };
        outage_check.confirm(&context, layer, since).await
    }

    /// Stores what was found, once it is clear that none of it comes from an outage of ours. False if the
    /// batch is no longer this worker's.
    pub(super) async fn commit(&self, results: &mut PendingResults) -> Result<bool, BatchError> {
        let Self { worker, batch, meter, .. } = self;
        if let Some((since, layer)) = results.doubt.take() {
            if layer == Layer::Connection {
                worker.outage_check.wait_for_sample(since).await;
            }
            self.confirm_network(layer, since).await?;
        }
        let mut found = std::mem::take(&mut results.found);
        found.usage = meter.take();
        let _turn = worker.writers.acquire().await;
        let is_stored = worker.store.commit_results(batch, &mut found).await?;
        if found.is_last {
            let outcome = if is_stored { "stored" } else { "fenced" };
            metrics::counter!("skillcensus_batches_total", "outcome" => outcome).increment(1);
        }
        if is_stored {
            pending::count(batch, &found);
        }
        Ok(is_stored)
    }

    /// A panic, or data that the database refuses, costs only this target.
    pub(super) async fn examine(&self, pending: &PendingTarget) -> Result<PendingResults, BatchError> {
        let problem = match AssertUnwindSafe(self.try_to_examine(pending)).catch_unwind().await {
            Ok(Err(BatchError::Store(error))) if error.is_bad_data() => error.to_string(),
            Ok(examined) => return examined,
            Err(_) => "a panic".to_owned(),
        };
        tracing::error!(scan = self.batch.scan, target = %pending.target, problem, "could not examine a target");
        let outcome = if pending.internal_errors == 0 {
            TargetOutcome::deferred(pending.clone(), Deferral::Suspect)
        } else {
            self.give_up(pending.clone())?
        };
        Ok(outcome.into())
    }

    async fn try_to_examine(&self, pending: &PendingTarget) -> Result<PendingResults, BatchError> {
        let mut is_retry = false;
        let examination = loop {
            match self.attempt(pending).await {
                Ok(Attempt::Done(examination)) => break examination,
                Ok(Attempt::Busy(at)) => return Ok(TargetOutcome::deferred(pending.clone(), Deferral::Busy(at)).into()),
                Err(fault) if is_retry => return Err(fault.into()),
                // A moment's shortage should not stop a scan of hours.
                Err(_) => sleep(HEARTBEAT).await,
            }
            is_retry = true;
        };
        let mut results = PendingResults::default();
        if self.add(&mut results, pending.clone(), examination).await? {
            // If the batch has been taken from us, `batch::run` learns of it by itself.
            Box::pin(self.commit(&mut results)).await?;
        }
        Ok(results)
    }

    async fn attempt(&self, pending: &PendingTarget) -> Result<Attempt, Fault> {
        // One that was set aside has waited for its turn, and a suspect must keep its batch to itself.
        let gives_way = pending.address.is_none() && pending.internal_errors == 0;
        let (scan, meter) = (self.batch.scan, self.meter.clone());
        let places = (pending.stratum == Stratum::List).then_some(&pending.places);
        let context = ScanContext { scan, meter, gives_way, is_second_try: pending.tried, places };
        probe::examine_in_scan(&self.worker.net, &pending.target, &self.batch.plan, context).await
    }

    /// Says whether the result is too large to stay in memory until the batch ends.
    async fn add(
        &self,
        results: &mut PendingResults,
        mut pending: PendingTarget,
        mut seen: Box<Examination>,
    ) -> Result<bool> {
        let Examination { answered, retry_after, first_address, .. } = *seen;
        let (is_member, is_publisher) = (pending.stratum == Stratum::List, seen.report.is_publisher());
        let opted_out = has_opted_out(&seen.report, answered);
        if is_publisher {
            let _turn = self.worker.writers.acquire().await;
            let Examination { evidence, report, .. } = &mut *seen;
            recognise_earlier_versions(&self.worker.store, evidence, report, self.batch.scan).await?;
        }
        // The result of a target that has opted out is shown to nobody, and keeps its code for the totals.
        if !opted_out {
            conceal_opt_outs(&mut seen.report);
        }
        let report = self.make_storable(&seen.report)?;
        let is_judged = report.status.is_conclusive() || report.mcp_conclusive;
        let is_shared = !is_publisher && report.body.len() <= LARGE_REPORT;
        let files = if is_publisher { seen.size() } else { Some(0) };
        let may_wait = is_shared || files.is_some_and(|files| self.take_room(report.body.len() + files));
        let deferral = retry_after.filter(|_| !pending.tried).map(Deferral::SecondTry);

        if let Some(sample) = locked(&self.sample).as_mut()
            && is_member
            && !opted_out
        {
            sample.tries.add(
                first_address.map_or(Reach::Nameless, |at| if answered { Reach::Answered(at) } else { Reach::Silent }),
            );
        }
        let failed_layer = Layer::of_failures(&seen.report).filter(|_| retry_after.is_some());
        pending.was_unreached = failed_layer == Some(Layer::Connection);
        if let Some(layer) = failed_layer.filter(|_| pending.tried) {
            results.note_doubt(Instant::now(), layer);
        }
        results.found.witnesses.extend(seen.witness.take());
        if is_member && !is_judged && !pending.has_first_try && deferral.is_none() {
            results.found.refusals.extend(first_address.and_then(|address| refusing_network(&seen.report, address)));
        }
        let (peers, places) = (seen.peers.clone(), std::mem::take(&mut seen.places));
        let evidence = if is_publisher { ResultEvidence::Fetched(seen) } else { ResultEvidence::Stored(None) };
        let result =
            (is_judged || deferral.is_none()).then_some(TargetResult { report, evidence, peers, places, opted_out });
        results.found.outcomes.push(TargetOutcome { pending, result, deferral });
        Ok(!may_wait)
    }

    fn take_room(&self, bytes: usize) -> bool {
        self.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(bytes)).is_ok()
    }

    fn make_storable(&self, report: &Report) -> Result<Arc<StorableReport>> {
        let key = StorableReport::key(report)?;
        if report.is_publisher() || key.1.len() > LARGE_REPORT {
            return Ok(Arc::new(StorableReport::new(report, key)));
        }
        let mut reports = locked(&self.reports);
        Ok(reports.entry(key.0).or_insert_with(|| Arc::new(StorableReport::new(report, key))).clone())
    }

    /// The outcome of a target that we cannot examine: we could not tell, and the fault is ours.
    pub(super) fn give_up(&self, pending: PendingTarget) -> Result<TargetOutcome> {
        tracing::error!(scan = self.batch.scan, target = %pending.target, "gave up on a target");
        metrics::counter!("skillcensus_targets_given_up_total").increment(1);
        let report = self.make_storable(&not_examined(&pending.target, &self.batch.plan))?;
        let result = TargetResult {
            report,
            evidence: ResultEvidence::Stored(None),
            peers: Vec::new(),
            places: Vec::new(),
            opted_out: false,
        };
        Ok(TargetOutcome { pending, result: Some(result), deferral: None })
    }
}

/// The network to count a report against, if its site shut us out or never answered at `address`. robots.txt is a
/// site's own choice, and says nothing about its network.
fn refusing_network(report: &Report, address: IpAddr) -> Option<IpNet> {
    use FailureKind::{AccessDenied, BotChallenge, ConnectionFailed, RateLimited, Timeout};
    let mut kinds = report.findings.iter().filter_map(|finding| finding.code.parse().ok());
    let is_refused =
        kinds.any(|kind| matches!(kind, AccessDenied | BotChallenge | RateLimited | ConnectionFailed | Timeout));
    is_refused.then(|| IpNet::new_assert(address, if address.is_ipv4() { 16 } else { 32 }).trunc())
}
