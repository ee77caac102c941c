//! Counts what requests cost the sites.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use reqwest::Response;

/// A status line with a short reason, and the empty line that ends the head.
const FIRST_AND_LAST_LINE: usize = 24;

/// Shared by the targets of a batch.
#[derive(Default)]
pub(crate) struct Meter(Mutex<Usage>);

#[derive(Debug, Default)]
pub(crate) struct Usage {
    pub(crate) requests: HashMap<IpAddr, u64>,
    /// The requests for listed files and to other sites' hosts. A host is known by a hash, so that none is named.
    pub(crate) at_hosts: HashMap<u64, u64>,
    pub(crate) bytes: u64,
}

impl Meter {
    fn usage(&self) -> MutexGuard<'_, Usage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn count_request(&self, address: IpAddr) {
        *self.usage().requests.entry(address).or_default() += 1;
    }

    pub(super) fn count_at_host(&self, host: &str) {
        *self.usage().at_hosts.entry(BuildHasherDefault::<DefaultHasher>::default().hash_one(host)).or_default() += 1;
    }

    pub(super) fn count_head(&self, response: &Response) {
        let lines = response.headers().iter().map(|(name, value)| name.as_str().len() + ": \r\n".len() + value.len());
        self.count_bytes(FIRST_AND_LAST_LINE + lines.sum::<usize>());
    }

    pub(super) fn count_bytes(&self, bytes: usize) {
        self.usage().bytes += bytes as u64;
    }

    /// What was counted since this was last called.
    pub(crate) fn take(&self) -> Usage {
        std::mem::take(&mut self.usage())
    }
}
