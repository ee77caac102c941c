//! What a skill turned out to hold, on any channel.

use super::cache::FileCache;
use super::encoding::{EncodingFault, damage};
use super::scanner::ExposureScanner;
use super::secrets::secret_in;
use super::wording::clip;
use crate::model::{Body, SkillFile, is_text};

pub(crate) const SKILL_MD: &str = "SKILL.md";
/// The largest file, other than SKILL.md, whose text is kept.
pub(crate) const MAX_TEXT_BYTES: u64 = 256 << 10;
const SCRIPT_ENDINGS: [&str; 18] = [
    "sh", "bash", "zsh", "fish", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "ps1", "bat", "cmd", "exe", "jar",
    "wasm",
];
/// Archives made on Windows mark every file as executable.
const DATA_ENDINGS: [&str; 12] = ["md", "mdx", "txt", "json", "yaml", "yml", "toml", "csv", "png", "jpg", "svg", "pdf"];
const PROGRAM_STARTS: [&[u8]; 4] = [b"#!/", b"#! /", b"\x7fELF", b"\xcf\xfa\xed\xfe"];

#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub(crate) files: Vec<SkillFile>,
    /// Whether `files` is the whole skill.
    pub(crate) is_complete: bool,
    pub(crate) skill_md: Option<Body>,
    pub(super) scanner: ExposureScanner,
    pub(super) damaged: Vec<(String, EncodingFault)>,
    /// Of the files that were served by themselves, those that are not UTF-8.
    pub(crate) binaries: Vec<String>,
    pub(crate) is_archive: bool,
    pub(crate) has_links: bool,
}

impl Contents {
    /// Adds a file that was served by itself.
    pub(crate) fn add(&mut self, path: &str, body: &Body, cache: &FileCache) {
        if path == SKILL_MD {
            self.skill_md = Some(body.clone());
        }
        self.scan(path, false, body, body.bytes.len() as u64, cache);
        self.binaries.extend(str::from_utf8(&body.bytes).is_err().then(|| path.to_owned()));
        self.files.push(plain_file(path, body, cache));
    }

    /// Notes what one file exposes and what is wrong with it, given its first bytes. Returns whether it is a text.
    pub(super) fn scan(&mut self, path: &str, is_executable: bool, file: &Body, size: u64, cache: &FileCache) -> bool {
        let start = &file.bytes;
        let is_text = path == SKILL_MD || is_text(start);
        self.scanner.scan(path, is_script(path, is_executable, start), is_text.then_some(file), cache);
        self.damaged.extend(damage(path, start, size).map(|damage| (path.to_owned(), damage)));
        is_text
    }

    pub(crate) fn size(&self) -> u64 {
        self.files.iter().map(|file| file.size).sum()
    }
}

/// A file that was served by itself.
pub(super) fn plain_file(path: &str, body: &Body, cache: &FileCache) -> SkillFile {
    let size = body.bytes.len() as u64;
    let is_kept = path == SKILL_MD || size <= MAX_TEXT_BYTES && is_text(&body.bytes);
    let text = is_kept.then(|| body.bytes.clone());
    SkillFile {
        path: clip(path, 1024),
        sha256: body.sha256,
        size,
        executable: false,
        text,
        secret: cache.get(body.sha256, path, || secret_in(path, &body.bytes)),
    }
}

pub(super) fn is_script(path: &str, is_executable: bool, start: &[u8]) -> bool {
    let ending = path.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).unwrap_or_default();
    path.starts_with("scripts/")
        || SCRIPT_ENDINGS.contains(&&*ending)
        || is_executable && !DATA_ENDINGS.contains(&&*ending)
        || PROGRAM_STARTS.iter().any(|program| start.starts_with(program))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_executable_bit_on_a_document_is_no_script() {
        assert!(
            is_script("bin/tool", true, b"") && is_script("tool", false, b"#!/bin/sh") && is_script("a.PY", false, b"")
        );
        assert!(!is_script("SKILL.md", true, b"---") && !is_script("LICENSE", false, b"MIT"));
    }
}
