//! What all the tasks of one worker share.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use tokio::sync::{Mutex, Semaphore};
use tokio::task::JoinError;

use super::liveness::Liveness;
use super::outage::OutageCheck;
use crate::net::Net;
use crate::store::{Result, Store};

/// How often an idle worker looks at the queue.
pub(super) const POLL: Duration = Duration::from_millis(250);
/// How soon a worker learns of a pause, an exclusion or another worker.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(1);
/// Tasks that may write at once. The rest of the pool stays free for the heartbeat and for pages.
pub(super) const WRITERS: usize = 3;

pub(super) struct WorkerState {
    pub(super) store: Store,
    pub(super) net: Net,
    /// One for each target in flight, whichever batch it belongs to.
    pub(super) slots: Arc<Semaphore>,
    pub(super) concurrency: usize,
    pub(super) writers: Semaphore,
    pub(super) outage_check: OutageCheck,
    pub(super) liveness: Liveness,
    /// It has paused a scan, and takes no more batches until its resolver answers.
    pub(super) has_local_fault: AtomicBool,
    pub(super) batch_ended: tokio::sync::Notify,
    pub(super) lease: Duration,
    /// Held from reading the exclusions to applying them, so that an older reading cannot replace a newer one.
    pub(super) renewing_exclusions: Mutex<()>,
}

impl WorkerState {
    pub(super) async fn renew_exclusions(&self) -> Result<()> {
        let _turn = self.renewing_exclusions.lock().await;
        self.net.set_exclusions(self.store.exclusions().await?);
        Ok(())
    }
}

/// The result of a task. If the task panicked, the panic goes on from here.
pub(super) fn joined<T>(ended: Result<T, JoinError>) -> T {
    ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
