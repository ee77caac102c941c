//! Follows a target from report to report, one channel at a time. Whatever a client would now install or read
//! differently is a change, and nothing else is. What could not be seen never is.

mod change;
mod copy;
mod exposures;
mod files;
mod history;
mod latest;
mod listings;
mod serving;
mod site;

pub use change::{ChangeKind, DetectedChange, Flaw, NewVersion, Step};
pub(crate) use exposures::KnownExposures;
pub use history::{ChannelHistory, SkillSummary};
pub use latest::with_mcp_from;
pub use listings::RetiredSkill;
pub use serving::serves;
pub use site::{publishes, skills_on};
