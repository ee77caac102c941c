//! Evidence in, report out. Nothing here touches the network, the database or the clock.

mod answer;
mod archive;
mod budget;
mod clients;
mod contents;
mod events;
mod exposure;
mod frontmatter;
mod judge;
pub(crate) mod mcp;
mod mismatch;
mod name;
mod page;
mod pull;
pub(crate) mod registry;
pub(crate) mod well_known;
mod wording;
mod yaml;

pub(crate) use answer::{Answer, answer, is_fetchable};
pub(crate) use archive::Container;
pub(crate) use events::EventStream;
pub(crate) use judge::{Judgement, judge, not_examined};
pub(crate) use mismatch::{mark_earlier_versions, unexplained_digests};
pub(crate) use page::read_page;
pub use pull::{PullError, pull};
pub use registry::{Citation, Level, RULES, Rule, explain_cause, find};
pub(crate) use wording::clip;

/// Raise this whenever the same evidence could get another report. Scans record it, so that a change of rules is
/// never mistaken for a change on the web.
pub const RULESET: i32 = 1;
