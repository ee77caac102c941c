//! One request, and how it ended.

use std::collections::BTreeMap;
use std::ops::Not;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Body, Redirect, Sha256, words};

/// One request, followed through its redirects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fetch {
    pub method: String,
    pub url: String,
    pub redirects: Vec<Redirect>,
    pub outcome: Result<Response, Failure>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Response {
    pub status: u16,
    /// Only those that the rules read. One whose value is volatile is kept with an empty value.
    pub(crate) headers: BTreeMap<String, String>,
    /// Decoded. Error pages and catch-all answers are not kept.
    pub body: Option<Body>,
    /// Of the bytes on the wire, where a `Content-Encoding` was removed.
    pub wire_sha256: Option<Sha256>,
    /// What the body is, if it is HTML.
    pub(crate) page: Option<HtmlPage>,
    /// It is an object store's `AccessDenied`, and stands for a 404.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) is_missing_object: bool,
    /// It is an index, and took longer than npm `skills` waits.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) is_late: bool,
    /// The time on the wire, redirects included. It is volatile, and so is not stored.
    #[serde(skip)]
    pub(crate) elapsed: Duration,
    /// It differs on every visit, so it is no part of the stored evidence.
    #[serde(skip)]
    pub(crate) mcp_session: Option<http::HeaderValue>,
    /// Whether a cache answered. Like `date`, it is only for the probe, which notes what follows from it.
    #[serde(skip)]
    pub(crate) is_from_cache: bool,
    #[serde(skip)]
    pub(crate) date: Option<std::time::SystemTime>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct HtmlPage {
    pub(crate) kind: PageKind,
    /// The targets of its `rel="agent-skills"` links.
    pub(crate) links: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum PageKind {
    Ordinary,
    SignIn,
    /// It says that the site is down for the moment.
    Maintenance,
    /// A firewall's refusal, which offers no challenge.
    Refusal,
    /// With the vendor's name.
    Wall(String),
}

/// Why no usable answer came from a site.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    pub detail: String,
    /// No connection to the host came about, TLS included.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub never_connected: bool,
    /// We held the request back, as after a `Retry-After` or for robots.txt.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_unsent: bool,
    /// Other clients may well get through: what is lacking, such as a cipher, is lacking on our side.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_our_limit: bool,
    /// The path pattern of the `Disallow` line that kept us out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub robots_rule: Option<String>,
}

impl Failure {
    pub fn in_connecting(self) -> Self {
        Self { never_connected: true, ..self }
    }

    pub fn unsent(self) -> Self {
        Self { is_unsent: true, ..self }
    }

    pub fn by_our_limit(self) -> Self {
        Self { is_our_limit: true, ..self }
    }
}

words! {
    /// Each is the code of an unobserved finding.
    pub enum FailureKind {
        RobotsDisallowed = "robots-disallowed",
        BotChallenge = "bot-challenge",
        AccessDenied = "access-denied",
        RateLimited = "rate-limited",
        AddressRefused = "address-refused",
        OptedOut = "opted-out",
        DnsNotFound = "dns-not-found",
        DnsFailed = "dns-failed",
        ConnectionFailed = "connection-failed",
        TlsFailed = "tls-failed",
        Timeout = "timeout",
        ServerError = "server-error",
        RedirectFailed = "redirect-failed",
        TooLarge = "too-large",
    }
}

impl FailureKind {
    pub fn because(self, detail: impl Into<String>) -> Failure {
        Failure {
            kind: self,
            detail: detail.into(),
            never_connected: false,
            is_unsent: false,
            is_our_limit: false,
            robots_rule: None,
        }
    }

    /// Whether someone chose to keep us out, as opposed to something failing.
    pub fn is_refusal(self) -> bool {
        use FailureKind::*;
        matches!(self, RobotsDisallowed | BotChallenge | AccessDenied | RateLimited | AddressRefused | OptedOut)
    }

    /// Whether trying again later may give another result. A fault of our own resolver or network can look like a
    /// name that does not exist, or a wrong certificate, so those count too.
    pub fn may_pass(self) -> bool {
        use FailureKind::*;
        matches!(self, RateLimited | DnsNotFound | DnsFailed | ConnectionFailed | TlsFailed | Timeout | ServerError)
    }
}

impl Fetch {
    pub fn final_url(&self) -> &str {
        self.redirects.last().map_or(&self.url, |redirect| &redirect.to)
    }

    pub fn response(&self) -> Option<&Response> {
        self.outcome.as_ref().ok()
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.outcome.as_ref().err()
    }

    pub fn body(&self) -> Option<&Body> {
        self.response()?.body.as_ref()
    }

    /// Of the last answer, if one came.
    pub(crate) fn status(&self) -> Option<u16> {
        Some(self.response()?.status)
    }

    /// Empty if no body was kept.
    pub(crate) fn bytes(&self) -> &[u8] {
        self.body().map_or(&[], |body| &body.bytes)
    }

    pub fn without_body(mut self) -> Self {
        if let Ok(response) = &mut self.outcome {
            (response.body, response.wire_sha256) = (None, None);
        }
        self
    }
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }
}
