//! What real programs would do with each skill. docs/clients.md says what is modelled, and from which sources.

mod claude_api;
mod hermes;
mod model;
mod opencode;
mod rulings;
mod skills_cli;
mod table;

pub(crate) use rulings::{rule_on_indexes, rule_on_mcp_skill};
pub use table::Client;
