//! Evidence in, report out. Nothing here touches the network, the database or the clock.

mod registry;

pub use registry::{Citation, Level, RULES, Rule, explain_cause, find};

/// Raise this whenever the same evidence could get another report. Scans record it, so that a change of rules is
/// never mistaken for a change on the web.
pub const RULESET: i32 = 1;
