//! Whether the files on disk are those that the lock records.

use std::collections::{BTreeSet, HashSet};

use bytes::Bytes;

use super::lock::{LockEntry, LockedHashes};
use crate::model::{
    Files, Sha256, computed_hash, git_tree_id, hermes_hash, is_in_unhashed_folder, is_text, legacy_digest, words,
};
use crate::rules::contents::SKILL_MD;
use crate::rules::wording::some_of;

words! {
    /// From best to worst.
    pub enum InstalledState {
        Intact = "intact",
        Unknown = "unknown",
        Missing = "missing",
        Edited = "edited",
    }
}

/// One folder that holds a skill.
#[derive(Debug, Default)]
pub struct InstalledCopy {
    /// For people.
    pub path: String,
    pub files: Files,
    pub executables: BTreeSet<String>,
    /// Links, devices and pipes, which are never opened.
    pub special: Vec<String>,
    /// Folders that were not read, as the lock's hash leaves them out.
    pub unread: Vec<String>,
    /// Why its files could not be read.
    pub unreadable: Option<String>,
    /// Why a difference here need not be an edit.
    pub doubt: Option<&'static str>,
}

pub(super) struct CopyVerdict {
    pub(super) state: InstalledState,
    /// A sentence, unless there is nothing to add.
    pub(super) detail: Option<String>,
    /// The files as the installer wrote them if it is intact, and else as they are.
    pub(super) files: Files,
}

/// Whether running a script or browsing the folder makes such a file.
pub(super) fn is_by_product(path: &str) -> bool {
    path.split('/').any(|part| matches!(part, "__pycache__" | ".DS_Store" | "Thumbs.db"))
}

impl LockedHashes {
    /// Whether any of the hashes is that of these files.
    pub(super) fn fit(&self, files: &Files, executables: &BTreeSet<String>) -> bool {
        let is_artifact = |digest| {
            // The installer drops a byte order mark after it has verified the digest.
            let skill_md = files.get(SKILL_MD).filter(|_| files.len() == 1);
            skill_md
                .is_some_and(|it| Sha256::of(it) == digest || Sha256::of([b"\xef\xbb\xbf", &it[..]].concat()) == digest)
        };
        self.computed.is_some_and(|hash| hash == computed_hash(files))
            || self.well_known.is_some_and(|digest| is_artifact(digest) || digest == legacy_digest(files))
            || self.hermes.as_ref().is_some_and(|start| hermes_hash(files).hex().starts_with(start))
            || self.git_tree.as_ref().is_some_and(|id| {
                // A download from the installer's own cache loses the executable bits that scripts have in Git.
                *id == git_tree_id(files, &|path| executables.contains(path))
                    || *id == git_tree_id(files, &|path| files[path].starts_with(b"#!"))
            })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.computed.is_none() && self.well_known.is_none() && self.git_tree.is_none() && self.hermes.is_none()
    }
}

/// Git on Windows changes line endings when it checks a text out.
fn with_unix_line_endings(files: &Files) -> Files {
    let convert = |bytes: &Bytes| match str::from_utf8(bytes) {
        Ok(text) if is_text(bytes) && text.contains("\r\n") => text.replace("\r\n", "\n").into(),
        _ => bytes.clone(),
    };
    files.iter().map(|(path, bytes)| (path.clone(), convert(bytes))).collect()
}

/// `locked` has the files that the lock stands for, if the site or another copy still has them.
pub(super) fn judge_copy(entry: &LockEntry, copy: &InstalledCopy, locked: Option<&Files>) -> CopyVerdict {
    let verdict = |state, detail: String| CopyVerdict { state, detail: Some(detail), files: copy.files.clone() };
    if let Some(why) = &copy.unreadable {
        return verdict(InstalledState::Unknown, format!("We did not read {}: {why}.", copy.path));
    }
    let is_from_site = entry.indexes.is_some();
    let is_as_locked = |files: &Files| match locked {
        None => entry.hashes.fit(files, &copy.executables),
        Some(_) if copy.doubt.is_some() && entry.hashes.fit(files, &copy.executables) => true,
        Some(locked) if files.iter().eq(locked.iter().filter(|(path, _)| !is_in_unhashed_folder(path))) => true,
        // The installer garbles some names in archives, but it never makes up bytes. So a lock whose hash of the folder
        // was changed to suit an edit does not pass.
        Some(locked) => {
            let contents: HashSet<_> = locked.values().collect();
            entry.hashes.fit(files, &copy.executables) && files.values().all(|bytes| contents.contains(bytes))
        }
    };
    let mut tidy = copy.files.clone();
    tidy.retain(|path, _| !is_by_product(path));
    let (unix, is_tidy) = (with_unix_line_endings(&tidy), tidy.len() == copy.files.len());
    let is_unix = unix == tidy;
    let forms = [Some(copy.files.clone()), (!is_tidy).then_some(tidy), (!is_unix).then_some(unix)];
    let Some(files) = forms.into_iter().flatten().find(is_as_locked) else {
        return match why_no_proof(entry, copy, locked.is_some()) {
            Some(why) => verdict(InstalledState::Unknown, format!("We cannot tell if {} was edited. {why}", copy.path)),
            None => verdict(InstalledState::Edited, format!("The files in {} do not match the lock.", copy.path)),
        };
    };
    if !copy.special.is_empty() {
        let state = if is_from_site { InstalledState::Edited } else { InstalledState::Unknown };
        let detail =
            format!("{} has links or devices that the lock does not cover: {}.", copy.path, some_of(&copy.special));
        return verdict(state, detail);
    }
    let uncovered = Vec::from_iter(copy.files.keys().filter(|path| !files.contains_key(*path)).chain(&copy.unread));
    let detail = match () {
        () if !uncovered.is_empty() => {
            Some(format!("The lock does not cover {} in {}.", some_of(&uncovered), copy.path))
        }
        () => (files != copy.files).then(|| format!("{} differs from the lock only in its line endings.", copy.path)),
    };
    CopyVerdict { state: InstalledState::Intact, detail, files }
}

/// Why files that fit none of the lock's hashes may still be as they were installed.
fn why_no_proof(entry: &LockEntry, copy: &InstalledCopy, knows_locked_files: bool) -> Option<&'static str> {
    let hashes = &entry.hashes;
    let is_damaged_text =
        || copy.files.get(SKILL_MD).is_some_and(|it| String::from_utf8_lossy(it).contains('\u{fffd}'));
    copy.doubt.or_else(|| match () {
        () if hashes.is_empty() => Some("The lock has no hash for it."),
        () if hashes.hermes.is_some() && !copy.unread.is_empty() => {
            Some("The lock's hash covers folders that we skip.")
        }
        () if knows_locked_files || hashes.hermes.is_some() => None,
        () if !copy.files.keys().any(|path| path.eq_ignore_ascii_case(SKILL_MD)) => None,
        () if entry.indexes.is_none() => Some(
            "Its files do not match the lock, but the lock's hash is of the source folder. The installer leaves out \
             that folder's metadata.json and copies what its links point to, which has the same effect as an edit.",
        ),
        () if hashes.computed.is_some() => (copy.files.len() > 1 && !copy.files.keys().all(|path| path.is_ascii()))
            .then_some(
                "Its files do not match the lock, but the hash of such file names depends on the installer's locale.",
            ),
        () if hashes.is_of_files && copy.unread.is_empty() && !is_damaged_text() => None,
        () => Some("The lock has only the digest of a download, and the site did not give us that download."),
    })
}
