//! Scans: workers that take batches from the queue, the schedule, and judging a past scan again.
//!
//! docs/operating.md says how a scan proceeds, and what happens when a part of it fails.

mod batch;
mod checks;
mod earlier;
mod examine;
mod rejudge;
mod schedule;
mod silence;
mod state;
mod worker;

pub use rejudge::{Rejudged, Revision, rejudge};
pub use schedule::{Schedule, ScheduleError, keep_schedule};
pub use worker::Worker;

pub use crate::store::{ScanProgress, ScanSpec, Started};
