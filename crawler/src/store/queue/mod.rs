//! Claiming and deferring work, and moving a scan on.

pub(crate) mod advance;
pub(crate) mod batches;
pub(crate) mod batching;
pub(crate) mod capacity;
pub(crate) mod checks;
pub(crate) mod completion;
pub(crate) mod holds;
pub(crate) mod jobs;
pub(crate) mod pauses;
pub(crate) mod requeue;
mod restart;
pub(crate) mod scans;
pub(crate) mod slowdowns;
pub(crate) mod witnesses;

pub use batching::shard;
pub use scans::{ScanSpec, ScanState, Started};
