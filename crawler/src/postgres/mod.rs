//! A private PostgreSQL, for those who bring none. Everything here blocks.
//!
//! The server outlives the command that started it, so that concurrent and later commands share it. It listens
//! only on a Unix socket in a folder that no other user can enter.

mod account;
mod backup;
mod blocking;
mod cluster;
mod download;
mod error;
mod lock_files;
mod programs;
mod scratch;
mod socket;

pub use backup::ClientTools;
pub use cluster::{Cluster, ClusterState, default_data_dir};
pub use error::LaunchError;
pub use scratch::{ScratchServer, scratch_database};
