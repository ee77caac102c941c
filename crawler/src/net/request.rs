//! What a probe asks for.

use bytes::Bytes;
use reqwest::Method;
use reqwest::header::HeaderMap;
use url::Url;

use crate::model::{Failure, FailureKind, Limits};

/// A limit on a body, on the wire and decoded, with the flag that sets it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cap {
    pub(crate) bytes: u64,
    pub(crate) flag: &'static str,
}

impl Cap {
    pub(crate) fn of_index(limits: Limits) -> Self {
        Self { bytes: limits.index_bytes, flag: "--max-index-size" }
    }

    pub(crate) fn exceeded(self) -> Failure {
        FailureKind::TooLarge.because(format!("it is over our limit of {} bytes ({})", self.bytes, self.flag))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Ask {
    pub(crate) method: Method,
    pub(crate) url: Url,
    pub(crate) headers: HeaderMap,
    /// A body that outgrows it is a failure. With none, only the start of the body is read.
    pub(crate) cap: Option<Cap>,
    /// Whether an index entry gave the URL, which changes what robots.txt means on another origin.
    pub(crate) is_listed: bool,
    /// A JSON-RPC message. Its reply is kept whatever the status, and ends a stream of events.
    pub(crate) message: Option<Bytes>,
}

impl Ask {
    /// A request whose status is all that matters.
    pub(crate) fn new(method: Method, url: Url) -> Self {
        Self { method, url, headers: HeaderMap::new(), cap: None, is_listed: false, message: None }
    }

    pub(crate) fn get(url: Url, cap: Cap) -> Self {
        Self { cap: Some(cap), ..Self::new(Method::GET, url) }
    }

    pub(crate) fn listed(self) -> Self {
        Self { is_listed: true, ..self }
    }
}
