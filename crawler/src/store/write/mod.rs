//! Storing results.

pub(crate) mod deferrals;
pub(crate) mod evidence;
pub(crate) mod reports;
pub(crate) mod results;
pub(crate) mod snapshots;
