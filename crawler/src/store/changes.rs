//! What differs between a report and what we knew of its target. No database here: `history` brings the rows.

use std::collections::{BTreeMap, BTreeSet};

use super::ChangeKind;
use crate::model::{Channel, Format, Report, Severity, Sha256, Skill, Source, Status};

#[derive(Debug, PartialEq)]
pub(super) struct Change {
    pub(super) kind: ChangeKind,
    pub(super) skill: Option<String>,
    pub(super) detail: Option<String>,
}

/// A row of `skills`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Known {
    pub(super) source: Source,
    pub(super) description: Option<String>,
    pub(super) digest: String,
    pub(super) exposes: BTreeSet<String>,
    pub(super) content: Option<Sha256>,
    pub(super) listed: bool,
}

/// The skills of one target on one channel, by name.
pub(super) type Shelf = BTreeMap<String, Known>;

pub(super) fn publishes(report: &Report, channel: Channel) -> bool {
    match channel {
        Channel::WellKnown => report.status.is_publishing(),
        _ => report.serves_mcp_skills(),
    }
}

/// The skills on a channel, one for each name: that of the deciding index, else the first.
pub(super) fn skills_on(report: &Report, channel: Channel) -> BTreeMap<&str, &Skill> {
    let deciding = report.deciding_index().map(|index| index.source);
    let on_channel = |skill: &&Skill| (skill.source == Source::Mcp) == (channel == Channel::Mcp);
    let mut skills: Vec<_> = report.skills.iter().filter(on_channel).filter(|skill| !skill.name.is_empty()).collect();
    skills.sort_by_key(|skill| Some(skill.source) != deciding);
    skills.into_iter().rev().map(|skill| (skill.name.as_str(), skill)).collect()
}

/// Whether the channel has an error; `None` if part of it went unseen, where an error may hide.
fn is_broken(report: &Report, channel: Channel) -> Option<bool> {
    let over_mcp = |severity| report.findings.iter().any(|it| it.source == Source::Mcp && it.severity == severity);
    match channel {
        Channel::WellKnown => (report.status != Status::Unverified).then_some(report.status == Status::Broken),
        Channel::Mcp if over_mcp(Severity::Error) => Some(true),
        _ => (!over_mcp(Severity::Unobserved)).then_some(false),
    }
}

/// Whether `report` leaves it open if the channel has an error, so that an earlier one must say.
pub(super) fn leaves_errors_open(report: &Report, channel: Channel) -> bool {
    is_broken(report, channel).is_none()
}

/// Changes of the site as a whole. `before` is the last conclusive report, and `settled` the last that left no error open.
pub(super) fn site_changes(before: &Report, settled: Option<&Report>, now: &Report, channel: Channel) -> Vec<Change> {
    let format = |report: &Report| report.deciding_index().and_then(|index| index.format);
    let was_broken = settled.and_then(|settled| is_broken(settled, channel)).unwrap_or(false);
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
    kinds.into_iter().map(|kind| Change { kind, skill: None, detail: detail.clone() }).collect()
}

/// Whether we saw all that `source` lists, so that a skill which is missing from it is really gone.
fn saw_whole_listing(report: &Report, source: Source) -> bool {
    let listed = report.skills.iter().filter(|skill| skill.source == source).count();
    let hides_listing = report.findings.iter().any(|finding| {
        let is_unreadable = listed == 0 && finding.severity == Severity::Error;
        finding.source == source
            && finding.skill.is_none()
            && (is_unreadable || finding.severity == Severity::Unobserved)
    });
    !hides_listing && report.indexes.iter().all(|index| index.source != source || index.entries <= listed)
}

/// The shelf after `now`, and the changes of single skills that lead there.
pub(super) fn restock(shelf: &Shelf, now: &Report, channel: Channel) -> (Shelf, Vec<Change>) {
    let seen = skills_on(now, channel);
    let out_of_sight: BTreeSet<_> = Source::ALL.iter().filter(|source| !saw_whole_listing(now, **source)).collect();
    let mut after = shelf.clone();
    let mut changes = Vec::new();
    let mut note = |kind, name: &str, detail| changes.push(Change { kind, skill: Some(name.to_owned()), detail });

    for (name, known) in &mut after {
        let may_remain = publishes(now, channel) && out_of_sight.contains(&known.source);
        if known.listed && !seen.contains_key(name.as_str()) && !may_remain {
            known.listed = false;
            note(ChangeKind::SkillRemoved, name, None);
        }
    }
    for (name, skill) in seen {
        let known = shelf.get(name);
        let listed = known.filter(|known| known.listed);
        // A namesake at the old path does not replace a skill whose own index is out of sight.
        if listed.is_some_and(|known| known.source < skill.source && out_of_sight.contains(&known.source)) {
            continue;
        }
        let mut exposes: BTreeSet<_> = skill.exposes.iter().map(|exposure| exposure.kind.to_string()).collect();
        match listed.map(|known| (known.content, skill.content)) {
            None => note(ChangeKind::SkillAdded, name, None),
            Some((Some(old), Some(new))) if old != new => note(ChangeKind::SkillChanged, name, None),
            Some(_) => {}
        }
        // What files hold that we could never read before is news to us, but no change.
        if listed.is_none_or(|known| known.content.is_some()) {
            for kind in exposes.iter().filter(|kind| listed.is_none_or(|known| !known.exposes.contains(*kind))) {
                note(ChangeKind::ExposureAdded, name, Some(kind.clone()));
            }
        }
        if skill.content.is_none() {
            exposes.extend(listed.iter().flat_map(|known| known.exposes.iter().cloned()));
        }
        let content = skill.content.or(known.and_then(|known| known.content));
        let (source, description, digest) = (skill.source, skill.description.clone(), skill.digest.to_string());
        after.insert(name.to_owned(), Known { source, description, digest, exposes, content, listed: true });
    }
    (after, changes)
}
