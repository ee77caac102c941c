//! One skill's files, as its author keeps them.

use std::collections::BTreeMap;

use bytes::Bytes;

use crate::rules::contents::SKILL_MD;

const JUNK: [&str; 21] = [
    ".DS_Store",
    "__MACOSX",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    ".gitattributes",
    ".gitignore",
    ".gitkeep",
    ".hg",
    ".svn",
    ".idea",
    ".vscode",
    "__pycache__",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".ipynb_checkpoints",
    ".venv",
    "node_modules",
    ".env",
    ".envrc",
];
const JUNK_ENDINGS: [&str; 7] = ["~", ".pyc", ".swp", ".swo", ".orig", ".rej", ".bak"];
/// `.env.example` shows which settings there are. Any other `.env.*` may hold their secret values.
const SAMPLE_ENDINGS: [&str; 4] = [".example", ".sample", ".template", ".dist"];

/// Whether a file or folder of this name is left by a tool, or holds secrets, and so is no part of a skill.
pub fn is_junk(name: &str) -> bool {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    JUNK.iter().any(|litter| name.eq_ignore_ascii_case(litter))
        || ends_in(&JUNK_ENDINGS)
        || name.starts_with("._")
        || name.starts_with(".#")
        || name.starts_with('#') && name.ends_with('#')
        || name.starts_with(".env.") && !ends_in(&SAMPLE_ENDINGS)
}

#[derive(Clone, Debug)]
pub struct SkillFolder {
    pub(super) path: String,
    pub(super) name: String,
    pub(super) files: BTreeMap<String, FolderFile>,
}

#[derive(Clone, Debug)]
pub(super) struct FolderFile {
    pub(super) bytes: Bytes,
    pub(super) is_executable: bool,
}

impl SkillFolder {
    /// `name` is the folder's own name, which the skill's should equal. Findings are placed by its `path`.
    pub fn new(name: &str, path: &str) -> Self {
        Self { path: path.trim_end_matches('/').to_owned(), name: name.to_owned(), files: BTreeMap::new() }
    }

    /// `path` is from the skill's root, with `/` between folders.
    pub fn add(&mut self, path: &str, bytes: impl Into<Bytes>, is_executable: bool) {
        self.files.insert(path.to_owned(), FolderFile { bytes: bytes.into(), is_executable });
    }

    pub(super) fn skill_md(&self) -> Option<&Bytes> {
        self.files.get(SKILL_MD).map(|file| &file.bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_products_and_secrets_are_junk() {
        for name in
            [".DS_Store", "._SKILL.md", "thumbs.db", "a.pyc", "SKILL.md~", ".SKILL.md.swp", ".env", ".env.local"]
        {
            assert!(is_junk(name), "{name}");
        }
        for name in ["SKILL.md", ".env.example", ".eslintrc.json", "_helpers.py", "__init__.py", "environment.yml"] {
            assert!(!is_junk(name), "{name}");
        }
    }
}
