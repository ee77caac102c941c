//! What a report says about one channel as a whole, and how that changed.

use std::collections::BTreeMap;

use super::change::{ChangeKind, DetectedChange};
use crate::model::{Channel, Format, Report, Severity, Skill, Source, Status};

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
    let on_channel = |skill: &&Skill| (skill.source == Source::Mcp) == (channel == Channel::Mcp);
    let mut skills: Vec<_> = report.skills.iter().filter(on_channel).filter(|skill| !skill.name.is_empty()).collect();
    skills.sort_by_key(|skill| Some(skill.source) != deciding);
    skills.into_iter().rev().map(|skill| (skill.name.as_str(), skill)).collect()
}

/// Whether the channel has an error; `None` if part of it went unseen, where an error may hide.
pub(super) fn is_broken(report: &Report, channel: Channel) -> Option<bool> {
    let over_mcp = |severity| report.findings.iter().any(|it| it.source == Source::Mcp && it.severity == severity);
    match channel {
        Channel::WellKnown => (report.status != Status::Unverified).then_some(report.status == Status::Broken),
        Channel::Mcp if over_mcp(Severity::Error) => Some(true),
        Channel::Mcp => (!over_mcp(Severity::Unobserved)).then_some(false),
    }
}

pub(super) fn site_changes(before: &Report, was_broken: bool, now: &Report, channel: Channel) -> Vec<DetectedChange> {
    let format = |report: &Report| report.deciding_index().and_then(|index| index.format);
    let mut kinds = Vec::new();
    match (publishes(before, channel), publishes(now, channel)) {
        (false, false) => {}
        (false, true) => kinds.push(ChangeKind::Adopted),
        (true, false) => kinds.push(ChangeKind::Withdrawn),
        (true, true) => {
            let was_older = matches!(format(before), Some(Format::Legacy | Format::FebruaryDraft));
            if channel == Channel::WellKnown && was_older && format(now) == Some(Format::Current) {
                kinds.push(ChangeKind::Migrated);
            }
            match (was_broken, is_broken(now, channel)) {
                (false, Some(true)) => kinds.push(ChangeKind::Broke),
                (true, Some(false)) => kinds.push(ChangeKind::Fixed),
                _ => {}
            }
        }
    }
    let detail = (channel == Channel::WellKnown).then(|| format!("{} to {}", before.status, now.status));
    kinds.into_iter().map(|kind| DetectedChange { kind, skill: None, detail: detail.clone() }).collect()
}
