//! What the probes of the two channels share while they work on one target.

use url::Url;

use super::Fetcher;
use crate::model::{Fetch, Plan, Source, Target};

pub(super) const INDEXES: [(&str, Source); 2] =
    [(".well-known/agent-skills/index.json", Source::AgentSkills), (".well-known/skills/index.json", Source::Skills)];

pub(super) struct ProbeContext<'a, F> {
    pub(super) fetcher: &'a mut F,
    pub(super) target: &'a Target,
    pub(super) plan: &'a Plan,
    /// The base path, ending in a slash, or the MCP endpoint.
    pub(super) home: Url,
    pub(super) only_skill: Option<&'a str>,
}

pub(super) fn home_of(target: &Target) -> Url {
    let home = target.mcp_endpoint().map_or_else(|| format!("https://{target}/"), str::to_owned);
    Url::parse(&home).expect("a target is part of a valid URL")
}

pub(super) fn below(home: &Url, path: &str) -> Url {
    home.join(path).expect("a relative path")
}

impl<F: Fetcher> ProbeContext<'_, F> {
    /// Drops a body that is no evidence, so that it does not count against the target's memory.
    pub(super) fn forget_body(&mut self, fetch: Fetch) -> Fetch {
        self.fetcher.note_dropped(fetch.bytes().len() as u64);
        fetch.without_body()
    }
}
