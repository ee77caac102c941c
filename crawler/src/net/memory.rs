//! Bounds the bodies that a process holds at once, however many targets are in flight.

use std::sync::{Arc, LazyLock};
use std::thread::available_parallelism;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Bytes that a target may hold before it needs a permit, and how many such permits there are. Permits are always
/// taken in this order, which rules out the deadlock that a plain count of bytes would allow.
const TIERS: [(u64, usize); 2] = [(1 << 20, 16), (16 << 20, 2)];
/// Work on fewer bytes than this is quicker than handing it to another thread.
const SMALL_WORK_BYTES: usize = 16 << 10;

pub(super) struct MemoryBudget([Arc<Semaphore>; TIERS.len()]);

impl Default for MemoryBudget {
    fn default() -> Self {
        Self(TIERS.map(|(_, permits)| Arc::new(Semaphore::new(permits))))
    }
}

/// One target's permits. They are returned when it is dropped.
#[derive(Debug, Default)]
pub(crate) struct MemoryPermits(Vec<OwnedSemaphorePermit>);

impl MemoryPermits {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn covers(&self, bytes: u64) -> bool {
        TIERS.get(self.0.len()).is_none_or(|(free, _)| bytes <= *free)
    }

    pub(super) async fn grow(&mut self, memory: &MemoryBudget, bytes: u64) {
        while !self.covers(bytes) {
            self.0.push(memory.0[self.0.len()].clone().acquire_owned().await.expect("never closed"));
        }
    }
}

/// Runs `work` where it cannot delay other targets' I/O into a timeout, unless its input is small.
pub(super) async fn off_io_threads<T: Send + 'static>(bytes: usize, work: impl FnOnce() -> T + Send + 'static) -> T {
    if bytes < SMALL_WORK_BYTES {
        return work();
    }
    // A burst of pages would start a thread for each, and every thread keeps memory of its own.
    static THREADS: LazyLock<Semaphore> =
        LazyLock::new(|| Semaphore::new(2 * available_parallelism().map_or(1, usize::from)));
    let _turn = THREADS.acquire().await;
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and will drop this task too.
        Err(Err(_)) => std::future::pending().await,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Duration;

    use futures_util::future::join_all;

    use super::*;

    #[tokio::test]
    async fn a_burst_of_work_takes_only_a_few_threads() {
        static RUNNING: AtomicUsize = AtomicUsize::new(0);
        let work = || {
            let at_once = RUNNING.fetch_add(1, SeqCst) + 1;
            std::thread::sleep(Duration::from_millis(5));
            RUNNING.fetch_sub(1, SeqCst);
            at_once
        };
        let most = 2 * available_parallelism().unwrap().get();
        let seen = join_all((0..10 * most).map(|_| off_io_threads(usize::MAX, work))).await;
        assert!(seen.iter().all(|at_once| *at_once <= most), "{seen:?}");
    }
}
