//! Groups of flags that several commands share.

pub(crate) mod database;
pub(crate) mod fetch;
pub(crate) mod licence;
