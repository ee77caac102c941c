//! One target of a scan: examining it, keeping its evidence, and deciding whether that is its result.

use std::collections::HashMap;
use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::FutureExt;
use ipnet::IpNet;
use skillcensus_verify::model::{FailureKind, Report, Sha256, Status, Target};
use skillcensus_verify::rules::not_examined;
use tokio::time::sleep;

use super::outage::BatchError;
use super::stale_digests::recognise_earlier_versions;
use super::state::{HEARTBEAT, WorkerState};
use crate::net::{Fault, Meter};
use crate::probe;
use crate::probe::{Attempt, Examination, ScanContext};
use crate::statistics::Stratum;
use crate::store::Result;
use crate::store::opt_outs::coverage::{conceal_opt_outs, has_opted_out};
use crate::store::queue::batches::{Batch, PendingTarget};
use crate::store::write::deferrals::{Deferral, TargetResult};
use crate::store::write::reports::StorableReport;

/// A report of more bytes than this is stored at once, not held until its batch ends.
const HEAVY_REPORT: usize = 16 << 10;

pub(super) enum TargetOutcome {
    Final(TargetResult),
    Later(Deferral),
}

/// A target's outcome, and what its examination showed about our view of the web.
pub(super) struct ExaminedTarget {
    pub(super) outcome: TargetOutcome,
    pub(super) witness: Option<Target>,
    /// Whether it answered; `None` if it was not asked, or was not expected to.
    pub(super) has_answered: Option<bool>,
    /// Its result rests on a failure that an outage of ours could have caused.
    pub(super) needs_witnesses: bool,
    pub(super) refusing_network: Option<IpNet>,
}

impl From<TargetOutcome> for ExaminedTarget {
    fn from(outcome: TargetOutcome) -> Self {
        Self { outcome, witness: None, has_answered: None, needs_witnesses: false, refusing_network: None }
    }
}

/// What the targets of one batch share.
pub(super) struct Examiner {
    worker: Arc<WorkerState>,
    batch: Arc<Batch>,
    pub(super) meter: Arc<Meter>,
    /// Most hosts answer alike, so a batch holds only a few different reports.
    reports: Mutex<HashMap<Sha256, Arc<StorableReport>>>,
}

impl Examiner {
    pub(super) fn new(worker: Arc<WorkerState>, batch: Arc<Batch>) -> Self {
        Self { worker, batch, meter: Arc::default(), reports: Mutex::default() }
    }

    /// A panic, or data that the database refuses, costs only this target.
    pub(super) async fn examine(&self, pending: &PendingTarget) -> Result<ExaminedTarget, BatchError> {
        let problem = match AssertUnwindSafe(self.try_to_examine(pending)).catch_unwind().await {
            Ok(Err(BatchError::Store(error))) if error.is_bad_data() => error.to_string(),
            Ok(examined) => return examined,
            Err(_) => "a panic".to_owned(),
        };
        tracing::error!(scan = self.batch.scan, target = %pending.target, problem, "could not examine a target");
        let outcome = if pending.strikes == 0 {
            TargetOutcome::Later(Deferral::Suspect)
        } else {
            TargetOutcome::Final(self.better_try(pending, self.give_up(pending).await?).await?)
        };
        Ok(outcome.into())
    }

    async fn try_to_examine(&self, pending: &PendingTarget) -> Result<ExaminedTarget, BatchError> {
        let mut is_retry = false;
        let examination = loop {
            match self.attempt(pending).await {
                Ok(Attempt::Done(examination)) => break examination,
                Ok(Attempt::Busy(address)) => return Ok(TargetOutcome::Later(Deferral::Busy(address)).into()),
                Err(fault) if is_retry => return Err(fault.into()),
                // A moment's shortage should not stop a scan of hours.
                Err(_) => sleep(HEARTBEAT).await,
            }
            is_retry = true;
        };
        let is_member = pending.stratum == Stratum::List;
        let Examination { answered, retry_after, first_address, .. } = *examination;
        let witness = examination.witness.clone();
        let network = first_address.and_then(|address| refusing_network(&examination.report, address));
        let result = self.keep(pending, examination).await?;
        let has_answered = (is_member && !result.opted_out).then_some(answered);
        let is_judged = |result: &TargetResult| result.report.status.is_conclusive() || result.report.mcp_conclusive;
        let (outcome, refusing_network) = match retry_after.filter(|_| !pending.tried) {
            Some(after) => {
                (TargetOutcome::Later(Deferral::SecondTry { after, first: Some(result).filter(is_judged) }), None)
            }
            None => {
                let result = self.better_try(pending, result).await?;
                let network = network.filter(|_| is_member && !is_judged(&result));
                (TargetOutcome::Final(result), network)
            }
        };
        let needs_witnesses = pending.tried && retry_after.is_some();
        Ok(ExaminedTarget { outcome, witness, has_answered, needs_witnesses, refusing_network })
    }

