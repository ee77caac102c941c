//! What a probe asks for.

use bytes::Bytes;
use http::{HeaderMap, HeaderValue, Method};
use url::{Origin, Url};

use crate::model::{Failure, FailureKind, Limits, Sha256};

/// A limit on a body, on the wire and decoded, with the flag that sets it.
#[derive(Clone, Copy, Debug)]
pub struct Cap {
    pub bytes: u64,
    pub flag: &'static str,
}

impl Cap {
    pub fn of_site(limits: Limits) -> Self {
        Self { bytes: limits.site_bytes, flag: "--max-site-size" }
    }

    pub(crate) fn of_index(limits: Limits) -> Self {
        Self { bytes: limits.index_bytes, flag: "--max-index-size" }
    }

    pub fn exceeded(self) -> Failure {
        FailureKind::TooLarge.because(format!("it is over our limit of {} bytes ({})", self.bytes, self.flag))
    }
}

/// What the body should be, which can show that all of it came.
#[derive(Clone, Copy, Debug)]
pub(super) enum Expected {
    Lines,
    Json,
    File(Option<Sha256>),
}

#[derive(Clone, Debug)]
pub struct FetchRequest {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    /// A body that outgrows it is a failure. With none, only the start of the body is read.
    pub cap: Option<Cap>,
    /// Whether an index entry gave the URL, which changes what robots.txt means on another origin.
    pub is_listed: bool,
    /// A JSON-RPC message. Its reply is kept whatever the status, and ends a stream of events.
    pub message: Option<Bytes>,
    pub(super) expected: Expected,
    /// An MCP session's id, and the origin that gave it. No other origin may see it.
    pub(super) session: Option<(Origin, HeaderValue)>,
}

impl FetchRequest {
    /// A request whose status is all that matters.
    pub fn new(method: Method, url: Url) -> Self {
        Self {
            method,
            url,
            headers: HeaderMap::new(),
            cap: None,
            is_listed: false,
            message: None,
            expected: Expected::Lines,
            session: None,
        }
    }

    /// A request for a JSON document.
    pub(crate) fn get(url: Url, cap: Cap) -> Self {
        Self { cap: Some(cap), expected: Expected::Json, ..Self::new(Method::GET, url) }
    }

    /// The same request for a file that an index lists, with its digest if it has one.
    pub(crate) fn listed(self, digest: Option<Sha256>) -> Self {
        Self { is_listed: true, expected: Expected::File(digest), ..self }
    }

    /// Whether the body of an answer with this status is evidence. Of an error page, only its kind is kept.
    pub fn wants_body(&self, status: u16) -> bool {
        (200..300).contains(&status) || self.message.is_some()
    }
}
