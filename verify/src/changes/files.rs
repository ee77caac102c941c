//! Which files one copy of a skill has had, and whether those of a new report differ.

use serde::{Deserialize, Serialize};

use super::change::{ChangeKind, Flaw, NewVersion};
use crate::model::{DigestVerdict, Sha256, Skill};

/// All that was served for a skill at one time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FileSet {
    pub(super) snapshot: Sha256,
    /// `None` if it has a flaw.
    pub(super) content: Option<Sha256>,
    /// False for a report of ruleset 1, which does not tell which files are executable.
    knows_modes: bool,
    /// The digest of the archive, or else of SKILL.md.
    artifact: Option<Sha256>,
    is_archive: bool,
    supporting: Option<Sha256>,
}

fn is_archive(skill: &Skill) -> bool {
    skill.kind.as_deref() == Some("archive")
}

impl FileSet {
    fn of(skill: &Skill) -> Option<Self> {
        Some(Self {
            snapshot: skill.snapshot.or(skill.content)?,
            content: skill.content,
            knows_modes: skill.snapshot.is_some(),
            artifact: skill.actual_digest,
            is_archive: is_archive(skill),
            supporting: skill.supporting_files,
        })
    }

    fn is_same(&self, other: &Self) -> bool {
        self.snapshot == other.snapshot
            || self.is_archive && other.is_archive && self.artifact == other.artifact
            || !(self.knows_modes && other.knows_modes) && self.content.is_some() && self.content == other.content
    }

    /// Whether a file has merely gone missing or come back, which `broke` and `fixed` report.
    fn differs_in_wholeness(&self, other: &Self) -> bool {
        self.artifact == other.artifact && self.content.is_some() != other.content.is_some()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct FileHistory {
    pub(super) served: Option<FileSet>,
    /// The last that had no flaw, which is what a client that verifies digests would have installed.
    pub(super) sound: Option<FileSet>,
    /// The digest of a SKILL.md that came since `served`, while other files could not be observed.
    #[serde(rename = "glimpsed")]
    partial_skill_md: Option<Sha256>,
    /// The digest of failing bytes that came since `served`, and have no snapshot.
    #[serde(rename = "unkept")]
    unsaved_mismatch: Option<Sha256>,
}

impl FileHistory {
    /// The history with which a copy at another path starts. Only an archive can mark a file as executable.
    pub(super) fn for_other_path(mut self) -> Self {
        self.served.iter_mut().chain(&mut self.sound).for_each(|files| files.knows_modes = false);
        self
    }

    pub(super) fn observe(&mut self, skill: &Skill, has_error: bool) -> (Option<ChangeKind>, Option<NewVersion>) {
        let Some(now) = FileSet::of(skill) else { return (self.observe_partial(skill, has_error), None) };
        let (partial, unsaved) = (self.partial_skill_md.take(), self.unsaved_mismatch.take());
        let is_new = self.served.as_ref().map_or(unsaved.or(partial).is_some(), |served| !served.is_same(&now));
        let is_edit = is_new && !self.served.as_ref().is_some_and(|served| served.differs_in_wholeness(&now));
        let outdated = self.sound.as_ref().filter(|sound| now.content.is_some() && !sound.is_same(&now));
        let kind = match () {
            () if skill.digest == DigestVerdict::Mismatch => {
                (is_new && unsaved != now.artifact).then_some(ChangeKind::ServedChanged)
            }
            // The change to SKILL.md was reported when only it could be seen, so only a further change counts.
            () if partial.is_some() => {
                let is_rest_same = self.served.as_ref().is_none_or(|served| served.supporting == now.supporting);
                (partial != now.artifact || !is_rest_same).then_some(ChangeKind::SkillChanged)
            }
            () if outdated.is_some() => Some(ChangeKind::SkillChanged),
            // The sound files are back, and `fixed` says so.
            () if self.sound.is_some() && now.content.is_some() && !has_error => None,
            () => (is_edit && unsaved != now.artifact).then_some(ChangeKind::SkillChanged),
        };
        let is_version = kind.is_some()
            || is_new
            || self.served.as_ref().is_none_or(|served| served.content.is_none() && now.content.is_some());
        let replaces = outdated.or(self.served.as_ref()).map(|files| files.snapshot);
        let version = is_version.then(|| NewVersion { replaces, ..version_of(skill, &now) });
        if now.content.is_some() {
            self.sound = Some(now.clone());
        }
        if is_version || now.content.is_some() {
            self.served = Some(now);
        }
        (kind, version)
    }

    /// Not all the files were seen, but SKILL.md may have been.
    fn observe_partial(&mut self, skill: &Skill, has_error: bool) -> Option<ChangeKind> {
        let actual = skill.actual_digest?;
        if skill.digest == DigestVerdict::Mismatch {
            self.unsaved_mismatch = Some(actual);
        }
        let declared = skill.declared_digest.as_deref().and_then(Sha256::parse);
        if has_error || is_archive(skill) || declared.is_some_and(|declared| declared != actual) {
            return None;
        }
        let last =
            self.partial_skill_md.or(self.served.as_ref().filter(|it| !it.is_archive).and_then(|it| it.artifact));
        if last == Some(actual) || last.is_none() && self.served.is_some() {
            return None;
        }
        self.partial_skill_md = Some(actual);
        last.map(|_| ChangeKind::SkillChanged)
    }
}

fn version_of(skill: &Skill, files: &FileSet) -> NewVersion {
    let flaw = match skill.digest {
        DigestVerdict::Mismatch => Some(Flaw::DigestMismatch),
        _ => files.content.is_none().then_some(Flaw::Incomplete),
    };
    let (snapshot, content) = (files.snapshot, files.content);
    NewVersion { skill: skill.name.clone(), source: skill.source, snapshot, content, flaw, replaces: None }
}

/// The version that `skill` is, whatever came before it.
pub(super) fn current_version(skill: &Skill) -> Option<NewVersion> {
    FileSet::of(skill).map(|files| version_of(skill, &files))
}
