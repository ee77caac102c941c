//! The two verdicts on one entry of a lock.

use super::installed::{CopyVerdict, InstalledCopy, InstalledState, judge_copy};
use super::lock::LockEntry;
use super::published::{Difference, PublishedState, version_matches};
use super::supplier::{Publication, ServedVersion};
use crate::model::{Files, Sha256, is_in_unhashed_folder};
use crate::rules::content_digest;

#[derive(Debug)]
pub struct AuditedSkill {
    pub installed: InstalledState,
    pub installed_detail: Option<String>,
    pub published: PublishedState,
    pub published_detail: Option<String>,
    /// Of the installed files. It equals the `content` of the same files in a report.
    pub content: Option<Sha256>,
    /// From the locked files, where they are still to be had, to an edited copy.
    pub edits: Option<Difference>,
    /// From the installed copy to what the site serves.
    pub update: Option<Difference>,
}

/// `publication` is `None` for a skill that came from no site.
pub fn audit(entry: &LockEntry, copies: &[InstalledCopy], publication: Option<&Publication>) -> AuditedSkill {
    let served = if let Some(Publication::Served(version)) = publication { Some(version) } else { None };
    let matches = served.and_then(|version| version_matches(entry, version));
    let from_site = served.filter(|_| matches == Some(true)).map(|version| &version.files);
    let judge = |locked| Vec::from_iter(copies.iter().map(|copy| judge_copy(entry, copy, locked)));
    let mut verdicts = judge(from_site);
    // One copy that matches the lock shows what the others should hold.
    let intact = verdicts.iter().find(|it| it.state == InstalledState::Intact).map(|it| it.files.clone());
    if from_site.is_none() && intact.is_some() && copies.len() > 1 {
        verdicts = judge(intact.as_ref());
    }
    let worst = verdicts.iter().rev().max_by_key(|verdict| (verdict.state, verdict.detail.is_some()));
    let (installed, installed_detail) = match (worst, &entry.folder) {
        (Some(worst), _) => (worst.state, worst.detail.clone()),
        (None, Some(_)) => (InstalledState::Missing, Some("It is in the lock, but in no agent's folder.".to_owned())),
        (None, None) => (InstalledState::Unknown, Some("The lock gives it a path outside the skills folder.".into())),
    };
    let on_disk = intact.as_ref().or(worst.map(|it| &it.files).filter(|files| !files.is_empty()));
    let (published, published_detail) = match publication {
        None => (PublishedState::NotChecked, None),
        Some(Publication::Withdrawn(why)) => (PublishedState::Withdrawn, Some(why.clone())),
        Some(Publication::Unknown(why)) => (PublishedState::Unknown, Some(why.clone())),
        Some(Publication::Served(version)) => {
            let (state, detail) = compare(entry, version, matches, on_disk, intact.is_some());
            (state, detail.map(str::to_owned))
        }
    };
    let edited = worst.filter(|it| it.state == InstalledState::Edited);
    let edits = from_site.or(intact.as_ref()).zip(edited);
    let update = served.filter(|_| published != PublishedState::Same);
    AuditedSkill {
        installed,
        installed_detail,
        published,
        published_detail,
        content: worst.filter(|it| !it.files.is_empty()).map(|it| content_digest(&it.files)),
        edits: edits
            .map(|(locked, CopyVerdict { files, .. })| Difference::between(&hashed_part(locked), files, Some(files))),
        update: update.map(|version| {
            Difference::between(on_disk.unwrap_or(&Files::new()), &version.files, on_disk.filter(|_| intact.is_none()))
        }),
    }
}

/// The files that are read from disk too.
fn hashed_part(files: &Files) -> Files {
    files.clone().into_iter().filter(|(path, _)| !is_in_unhashed_folder(path)).collect()
}

/// `matches` is what the lock's hashes say of `version`.
fn compare(
    entry: &LockEntry,
    version: &ServedVersion,
    matches: Option<bool>,
    on_disk: Option<&Files>,
    is_intact: bool,
) -> (PublishedState, Option<&'static str>) {
    // An archive that was merely packed anew has another digest, and the same files.
    let is_same = matches == Some(true) || on_disk == Some(&version.files) && (is_intact || matches.is_none());
    match (is_same, version.fails_digest) {
        (true, false) => (PublishedState::Same, None),
        (true, true) => (
            PublishedState::Unknown,
            Some("The site serves the same files, but its index declares another digest. A deploy may be under way."),
        ),
        (false, true) => {
            (PublishedState::Changed, Some("The site serves other files, which fail the digest in its index."))
        }
        (false, false) if entry.hashes.is_empty() => (
            PublishedState::Unknown,
            Some("The site's files differ from the installed ones, and the lock cannot show which have changed."),
        ),
        (false, false) => (PublishedState::Changed, Some("The site serves other files, which the next install takes.")),
    }
}
