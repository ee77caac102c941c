//! What a comparison finds.

use serde::{Deserialize, Serialize};

use crate::model::{Sha256, Source, words};

words! {
    /// How a target differs from its last conclusive result on a channel. The set may grow.
    pub enum ChangeKind {
        Adopted = "adopted",
        Withdrawn = "withdrawn",
        /// From an earlier format to v0.2.0.
        Migrated = "migrated",
        Broke = "broke",
        Fixed = "fixed",
        SkillAdded = "skill-added",
        SkillRemoved = "skill-removed",
        /// Its files differ. Packing the same files anew is no change.
        SkillChanged = "skill-changed",
        /// A skill has gained a kind of exposure, such as scripts, or more of one.
        ExposureAdded = "exposure-added",
        /// Other bytes are served under a digest that they fail.
        ServedChanged = "served-changed",
        /// The description in the index differs, and SKILL.md does not account for it.
        DescriptionChanged = "description-changed",
        /// A notice, not a change: two scans running could not see the publisher, or one of its skills.
        OutOfSight = "out-of-sight",
        /// A notice, not a change: what was out of sight was seen again.
        BackInSight = "back-in-sight",
    }
}

impl ChangeKind {
    /// Whether it tells of our view of the site, and not of the site.
    pub const fn is_notice(self) -> bool {
        matches!(self, Self::OutOfSight | Self::BackInSight)
    }
}

words! {
    /// Why a version is not one that a client can rely on. The set may grow.
    pub enum Flaw {
        DigestMismatch = "digest-mismatch",
        /// A listed file is missing, or the archive cannot be used.
        Incomplete = "incomplete",
    }
}

/// One difference between two observations of a target.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DetectedChange {
    pub kind: ChangeKind,
    /// The skill's name, for a change to one skill.
    pub skill: Option<String>,
    /// The kind of exposure that was added, or the two statuses, such as `valid to broken`.
    pub detail: Option<String>,
    /// Where the skill is listed.
    pub source: Option<Source>,
    /// The description as it was.
    pub before: Option<String>,
    /// The description as it is, or what an exposure has gained.
    pub after: Option<String>,
    /// The skill's files, if this observation gave it a new version.
    pub snapshot: Option<Sha256>,
}

impl DetectedChange {
    pub(super) fn of(kind: ChangeKind) -> Self {
        Self { kind, skill: None, detail: None, source: None, before: None, after: None, snapshot: None }
    }
}

/// A set of a skill's files that differs from the one served before it.
#[derive(Clone, Debug, PartialEq)]
pub struct NewVersion {
    pub skill: String,
    pub source: Source,
    pub snapshot: Sha256,
    /// Null if it has a flaw.
    pub content: Option<Sha256>,
    pub flaw: Option<Flaw>,
    /// The snapshot that it replaced at the same path.
    pub replaces: Option<Sha256>,
}

/// What one more report adds to a history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub changes: Vec<DetectedChange>,
    pub versions: Vec<NewVersion>,
}

/// Counts the scans in a row that could not see something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct MissCounter(u8);

impl MissCounter {
    const WORTH_A_NOTICE: u8 = 2;

    pub(super) fn count(&mut self, is_seen: bool) -> Option<ChangeKind> {
        let was_lost = self.0 == Self::WORTH_A_NOTICE;
        self.0 = if is_seen { 0 } else { Self::WORTH_A_NOTICE.min(self.0 + 1) };
        match (was_lost, self.0 == Self::WORTH_A_NOTICE) {
            (false, true) => Some(ChangeKind::OutOfSight),
            (true, false) => Some(ChangeKind::BackInSight),
            _ => None,
        }
    }
}
