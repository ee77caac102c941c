//! Where installers keep their lock files, and where they put skills.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use skillcensus_verify::audit::LockKind;

/// Every agent but these keeps a project's skills in `.NAME/skills`. A `*` stands for any folder.
const IN_PROJECT: [&str; 3] = [".*/skills", ".posit/assistant/skills", ".tabnine/agent/skills"];
/// Names that a project may well use for something else.
const IN_PROJECT_UNMARKED: [&str; 2] = ["skills", "data/skills"];
const OF_EVE: [&str; 2] = ["agent/skills", "agent/subagents/*/skills"];
const IN_HOME: [&str; 12] = [
    ".*/skills",
    ".astrbot/data/skills",
    ".codeium/windsurf/skills",
    ".config/crush/skills",
    ".config/kimchi/harness/skills",
    ".deepagents/agent/skills",
    ".gemini/antigravity/skills",
    ".gemini/antigravity-cli/skills",
    ".pi/agent/skills",
    ".posit/assistant/skills",
    ".snowflake/cortex/skills",
    ".tabnine/agent/skills",
];
const IN_CONFIG: [&str; 4] = ["agents/skills", "devin/skills", "goose/skills", "opencode/skills"];
/// Each moves one agent's folder.
const AGENT_HOMES: [&str; 6] =
    ["AUTOHAND_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GROK_HOME", "HERMES_HOME", "VIBE_HOME"];

/// A folder whose folders are skills.
pub(super) struct SkillsFolder {
    pub(super) path: PathBuf,
    pub(super) keeper: Keeper,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keeper {
    Agent,
    /// An agent, or else the project itself.
    Unclear,
    /// An agent for which the installer rewrites SKILL.md.
    Eve,
}

/// A project, or the user's own folders.
pub(super) struct InstallScope {
    /// Nothing outside it is read, wherever a link leads. The user's own links are trusted, so they have none.
    pub(super) boundary: Option<PathBuf>,
    /// Where a lock file may be.
    pub(super) locks: Vec<(PathBuf, LockKind)>,
    pub(super) folders: Vec<SkillsFolder>,
}

impl InstallScope {
    pub(super) fn project(root: &Path) -> std::io::Result<Self> {
        let root_shown = root.strip_prefix(".").unwrap_or(root);
        let mut locks = vec![(root_shown.join("skills-lock.json"), LockKind::Project)];
        // The folder may also be Hermes's home, or hold it.
        locks.extend(["skills", ".hermes/skills"].map(|skills| hermes_lock(&root_shown.join(skills))));
        let kinds = [(&IN_PROJECT[..], Keeper::Agent), (&IN_PROJECT_UNMARKED, Keeper::Unclear), (&OF_EVE, Keeper::Eve)];
        let folders = kinds.into_iter().flat_map(|(patterns, keeper)| matching(root_shown, patterns, keeper));
        Ok(Self { boundary: Some(root.canonicalize()?), locks, folders: folders.collect() })
    }

    pub(super) fn global(home: &Path) -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let state = variable("XDG_STATE_HOME").map_or(home.join(".agents"), |state| state.join("skills"));
        let hermes = variable("HERMES_HOME").unwrap_or(home.join(".hermes"));
        let mut folders = matching(home, &IN_HOME, Keeper::Agent);
        folders.extend(matching(
            &variable("XDG_CONFIG_HOME").unwrap_or(home.join(".config")),
            &IN_CONFIG,
            Keeper::Agent,
        ));
        let moved = AGENT_HOMES.into_iter().filter_map(variable);
        folders.extend(moved.flat_map(|agent| matching(&agent, &["skills"], Keeper::Agent)));
        let locks = vec![(state.join(".skill-lock.json"), LockKind::Global), hermes_lock(&hermes.join("skills"))];
        Self { boundary: None, locks, folders }
    }

    /// The path with its links resolved. The error completes a sentence about the path.
    pub(super) fn resolve(&self, path: &Path) -> Result<PathBuf, String> {
        let real = path.canonicalize().map_err(|error| error.to_string())?;
        let is_inside = self.boundary.as_ref().is_none_or(|boundary| real.starts_with(boundary));
        if is_inside { Ok(real) } else { Err("it is a link that leads out of the project".to_owned()) }
    }

    /// The skills whose real paths are not among `locked`.
    pub(super) fn unlocked(&self, locked: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let mut seen = locked.clone();
        let folders = self.folders.iter().filter(|folder| self.resolve(&folder.path).is_ok());
        let skills = folders.flat_map(|folder| children(&folder.path)).filter(|path| path.join("SKILL.md").exists());
        skills.filter(|path| path.canonicalize().is_ok_and(|real| seen.insert(real))).collect()
    }
}

fn hermes_lock(skills: &Path) -> (PathBuf, LockKind) {
    (skills.join(".hub/lock.json"), LockKind::Hermes)
}

/// Sorted, so that `.agents`, to which the other agents' folders link, tends to come first.
fn children(folder: &Path) -> BTreeSet<PathBuf> {
    let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    entries.map(|entry| folder.join(entry.file_name())).collect()
}

fn matching(root: &Path, patterns: &[&str], keeper: Keeper) -> Vec<SkillsFolder> {
    let step = |found: Vec<PathBuf>, part: &str| match part.strip_suffix('*') {
        None => found.into_iter().map(|folder| folder.join(part)).collect(),
        Some(start) => (found.iter().flat_map(|folder| children(folder)))
            .filter(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start)))
            .collect(),
    };
    let paths = patterns.iter().flat_map(|pattern| pattern.split('/').fold(vec![root.to_owned()], step));
    paths.filter(|path| path.is_dir()).map(|path| SkillsFolder { path, keeper }).collect()
}
