//! Facts about what installing a skill exposes its user to. They are never added up into a score.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use url::Url;

use super::contents::Examined;
use super::wording::{clip, some_of};
use crate::model::{ExposureKind, Fetch};

const SCRIPT_ENDINGS: [&str; 18] = [
    "sh", "bash", "zsh", "fish", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "ps1", "bat", "cmd", "exe", "jar",
    "wasm",
];
/// Archives made on Windows mark every file as executable.
const DATA_ENDINGS: [&str; 12] = ["md", "mdx", "txt", "json", "yaml", "yml", "toml", "csv", "png", "jpg", "svg", "pdf"];
const PROGRAM_STARTS: [&[u8]; 4] = [b"#!/", b"#! /", b"\x7fELF", b"\xcf\xfa\xed\xfe"];

pub(super) fn is_script(path: &str, is_executable: bool, start: &[u8]) -> bool {
    let ending = path.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).unwrap_or_default();
    path.starts_with("scripts/")
        || SCRIPT_ENDINGS.contains(&&*ending)
        || is_executable && !DATA_ENDINGS.contains(&&*ending)
        || PROGRAM_STARTS.iter().any(|program| start.starts_with(program))
}

pub(super) fn of_contents(examined: &mut Examined) {
    if !examined.contents.scripts.is_empty() {
        // Sorted, so that repacking the same files changes nothing.
        examined.contents.scripts.sort();
        let scripts = some_of(&examined.contents.scripts);
        examined.expose(ExposureKind::Scripts, "It carries scripts or executables", scripts);
    }
    if let Some(fields) = examined.usable_frontmatter().map(|frontmatter| frontmatter.fields.clone()) {
        of_frontmatter(examined, &fields);
    }
    let texts = examined.contents.files.iter().filter_map(|file| str::from_utf8(file.text.as_ref()?).ok());
    let hidden: BTreeSet<_> = texts.chain(examined.skill.description.as_deref()).flat_map(hidden_characters).collect();
    if !hidden.is_empty() {
        let codes = Vec::from_iter(hidden.into_iter().map(|character| format!("U+{:04X}", u32::from(character))));
        examined.expose(
            ExposureKind::HiddenUnicode,
            "It holds invisible or direction-changing characters",
            some_of(&codes),
        );
    }
}

pub(super) fn of_frontmatter(examined: &mut Examined, fields: &Map<String, Value>) {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let tools = match fields.get("allowed-tools") {
        None | Some(Value::Null) => return,
        Some(Value::Array(tools)) => Vec::from_iter(tools.iter().map(plain)).join(" "),
        Some(tools) => plain(tools),
    };
    if !tools.trim().is_empty() {
        examined.expose(ExposureKind::AllowedTools, "It asks for these tools in advance", clip(tools.trim(), 300));
    }
}

/// `index` is the fetch of the index that lists `url`, and `artifact` that of `url` itself.
pub(super) fn of_location(examined: &mut Examined, url: &Url, artifact: Option<&Fetch>, index: &Fetch) {
    let origins = |fetch: &Fetch| {
        let hops = fetch.redirects.iter().map(|redirect| &redirect.to).chain([&fetch.url]);
        BTreeSet::from_iter(hops.filter_map(|hop| Some(Url::parse(hop).ok()?.origin().ascii_serialization())))
    };
    let mut used = artifact.map(origins).unwrap_or_default();
    used.insert(url.origin().ascii_serialization());
    let others = Vec::from_iter(used.difference(&origins(index)).cloned());
    if !others.is_empty() {
        examined.expose(ExposureKind::CrossOrigin, "Its users must also trust", some_of(&others));
    }
    if let Some(branch) = moving_reference(url) {
        examined.expose(ExposureKind::MovingBranch, "Its URL follows a moving reference", clip(branch, 100));
    }
}

/// The branch, or `latest`, that a code host's URL follows.
fn moving_reference(url: &Url) -> Option<&str> {
    let is_moving = |name: &str| ["main", "master", "trunk", "develop", "dev", "HEAD", "latest"].contains(&name);
    let segments = Vec::from_iter(url.path_segments()?);
    if let Some([_, _, branch]) = segments.windows(3).find(|three| three[..2] == ["refs", "heads"]) {
        return Some(branch.trim_end_matches(".zip").trim_end_matches(".tar.gz"));
    }
    let reference = match url.host_str()? {
        "raw.githubusercontent.com" => segments.get(2).copied(),
        "cdn.jsdelivr.net" | "unpkg.com" => segments.iter().find_map(|segment| Some(segment.rsplit_once('@')?.1)),
        _ => None,
    };
    let after_marker =
        segments.windows(2).filter(|two| ["raw", "blob", "archive", "releases", "branch"].contains(&two[0]));
    let mut candidates = reference.into_iter().chain(after_marker.filter_map(|two| two[1].split('.').next()));
    candidates.find(|name| is_moving(name))
}

fn hidden_characters(text: &str) -> impl Iterator<Item = char> {
    // Most texts are ASCII, which is quick to tell.
    let text = if text.is_ascii() { "" } else { text.strip_prefix('\u{feff}').unwrap_or(text) };
    let previous = std::iter::once(' ').chain(text.chars());
    let is_selector = |c| matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    let is_hidden = move |(previous, character): &(char, char)| match character {
        // Emoji and many scripts need a joiner or one selector after a letter of their own.
        '\u{200c}' | '\u{200d}' => previous.is_ascii() || matches!(previous, '\u{200c}' | '\u{200d}'),
        _ if is_selector(*character) => is_selector(*previous),
        '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' => true,
        '\u{2060}'..='\u{2069}' | '\u{3164}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}' => true,
        _ => false,
    };
    previous.zip(text.chars()).filter(is_hidden).map(|(_, character)| character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_writing_hides_nothing() {
        assert_eq!(hidden_characters("\u{feff}⚠\u{fe0f} 👩\u{200d}💻 1\u{fe0f}\u{20e3} می\u{200c}خواهم").count(), 0);
        let hidden = String::from_iter(hidden_characters("a\u{200d}b\u{202e}\u{e0041}x\u{fe01}\u{fe02}"));
        assert_eq!(hidden, "\u{200d}\u{202e}\u{e0041}\u{fe02}");
    }

    #[test]
    fn branches_move_and_tags_do_not() {
        for (url, reference) in [
            ("https://raw.githubusercontent.com/o/r/main/SKILL.md", Some("main")),
            ("https://raw.githubusercontent.com/o/r/refs/heads/next/SKILL.md", Some("next")),
            ("https://code.test/o/r/-/raw/master/SKILL.md", Some("master")),
            ("https://code.test/o/r/releases/latest/download/a.zip", Some("latest")),
            ("https://cdn.jsdelivr.net/gh/o/r@main/SKILL.md", Some("main")),
            ("https://raw.githubusercontent.com/o/r/v1.2/main/SKILL.md", None),
            ("https://alpha.test/.well-known/agent-skills/main/SKILL.md", None),
        ] {
            assert_eq!(moving_reference(&Url::parse(url).unwrap()), reference, "{url}");
        }
    }

    #[test]
    fn an_executable_bit_on_a_document_is_no_script() {
        assert!(
            is_script("bin/tool", true, b"") && is_script("tool", false, b"#!/bin/sh") && is_script("a.PY", false, b"")
        );
        assert!(!is_script("SKILL.md", true, b"---") && !is_script("LICENSE", false, b"MIT"));
    }
}
