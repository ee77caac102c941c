//! Groups of flags that several of these commands share.

pub(super) mod database;
pub(super) mod format;
pub(super) mod licence;
pub(super) mod logs;
pub(super) mod metrics;
pub(super) mod scan_choice;
pub(super) mod work;
