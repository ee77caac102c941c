//! Reads skills from disk, for `build` and `check --skills`.

use std::fs::{self, File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use skillcensus_verify::model::Limits;
use skillcensus_verify::publish::{SkillFolder, is_junk};

use crate::terminal::plain;

/// How many folders may lie between the one given and a skill's, as in `skills/sailing/tides`.
const MAX_GROUPING_DEPTH: usize = 3;
const LEFT_OUT_SHOWN: usize = 10;

struct FolderReader {
    /// With links resolved, as are `excluded`.
    root: PathBuf,
    excluded: Vec<PathBuf>,
    limits: Limits,
    bytes: u64,
    skills: Vec<SkillFolder>,
    left_out: Vec<PathBuf>,
}

/// The skill in `folder`, or the skills below it. Nothing in `excluded` is read. What is left out is named on standard error.
pub(super) fn read(folder: &Path, excluded: &[PathBuf], limits: Limits) -> anyhow::Result<Vec<SkillFolder>> {
    let root = real(folder)?;
    let excluded = excluded.iter().filter_map(|path| path.canonicalize().ok()).filter(|path| *path != root).collect();
    let mut reader = FolderReader { root, excluded, limits, bytes: 0, skills: Vec::new(), left_out: Vec::new() };
    reader.search(folder, 0)?;
    ensure!(!reader.skills.is_empty(), "{} has no SKILL.md, and no folder in it has one", folder.display());
    if !reader.left_out.is_empty() {
        let shown = reader.left_out.iter().take(LEFT_OUT_SHOWN).map(|path| plain(&path.display().to_string()));
        let more = reader.left_out.len().saturating_sub(LEFT_OUT_SHOWN);
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        eprintln!("Left out, as no part of a skill: {}{more}.", Vec::from_iter(shown).join(", "));
    }
    Ok(reader.skills)
}

fn real(path: &Path) -> anyhow::Result<PathBuf> {
    path.canonicalize().with_context(|| match path.is_symlink() {
        true => format!("{} is a link that leads nowhere", path.display()),
        false => format!("cannot read {}", path.display()),
    })
}

/// The names in a folder, in the same order on every machine.
fn names_in(folder: &Path) -> anyhow::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        let name = entry.file_name().into_string();
        names.push(name.map_err(|_| anyhow::anyhow!("the name of {} is not UTF-8", entry.path().display()))?);
    }
    names.sort();
    Ok(names)
}

impl FolderReader {
    fn search(&mut self, folder: &Path, depth: usize) -> anyhow::Result<()> {
        let names = names_in(folder)?;
        if names.iter().any(|name| name.eq_ignore_ascii_case("SKILL.md")) {
            return self.read_skill(folder);
        }
        for name in names.iter().filter(|name| !name.starts_with('.') && !is_junk(name)) {
            let path = folder.join(name);
            if path.is_file() || self.excluded.contains(&real(&path)?) || !path.is_dir() {
                continue;
            }
            let (skills, left_out) = (self.skills.len(), self.left_out.len());
            if depth <= MAX_GROUPING_DEPTH {
                self.search(&path, depth + 1)?;
            }
            if self.skills.len() == skills {
                self.left_out.truncate(left_out);
                self.left_out.push(path);
            }
        }
        Ok(())
    }

    fn read_skill(&mut self, folder: &Path) -> anyhow::Result<()> {
        let own = real(folder)?;
        // `.` has no name of its own, and a link's name is the one that its user sees.
        let name = folder.file_name().or(own.file_name()).unwrap_or_default().to_string_lossy();
        let mut skill = SkillFolder::new(&name, &folder.to_string_lossy());
        // Each folder to read, with its path in the skill and the real folders that lead to it.
        let mut ahead = vec![(folder.to_owned(), String::new(), vec![own.clone()])];
        let mut members = 0;
        while let Some((folder, prefix, parents)) = ahead.pop() {
            for name in names_in(&folder)? {
                let path = folder.join(&name);
                if is_junk(&name) {
                    self.left_out.push(path);
                    continue;
                }
                let target = real(&path)?;
                if self.excluded.contains(&target) {
                    continue;
                }
                members += 1;
                let most = self.limits.archive_members;
                ensure!(members <= most, "{} holds more than {most} files, which is our limit", own.display());
                // A stray link must not publish a file from elsewhere on the machine.
                ensure!(
                    target.starts_with(&self.root) || target.starts_with(&own),
                    "{} links to {}, outside {}. Copy the file into the skill instead",
                    path.display(),
                    target.display(),
                    self.root.display()
                );
                let metadata = fs::metadata(&target)?;
                if metadata.is_dir() {
                    ensure!(!parents.contains(&target), "{} links to a folder that holds it", path.display());
                    ahead.push((path, format!("{prefix}{name}/"), [&parents[..], &[target]].concat()));
                } else {
                    let bytes = self.read_file(&path, &metadata)?;
                    let is_executable = is_executable(&metadata, &bytes);
                    skill.add(&format!("{prefix}{name}"), bytes, is_executable);
                }
            }
        }
        self.skills.push(skill);
        Ok(())
    }

    fn read_file(&mut self, path: &Path, metadata: &Metadata) -> anyhow::Result<Vec<u8>> {
        if !metadata.is_file() {
            bail!("{} is neither a file nor a folder", path.display());
        }
        self.bytes = self.bytes.saturating_add(metadata.len());
        let most = self.limits.site_bytes;
        ensure!(self.bytes <= most, "with {}, the skills come to more than our limit of {most} bytes", path.display());
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|mut file| file.read_to_end(&mut bytes));
        read.map(|_| bytes).with_context(|| format!("cannot read {}", path.display()))
    }
}

/// Only the owner's bit counts, as in Git, so that the umask changes nothing.
#[cfg(unix)]
fn is_executable(metadata: &Metadata, _: &[u8]) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata, bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!")
}
