//! Chooses skills and their files on disk and reads them, for `build` and `check --skills`.

mod entry;
mod files;
mod filter;
mod gitignore;
mod layout;
mod patterns;
mod search;
mod summary;

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use entry::DiskEntry;
pub(super) use files::is_executable;
use filter::FileFilter;
use patterns::PathPatterns;
use skillcensus_verify::model::Limits;
use skillcensus_verify::publish::SkillFolder;
pub(super) use summary::{SkillPaths, write_contents};

use crate::terminal::WrongCall;

#[derive(clap::Args)]
pub(super) struct SelectionArgs {
    /// Leave out a skill, a folder or a file: a skill's name, a path, or a pattern as in .gitignore. Repeatable
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Take something that would be left out, or a file that only looks like a credential. Repeatable
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
}

impl SelectionArgs {
    pub(super) fn is_empty(&self) -> bool {
        self.exclude.is_empty() && self.include.is_empty()
    }

    /// Hands `take` the skill in `folder`, or each skill below it. `output` has the folders that a build writes to,
    /// which are never read. What is left out is named on standard error.
    pub(super) fn read(
        &self,
        folder: &Path,
        output: &[PathBuf],
        limits: Limits,
        is_verbose: bool,
        mut take: impl FnMut(&SkillFolder) -> anyhow::Result<()>,
    ) -> anyhow::Result<Vec<SkillPaths>> {
        let root = DiskEntry::root(folder)?;
        let (exclude, include) = (PathPatterns::new(&self.exclude, folder)?, PathPatterns::new(&self.include, folder)?);
        let mut filter = FileFilter::new(&root, output, exclude, include)?;
        let found = search::find_skills(&root, &mut filter)?;
        let (mut skills, mut total_bytes) = (Vec::new(), 0);
        for folder in &found.skills {
            let skill = files::read_skill(folder, &mut filter, limits, &mut total_bytes)?;
            take(&skill)?;
            skills.push(SkillPaths { folder: skill.path, files: skill.files.into_keys().collect() });
        }
        summary::write_omissions(&filter.left_out, &found.nested, is_verbose);
        // A mistyped --exclude would publish what it was meant to hold back.
        for (flag, patterns) in [("--exclude", &filter.exclude), ("--include", &filter.include)] {
            if let Some(typed) = patterns.unused() {
                bail!(WrongCall(format!("{flag} {typed} matches nothing that is read from {}", folder.display())));
            }
        }
        ensure!(
            !skills.is_empty() || filter.left_out.is_empty(),
            "{} has no SKILL.md but in what was left out",
            folder.display()
        );
        ensure!(!skills.is_empty(), "{} has no SKILL.md, and no folder in it has one", folder.display());
        Ok(skills)
    }
}
