//! Scans: workers that take batches from the queue, the schedule, estimates, and judging a past scan again.
//!
//! docs/architecture.md says how a scan proceeds, and docs/operating.md what happens when a part of it fails.

mod batch;
mod checks;
pub mod estimate;
pub mod liveness;
mod outage;
mod pending;
pub mod rejudge;
pub mod schedule;
mod stale_digests;
mod state;
mod target;
pub mod worker;
