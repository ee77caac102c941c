//! What an audit found, in the shape of its JSON.

use std::time::Duration;

use serde::Serialize;
use similar::TextDiff;
use skillcensus_verify::audit::{
    AuditedSkill, Difference, FileChange, InstalledState, Installer, NewExposure, PublishedState,
};
use skillcensus_verify::model::{Sha256, decode_text, is_text};

use super::census::CensusAnswer;
use super::disk::LockedSkill;
use crate::commands::check::outcome::Outcome;

/// When time runs out, a diff is still right but may be longer.
const DIFF_TIME: Duration = Duration::from_millis(200);
const MAX_DIFFED_BYTES: usize = 4 << 20;

#[derive(Default, Serialize)]
pub(super) struct AuditReport {
    pub(super) locks: Vec<String>,
    pub(super) skills: Vec<SkillReport>,
    pub(super) unlocked: Vec<UnlockedSkill>,
}

#[derive(Serialize)]
pub(super) struct UnlockedSkill {
    pub(super) name: String,
    pub(super) path: String,
}

#[derive(Serialize)]
pub(super) struct SkillReport {
    pub(super) name: String,
    pub(super) installed: InstalledState,
    pub(super) published: PublishedState,
    pub(super) installed_detail: Option<String>,
    pub(super) published_detail: Option<String>,
    pub(super) source: String,
    installer: Installer,
    pub(super) lock: String,
    pub(super) line: usize,
    paths: Vec<String>,
    pub(super) content: Option<Sha256>,
    pub(super) edits: Option<ShownDifference>,
    pub(super) update: Option<ShownDifference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) census: Option<CensusAnswer>,
}

#[derive(Serialize)]
pub(super) struct ShownDifference {
    pub(super) exposures: Vec<NewExposure>,
    pub(super) files: Vec<ShownFile>,
}

#[derive(Serialize)]
pub(super) struct ShownFile {
    pub(super) path: String,
    pub(super) change: &'static str,
    /// Unified hunks. `None` for a file that is binary, very large or private.
    pub(super) diff: Option<String>,
}

impl AuditReport {
    pub(super) fn outcome(&self) -> Outcome {
        self.skills.iter().map(SkillReport::outcome).max().unwrap_or(Outcome::Passed)
    }

    pub(super) fn summary(&self) -> String {
        let count = |outcome| self.skills.iter().filter(|skill| skill.outcome() == outcome).count();
        let (all, drifted, unknown) = (self.skills.len(), count(Outcome::FellShort), count(Outcome::CouldNotTell));
        let plural = if all == 1 { "" } else { "s" };
        format!(
            "{all} locked skill{plural}: {drifted} drifted, {unknown} unknown, {} as locked.",
            all - drifted - unknown
        )
    }
}

impl SkillReport {
    pub(super) fn new(locked: &LockedSkill, audited: AuditedSkill) -> Self {
        let entry = &locked.entry;
        Self {
            name: entry.name.clone(),
            installed: audited.installed,
            published: audited.published,
            installed_detail: audited.installed_detail,
            published_detail: audited.published_detail,
            source: entry.source.clone(),
            installer: entry.installer,
            lock: locked.lock.display().to_string(),
            line: entry.line,
            paths: locked.places.iter().map(|place| place.path.display().to_string()).collect(),
            content: audited.content,
            edits: audited.edits.map(shown_difference),
            update: audited.update.map(shown_difference),
            census: None,
        }
    }

    pub(super) fn installed_outcome(&self) -> Outcome {
        match self.installed {
            InstalledState::Intact => Outcome::Passed,
            InstalledState::Unknown => Outcome::CouldNotTell,
            InstalledState::Missing | InstalledState::Edited => Outcome::FellShort,
        }
    }

    pub(super) fn published_outcome(&self) -> Outcome {
        match self.published {
            PublishedState::Same | PublishedState::NotChecked => Outcome::Passed,
            PublishedState::Unknown => Outcome::CouldNotTell,
            PublishedState::Changed | PublishedState::Withdrawn => Outcome::FellShort,
        }
    }

    pub(super) fn outcome(&self) -> Outcome {
        self.installed_outcome().max(self.published_outcome())
    }
}

/// A verdict's reason, and then what its difference newly exposes.
pub(super) fn sentences<'a>(detail: &'a Option<String>, difference: &'a Option<ShownDifference>) -> Vec<&'a str> {
    let exposures = difference.iter().flat_map(|it| &it.exposures).map(|exposure| &exposure.message);
    detail.iter().chain(exposures).map(String::as_str).collect()
}

fn shown_difference(Difference { exposures, files }: Difference) -> ShownDifference {
    ShownDifference { exposures, files: files.into_iter().map(shown_file).collect() }
}

fn shown_file(FileChange { path, before, after, is_private }: FileChange) -> ShownFile {
    let change = match (&before, &after) {
        (None, _) => "added",
        (_, None) => "removed",
        _ => "modified",
    };
    let sides = [before, after].map(Option::unwrap_or_default);
    let diff = sides.iter().all(|bytes| !is_private && bytes.len() <= MAX_DIFFED_BYTES && is_text(bytes)).then(|| {
        let [before, after] = sides.each_ref().map(|bytes| decode_text(bytes));
        TextDiff::configure().timeout(DIFF_TIME).diff_lines(&*before, &*after).unified_diff().to_string()
    });
    ShownFile { path, change, diff }
}
