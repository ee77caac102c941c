//! Changes several files in a folder, and puts them all back if any step fails.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;

/// The renames made so far, each from where to where.
struct RenameLog(Vec<(PathBuf, PathBuf)>);

/// Paths are from `out`. Files are put in place in the order given.
pub(super) fn all_or_nothing(out: &Path, to_write: &[(&str, &[u8])], to_remove: &[String]) -> anyhow::Result<()> {
    let home = out.join(".well-known");
    // On the same file system, so that once all is written there, only renames remain.
    let stage = fs::create_dir_all(&home).and_then(|()| tempfile::tempdir_in(&home));
    let stage = stage.with_context(|| format!("cannot write in {}", home.display()))?;
    let staged = |kind: &str, number: usize| stage.path().join(format!("{kind}-{number}"));
    for (number, (path, bytes)) in to_write.iter().enumerate() {
        fs::write(staged("new", number), bytes).with_context(|| format!("cannot write {path}"))?;
    }

    let mut moves = RenameLog(Vec::new());
    let mut swap = || {
        for (number, file) in to_remove.iter().map(|path| out.join(path)).enumerate() {
            moves
                .make(&file, &staged("removed", number))
                .with_context(|| format!("cannot remove {}", file.display()))?;
            remove_empty_folders(&file, &home);
        }
        for (number, file) in to_write.iter().map(|(path, _)| out.join(path)).enumerate() {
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
        Err(_) => Err(error.context(format!("the files that were replaced are kept in {}", stage.keep().display()))),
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
