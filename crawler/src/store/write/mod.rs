//! Storing results. `results` has the one transaction, and the other modules are its parts.

pub(crate) mod deferrals;
pub(crate) mod evidence;
pub(crate) mod lock_hashes;
pub(crate) mod rejudged;
pub(crate) mod reports;
pub(crate) mod results;
pub(crate) mod snapshots;
