//! Compares two observations of a target, one channel at a time. What could not be seen is never a change.
//!
//! [`between`] compares two reports. [`Baseline`] follows a target over many, and so sees across gaps.

mod baseline;
mod change;
mod site;
mod skills;
#[cfg(test)]
mod tests;

pub use baseline::{Baseline, Comparison, OtherResult, SkillUpdate, between, comparable};
pub use change::{ChangeKind, DetectedChange};
pub use site::{publishes, skills_on};
pub use skills::{SkillState, SkillStates};
