//! A scan's counts and figures.

pub(crate) mod fault_spans;
pub(crate) mod figures;
pub(crate) mod member_sets;
pub(crate) mod skill_cohorts;
pub(crate) mod traffic;

pub use traffic::{Backlog, Traffic};
