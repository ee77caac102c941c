//! Where a repository keeps its skills. Every place that npm `skills` 1.7.4 looks in first is a usual one.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde_json::Value;

/// How many folders may lie between the one given and a skill's, as in `skills/sailing/tides`.
const MAX_GROUPING_DEPTH: usize = 3;
/// Agents that keep a project's skills in `.AGENT/skills`.
const AGENTS: &str = "agents claude cline codebuddy codex commandcode continue factory github goose grok iflow junie kilo \
    kilocode kimchi kiro minimax mux neovate opencode openhands pi posit/assistant qoder roo trae windsurf zcode zencoder";
const TIERS: [&str; 3] = [".curated", ".experimental", ".system"];
/// Folders of test data, samples, and generated or borrowed files.
const NOT_FOR_PUBLISHING: &str = "test tests __tests__ fixtures __fixtures__ testdata test-data test-fixtures e2e \
    examples dist build target vendor third_party";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Placement {
    Usual,
    /// In a folder such as `.claude/skills`, where installers put copies too.
    Agent,
    /// Taken only if no skill is in a usual place.
    Remote,
    Fixture,
}

pub(super) struct RepositoryLayout {
    /// The folders of skills that a Claude plugin's manifest names.
    plugin_folders: Vec<PathBuf>,
    /// The names in `skills-lock.json`.
    pub(super) installed: BTreeSet<String>,
}

impl RepositoryLayout {
    pub(super) fn read(root: &Path) -> Self {
        let json = |path: &str| {
            let text = fs::read_to_string(root.join(path)).unwrap_or_default();
            text.trim_start_matches('\u{feff}').parse::<Value>().unwrap_or_default()
        };
        let (marketplace, lock) = (json(".claude-plugin/marketplace.json"), json("skills-lock.json"));
        let plugin_root = Path::new(marketplace["metadata"]["pluginRoot"].as_str().unwrap_or_default());
        let mut plugin_folders = folders_of(Path::new(""), &json(".claude-plugin/plugin.json"));
        for plugin in marketplace["plugins"].as_array().into_iter().flatten() {
            plugin_folders.extend(folders_of(&plugin_root.join(plugin["source"].as_str().unwrap_or_default()), plugin));
        }
        let installed = lock["skills"].as_object().into_iter().flat_map(|skills| skills.keys().cloned()).collect();
        Self { plugin_folders, installed }
    }

    /// Of a skill whose folder is at `relative`.
    pub(super) fn placement(&self, relative: &Path) -> Placement {
        let in_agent_folder =
            AGENTS.split_whitespace().find_map(|agent| relative.strip_prefix(format!(".{agent}/skills")).ok());
        let names = Vec::from_iter(in_agent_folder.unwrap_or(relative).iter().map(|name| name.to_string_lossy()));
        let groups = names.split_last().map_or(&[][..], |(_, groups)| groups);
        let depth = groups.iter().filter(|name| !TIERS.contains(&&***name)).count();
        let is_hidden = names.iter().any(|name| name.starts_with('.') && !TIERS.contains(&&**name));
        let is_in_a_plugin = self.plugin_folders.iter().any(|folder| relative.parent() == Some(folder));
        if is_in_a_plugin && in_agent_folder.is_none() {
            Placement::Usual
        } else if groups.iter().any(|name| NOT_FOR_PUBLISHING.split_whitespace().any(|other| other == name)) {
            Placement::Fixture
        } else if is_hidden || depth > MAX_GROUPING_DEPTH {
            Placement::Remote
        } else if in_agent_folder.is_some() {
            Placement::Agent
        } else {
            Placement::Usual
        }
    }
}

fn folders_of(base: &Path, plugin: &Value) -> Vec<PathBuf> {
    let listed = plugin["skills"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let folders = listed.filter_map(|skill| Some(base.join(skill).parent()?.to_owned())).chain([base.join("skills")]);
    folders.map(|folder| folder.components().filter(|part| *part != Component::CurDir).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skill_is_placed_by_the_folders_above_it() {
        let plugin_folders = folders_of(Path::new("./.github/plugins/sea"), &Value::Null);
        let layout = RepositoryLayout { plugin_folders, installed: BTreeSet::new() };
        for (path, expected) in [
            ("", Placement::Usual),
            ("skills/test", Placement::Usual),
            ("skills/.curated/tides", Placement::Usual),
            ("a/b/c/tides", Placement::Usual),
            (".github/plugins/sea/skills/tides", Placement::Usual),
            (".claude/skills/tides", Placement::Agent),
            (".posit/assistant/skills/sea/tides", Placement::Agent),
            ("a/b/c/d/tides", Placement::Remote),
            ("skills/.drafts/tides", Placement::Remote),
            ("skills/.tides", Placement::Remote),
            ("tests/tides", Placement::Fixture),
            ("src/__fixtures__/tides", Placement::Fixture),
        ] {
            assert_eq!(layout.placement(Path::new(path)), expected, "{path}");
        }
    }
}
