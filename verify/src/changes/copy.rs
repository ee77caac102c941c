//! One copy of a skill: a name in one index or listing. A site can serve different copies at its two paths.

use serde::{Deserialize, Serialize};

use super::change::{ChangeKind, DetectedChange, MissCounter, Step};
use super::exposures::KnownExposures;
use super::files::FileHistory;
use crate::model::{DigestVerdict, Finding, Severity, Skill};
use crate::rules::registry::{DESCRIPTION_DIFFERS, MCP_FRONTMATTER_DIFFERS};

/// What a report's findings say about one entry.
#[derive(Clone, Copy, Default)]
pub(super) struct EntryHealth {
    pub(super) has_error: bool,
    is_partly_unseen: bool,
    /// The listed description may not be the one in SKILL.md.
    has_own_description: bool,
}

impl EntryHealth {
    pub(super) fn add(&mut self, finding: &Finding) {
        self.has_error |= finding.severity == Severity::Error;
        self.is_partly_unseen |= finding.severity == Severity::Unobserved;
        self.has_own_description |= finding.is(&DESCRIPTION_DIFFERS) || finding.is(&MCP_FRONTMATTER_DIFFERS);
    }
}

/// It remembers what a later report could not show, such as files that failed to load.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct CopyState {
    pub(super) listed: bool,
    pub(super) description: Option<String>,
    pub(super) digest: DigestVerdict,
    pub(super) files: FileHistory,
    /// Whether the sound files are what is served, as far as we last saw.
    pub(super) is_intact: bool,
    pub(super) exposures: KnownExposures,
    /// The ruleset under which its files were last read for exposures; `None` if they never were.
    read_under: Option<i32>,
    /// Whether it has an error, and under which ruleset; `None` until we could tell.
    pub(super) health: Option<(bool, i32)>,
    pub(super) misses: MissCounter,
}

impl CopyState {
    pub(super) fn new(skill: &Skill) -> Self {
        Self { description: skill.description.clone(), digest: skill.digest, ..Self::default() }
    }

    /// The state with which a copy at the other path starts, so that moving a skill is no change to it.
    pub(super) fn for_other_path(&self) -> Self {
        let files = self.files.clone().for_other_path();
        Self { listed: false, files, health: None, misses: MissCounter::default(), ..self.clone() }
    }

    /// With `is_new`, the site has just added the skill, so all that it exposes is new too.
    pub(super) fn observe(&mut self, skill: &Skill, entry: EntryHealth, ruleset: i32, is_new: bool) -> Step {
        let (edit, version) = self.files.observe(skill, entry.has_error);
        let mut changes = Vec::from_iter(edit.map(DetectedChange::of));
        let is_in_diff = edit == Some(ChangeKind::SkillChanged) && !entry.has_own_description;
        changes.extend(self.describe(skill, entry).filter(|_| !is_in_diff));

        // Of files that we never read, or read by other rules, we cannot say that what they expose is new.
        for exposure in skill.exposes.iter().filter(|_| is_new || self.read_under == Some(ruleset)) {
            let Some(gain) = self.exposures.gain(exposure) else { continue };
            let (detail, after) = (Some(exposure.kind.to_string()), Some(gain));
            changes.push(DetectedChange { detail, after, ..DetectedChange::of(ChangeKind::ExposureAdded) });
        }
        self.exposures.update(&skill.exposes, skill.content.is_some());
        let was_read = skill.snapshot.or(skill.content).is_some() && skill.digest != DigestVerdict::Mismatch;
        if was_read || is_new {
            self.read_under = Some(ruleset);
        }

        if entry.has_error || !entry.is_partly_unseen {
            if self.listed && edit.is_none() && self.health == Some((!entry.has_error, ruleset)) {
                changes.push(DetectedChange::of(if entry.has_error { ChangeKind::Broke } else { ChangeKind::Fixed }));
            }
            self.health = Some((entry.has_error, ruleset));
            self.is_intact = skill.content.is_some();
        }
        self.is_intact = skill.content.is_some() || self.is_intact && edit.is_none();
        if self.files.served.is_some() {
            let is_seen = !entry.is_partly_unseen || skill.snapshot.or(skill.content).is_some();
            changes.extend(self.misses.count(is_seen).map(DetectedChange::of));
        }
        (self.listed, self.digest) = (true, skill.digest);
        for change in &mut changes {
            change.snapshot = version.as_ref().map(|version| version.snapshot);
        }
        Step { changes, versions: Vec::from_iter(version) }
    }

    fn describe(&mut self, skill: &Skill, entry: EntryHealth) -> Option<DetectedChange> {
        // Some MCP servers give a description only within SKILL.md, so it is unknown while that cannot be read.
        let is_unread = entry.is_partly_unseen || entry.has_error;
        if skill.description.is_none() && skill.endpoint.is_some() && is_unread {
            return None;
        }
        let before = std::mem::replace(&mut self.description, skill.description.clone());
        let [old, new] = [&before, &skill.description].map(|text| text.as_deref().unwrap_or_default().trim());
        let was_unknown = before.is_none() && skill.endpoint.is_some();
        (old != new && !was_unknown).then(|| DetectedChange {
            before: before.clone(),
            after: skill.description.clone(),
            ..DetectedChange::of(ChangeKind::DescriptionChanged)
        })
    }
}
