//! One skill's files, as its author keeps them.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde_json::Value;

use crate::rules::contents::SKILL_MD;
use crate::rules::frontmatter::{between_fences, fields_of, text_of};

const JUNK: [&str; 29] = [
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
    "venv",
    ".tox",
    ".direnv",
    ".terraform",
    ".jj",
    "settings.local.json",
    "CLAUDE.local.md",
    ".dev.vars",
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

/// What a SKILL.md says of whether to publish it, even if its frontmatter lacks a required key.
pub struct SkillHeader {
    pub name: Option<String>,
    pub is_internal: bool,
}

impl SkillHeader {
    pub fn read(skill_md: &[u8]) -> Self {
        let text = text_of(skill_md);
        let fields = Value::from(between_fences(&text).and_then(|(yaml, _)| fields_of(yaml)).unwrap_or_default());
        // The format asks for text in `metadata`, so an author may have put the value in quotes.
        let internal = &fields["metadata"]["internal"];
        let is_internal = *internal == true || internal.as_str().is_some_and(|text| text.eq_ignore_ascii_case("true"));
        Self { name: fields["name"].as_str().map(str::to_owned), is_internal }
    }
}

#[derive(Clone, Debug)]
pub struct SkillFolder {
    pub path: String,
    pub(super) name: String,
    pub files: BTreeMap<String, FolderFile>,
}

#[derive(Clone, Debug)]
pub struct FolderFile {
    pub(super) bytes: Bytes,
    pub(super) is_executable: bool,
    /// The path of the file that the bytes came from. Behind a link, it is not the path in the skill.
    pub source: String,
    /// Its author wants it published even if it looks like a credential.
    pub is_declared_public: bool,
}

impl SkillFolder {
    /// `name` is the folder's own name, which the skill's should equal. Findings are placed by its `path`.
    pub fn new(name: &str, path: &str) -> Self {
        Self { path: path.trim_end_matches('/').to_owned(), name: name.to_owned(), files: BTreeMap::new() }
    }

    /// `path` is from the skill's root, with `/` between folders.
    pub fn add(&mut self, path: &str, bytes: impl Into<Bytes>, is_executable: bool) -> &mut FolderFile {
        let file =
            FolderFile { bytes: bytes.into(), is_executable, source: path.to_owned(), is_declared_public: false };
        self.files.entry(path.to_owned()).insert_entry(file).into_mut()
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
