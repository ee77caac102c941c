//! Decides what is left out of a build, and keeps the list of it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use skillcensus_verify::publish::is_junk;

use super::entry::DiskEntry;
use super::gitignore::GitIgnores;
use super::patterns::PathPatterns;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Omission {
    Internal,
    Excluded,
    GitIgnored,
    Installed,
    Duplicate,
    UnusualPlace,
    Unreadable,
    Junk,
    Output,
}

pub(super) struct FileFilter {
    pub(super) root: PathBuf,
    pub(super) exclude: PathPatterns,
    pub(super) include: PathPatterns,
    git: GitIgnores,
    /// Real folders of which nothing may be packed, by whatever path it is reached.
    withheld: HashMap<PathBuf, Omission>,
    pub(super) left_out: BTreeMap<Omission, BTreeSet<PathBuf>>,
}

impl FileFilter {
    pub(super) fn new(
        root: &DiskEntry,
        output: &[PathBuf],
        exclude: PathPatterns,
        include: PathPatterns,
    ) -> anyhow::Result<Self> {
        let root = root.target.clone();
        let output = output.iter().filter_map(|path| path.canonicalize().ok()).filter(|path| *path != root);
        let withheld = output.map(|path| (path, Omission::Output)).collect();
        Ok(Self { git: GitIgnores::new(&root)?, root, exclude, include, withheld, left_out: BTreeMap::new() })
    }

    /// Why `entry` is left out. The folder that holds it must have passed. A link must pass, and so must its target.
    pub(super) fn omission(&mut self, entry: &DiskEntry) -> anyhow::Result<Option<Omission>> {
        let is_included = self.include.matches(&entry.relative, entry.is_dir);
        let mut omission = self.judge(&entry.location, &entry.relative, entry.is_dir, is_included)?;
        // A link's target, and each folder above it that does not also hold the link.
        let mut steps = Vec::from_iter(entry.target.ancestors().take_while(|step| !entry.location.starts_with(step)));
        while let Some(step) = steps.pop().filter(|_| omission.is_none()) {
            let relative = step.strip_prefix(&self.root).unwrap_or(Path::new(step.file_name().unwrap_or_default()));
            let is_dir = entry.is_dir || !steps.is_empty();
            let is_included = is_included || self.include.matches(relative, is_dir);
            omission = self.judge(step, relative, is_dir, is_included)?;
        }
        Ok(omission)
    }

    fn judge(
        &mut self,
        real: &Path,
        relative: &Path,
        is_dir: bool,
        is_included: bool,
    ) -> anyhow::Result<Option<Omission>> {
        let is_junk = || {
            is_junk(&real.file_name().unwrap_or_default().to_string_lossy())
                || is_dir && real.join("pyvenv.cfg").is_file()
        };
        Ok(if self.exclude.matches(relative, is_dir) {
            Some(Omission::Excluded)
        } else if let Some(omission) = self.withheld.get(real) {
            Some(*omission)
        } else if is_included {
            None
        } else if is_junk() {
            Some(Omission::Junk)
        } else {
            self.git.is_ignored(real, is_dir)?.then_some(Omission::GitIgnored)
        })
    }

    pub(super) fn note(&mut self, omission: Omission, entry: &DiskEntry) {
        self.left_out.entry(omission).or_default().insert(entry.path.clone());
    }

    /// Leaves a skill out, and keeps its files out of every other skill.
    pub(super) fn withhold(&mut self, omission: Omission, skill: &DiskEntry) {
        self.note(omission, skill);
        self.withheld.insert(skill.target.clone(), omission);
    }
}
