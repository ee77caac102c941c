//! What a comparison finds.

use serde::Serialize;

use crate::model::words;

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
        /// A skill has gained a kind of exposure, such as scripts.
        ExposureAdded = "exposure-added",
    }
}

/// One difference between two observations of a target.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DetectedChange {
    pub kind: ChangeKind,
    /// The skill's name, for a change to one skill.
    pub skill: Option<String>,
    /// The kind of exposure that was added, or the two statuses, such as `valid to broken`.
    pub detail: Option<String>,
}
