//! Counts what requests cost the sites.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::net::IpAddr;
use std::sync::Mutex;

use reqwest::Response;

use crate::locked;

/// A status line with a short reason, and the empty line that ends the head.
const FIRST_AND_LAST_LINE: usize = 24;

/// Shared by the targets of a batch.
#[derive(Default)]
pub(crate) struct Meter(Mutex<NetUsage>);

#[derive(Debug, Default)]
pub(crate) struct NetUsage {
    pub(crate) requests: HashMap<IpAddr, u64>,
    /// The requests for listed files and to other sites' hosts. A host is known by a hash, so that none is named.
    pub(crate) at_hosts: HashMap<u64, u64>,
    pub(crate) bytes: u64,
}

impl Meter {
    pub(super) fn count_request(&self, address: IpAddr) {
        *locked(&self.0).requests.entry(address).or_default() += 1;
    }

    pub(super) fn count_at_host(&self, host: &str) {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(host);
        *locked(&self.0).at_hosts.entry(hash).or_default() += 1;
    }

    pub(super) fn count_head(&self, response: &Response) {
        let lines = response.headers().iter().map(|(name, value)| name.as_str().len() + ": \r\n".len() + value.len());
        self.count_bytes(FIRST_AND_LAST_LINE + lines.sum::<usize>());
    }

    pub(super) fn count_bytes(&self, bytes: usize) {
        locked(&self.0).bytes += bytes as u64;
    }

    /// What was counted since this was last called.
    pub(crate) fn take(&self) -> NetUsage {
        std::mem::take(&mut locked(&self.0))
    }
}
