//! Whether a site still serves the files that the lock records, and what is new if it does not.

use std::collections::BTreeSet;

use bytes::Bytes;
use serde::Serialize;

use super::installed::is_by_product;
use super::lock::LockEntry;
use super::supplier::ServedVersion;
use crate::changes::KnownExposures;
use crate::model::{ExposureKind, Files, is_in_unhashed_folder, legacy_digest, words};
use crate::rules::{exposures_of, introduction, is_private};

words! {
    pub enum PublishedState {
        Same = "same",
        Changed = "changed",
        Withdrawn = "withdrawn",
        Unknown = "unknown",
        /// It came from no site.
        NotChecked = "not-checked",
    }
}

/// What one set of files has that another did not.
#[derive(Debug, Default)]
pub struct Difference {
    pub exposures: Vec<NewExposure>,
    /// Those that hold a new exposure come first.
    pub files: Vec<FileChange>,
}

#[derive(Debug, Serialize)]
pub struct NewExposure {
    pub kind: ExposureKind,
    /// A sentence that names what is new, with files and lines.
    pub message: String,
}

#[derive(Debug)]
pub struct FileChange {
    pub path: String,
    pub before: Option<Bytes>,
    pub after: Option<Bytes>,
    /// The file on disk may hold a credential of the user's, which must not reach a log.
    pub is_private: bool,
}

/// Whether the lock's hashes alone show `version` to be the locked one. `None` if they cannot tell.
pub(super) fn version_matches(entry: &LockEntry, version: &ServedVersion) -> Option<bool> {
    let hashes = &entry.hashes;
    if hashes.well_known.is_some_and(|it| Some(it) == version.artifact || it == legacy_digest(&version.files)) {
        return Some(true);
    }
    // The hash of the folder says nothing of these, so only the digest could have vouched for them.
    if hashes.well_known.is_some() && version.files.keys().any(|path| is_in_unhashed_folder(path)) {
        return Some(false);
    }
    match hashes.fit(&version.files, &BTreeSet::new()) {
        true => Some(true),
        false => (hashes.computed.is_some() || hashes.hermes.is_some() || hashes.is_of_files).then_some(false),
    }
}

impl Difference {
    /// `unvouched` is the side that is on disk, unless it is known to be what was downloaded.
    pub(super) fn between(before: &Files, after: &Files, unvouched: Option<&Files>) -> Self {
        let paths = BTreeSet::from_iter(before.keys().filter(|path| !is_by_product(path)).chain(after.keys()));
        let change = |path: &String| FileChange {
            path: path.clone(),
            before: before.get(path).cloned(),
            after: after.get(path).cloned(),
            is_private: unvouched.and_then(|files| files.get(path)).is_some_and(|bytes| is_private(path, bytes)),
        };
        let mut files = Vec::from_iter(paths.into_iter().map(change).filter(|change| change.before != change.after));

        let mut known = KnownExposures::default();
        known.update(&exposures_of(before), true);
        let (mut exposures, mut exposing) = (Vec::new(), BTreeSet::new());
        for exposure in exposures_of(after) {
            if let Some(gain) = known.gain(&exposure) {
                let message = format!("{}: {gain}.", introduction(exposure.kind));
                exposures.push(NewExposure { kind: exposure.kind, message });
                exposing.extend(exposure.items.into_iter().filter_map(|item| item.file));
            }
        }
        exposures.sort_by_key(|exposure| exposure.kind != ExposureKind::DownloadToShell);
        files.sort_by_key(|change| !exposing.contains(&change.path));
        Self { exposures, files }
    }
}
