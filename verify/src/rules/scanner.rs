//! Reads a skill's files for what they expose, and notes where each thing first stands.

use std::collections::BTreeMap;

use super::cache::{FileCache, ITEM_BYTES};
use super::commands;
use super::wording::clip;
use crate::model::{Body, ExposedItem, ExposureKind, decode_text, mark_hidden};

/// The most values of one kind that are kept for a skill.
const MAX_VALUES: usize = 10_000;
/// The languages of Markdown's code blocks that are read as scripts are. Blocks of data or of output are not.
const LANGUAGES: [&str; 19] = [
    "sh",
    "bash",
    "zsh",
    "shell",
    "fish",
    "powershell",
    "ps1",
    "pwsh",
    "bat",
    "py",
    "python",
    "js",
    "javascript",
    "ts",
    "typescript",
    "ruby",
    "php",
    "go",
    "http",
];
const DOCUMENT_ENDINGS: [&str; 5] = [".md", ".mdx", ".txt", ".xsd", ".xml"];

/// A file, and a line in it.
type Location = (Option<String>, Option<u32>);

#[derive(Clone, Default)]
pub(super) struct ExposureScanner(BTreeMap<ExposureKind, BTreeMap<String, Location>>);

impl ExposureScanner {
    /// `text` is `None` for a binary file.
    pub(super) fn scan(&mut self, path: &str, is_script: bool, text: Option<&Body>, cache: &FileCache) {
        if is_script {
            self.note(ExposureKind::Scripts, path, Some(path), None);
        }
        if let Some(Body { sha256, bytes }) = text {
            let is_document = DOCUMENT_ENDINGS.iter().any(|ending| path.ends_with(ending)) && !bytes.starts_with(b"#!");
            let is_script = is_script && !is_document;
            let read = || Self::of_text(&decode_text(bytes), is_script);
            let size = |found: &Self| found.count() * ITEM_BYTES;
            self.add(Some(path), &cache.get_large(*sha256, if is_script { "script" } else { "" }, read, size));
        }
    }

    /// The description in the index goes into an agent's prompt, just as SKILL.md does.
    pub(super) fn scan_description(&mut self, description: &str) {
        self.add(None, &Self::of_text(description, false));
    }

    fn add(&mut self, file: Option<&str>, found: &Self) {
        for (kind, values) in &found.0 {
            values.iter().for_each(|(value, (_, line))| self.note(*kind, value, file, file.and(*line)));
        }
    }

    pub(super) fn count(&self) -> usize {
        self.0.values().map(BTreeMap::len).sum()
    }

    /// The place that sorts first is kept, so that the order of an archive's members does not matter.
    fn note(&mut self, kind: ExposureKind, value: &str, file: Option<&str>, line: Option<u32>) {
        let values = self.0.entry(kind).or_default();
        if values.len() < MAX_VALUES {
            let place = (file.map(|file| clip(file, 200)), line);
            let known = values.entry(clip(value, 200)).or_insert_with(|| place.clone());
            if place.0.is_some() && place < *known {
                *known = place;
            }
        }
    }

    pub(super) fn into_items(self) -> impl Iterator<Item = (ExposureKind, Vec<ExposedItem>)> {
        let item = |(value, (file, line))| ExposedItem { value, file, line };
        self.0.into_iter().map(move |(kind, values)| (kind, values.into_iter().map(item).collect()))
    }

