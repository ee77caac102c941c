//! What was fetched from one target: all that the rules may look at.
//!
//! Publishers' evidence is stored as JSON and judged again by later releases, so a new field needs a default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Body, Limits, Redirect, Sha256, Target, words};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Evidence {
    pub(crate) target: Target,
    pub(crate) limits: Limits,
    pub(crate) robots: Vec<Fetch>,
    pub(crate) well_known: Option<WellKnown>,
    pub(crate) mcp: Option<McpEvidence>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WellKnown {
    pub(crate) current: Fetch,
    pub(crate) old: Fetch,
    /// By URL, for both indexes.
    pub(crate) artifacts: BTreeMap<String, Fetch>,
    /// First answers that a second look replaced, without their bodies.
    pub(crate) superseded: Vec<Fetch>,
    pub(crate) heads: Vec<Fetch>,
    /// The answer for a skill that does not exist.
    pub(crate) made_up: Option<Fetch>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct McpEvidence {
    /// Catalogs and server cards.
    pub(crate) documents: Vec<Fetch>,
    pub(crate) conversations: Vec<Conversation>,
    /// Whether more documents or endpoints were named than we follow.
    pub(crate) cut_short: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Conversation {
    pub(crate) endpoint: String,
    pub(crate) found_in: Option<String>,
    pub(crate) calls: Vec<Call>,
}

/// One JSON-RPC exchange. The body is the reply alone, also where it came in a stream of events.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Call {
    pub(crate) method: String,
    pub(crate) uri: Option<String>,
    pub(crate) fetch: Fetch,
}

/// One request, followed through its redirects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fetch {
    pub(crate) method: String,
    pub(crate) url: String,
    pub(crate) redirects: Vec<Redirect>,
    pub(crate) outcome: Result<Response, Failure>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Response {
    pub(crate) status: u16,
    /// Only those that the rules read. One whose value is volatile is kept with an empty value.
    pub(crate) headers: BTreeMap<String, String>,
    /// Decoded. Error pages and catch-all answers are not kept.
    pub(crate) body: Option<Body>,
    /// Of the bytes on the wire, where a `Content-Encoding` was removed.
    pub(crate) wire_sha256: Option<Sha256>,
    /// What the body is, if it is HTML.
    pub(crate) page: Option<Page>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Page {
    pub(crate) kind: PageKind,
    /// The targets of its `rel="agent-skills"` links.
    pub(crate) links: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum PageKind {
    Ordinary,
    SignIn,
    /// With the vendor's name.
    Wall(String),
}

/// Why no usable answer came from a site.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub(crate) kind: FailureKind,
    pub(crate) detail: String,
}

words! {
    /// Each is the code of an unobserved finding.
    pub(crate) enum FailureKind {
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
    pub(crate) fn because(self, detail: impl Into<String>) -> Failure {
        Failure { kind: self, detail: detail.into() }
    }

    /// Whether someone chose to keep us out, as opposed to something failing.
    pub(crate) fn is_refusal(self) -> bool {
        use FailureKind::*;
        matches!(self, RobotsDisallowed | BotChallenge | AccessDenied | RateLimited | AddressRefused | OptedOut)
    }

    /// Whether trying again later may well give another result.
    pub(crate) fn may_pass(self) -> bool {
        use FailureKind::*;
        matches!(self, RateLimited | DnsFailed | ConnectionFailed | Timeout | ServerError)
    }
}

impl Fetch {
    pub(crate) fn final_url(&self) -> &str {
        self.redirects.last().map_or(&self.url, |redirect| &redirect.to)
    }

    pub(crate) fn response(&self) -> Option<&Response> {
        self.outcome.as_ref().ok()
    }

    pub(crate) fn body(&self) -> Option<&Body> {
        self.response()?.body.as_ref()
    }

    pub(crate) fn without_body(mut self) -> Self {
        if let Ok(response) = &mut self.outcome {
            (response.body, response.wire_sha256) = (None, None);
        }
        self
    }
}

impl Response {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }
}

impl Evidence {
    /// Every request, with its JSON-RPC method if it has one.
    pub(crate) fn fetches(&self) -> impl Iterator<Item = (&Fetch, Option<&str>)> {
        let well_known = self.well_known.iter().flat_map(|seen| {
            let indexes = seen.superseded.iter().chain([&seen.current, &seen.old]);
            indexes.chain(seen.artifacts.values()).chain(&seen.heads).chain(&seen.made_up)
        });
        let plain = self.robots.iter().chain(well_known).chain(self.mcp.iter().flat_map(|mcp| &mcp.documents));
        let calls = self.mcp.iter().flat_map(|mcp| &mcp.conversations).flat_map(|conversation| &conversation.calls);
        plain.map(|fetch| (fetch, None)).chain(calls.map(|call| (&call.fetch, Some(&*call.method))))
    }

    /// The bodies that belong to it. Serialising it writes only their digests.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.fetches().filter_map(|(fetch, _)| fetch.body())
    }

    /// For filling in the bytes of evidence that was read back.
    pub(crate) fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        let well_known = (self.well_known.iter_mut())
            .flat_map(|seen| [&mut seen.current, &mut seen.old].into_iter().chain(seen.artifacts.values_mut()));
        let mcp = self.mcp.iter_mut().flat_map(|mcp| {
            let calls = mcp.conversations.iter_mut().flat_map(|conversation| &mut conversation.calls);
            mcp.documents.iter_mut().chain(calls.map(|call| &mut call.fetch))
        });
        well_known.chain(mcp).filter_map(|fetch| fetch.outcome.as_mut().ok()?.body.as_mut())
    }
}
