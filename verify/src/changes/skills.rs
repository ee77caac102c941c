//! How single skills changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::change::{ChangeKind, DetectedChange};
use super::site::{publishes, skills_on};
use crate::model::{Channel, DigestVerdict, Report, Severity, Sha256, Source};

/// A skill as it was last seen. It remembers what a later report could not show, such as files that failed to load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SkillState {
    pub source: Source,
    pub description: Option<String>,
    pub digest: DigestVerdict,
    pub exposes: BTreeSet<String>,
    /// Identifies the last set of its files that could be read whole.
    pub content: Option<Sha256>,
    /// False once the site no longer lists it.
    pub listed: bool,
}

/// The skills that one target has ever listed on one channel, by name.
pub type SkillStates = BTreeMap<String, SkillState>;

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

/// The skills after `now`, and how they differ from `before`.
pub(super) fn skill_changes(
    before: &SkillStates,
    now: &Report,
    channel: Channel,
) -> (SkillStates, Vec<DetectedChange>) {
    let seen = skills_on(now, channel);
    let out_of_sight: BTreeSet<_> = Source::ALL.iter().filter(|source| !saw_whole_listing(now, **source)).collect();
    let mut after = before.clone();
    let mut changes = Vec::new();
    let mut note =
        |kind, name: &str, detail| changes.push(DetectedChange { kind, skill: Some(name.to_owned()), detail });

    for (name, known) in &mut after {
        let may_remain = publishes(now, channel) && out_of_sight.contains(&known.source);
        if known.listed && !seen.contains_key(name.as_str()) && !may_remain {
            known.listed = false;
            note(ChangeKind::SkillRemoved, name, None);
        }
    }
    for (name, skill) in seen {
        let known = before.get(name);
        let listed = known.filter(|known| known.listed);
        // While a skill's own index cannot be read, a skill of the same name at the old path does not replace it.
        if listed.is_some_and(|known| known.source < skill.source && out_of_sight.contains(&known.source)) {
            continue;
        }
        let mut exposes: BTreeSet<_> = skill.exposes.iter().map(|exposure| exposure.kind.to_string()).collect();
        match listed.map(|known| (known.content, skill.content)) {
            None => note(ChangeKind::SkillAdded, name, None),
            Some((Some(old), Some(new))) if old != new => note(ChangeKind::SkillChanged, name, None),
            Some(_) => {}
        }
        // If we could never read the skill's files before, we cannot say that what they expose is new.
        if listed.is_none_or(|known| known.content.is_some()) {
            for kind in exposes.iter().filter(|kind| listed.is_none_or(|known| !known.exposes.contains(*kind))) {
                note(ChangeKind::ExposureAdded, name, Some(kind.clone()));
            }
        }
        if skill.content.is_none() {
            exposes.extend(listed.iter().flat_map(|known| known.exposes.iter().cloned()));
        }
        let content = skill.content.or(known.and_then(|known| known.content));
        let (source, description, digest) = (skill.source, skill.description.clone(), skill.digest);
        after.insert(name.to_owned(), SkillState { source, description, digest, exposes, content, listed: true });
    }
    (after, changes)
}
