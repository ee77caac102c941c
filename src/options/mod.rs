//! Groups of flags that several commands share.

pub(crate) mod fetch;
pub(crate) mod places;
