//! What was fetched from one target: all that the rules may look at.
//!
//! Publishers' evidence is stored as JSON and judged again by later releases, so a new field needs a default.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Body, Fetch, Limits, Target};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Evidence {
    pub(crate) target: Target,
    pub(crate) limits: Limits,
    pub(crate) robots: Vec<Fetch>,
    pub(crate) well_known: Option<WellKnown>,
    pub(crate) mcp: Option<McpEvidence>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) nearby: Option<NearbySearch>,
    /// A documentation platform's name, of which the index's host is an alias.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cname: Option<String>,
}

/// What was seen in looking for an index that is not where it should be.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct NearbySearch {
    /// Without their bodies.
    pub(crate) asked: Vec<Fetch>,
    /// The indexes that the home page links to.
    pub(crate) links: Vec<String>,
    /// The URL at which an index was found.
    pub(crate) index: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WellKnown {
    pub(crate) current: Fetch,
    pub(crate) old: Fetch,
    /// By URL, for both indexes.
    pub(crate) artifacts: BTreeMap<String, Fetch>,
    /// Responses that a second fetch replaced, without their bodies.
    pub(crate) superseded: Vec<Fetch>,
    pub(crate) heads: Vec<Fetch>,
    /// The answer for a skill that does not exist.
    pub(crate) made_up: Option<Fetch>,
    /// For an index that came with no CORS header, the answer when it is asked for with an `Origin`.
    #[serde(default)]
    pub(crate) cors_trials: Vec<Fetch>,
    /// An index at some other address, which the site's AI catalog names.
    #[serde(default)]
    pub(crate) cataloged: Option<Fetch>,
    #[serde(default, skip_serializing_if = "MismatchClues::is_empty")]
    pub(crate) clues: MismatchClues,
    #[serde(default)]
    pub(crate) www: WwwFallback,
}

/// What showed when a file failed its digest and was fetched again. Each set holds URLs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MismatchClues {
    /// Files whose bytes differ from one request to the next.
    pub(crate) varying: BTreeSet<String>,
    /// Files and indexes that a cache served.
    pub(crate) cached: BTreeSet<String>,
}

impl MismatchClues {
    fn is_empty(&self) -> bool {
        self.varying.is_empty() && self.cached.is_empty()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct McpEvidence {
    /// Catalogs and server cards.
    pub(crate) documents: Vec<Fetch>,
    pub(crate) conversations: Vec<Conversation>,
    /// Whether more documents or endpoints were named than we follow.
    pub(crate) cut_short: bool,
    /// The indexes that catalogs name.
    #[serde(default)]
    pub(crate) named_indexes: Vec<String>,
    #[serde(default)]
    pub(crate) www: WwwFallback,
}

/// When both a bare domain and its `www.` host were asked, the requests to the one that is not judged.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WwwFallback {
    /// If `www.` is judged, the requests to the bare domain. The first shows why that could not serve.
    pub(crate) bare_domain: Vec<Fetch>,
    /// If the bare domain is judged after all, the requests to `www.`.
    pub(crate) in_vain: Vec<Fetch>,
}

impl WwwFallback {
    fn fetches(&self) -> impl Iterator<Item = &Fetch> {
        self.bare_domain.iter().chain(&self.in_vain)
    }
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

impl Evidence {
    /// Whether the `www.` host was asked for the indexes, because the bare domain could not serve.
    pub fn is_from_www(&self) -> bool {
        self.well_known.as_ref().is_some_and(|seen| !seen.www.bare_domain.is_empty())
    }

    /// Every request, with its JSON-RPC method if it has one.
    pub(crate) fn fetches(&self) -> impl Iterator<Item = (&Fetch, Option<&str>)> {
        let well_known = self.well_known.iter().flat_map(|seen| {
            let indexes = seen.www.fetches().chain(&seen.superseded).chain([&seen.current, &seen.old]);
            let trials = seen.heads.iter().chain(&seen.made_up).chain(&seen.cors_trials);
            indexes.chain(&seen.cataloged).chain(seen.artifacts.values()).chain(trials)
        });
        let plain = self
            .robots
            .iter()
            .chain(well_known)
            .chain(self.mcp.iter().flat_map(|mcp| mcp.www.fetches().chain(&mcp.documents)));
        let plain = plain.chain(self.nearby.iter().flat_map(|nearby| &nearby.asked));
        let calls = self.mcp.iter().flat_map(|mcp| &mcp.conversations).flat_map(|conversation| &conversation.calls);
        plain.map(|fetch| (fetch, None)).chain(calls.map(|call| (&call.fetch, Some(&*call.method))))
    }

    /// The bodies that belong to it. Serialising it writes only their digests.
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.fetches().filter_map(|(fetch, _)| fetch.body())
    }

    /// For filling in the bytes of evidence that was read back.
    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        let well_known = (self.well_known.iter_mut()).flat_map(|seen| {
            [&mut seen.current, &mut seen.old].into_iter().chain(&mut seen.cataloged).chain(seen.artifacts.values_mut())
        });
        let mcp = self.mcp.iter_mut().flat_map(|mcp| {
            let calls = mcp.conversations.iter_mut().flat_map(|conversation| &mut conversation.calls);
            mcp.documents.iter_mut().chain(calls.map(|call| &mut call.fetch))
        });
        well_known.chain(mcp).filter_map(|fetch| fetch.outcome.as_mut().ok()?.body.as_mut())
    }
}
