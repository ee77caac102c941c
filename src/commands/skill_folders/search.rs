//! Finds the folders that hold a SKILL.md, and chooses those that are skills to publish.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use skillcensus_verify::model::{Limits, Sha256};
use skillcensus_verify::publish::SkillHeader;

use super::entry::DiskEntry;
use super::filter::{FileFilter, Omission};
use super::layout::{Placement, RepositoryLayout};

/// How far a folder that is left out is searched, only to tell the user that it holds a skill.
const PEEK_DEPTH: usize = 3;

pub(super) struct FoundSkills {
    pub(super) skills: Vec<DiskEntry>,
    /// For a skill's folder, the other skills inside it that are packed as its files and not listed.
    pub(super) nested: BTreeMap<PathBuf, Vec<PathBuf>>,
}

struct SkillCandidate {
    folder: DiskEntry,
    skill_md: DiskEntry,
    placement: Placement,
    /// The outermost skill that holds it.
    outer: Option<PathBuf>,
}

pub(super) fn find_skills(root: &DiskEntry, filter: &mut FileFilter) -> anyhow::Result<FoundSkills> {
    let layout = RepositoryLayout::read(&root.target);
    let mut candidates = walk(root, &layout, filter)?;
    candidates.sort_by_key(|candidate| (candidate.outer.is_some(), candidate.placement));
    let is_usual = |candidate: &SkillCandidate| candidate.placement <= Placement::Agent;
    let takes_remote = !candidates.iter().any(is_usual) && filter.left_out.is_empty();

    let mut found = FoundSkills { skills: Vec::new(), nested: BTreeMap::new() };
    let (mut taken, mut taken_paths, mut digests) = (HashSet::new(), HashSet::new(), HashMap::new());
    for candidate in &candidates {
        let SkillCandidate { folder, skill_md, placement, outer } = candidate;
        let bytes = read_start(skill_md)?;
        let (header, digest) = (SkillHeader::read(&bytes), Sha256::of(&bytes));
        let name = header.name.unwrap_or_else(|| folder.name());
        let is_included =
            filter.include.matches(&folder.relative, true) | filter.include.matches(&skill_md.relative, false);
        let is_copy = digests.get(&name).is_some_and(|first| *first == digest || *placement != Placement::Usual);
        if header.is_internal {
            filter.withhold(Omission::Internal, folder);
        } else if filter.exclude.names_skill(&name) {
            filter.withhold(Omission::Excluded, folder);
        } else if taken.contains(&folder.target) {
            // A link to a skill that is published under its own path.
        } else if outer.as_ref().is_some_and(|outer| !taken_paths.contains(outer)) {
            // It is left out with the skill that holds it.
        } else if let Some(outer) = outer.as_ref().filter(|_| !is_included) {
            found.nested.entry(outer.clone()).or_default().push(folder.path.clone());
        } else if !(is_included || is_usual(candidate) || takes_remote && *placement == Placement::Remote) {
            filter.note(Omission::UnusualPlace, folder);
        } else if !is_included && *placement != Placement::Usual && layout.installed.contains(&name) {
            filter.note(Omission::Installed, folder);
        } else if is_copy {
            filter.note(Omission::Duplicate, folder);
        } else {
            taken.insert(&folder.target);
            taken_paths.insert(&folder.path);
            digests.insert(name, digest);
            found.skills.push(folder.clone());
        }
    }
    Ok(found)
}

/// Breadth first, with links last, so that a skill is known by its own path if it has one here.
fn walk(root: &DiskEntry, layout: &RepositoryLayout, filter: &mut FileFilter) -> anyhow::Result<Vec<SkillCandidate>> {
    let (mut folders, mut links) = (VecDeque::from([(root.clone(), None::<PathBuf>)]), VecDeque::new());
    let (mut candidates, mut visited) = (Vec::new(), HashSet::new());
    while let Some((folder, mut outer)) = folders.pop_front().or_else(|| links.pop_front()) {
        let placement = layout.placement(&folder.relative);
        let is_usual = placement <= Placement::Agent && outer.is_none();
        // A link may lead anywhere on the machine, so outside the root only the usual places and skills are searched.
        let is_out_of_reach = !is_usual && outer.is_none() && !folder.target.starts_with(&root.target);
        // However many links lead to a folder, it is read at most twice: in a usual place, and elsewhere.
        if is_out_of_reach
            || visited.contains(&(folder.target.clone(), true))
            || !visited.insert((folder.target.clone(), is_usual))
        {
            continue;
        }
        let children = match folder.children() {
            Ok(children) => children,
            Err(error) if is_usual => return Err(error).context(format!("cannot read {}", folder.path.display())),
            Err(_) => {
                filter.note(Omission::Unreadable, &folder);
                continue;
            }
        };
        // A wrong letter case is a skill with an error, except inside a skill, where it is an ordinary file.
        let is_skill_md = |child: &&DiskEntry| {
            !child.is_dir
                && (child.name() == "SKILL.md" || outer.is_none() && child.name().eq_ignore_ascii_case("SKILL.md"))
        };
        if let Some(skill_md) = children.iter().find(is_skill_md) {
            match filter.omission(skill_md)? {
                Some(omission) => filter.note(omission, skill_md),
                None => {
                    let (folder, skill_md) = (folder.clone(), skill_md.clone());
                    let path = folder.path.clone();
                    candidates.push(SkillCandidate { folder, skill_md, placement, outer: outer.clone() });
                    outer.get_or_insert(path);
                }
            }
        }
        for child in children {
            match filter.omission(&child)? {
                None if child.is_dir && !child.is_link() => folders.push_back((child, outer.clone())),
                // A link inside a skill may not leave it, which reading the skill reports.
                None if child.is_dir && (outer.is_none() || child.target.starts_with(&root.target)) => {
                    links.push_back((child, outer.clone()))
                }
                None if outer.is_none() && child.target.is_symlink() => filter.note(Omission::Unreadable, &child),
                Some(omission @ (Omission::Excluded | Omission::GitIgnored))
                    if holds_a_skill(&child.target, PEEK_DEPTH) =>
                {
                    filter.note(omission, &child);
                }
                Some(Omission::Junk) if outer.is_none() && holds_a_skill(&child.target, 0) => {
                    filter.note(Omission::Junk, &child)
                }
                _ => {}
            }
        }
    }
    Ok(candidates)
}

fn holds_a_skill(folder: &Path, depth: usize) -> bool {
    let below = || {
        folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter(|child| child.file_type().is_ok_and(|kind| kind.is_dir()))
    };
    folder.join("SKILL.md").is_file() || depth > 0 && below().any(|child| holds_a_skill(&child.path(), depth - 1))
}

/// Empty for what is no regular file, which reading the skill reports.
fn read_start(skill_md: &DiskEntry) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if skill_md.target.is_file() {
        let read = File::open(&skill_md.target)
            .and_then(|file| file.take(Limits::default().skill_bytes).read_to_end(&mut bytes));
        read.with_context(|| format!("cannot read {}", skill_md.path.display()))?;
    }
    Ok(bytes)
}