    async fn attempt(&self, pending: &PendingTarget) -> Result<Attempt, Fault> {
        // One that was set aside has waited for its turn, and a suspect must keep its batch to itself.
        let gives_way = pending.address.is_none() && pending.strikes == 0;
        let (scan, meter) = (self.batch.scan, self.meter.clone());
        let context = ScanContext { scan, meter, gives_way, is_second_try: pending.tried };
        probe::examine_in_scan(&self.worker.net, &pending.target, &self.batch.plan, context).await
    }

    /// Stores a publisher's evidence at once, so that it need not stay in memory until the batch ends.
    async fn keep(&self, pending: &PendingTarget, mut examination: Box<Examination>) -> Result<TargetResult> {
        let opted_out = has_opted_out(&examination.report, examination.answered);
        let Examination { evidence, report, .. } = &mut *examination;
        let (shared, scan) = (&self.worker, self.batch.scan);
        let mut evidence_id = None;
        if report.is_publisher() {
            let _turn = shared.writers.acquire().await;
            recognise_earlier_versions(&shared.store, evidence, report, scan).await?;
            evidence_id = Some(Box::pin(shared.store.keep_evidence(scan, pending, &examination)).await?);
        }
        // The result of a target that has opted out is shown to nobody, and keeps its code for the totals.
        if !opted_out {
            conceal_opt_outs(&mut examination.report);
        }
        Ok(TargetResult { report: self.make_storable(&examination.report).await?, evidence_id, opted_out })
    }

    async fn make_storable(&self, report: &Report) -> Result<Arc<StorableReport>> {
        let reports = || self.reports.lock().unwrap_or_else(PoisonError::into_inner);
        let key = StorableReport::key(report)?;
        if let Some(storable) = reports().get(&key.0) {
            return Ok(storable.clone());
        }
        let mut storable = StorableReport::new(report, key);
        if storable.body.len() > HEAVY_REPORT {
            let _turn = self.worker.writers.acquire().await;
            Box::pin(self.worker.store.offload(&mut storable)).await?;
        }
        Ok(reports().entry(storable.hash).or_insert(Arc::new(storable)).clone())
    }

    /// The later result, unless the first try saw more.
    async fn better_try(&self, pending: &PendingTarget, later: TargetResult) -> Result<TargetResult> {
        let Some(id) = pending.report_id.filter(|_| !later.opted_out) else { return Ok(later) };
        let first = Box::pin(self.worker.store.stored_report(&pending.target, id)).await?;
        let seen = |report: &StorableReport| how_much_was_seen(report.status, report.mcp_conclusive);
        Ok(if seen(&first) > seen(&later.report) {
            TargetResult { report: Arc::new(first), evidence_id: pending.evidence_id, opted_out: false }
        } else {
            later
        })
    }

    /// The result of a target that we cannot examine: we could not tell, and the fault is ours.
    pub(super) async fn give_up(&self, pending: &PendingTarget) -> Result<TargetResult> {
        tracing::error!(scan = self.batch.scan, target = %pending.target, "gave up on a target");
        metrics::counter!("skillcensus_targets_given_up_total").increment(1);
        let report = self.make_storable(&not_examined(&pending.target, &self.batch.plan)).await?;
        Ok(TargetResult { report, evidence_id: None, opted_out: false })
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

/// Orders two tries: first by what they tell about the index, then about its artifacts, then about MCP.
fn how_much_was_seen(status: Status, mcp_conclusive: bool) -> impl Ord {
    (status.is_conclusive(), status != Status::Unverified, mcp_conclusive)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_counts_before_its_artifacts_and_those_before_mcp() {
        let tries =
            [(Status::Blocked, true), (Status::Unverified, true), (Status::Broken, false), (Status::Absent, true)];
        assert!(tries.map(|(status, mcp)| how_much_was_seen(status, mcp)).is_sorted_by(|less, more| less < more));
    }
}
