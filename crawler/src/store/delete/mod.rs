//! Taking things out: retracting and deleting scans, purging, pruning, and what nothing refers to any more.

pub(crate) mod partitions;
pub(crate) mod prune;
pub(crate) mod purge;
pub(crate) mod retract;
pub(crate) mod scans;
pub(crate) mod unused;

pub use prune::{PrunableScan, Pruned};
pub use purge::Purged;
