//! What real programs would do with each skill. docs/clients.md says what is modelled, and from which sources.

mod claude_api;
mod hermes;
mod install;
mod model;
mod opencode;
mod skills_cli;
mod table;
mod verdicts;

pub use install::{ClientChoice, Instruction, ListedSkill};
pub use table::Client;
pub(crate) use verdicts::{judge_indexes, judge_mcp_skill};
