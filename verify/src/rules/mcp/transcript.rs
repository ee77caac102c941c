//! Reads a conversation so far. The probe uses it to decide what to ask next, and the rules to judge what was said.

use std::collections::HashSet;

use serde_json::Value;

use super::manifest::SkillManifest;
use super::reply::{RpcReply, parse_json, reply};
use crate::model::{Call, Conversation};

pub(crate) const MODERN: &str = "2026-07-28";
/// The revisions with a handshake, newest first.
pub(crate) const LEGACY: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
pub(crate) const EXTENSION: &str = "io.modelcontextprotocol/skills";
pub(crate) const DRAFT_INDEX: &str = "skill://index.json";

/// What the server said about itself.
pub(crate) struct Handshake {
    pub(crate) protocol: &'static str,
    pub(crate) capabilities: Value,
}

impl Handshake {
    /// The Skills extension's settings, if it is declared.
    pub(crate) fn extension(&self) -> Option<&Value> {
        self.capabilities["extensions"].get(EXTENSION)
    }

    /// The same where libraries put it that know no `extensions`. Conforming hosts do not look there.
    pub(crate) fn experimental_extension(&self) -> Option<&Value> {
        self.capabilities["experimental"].get(EXTENSION)
    }
}

impl Conversation {
    pub(crate) fn calls_of<'a>(&'a self, method: &'a str) -> impl DoubleEndedIterator<Item = &'a Call> {
        self.calls.iter().filter(move |call| call.method == method)
    }

    /// The latest reply to `method` about `uri`.
    pub(crate) fn latest(&self, method: &str, uri: &str) -> Option<RpcReply> {
        self.calls_of(method).rfind(|call| call.uri.as_deref() == Some(uri)).map(|call| reply(&call.fetch))
    }

    pub(crate) fn handshake(&self) -> Option<Handshake> {
        let open = |method, agree: fn(&Value) -> Option<&'static str>| {
            let mut result = reply(&self.calls_of(method).next()?.fetch).result()?;
            Some(Handshake { protocol: agree(&result)?, capabilities: result["capabilities"].take() })
        };
        open("server/discover", |result| {
            result["supportedVersions"].as_array()?.contains(&MODERN.into()).then_some(MODERN)
        })
        .or_else(|| {
            open("initialize", |result| LEGACY.into_iter().find(|version| result["protocolVersion"] == *version))
        })
    }

    /// Whether `skills/list` is what says which skills there are. If not, the server's resources may.
    pub(crate) fn uses_extension(&self, handshake: &Handshake) -> bool {
        let is_implemented = || {
            self.calls_of("skills/list")
                .any(|call| matches!(reply(&call.fetch), RpcReply::Result(_) | RpcReply::Unobserved(_)))
        };
        handshake.extension().is_some() || handshake.experimental_extension().is_some() && is_implemented()
    }

    /// The items under `key` in every page that `method` gave, without those that a repeated page gave again.
    pub(crate) fn items(&self, method: &str, key: &str) -> Vec<Value> {
        let mut pages: Vec<Vec<Value>> = Vec::new();
        for mut result in self.calls_of(method).filter_map(|call| reply(&call.fetch).result()) {
            if let Value::Array(page) = result[key].take()
                && !pages.contains(&page)
            {
                pages.push(page);
            }
        }
        pages.into_iter().flatten().collect()
    }

    /// The `skill://` URIs in `resources/list`, once each.
    fn skill_resources(&self) -> Vec<String> {
        let (resources, mut seen) = (self.items("resources/list", "resources"), HashSet::new());
        let uris = resources.iter().filter_map(|resource| resource["uri"].as_str());
        uris.filter(|uri| uri.starts_with("skill://") && seen.insert(*uri)).map(str::to_owned).collect()
    }

    /// The resources that describe skills in an older dialect.
    pub(crate) fn older_listings(&self) -> Vec<String> {
        self.skill_resources().into_iter().filter(|uri| uri == DRAFT_INDEX || uri.ends_with("/_manifest")).collect()
    }

    /// The `skill://` resources, if no listing describes them.
    pub(crate) fn undescribed_resources(&self) -> Vec<String> {
        if self.older_listings().is_empty() { self.skill_resources() } else { Vec::new() }
    }

    /// The skills among [`Self::undescribed_resources`].
    pub(crate) fn plain_skills(&self) -> Vec<SkillManifest> {
        self.undescribed_resources().into_iter().filter_map(SkillManifest::of_plain_resource).collect()
    }

    /// The skills that one of [`Self::older_listings`] describes; `None` if it was not read.
    pub(crate) fn older_manifests(&self, uri: &str) -> Option<Vec<SkillManifest>> {
        let document = parse_json(&self.latest("resources/read", uri)?.content(uri)?.bytes).ok()?;
        match uri {
            DRAFT_INDEX => Some(document["skills"].as_array()?.iter().map(SkillManifest::of_draft).collect()),
            _ => Some(vec![SkillManifest::of_fastmcp(uri, &document)?]),
        }
    }
}
