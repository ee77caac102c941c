//! Tells the user what is packed, and what is not.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;

use super::filter::Omission;
use crate::terminal::plain;

/// How many paths a line names without `--verbose`.
const PATHS_SHOWN: usize = 30;

fn listed(paths: Vec<String>, is_verbose: bool) -> String {
    let (shown, rest) = paths.split_at(if is_verbose { paths.len() } else { paths.len().min(PATHS_SHOWN) });
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more (--verbose lists them)", rest.len()) };
    plain(&shown.join(", ")) + &more
}

pub(super) fn write_omissions(
    left_out: &BTreeMap<Omission, BTreeSet<PathBuf>>,
    nested: &BTreeMap<PathBuf, Vec<PathBuf>>,
    is_verbose: bool,
) {
    let shown = |path: &PathBuf| path.display().to_string();
    for (omission, paths) in left_out {
        let why = match omission {
            Omission::Internal => "as marked `metadata.internal: true`",
            Omission::Excluded => "by --exclude",
            Omission::GitIgnored => "as ignored by git",
            Omission::Installed => "as installed from elsewhere, by skills-lock.json",
            Omission::Duplicate => "as another copy of a skill",
            Omission::UnusualPlace => {
                "as lying among tests or examples, in a hidden folder or too deep (--include takes one)"
            }
            Omission::Unreadable => "as a broken link or an unreadable folder",
            Omission::Junk => "as no part of a skill",
            Omission::Output => "as the build's own output",
        };
        eprintln!("Left out, {why}: {}.", listed(paths.iter().map(shown).collect(), is_verbose));
    }
    for (outer, inner) in nested {
        eprintln!(
            "Nested in the skill at {}, so packed as its files and not listed as skills: {}.",
            plain(&shown(&outer.join("SKILL.md"))),
            listed(inner.iter().map(shown).collect(), is_verbose)
        );
    }
    if !nested.is_empty() {
        eprintln!(
            "To list nested skills too, add --include '**/SKILL.md'. To list only them, --exclude the outer SKILL.md."
        );
    }
}

pub(crate) struct SkillPaths {
    pub(super) folder: String,
    pub(super) files: Vec<String>,
}

pub(crate) fn write_contents(out: &mut impl Write, skills: &[SkillPaths], is_verbose: bool) -> io::Result<()> {
    writeln!(out, "Files in each skill:")?;
    for skill in skills {
        writeln!(out, "  {}: {}", plain(&skill.folder), listed(skill.files.clone(), is_verbose))?;
    }
    Ok(())
}
