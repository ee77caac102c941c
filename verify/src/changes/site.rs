//! What a report says about one channel as a whole, and how that changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::change::{ChangeKind, DetectedChange};
use crate::model::{Channel, Format, Report, Request, Severity, Sha256, Skill, Source, Status};
use crate::rules::registry::SOFT_404;

/// Whether the target publishes an index, or serves skills over MCP.
pub fn publishes(report: &Report, channel: Channel) -> bool {
    match channel {
        Channel::WellKnown => report.status.is_publishing(),
        Channel::Mcp => report.serves_mcp_skills(),
    }
}

/// The skills on a channel, by name. Where a name repeats, the deciding index's skill wins, and then the first listed.
pub fn skills_on(report: &Report, channel: Channel) -> BTreeMap<&str, &Skill> {
    let deciding = report.deciding_index().map(|index| index.source);
    let mut skills =
        Vec::from_iter(report.skills.iter().filter(|it| it.source.channel() == channel && !it.name.is_empty()));
    skills.sort_by_key(|skill| Some(skill.source) != deciding);
    skills.into_iter().rev().map(|skill| (skill.name.as_str(), skill)).collect()
}

pub(super) fn sources(channel: Channel) -> &'static [Source] {
    if channel == Channel::Mcp { &[Source::Mcp] } else { &[Source::AgentSkills, Source::Skills] }
}

/// Whether we could tell if the target publishes; `None` if we did not look.
pub(super) fn is_conclusive(report: &Report, channel: Channel) -> Option<bool> {
    match channel {
        Channel::WellKnown => (report.status != Status::NotProbed).then(|| report.status.is_conclusive()),
        Channel::Mcp => report.mcp_conclusive,
    }
}

/// Whether it asked for a catalog or a server card.
pub(super) fn is_for_mcp_document(request: &Request) -> bool {
    let is_well_known = request.url.contains("/.well-known/") && !request.url.contains("skills/");
    request.rpc.is_none() && (is_well_known || request.url.ends_with("/server-card"))
}

fn has_listing(report: &Report, source: Source) -> bool {
    source == Source::Mcp && report.serves_mcp_skills() || report.indexes.iter().any(|index| index.source == source)
}

/// Whether the listing seems gone only because something else is served in its place, as during maintenance.
fn is_masked(report: &Report, source: Source) -> bool {
    let is_answered = |request: &Request| is_for_mcp_document(request) && matches!(request.status, Some(200..300));
    match source {
        _ if has_listing(report, source) => false,
        Source::Mcp => report.mcp.is_empty() && report.requests.iter().any(is_answered),
        _ => report.findings.iter().any(|it| it.is(&SOFT_404) && [source, Source::Site].contains(&it.source)),
    }
}

/// Whether nothing was there: a 404, an object store's 403, or a web page.
fn found_nothing(request: &Request) -> bool {
    let is_page = request.content_type.as_ref().is_some_and(|kind| kind.starts_with("text/html"));
    matches!(request.status, Some(404 | 410)) || (is_page || request.status == Some(403)) && request.failure.is_none()
}

/// A channel as it was last seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SiteState {
    status: Status,
    pub(super) publishes: bool,
    pub(super) ruleset: i32,
    format: Option<Format>,
    /// The sources that have a listing. The first decides the status.
    pub(super) listings: BTreeSet<Source>,
    /// `None` while part of the channel has gone unseen, where an error may hide.
    is_broken: Option<bool>,
    /// Stands for the bytes that the verdict rests on.
    bytes: Sha256,
    /// While it does not publish: where we looked in vain.
    empty_urls: BTreeSet<String>,
}

impl SiteState {
    pub(super) fn of(report: &Report, channel: Channel, ruleset: i32) -> Self {
        let listings = BTreeSet::from_iter(sources(channel).iter().copied().filter(|it| has_listing(report, *it)));
        let has = |severity| {
            let mut findings = report.findings.iter();
            findings.any(|finding| Some(&finding.source) == listings.first() && finding.severity == severity)
        };
        let has_error = if channel == Channel::Mcp { has(Severity::Error) } else { report.status == Status::Broken };
        let is_partly_unseen =
            has(Severity::Unobserved) || channel != Channel::Mcp && report.status == Status::Unverified;
        let indexes = report.indexes.iter().filter(|_| channel != Channel::Mcp).map(|index| Some(index.sha256));
        let artifacts = skills_on(report, channel).into_values().map(|skill| skill.actual_digest);
        let publishes = publishes(report, channel);
        let in_vain = report.requests.iter().filter(|request| !publishes && is_for_listing(request, channel));
        Self {
            status: if channel == Channel::Mcp { Status::NotProbed } else { report.status },
            publishes,
            ruleset,
            format: report.deciding_index().and_then(|index| index.format).filter(|_| channel != Channel::Mcp),
            is_broken: (has_error || !is_partly_unseen).then_some(has_error),
            bytes: Sha256::of(String::from_iter(indexes.chain(artifacts).flatten().map(|digest| digest.hex()))),
            empty_urls: in_vain.filter(|request| found_nothing(request)).map(|request| request.url.clone()).collect(),
            listings,
        }
    }

    /// The sources that had a listing, and in `now` answer with something else.
    pub(super) fn masked_sources(&self, now: &Report) -> BTreeSet<Source> {
        self.listings.iter().copied().filter(|source| is_masked(now, *source)).collect()
    }

    /// Takes over what `before` knew and this observation could not show.
    pub(super) fn remember(&mut self, before: &Self) {
        self.is_broken = self.is_broken.or(before.is_broken.filter(|_| before.publishes));
    }

    /// Whether the site has begun to publish, and not we to look in a new place or to read a new dialect.
    pub(super) fn is_adopted_in(&self, report: &Report, channel: Channel, ruleset: i32) -> bool {
        let is_filled = |request: &Request| self.empty_urls.contains(&request.url) && !found_nothing(request);
        self.ruleset == ruleset || report.requests.iter().any(|it| is_for_listing(it, channel) && is_filled(it))
    }

    /// How a site that published in both differs in `now`. With `is_fault_new`, it has an error where we saw none before.
    pub(super) fn changes_to(&self, now: &Self, is_fault_new: bool) -> Vec<ChangeKind> {
        if self.ruleset != now.ruleset && self.bytes == now.bytes {
            return Vec::new();
        }
        let was_older = matches!(self.format, Some(Format::Legacy | Format::FebruaryDraft));
        let migrated = (was_older && now.format == Some(Format::Current)).then_some(ChangeKind::Migrated);
        let health = match (self.is_broken, now.is_broken) {
            (Some(false), Some(true)) => Some(ChangeKind::Broke),
            (None, Some(true)) if is_fault_new => Some(ChangeKind::Broke),
            (Some(true), Some(false)) => Some(ChangeKind::Fixed),
            _ => None,
        };
        migrated.into_iter().chain(health).collect()
    }

    pub(super) fn change(&self, kind: ChangeKind, now: &Self) -> DetectedChange {
        let detail = (now.status != Status::NotProbed).then(|| format!("{} to {}", self.status, now.status));
        DetectedChange { detail, ..DetectedChange::of(kind) }
    }
}

fn is_for_listing(request: &Request, channel: Channel) -> bool {
    is_for_mcp_document(request) || channel == Channel::WellKnown && request.url.ends_with("skills/index.json")
}
