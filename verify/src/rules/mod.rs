//! Evidence in, report out. Every function here is pure.

mod answer;
mod archive;
mod budget;
mod commands;
pub(crate) mod container;
pub(crate) mod contents;
pub(crate) mod examined;
mod exposure;
pub(crate) mod frontmatter;
mod judge;
mod links;
pub(crate) mod mcp;
mod mismatch;
pub(crate) mod name;
mod page;
mod pull;
pub(crate) mod registry;
mod served;
mod sightings;
pub(crate) mod well_known;
pub(crate) mod wording;
mod www;
mod yaml;

pub(crate) use answer::is_fetchable;
pub use answer::{Answer, answer};
pub(crate) use container::Container;
pub use judge::{Judgement, judge, not_examined};
pub use mismatch::{ServedDigest, unexplained_digests};
pub(crate) use page::{is_html_document, read_page};
pub use pull::{PullError, pull};
pub use registry::{Citation, Level, RULES, RULESET, Rule, explain_cause, find};
pub use wording::clip;
