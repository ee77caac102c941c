//! The fixed words of stored rows.

use skillcensus_verify::words;

words! {
    pub enum ScanState {
        Queued = "queued",
        Running = "running",
        /// Stopped by a fault on our side. Workers try it again later.
        Paused = "paused",
        Complete = "complete",
        Cancelled = "cancelled",
    }
}

impl ScanState {
    pub const fn is_finished(self) -> bool {
        matches!(self, Self::Complete | Self::Cancelled)
    }
}

words! {
    /// How a target came to be in a scan. The set may grow.
    pub enum Stratum {
        /// A member of the list. Only these are in the list's figures.
        List = "list",
        /// Guessed, by `--subdomains`.
        Subdomain = "subdomain",
        /// Named by a `rel="agent-skills"` link.
        Link = "link",
    }
}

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
