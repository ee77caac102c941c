//! One module a command: its arguments and its `run`.

pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod db;
pub(crate) mod explain;
pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod lists;
pub(crate) mod pull;
