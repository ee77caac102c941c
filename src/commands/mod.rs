//! One module a command: its arguments and its `run`.

pub(crate) mod completions;
pub(crate) mod db;
pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod lists;
