//! The skills of one channel: which are listed where, and how each changed.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::change::{ChangeKind, DetectedChange, NewVersion, Step};
use super::copy::{CopyState, EntryHealth};
use crate::model::{Report, Severity, Skill, Source};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Listings {
    /// The names that were listed and have not been retired, and their copies.
    pub(super) skills: BTreeMap<String, BTreeMap<Source, CopyState>>,
    /// The sources that we have seen all of at some time. Only there can we say that a skill is new.
    pub(super) known: BTreeSet<Source>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_retired: bool,
}

/// What a history knew of a skill that is listed nowhere. It is needed only if the skill comes back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RetiredSkill(pub(super) BTreeMap<Source, CopyState>);

/// What the history knows of the sources beyond the report itself.
pub(super) struct SourceContext<'a> {
    pub(super) all: &'a [Source],
    /// Something else answers in the listing's place, and no second scan has agreed yet.
    pub(super) doubted: &'a BTreeSet<Source>,
    /// They have a listing, and had one last time.
    pub(super) lasting: BTreeSet<Source>,
}

fn has_own_finding(report: &Report, source: Source, severity: Severity) -> bool {
    report.findings.iter().any(|it| it.source == source && it.skill.is_none() && it.severity == severity)
}

/// The entries of `source`. Where a name repeats, the first is the one that clients take.
pub(super) fn entries(report: &Report, source: Source) -> BTreeMap<&str, &Skill> {
    let named = report.skills.iter().rev().filter(|skill| skill.source == source && !skill.name.is_empty());
    named.map(|skill| (skill.name.as_str(), skill)).collect()
}

impl Listings {
    /// Also tells whether the first source that lists anything has an error where we are sure that it had none.
    pub(super) fn observe(&mut self, report: &Report, sources: &SourceContext, ruleset: i32) -> (Step, bool) {
        let mut health = HashMap::<_, EntryHealth>::new();
        for finding in &report.findings {
            health.entry((finding.source, finding.skill.as_deref())).or_default().add(finding);
        }
        let before = self.skills.clone();
        let (mut step, mut is_fault_new) = (Step::default(), false);
        let mut unlisted = Vec::new();
        for &source in sources.all {
            let (entries, count) =
                (entries(report, source), report.skills.iter().filter(|it| it.source == source).count());
            let is_all_seen = !sources.doubted.contains(&source)
                && !has_own_finding(report, source, Severity::Unobserved)
                && report.indexes.iter().all(|index| index.source != source || index.entries <= count);
            let is_deciding =
                report.deciding_index().is_none_or(|index| index.source == source) || source == Source::Mcp;
            let has_own_error = has_own_finding(report, source, Severity::Error);
            is_fault_new |= is_deciding && has_own_error;
            // An index that cannot be read may still mean to list its skills.
            if is_all_seen && !(count == 0 && has_own_error) {
                for (name, copies) in self.skills.iter_mut().filter(|(name, _)| !entries.contains_key(name.as_str())) {
                    if copies.get_mut(&source).is_some_and(|copy| std::mem::take(&mut copy.listed)) {
                        unlisted.push((name.clone(), source));
                    }
                }
            }
            for (name, skill) in entries {
                let entry = health.get(&(source, Some(name))).copied().unwrap_or_default();
                let earlier = before.get(name);
                let was_unknown = earlier.and_then(|copies| copies.get(&source)).is_some_and(|it| it.health.is_none());
                is_fault_new |= is_deciding && entry.has_error && !was_unknown;
                let is_lasting = sources.lasting.contains(&source);
                let found = self.observe_copy(skill, entry, earlier, is_lasting, ruleset);
                step.versions.extend(found.versions);
                let place = |change| DetectedChange { skill: Some(name.to_owned()), source: Some(source), ..change };
                step.changes.extend(found.changes.into_iter().map(place));
            }
            self.known.extend(is_all_seen.then_some(source));
        }
        // When a whole index goes, a skill that the other one lists has only moved.
        unlisted.retain(|(name, source)| {
            sources.lasting.contains(source) || self.skills[name].values().all(|copy| !copy.listed)
        });
        let removals = unlisted.into_iter().map(|(name, source)| DetectedChange {
            skill: Some(name),
            source: Some(source),
            ..DetectedChange::of(ChangeKind::SkillRemoved)
        });
        step.changes.splice(0..0, removals);
        (without_repeats(step), is_fault_new)
    }

    fn observe_copy(
        &mut self,
        skill: &Skill,
        entry: EntryHealth,
        earlier: Option<&BTreeMap<Source, CopyState>>,
        is_lasting: bool,
        ruleset: i32,
    ) -> Step {
        let own = earlier.and_then(|copies| copies.get(&skill.source));
        let other = earlier.into_iter().flatten().find(|(source, _)| **source != skill.source).map(|(_, copy)| copy);
        let is_listed = |copy: Option<&CopyState>| copy.is_some_and(|copy| copy.listed);
        // A copy at a source that we had never seen in full may have been there all along, so it gives no change.
        let is_news = own.is_some() || self.known.contains(&skill.source);
        let is_added = is_news && !is_listed(own) && (is_lasting || !is_listed(other));
        let start = own.cloned().or(other.map(CopyState::for_other_path));
        let mut copy = start.unwrap_or_else(|| CopyState::new(skill));
        let mut step = copy.observe(skill, entry, ruleset, earlier.is_none() && is_news);
        self.skills.entry(skill.name.clone()).or_default().insert(skill.source, copy);
        if is_added {
            let snapshot = step.versions.first().map(|version| version.snapshot);
            step.changes.insert(0, DetectedChange { snapshot, ..DetectedChange::of(ChangeKind::SkillAdded) });
        }
        step.changes.retain(|_| is_news);
        step
    }
}

/// What happened alike at both paths is told once, of the current path.
pub(super) fn without_repeats(mut step: Step) -> Step {
    let (mut first_snapshots, mut aliases) = (HashMap::new(), HashMap::new());
    step.versions.retain(|version: &NewVersion| {
        let key = (version.skill.clone(), version.content.unwrap_or(version.snapshot), version.flaw);
        let is_first = !first_snapshots.contains_key(&key);
        let first = *first_snapshots.entry(key).or_insert(version.snapshot);
        aliases.insert((version.skill.clone(), version.source), first);
        is_first
    });
    let mut told = HashSet::new();
    step.changes.retain_mut(|change| {
        let copy = change.skill.clone().zip(change.source);
        change.snapshot = change.snapshot.and(copy.and_then(|copy| aliases.get(&copy).copied()));
        let files =
            change.snapshot.filter(|_| matches!(change.kind, ChangeKind::SkillChanged | ChangeKind::ServedChanged));
        told.insert((change.kind, change.skill.clone(), change.detail.clone(), change.after.clone(), files))
    });
    step
}
