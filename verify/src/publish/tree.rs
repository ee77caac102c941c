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

/// What the two indexes say of one skill.
pub(super) struct IndexEntries {
    current: Value,
    legacy: Value,
}

/// One skill's files, and its entries.
pub(super) fn lay_out(
    PackedSkill { folder, name, description, artifact }: &PackedSkill,
    layouts: Layouts,
) -> (Tree, IndexEntries) {
    // A relative url is right on any host, and under any base path.
    let url = format!("{name}{}", artifact.ending);
    let digest = Sha256::of(&artifact.bytes);
    let mut tree = Tree::from([(format!("{CURRENT_FOLDER}/{url}"), artifact.bytes.clone())]);
    let files = folder.files.iter().filter(|_| layouts == Layouts::CurrentAndLegacy);
    tree.extend(files.map(|(path, file)| (format!("{LEGACY_FOLDER}/{name}/{path}"), file.bytes.clone())));

    let mut paths = Vec::from_iter(folder.files.keys());
    paths.sort_by_key(|path| *path != SKILL_MD);
    let entries = IndexEntries {
        current: json!({"name": name, "type": artifact.kind, "description": description, "url": url, "digest": digest}),
        // OpenCode keeps its first download of a skill until `version` changes.
        legacy: json!({"name": name, "description": description, "version": digest.hex()[..16], "files": paths}),
    };
    (tree, entries)
}

pub(super) fn indexes<'a>(skills: impl IntoIterator<Item = &'a IndexEntries>, layouts: Layouts) -> Tree {
    let (current, legacy): (Vec<_>, Vec<_>) = skills.into_iter().map(|skill| (&skill.current, &skill.legacy)).unzip();
    let index = |folder, index: Value| (format!("{folder}/index.json"), Bytes::from(format!("{index:#}\n")));
    let mut tree = Tree::from([index(CURRENT_FOLDER, json!({"$schema": SCHEMA, "skills": current}))]);
    tree.extend((layouts == Layouts::CurrentAndLegacy).then(|| index(LEGACY_FOLDER, json!({"skills": legacy}))));
    tree
}
