//! Simulated sites. The rules' tests ask them in memory, and `testweb` serves them over sockets.

pub mod archive;
pub mod build;
pub mod mcp;
pub mod samples;
mod site;

pub use site::{Fault, Network, Reply, Request, Site};
