//! Simulated sites. The rules' tests ask them in memory, and `testweb` serves them over sockets.

#![allow(clippy::exhaustive_enums, clippy::exhaustive_structs, reason = "never released, and built with literals")]

pub mod archive;
pub mod build;
pub mod mcp;
pub mod samples;
mod site;

pub use site::{Fault, Network, Reply, Request, Site};
