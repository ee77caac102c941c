//! `scan`, from its start to its figures.

mod backoff;
mod faults;
mod figures;
mod history;
mod holding;
mod partitions;
mod pauses;
mod places;
mod recovery;
mod redirects;
mod retries;
mod stragglers;
mod traffic;
mod upgrades;
mod witnesses;
