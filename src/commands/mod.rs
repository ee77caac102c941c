//! One module a command: its arguments and its `run`.

pub(crate) mod cancel;
pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod db;
pub(crate) mod exclude;
pub(crate) mod explain;
pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod lists;
pub(crate) mod prune;
pub(crate) mod pull;
pub(crate) mod rejudge;
pub(crate) mod scan;
pub(crate) mod scans;
pub(crate) mod schedule;
pub(crate) mod serve;
pub(crate) mod worker;
