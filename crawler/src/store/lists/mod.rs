//! Lists, their members, and their place on the schedule.

pub(crate) mod admission;
pub(crate) mod import;
pub(crate) mod long_tail;
mod refresh;
pub(crate) mod schedule;
mod visibility;

pub use admission::{Admission, LONG_TAIL};
pub use import::StoredList;
pub use schedule::{ScheduledList, ScheduledPlan};
