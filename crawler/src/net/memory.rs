//! Bounds the bodies that a process holds at once, however many targets are in flight.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Bytes that a target may hold before it needs a pass, and how many such passes there are. They are always taken
/// in this order, so holders cannot deadlock, as they could over a plain count of bytes.
const TIERS: [(u64, usize); 2] = [(1 << 20, 16), (16 << 20, 2)];
/// Work on fewer bytes than this is quicker than handing it to another thread.
const SMALL_WORK_BYTES: usize = 16 << 10;

#[derive(Clone)]
pub(super) struct Memory([Arc<Semaphore>; TIERS.len()]);

impl Default for Memory {
    fn default() -> Self {
        Self(TIERS.map(|(_, passes)| Arc::new(Semaphore::new(passes))))
    }
}

/// One target's passes. They are returned when it is dropped.
#[derive(Debug, Default)]
pub(crate) struct MemoryPasses(Vec<OwnedSemaphorePermit>);

impl MemoryPasses {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn covers(&self, bytes: u64) -> bool {
        TIERS.get(self.0.len()).is_none_or(|(free, _)| bytes <= *free)
    }

    pub(super) async fn grow(&mut self, memory: &Memory, bytes: u64) {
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
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and will drop this task too.
        Err(Err(_)) => std::future::pending().await,
    }
}
