//! Counts what requests cost the sites.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use reqwest::Response;

/// A status line with a short reason, and the empty line that ends the head.
const FIRST_AND_LAST_LINE: usize = 24;

/// Shared by the targets of a batch.
#[derive(Default)]
pub(crate) struct Meter {
    requests: Mutex<HashMap<IpAddr, u64>>,
    bytes: AtomicU64,
}

impl Meter {
    pub(super) fn count_request(&self, address: IpAddr) {
        *self.requests.lock().unwrap_or_else(PoisonError::into_inner).entry(address).or_default() += 1;
    }

    pub(super) fn count_head(&self, response: &Response) {
        let lines = response.headers().iter().map(|(name, value)| name.as_str().len() + ": \r\n".len() + value.len());
        self.count_bytes(FIRST_AND_LAST_LINE + lines.sum::<usize>());
    }

    pub(super) fn count_bytes(&self, bytes: usize) {
        self.bytes.fetch_add(bytes as u64, Ordering::Relaxed);
    }

    /// The requests to each address and the bytes that came, since this was last called.
    pub(crate) fn take(&self) -> (HashMap<IpAddr, u64>, u64) {
        let requests = std::mem::take(&mut *self.requests.lock().unwrap_or_else(PoisonError::into_inner));
        (requests, self.bytes.swap(0, Ordering::Relaxed))
    }
}
