//! Changes several files in a folder, and puts them all back if any step fails.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::spool::Spool;

/// Inside `.well-known`, and so on the same file system: once all is written there, only renames remain.
const STAGING: &str = ".skillcensus-staging";

/// The renames made so far, each from where to where.
struct RenameLog(Vec<(PathBuf, PathBuf)>);

/// Waits until no other build writes to `out`, and clears away what a killed one left. The lock lasts as long as the
/// value. Where a folder cannot be locked, as on Windows, there is none.
pub(super) fn lock(out: &Path) -> anyhow::Result<Option<File>> {
    let home = out.join(".well-known");
    fs::create_dir_all(&home).with_context(|| format!("cannot write in {}", home.display()))?;
    let lock = File::open(&home).and_then(|folder| folder.lock().map(|()| folder)).ok();
    match fs::remove_dir_all(home.join(STAGING)) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error).context(format!("cannot remove {STAGING}")),
        _ => Ok(lock),
    }
}

/// Paths are from `out`, which must be locked. Files are put in place in the order given. Until the first is,
/// `should_stop` can call the change off.
pub(super) fn all_or_nothing(
    out: &Path,
    spool: &mut Spool,
    to_write: &[String],
    to_remove: &[String],
    mut should_stop: impl FnMut() -> bool,
) -> anyhow::Result<()> {
    let home = out.join(".well-known");
    let stage = tempfile::Builder::new().prefix(STAGING).rand_bytes(0).tempdir_in(&home);
    let stage = stage.with_context(|| format!("cannot write in {}", home.display()))?;
    let staged = |kind: &str, number: usize| stage.path().join(format!("{kind}-{number}"));
    for (number, path) in to_write.iter().enumerate() {
        spool.copy(path, &staged("new", number)).with_context(|| format!("cannot write {path}"))?;
        anyhow::ensure!(!should_stop(), "interrupted, and the site is as it was");
    }

    let mut moves = RenameLog(Vec::new());
    let mut swap = || {
        for (number, file) in to_remove.iter().map(|path| out.join(path)).enumerate() {
            moves
                .make(&file, &staged("removed", number))
                .with_context(|| format!("cannot remove {}", file.display()))?;
            remove_empty_folders(&file, &home);
        }
        for (number, file) in to_write.iter().map(|path| out.join(path)).enumerate() {
            let placed = match file.symlink_metadata() {
                Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
                Ok(_) => moves.make(&file, &staged("old", number)),
                Err(_) => Ok(()),
            };
            let placed = placed.and_then(|()| moves.make(&staged("new", number), &file));
            placed.with_context(|| format!("cannot write {}", file.display()))?;
        }
        anyhow::Ok(())
    };
    let Err(error) = swap() else { return Ok(()) };
    match moves.undo(&home) {
        Ok(()) => Err(error.context("the site is as it was")),
        Err(_) => Err(error
            .context(format!("until the next build, the files that were replaced are in {}", stage.keep().display()))),
    }
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::rename(from, to)
}

fn remove_empty_folders(file: &Path, home: &Path) {
    for folder in file.ancestors().skip(1).take_while(|folder| *folder != home) {
        if fs::remove_dir(folder).is_err() {
            break;
        }
    }
}

impl RenameLog {
    fn make(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        rename(from, to).map(|()| self.0.push((from.to_owned(), to.to_owned())))
    }

    fn undo(&self, home: &Path) -> io::Result<()> {
        self.0.iter().rev().try_for_each(|(from, to)| rename(to, from).map(|()| remove_empty_folders(to, home)))
    }
}
