//! Scans: workers that take batches from the queue, the schedule, and judging a past scan again.
//!
//! docs/operating.md says how a scan proceeds, and what happens when a part of it fails.

mod batch;
mod checks;
mod earlier;
mod examine;
mod harvest;
mod pulse;
mod rejudge;
mod schedule;
mod state;
mod vantage;
mod worker;

pub use pulse::Pulse;
pub use rejudge::{Rejudged, Revision, rejudge};
pub use schedule::{Schedule, ScheduleError, Scheduler, keep_schedule};
pub use worker::Worker;

pub use crate::store::{ScanProgress, ScanSpec, Started};
