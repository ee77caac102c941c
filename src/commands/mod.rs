//! One module a command: its arguments and its `run`.

pub(crate) mod completions;
pub(crate) mod db;
