//! Lists, their members, and their place on the schedule.

pub(crate) mod admission;
pub(crate) mod import;
pub(crate) mod long_tail;
pub(crate) mod schedule;

pub use admission::{Admission, LONG_TAIL};
pub use import::StoredList;
pub use schedule::ScheduledList;