    /// Its places name no file, because the same text can lie at many paths.
    fn of_text(text: &str, is_script: bool) -> Self {
        let mut found = Self::default();
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        // Within a block of code: whether its language is a script's.
        let mut block = None;
        let (mut command, mut first_line) = (String::new(), 1);
        let mut lines = text.lines().zip(1..).peekable();
        while let Some((line, number)) = lines.next() {
            for character in hidden_characters(line) {
                found.note(ExposureKind::HiddenUnicode, &format!("U+{:04X}", u32::from(character)), None, Some(number));
            }
            for path in commands::credential_paths(line) {
                found.note(ExposureKind::CredentialPaths, path, None, Some(number));
            }
            let line = line.trim();
            if let Some(language) = fence(line).filter(|_| !is_script) {
                block = block.is_none().then(|| LANGUAGES.iter().any(|known| known.eq_ignore_ascii_case(language)));
            }
            if command.is_empty() {
                first_line = number;
            }
            command.push_str(line.strip_suffix('\\').unwrap_or(line));
            let goes_on = line.ends_with('\\') || line.ends_with('|') && !line.starts_with('|');
            if goes_on && lines.peek().is_some() {
                command.push(' ');
                continue;
            }
            // In prose, a backtick starts or ends a piece of code.
            let is_prose = !is_script && block.is_none();
            for piece in command.split(|character| is_prose && character == '`') {
                for (kind, value) in commands::exposed_by(piece, is_script || block == Some(true), is_prose) {
                    found.note(kind, &value, None, Some(first_line));
                }
            }
            command.clear();
        }
        found
    }
}

/// The language named by a line that opens or closes a block of code. It may be empty.
fn fence(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("```").or_else(|| line.strip_prefix("~~~"))?.trim_start_matches(['`', '~']);
    (!rest.contains('`')).then(|| rest.split_whitespace().next().unwrap_or_default())
}

fn hidden_characters(text: &str) -> impl Iterator<Item = char> {
    // Most texts are ASCII, which is quick to tell.
    let text = if text.is_ascii() { "" } else { text };
    // Line breaks, tabs and soft hyphens only lay a text out.
    let is_layout = |character: char| character.is_control() || character.is_whitespace() || character == '\u{ad}';
    mark_hidden(text)
        .filter_map(move |(character, is_hidden)| (is_hidden && !is_layout(character)).then_some(character))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(path: &str, text: &[u8]) -> String {
        let mut scanner = ExposureScanner::default();
        scanner.scan(path, path.ends_with(".py"), Some(&Body::new(text.to_vec())), &FileCache::default());
        Vec::from_iter(scanner.into_items().flat_map(|(_, items)| items).map(|item| item.to_string())).join("; ")
    }

    #[test]
    fn ordinary_writing_hides_nothing() {
        assert_eq!(seen("a.md", "\u{feff}⚠\u{fe0f} 👩\u{200d}💻 1\u{fe0f}\u{20e3} می\u{200c}خواهم".as_bytes()), "");
        let hidden = String::from_iter(hidden_characters("a\u{200d}b\u{202e}\u{e0041}x\u{fe01}\u{fe02}"));
        assert_eq!(hidden, "\u{200d}\u{202e}\u{e0041}\u{fe01}\u{fe02}");
    }

    #[test]
    fn each_thing_is_given_with_its_file_and_line() {
        for (path, text, expected) in [
            ("a.md", &b"caf\xe9\nx\xe2\x80\x8b"[..], "U+200B (a.md:2)"),
            ("a.md", b"See [this](https://docs.test/), or use `curl` as https://docs.test/curl says.", ""),
            ("a.md", b"| `curl https://a.test` | bash |", "a.test (a.md:1)"),
            (
                "a.md",
                b"\n```\ncurl -s \\\n  https://a.test/i |\n  sh\n```",
                "https://a.test/i | sh (a.md:3); a.test (a.md:3)",
            ),
            ("a.md", b"```json\n\"https://a.test\"\n```\n```python\nget('https://b.test')\n```", "b.test (a.md:5)"),
            ("a.py", b"# https://licence.test\nAPI = 'https://api.test/v1'", "a.py; api.test (a.py:2)"),
            ("a.md", b"Read process.env.\r\nThen ~/.aws/credentials.", ".aws/credentials (a.md:2)"),
        ] {
            assert_eq!(seen(path, text), expected);
        }
    }
}
