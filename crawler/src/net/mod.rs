//! The only way out. Every hop of every request passes the exclusions, the address guard, robots.txt and the limiters.

#![cfg_attr(not(feature = "census"), allow(dead_code, reason = "scans and imports use the rest"))]

mod backoff;
mod body;
mod certificate_cache;
mod circuit_breaker;
mod decoding;
mod dns;
#[cfg(feature = "census")]
mod download;
mod exclusions;
mod fault;
mod guard;
mod handshake;
mod memory;
mod meter;
mod options;
mod queues;
mod redirect_cache;
mod retry_after;
mod robots;
mod session;
mod shared;
mod shortcuts;
mod throttle;
mod tls;
mod transport;

#[cfg(feature = "census")]
pub(crate) use backoff::Slowdown;
pub use dns::HostRecords;
#[cfg(feature = "census")]
pub(crate) use download::DownloadError;
pub(crate) use exclusions::Exclusions;
pub use fault::Fault;
pub(crate) use memory::MemoryPermits;
pub(crate) use meter::Meter;
#[cfg(feature = "census")]
pub(crate) use meter::NetUsage;
pub use options::{NetOptions, SetupError};
pub(crate) use session::Session;
pub use shared::Net;
pub use tls::install_tls_provider;
