//! The commands that need no database. Each module has its arguments and its `run`.

pub(crate) mod audit;
pub(crate) mod build;
pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod explain;
pub(crate) mod pull;
mod sarif;
mod skill_folders;
