//! The census's operating decisions, as pure functions. `store` loads their arguments and saves their results.

pub(crate) mod batching;
pub(crate) mod dealing;
pub(crate) mod forecasting;
pub(crate) mod holding;
pub(crate) mod long_tail;
pub(crate) mod opt_outs;
pub(crate) mod pausing;
pub(crate) mod replaying;
