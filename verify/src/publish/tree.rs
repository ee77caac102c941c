//! Lays skills out as the files of a site.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde_json::{Value, json};

use super::folder::SkillFolder;
use super::pack::Artifact;
use crate::model::Sha256;
use crate::rules::contents::SKILL_MD;
use crate::rules::well_known::SCHEMA;

pub const CURRENT_FOLDER: &str = ".well-known/agent-skills";
pub const LEGACY_FOLDER: &str = ".well-known/skills";

/// Files by their paths from the site's root.
pub type Tree = BTreeMap<String, Bytes>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layouts {
    /// v0.2.0 alone.
    Current,
    /// Also v0.1.0, at the old path.
    CurrentAndLegacy,
}

/// A skill with all that its entry needs.
pub(super) struct PackedSkill<'a> {
    pub(super) folder: &'a SkillFolder,
    pub(super) name: String,
    pub(super) description: String,
    pub(super) artifact: Artifact,
}

pub(super) fn lay_out(skills: &[PackedSkill], layouts: Layouts) -> Tree {
    let mut tree = Tree::new();
    let (mut entries, mut legacy_entries) = (Vec::new(), Vec::new());
    for PackedSkill { folder, name, description, artifact } in skills {
        // A relative url is right on any host, and under any base path.
        let url = format!("{name}{}", artifact.ending);
        let digest = Sha256::of(&artifact.bytes);
        entries.push(
            json!({"name": name, "type": artifact.kind, "description": description, "url": url, "digest": digest}),
        );
        tree.insert(format!("{CURRENT_FOLDER}/{url}"), artifact.bytes.clone());
        if layouts == Layouts::CurrentAndLegacy {
            let mut paths = Vec::from_iter(folder.files.keys());
            paths.sort_by_key(|path| *path != SKILL_MD);
            // OpenCode keeps its first download of a skill until `version` changes.
            let version = &digest.hex()[..16];
            legacy_entries.push(json!({"name": name, "description": description, "version": version, "files": paths}));
            tree.extend(
                folder.files.iter().map(|(path, file)| (format!("{LEGACY_FOLDER}/{name}/{path}"), file.bytes.clone())),
            );
        }
    }
    let text = |index: Value| Bytes::from(format!("{index:#}\n"));
    tree.insert(format!("{CURRENT_FOLDER}/index.json"), text(json!({"$schema": SCHEMA, "skills": entries})));
    if layouts == Layouts::CurrentAndLegacy {
        tree.insert(format!("{LEGACY_FOLDER}/index.json"), text(json!({"skills": legacy_entries})));
    }
    tree
}
