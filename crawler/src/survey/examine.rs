//! One target of a scan: examining it, keeping its evidence, and deciding whether that is its result.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::FutureExt;
use tokio::time::sleep;

use super::Worker;
use super::earlier::recognise_earlier_versions;
use super::worker::BEAT;
use crate::model::{Report, Sha256, Target};
use crate::net::Fault;
use crate::probe::{self, Attempt, Examination};
use crate::rules::not_examined;
use crate::store::{Batch, Packed, Pending, Result, StoreError, Stratum, Verdict, Wait};

/// A report of more bytes than this is stored at once, not held until its batch ends.
const HEAVY_REPORT: usize = 16 << 10;

pub(super) enum Outcome {
    Final(Verdict),
    Later(Wait),
}

/// Why a batch cannot go on.
pub(super) enum Stop {
    /// A fault on our side, in words for the operator.
    Pause(String),
    Store(StoreError),
}

impl From<StoreError> for Stop {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Pause(fault.to_string())
    }
}

/// What the targets of one batch share.
pub(super) struct Examiner {
    worker: Worker,
    batch: Arc<Batch>,
    /// Most hosts answer alike, so a batch holds only a few different reports.
    reports: Mutex<HashMap<Sha256, Arc<Packed>>>,
}

impl Examiner {
    pub(super) fn new(worker: Worker, batch: Arc<Batch>) -> Self {
        Self { worker, batch, reports: Mutex::default() }
    }

    /// Also tells whether the target answered. A panic, or data that the database refuses, costs only this target.
    pub(super) async fn examine(&self, pending: &Pending) -> Result<(Outcome, bool), Stop> {
        let problem = match AssertUnwindSafe(self.try_to_examine(pending)).catch_unwind().await {
            Ok(Err(Stop::Store(error))) if error.is_bad_data() => error.to_string(),
            Ok(examined) => return examined,
            Err(_) => "a panic".to_owned(),
        };
        tracing::error!(scan = self.batch.scan, target = %pending.target(), problem, "could not examine a target");
        let outcome = if pending.strikes == 0 {
            Outcome::Later(Wait::Suspect)
        } else {
            Outcome::Final(self.better_try(pending, self.give_up(pending).await?).await?)
        };
        Ok((outcome, false))
    }

    async fn try_to_examine(&self, pending: &Pending) -> Result<(Outcome, bool), Stop> {
        let silence = &self.worker.0.silence;
        let listening = silence.listen();
        let mut is_retry = false;
        let examination = loop {
            match self.attempt(pending.target()).await {
                Ok(Attempt::Done(examination)) => break examination,
                Ok(Attempt::Busy(address)) => return Ok((Outcome::Later(Wait::Busy(address)), false)),
                Err(fault) if is_retry => return Err(fault.into()),
                // A moment's shortage should not stop a scan of hours.
                Err(_) => sleep(BEAT).await,
            }
            is_retry = true;
        };
        let (answered, retry_after) = (examination.answered, examination.retry_after);
        let verdict = self.keep(pending, examination).await?;
        // Guessed hosts and second tries are expected to be silent, and a site that opted out was not asked.
        if answered || (pending.stratum == Stratum::List && !pending.tried && !verdict.opted_out) {
            silence.note(listening, answered);
        }
        let outcome = match retry_after.filter(|_| !pending.tried) {
            Some(after) => {
                let settles = verdict.report.status.is_conclusive() || verdict.report.mcp_conclusive;
                Outcome::Later(Wait::SecondTry { after, first: settles.then_some(verdict) })
            }
            None => Outcome::Final(self.better_try(pending, verdict).await?),
        };
        Ok((outcome, answered))
    }

    /// Only the first round sets targets aside: in later ones there is nothing left for them to hold up.
    async fn attempt(&self, target: &Target) -> Result<Attempt, Fault> {
        let (net, plan) = (&self.worker.0.net, &self.batch.plan);
        if self.batch.is_first_round {
            probe::examine_unless_busy(net, target, plan).await
        } else {
            probe::examine(net, target, plan).await.map(|examination| Attempt::Done(Box::new(examination)))
        }
    }

    /// Stores what is large, and lets go of it.
    async fn keep(&self, pending: &Pending, mut examination: Box<Examination>) -> Result<Verdict> {
        let opted_out = has_opted_out(&examination);
        let Examination { evidence, report, snapshots, .. } = &mut *examination;
        let (shared, scan) = (&self.worker.0, self.batch.scan);
        let mut evidence_id = None;
        if report.is_publisher() {
            let _turn = shared.writers.acquire().await;
            recognise_earlier_versions(&shared.store, evidence, report, scan).await?;
            evidence_id = Some(Box::pin(shared.store.keep_evidence(scan, pending, evidence, report, snapshots)).await?);
        }
        Ok(Verdict { report: self.pack(report).await?, evidence_id, opted_out })
    }

    async fn pack(&self, report: &Report) -> Result<Arc<Packed>> {
        let reports = || self.reports.lock().unwrap_or_else(PoisonError::into_inner);
        let key = Packed::key(report)?;
        if let Some(packed) = reports().get(&key.0) {
            return Ok(packed.clone());
        }
        let mut packed = Packed::new(report, key);
        if packed.weight() > HEAVY_REPORT {
            let _turn = self.worker.0.writers.acquire().await;
            Box::pin(self.worker.0.store.offload(&mut packed)).await?;
        }
        Ok(reports().entry(packed.hash).or_insert(Arc::new(packed)).clone())
    }

    /// The later verdict, unless the first try settled more.
    async fn better_try(&self, pending: &Pending, later: Verdict) -> Result<Verdict> {
        let Some(id) = pending.report_id.filter(|_| !later.opted_out) else { return Ok(later) };
        let first = Box::pin(self.worker.0.store.stored_report(pending.target(), id)).await?;
        Ok(if first.settles_more_than(&later.report) {
            Verdict { report: Arc::new(first), evidence_id: pending.evidence_id, opted_out: false }
        } else {
            later
        })
    }

    /// The result of a target that we cannot examine: we could not tell, and the fault is ours.
    pub(super) async fn give_up(&self, pending: &Pending) -> Result<Verdict> {
        tracing::error!(scan = self.batch.scan, target = %pending.target(), "gave up on a target");
        metrics::counter!("skillcensus_targets_given_up_total").increment(1);
        let report = self.pack(&not_examined(pending.target(), &self.batch.plan)).await?;
        Ok(Verdict { report, evidence_id: None, opted_out: false })
    }
}

/// Whether the target itself is excluded, rather than some host that it led to.
pub(super) fn has_opted_out(examination: &Examination) -> bool {
    !examination.answered
        && examination
            .report
            .findings
            .iter()
            .any(|finding| finding.code == crate::model::FailureKind::OptedOut.as_str())
}
