//! Reads lock files and installed skills. It follows no link inside a skill, and opens only regular files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use skillcensus_verify::audit::{InstalledCopy, LockEntry, LockKind, read_lock};
use skillcensus_verify::model::{Limits, UNHASHED_FOLDERS};

use super::scope::{InstallScope, Keeper, SkillsFolder};
use crate::commands::skill_folders::is_executable;

const MAX_LOCK_BYTES: u64 = 8 << 20;

/// An entry of a lock, with the places at which it is installed.
pub(super) struct LockedSkill {
    pub(super) lock: PathBuf,
    pub(super) entry: LockEntry,
    pub(super) places: Vec<InstalledPath>,
}

pub(super) struct InstalledPath {
    pub(super) path: PathBuf,
    /// With links resolved, or why it must not be read.
    real: Result<PathBuf, String>,
    doubt: Option<&'static str>,
}

/// `None` if there is no such file.
pub(super) fn read_entries(
    scope: &InstallScope,
    lock: &Path,
    kind: LockKind,
) -> anyhow::Result<Option<Vec<LockedSkill>>> {
    if lock.symlink_metadata().is_err_and(|error| error.kind() != std::io::ErrorKind::PermissionDenied) {
        return Ok(None);
    }
    let read = || {
        let real = scope.resolve(lock).map_err(|why| anyhow!(why))?;
        let metadata = real.metadata()?;
        ensure!(metadata.is_file(), "it is not a file");
        ensure!(metadata.len() <= MAX_LOCK_BYTES, "it is over our limit of 8 MiB");
        anyhow::Ok(read_lock(&fs::read(real)?, kind)?)
    };
    let entries = read().map_err(|error| anyhow!("cannot read {}: {error}", lock.display()))?;
    let of_hermes = lock.ancestors().nth(2).map(|path| SkillsFolder { path: path.to_owned(), keeper: Keeper::Agent });
    let folders = if kind == LockKind::Hermes { of_hermes.as_slice() } else { &scope.folders };
    let locked = |entry| LockedSkill { lock: lock.to_owned(), places: places_of(scope, folders, &entry), entry };
    Ok(Some(entries.into_iter().map(locked).collect()))
}

/// Links to one folder count once.
fn places_of(scope: &InstallScope, folders: &[SkillsFolder], entry: &LockEntry) -> Vec<InstalledPath> {
    let Some(name) = &entry.folder else { return Vec::new() };
    let (mut places, mut seen) = (Vec::new(), BTreeSet::new());
    for folder in folders {
        let mut path = folder.path.join(name);
        if folder.keeper == Keeper::Eve && !path.exists() {
            path.add_extension("md");
        }
        if path.canonicalize().is_ok_and(|real| seen.insert(real)) {
            let doubt = match folder.keeper {
                Keeper::Eve => Some("The installer rewrites SKILL.md for the agent Eve."),
                Keeper::Unclear if !places.is_empty() => Some("It may be the project's own skill of the same name."),
                _ => None,
            };
            places.push(InstalledPath { real: scope.resolve(&path), path, doubt });
        }
    }
    places
}

impl InstalledPath {
    pub(super) fn read(&self, limits: Limits) -> InstalledCopy {
        let empty = || InstalledCopy { path: self.path.display().to_string(), doubt: self.doubt, ..Default::default() };
        let read =
            self.real.clone().and_then(|real| read_files(&real, limits, empty()).map_err(|it| format!("{it:#}")));
        read.unwrap_or_else(|why| InstalledCopy { unreadable: Some(why), ..empty() })
    }
}

fn read_files(root: &Path, limits: Limits, mut copy: InstalledCopy) -> anyhow::Result<InstalledCopy> {
    ensure!(root.is_dir(), "it is not a folder");
    let (mut ahead, mut members, mut bytes) = (vec![String::new()], 0, 0);
    while let Some(prefix) = ahead.pop() {
        for entry in fs::read_dir(root.join(&prefix))? {
            let entry = entry?;
            let (name, metadata) = (entry.file_name(), entry.metadata()?);
            let path = format!("{prefix}{}", name.to_str().context("a file's name is not UTF-8")?);
            members += 1;
            ensure!(members <= limits.archive_members, "it has more files than our limit (--max-members)");
            if metadata.is_dir() && UNHASHED_FOLDERS.iter().any(|folder| name == *folder) {
                copy.unread.push(path);
            } else if metadata.is_dir() {
                ahead.push(path + "/");
            } else if metadata.is_file() {
                bytes += metadata.len();
                ensure!(bytes <= limits.unpacked_bytes, "it is larger than our limit (--max-unpacked-size)");
                let content = fs::read(entry.path()).with_context(|| path.clone())?;
                copy.executables.extend(is_executable(&metadata).then(|| path.clone()));
                copy.files.insert(path, content.into());
            } else {
                copy.special.push(path);
            }
        }
    }
    copy.special.sort();
    copy.unread.sort();
    Ok(copy)
}
