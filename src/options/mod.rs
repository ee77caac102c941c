//! Groups of flags that several commands share.

pub(crate) mod database;
pub(crate) mod fetch;
pub(crate) mod format;
pub(crate) mod licence;
pub(crate) mod logs;
pub(crate) mod scan_choice;
pub(crate) mod work;
