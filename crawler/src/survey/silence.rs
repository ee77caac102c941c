//! Notices when the web stops answering in the middle of a scan, as it does behind a firewall or a lying resolver.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use tokio::sync::Mutex;

use super::Worker;
use super::examine::{Stop, has_opted_out};
use crate::probe;
use crate::store::Batch;

/// Silent targets in a row that call for a test. Batches are random samples, so live lists rarely have such a run.
const SUSPICIOUS_RUN: usize = 40;

#[derive(Default)]
pub(super) struct Silence {
    answers: AtomicU64,
    /// Targets, since the last answer, during whose whole examination nothing answered.
    run: AtomicUsize,
    testing: Mutex<()>,
}

/// The count of answers when a target began.
#[derive(Clone, Copy)]
pub(super) struct Listening(u64);

impl Silence {
    pub(super) fn listen(&self) -> Listening {
        Listening(self.answers.load(Relaxed))
    }

    pub(super) fn note(&self, since: Listening, answered: bool) {
        if answered {
            self.answers.fetch_add(1, Relaxed);
            self.run.store(0, Relaxed);
        } else if self.answers.load(Relaxed) == since.0 {
            self.run.fetch_add(1, Relaxed);
        }
    }

    /// After a long silence, asks targets that answered earlier in the scan. If they are silent too, the fault is ours.
    pub(super) async fn rule_out_outage(&self, worker: &Worker, batch: &Batch) -> Result<(), Stop> {
        let _one_at_a_time = self.testing.lock().await;
        if self.run.load(Relaxed) < SUSPICIOUS_RUN {
            return Ok(());
        }
        // With no witness, nothing has answered at all, which the scan as a whole is judged by.
        let mut is_outage = false;
        for witness in worker.0.store.witnesses(batch.scan).await? {
            let examination = probe::examine(&worker.0.net, &witness, &batch.plan).await?;
            if examination.answered {
                is_outage = false;
                break;
            }
            is_outage |= !has_opted_out(&examination);
        }
        if is_outage {
            let reason = "targets have stopped answering, even those that answered earlier in this scan. Check the \
                          network, the resolver and any firewall";
            return Err(Stop::Pause(reason.to_owned()));
        }
        self.run.store(0, Relaxed);
        Ok(())
    }
}
