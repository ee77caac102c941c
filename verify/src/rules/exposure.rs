//! Facts about what installing a skill exposes its user to. They are never added up into a score.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use url::Url;

use super::contents::Contents;
use super::wording::{clip, some_of};
use crate::model::{Exposure, ExposureKind, Fetch, mark_hidden};

/// What a finding says before the exposure's detail.
pub(super) const fn introduction(kind: ExposureKind) -> &'static str {
    match kind {
        ExposureKind::Scripts => "It carries scripts or executables",
        ExposureKind::AllowedTools => "It asks for these tools in advance",
        ExposureKind::CrossOrigin => "Its users must also trust",
        ExposureKind::MovingBranch => "Its URL follows a moving reference",
        ExposureKind::HiddenUnicode => "It holds invisible or direction-changing characters",
    }
}

/// `None` if there are no items. They are sorted, so that repacking the same files changes nothing.
fn listing(kind: ExposureKind, items: BTreeSet<impl AsRef<str>>) -> Option<Exposure> {
    (!items.is_empty()).then(|| Exposure { kind, detail: some_of(&Vec::from_iter(items)) })
}

pub(super) fn of_contents(
    contents: &Contents,
    frontmatter: Option<&Map<String, Value>>,
    description: Option<&str>,
) -> Vec<Exposure> {
    let texts = contents.files.iter().filter_map(|file| str::from_utf8(file.text.as_ref()?).ok());
    let hidden: BTreeSet<_> = texts.chain(description).flat_map(hidden_characters).collect();
    let codes = Vec::from_iter(hidden.into_iter().map(|character| format!("U+{:04X}", u32::from(character))));
    let exposures = [
        listing(ExposureKind::Scripts, contents.scripts.iter().collect()),
        frontmatter.and_then(of_frontmatter),
        (!codes.is_empty()).then(|| Exposure { kind: ExposureKind::HiddenUnicode, detail: some_of(&codes) }),
    ];
    exposures.into_iter().flatten().collect()
}

pub(super) fn of_frontmatter(fields: &Map<String, Value>) -> Option<Exposure> {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let tools = match fields.get("allowed-tools")? {
        Value::Null => return None,
        Value::Array(tools) => Vec::from_iter(tools.iter().map(plain)).join(" "),
        tools => plain(tools),
    };
    (!tools.trim().is_empty()).then(|| Exposure { kind: ExposureKind::AllowedTools, detail: clip(tools.trim(), 300) })
}

/// `index` is the fetch of the index that lists `url`, and `artifact` that of `url` itself.
pub(super) fn of_location(url: &Url, artifact: Option<&Fetch>, index: &Fetch) -> impl Iterator<Item = Exposure> {
    let origins = |fetch: &Fetch| {
        let hops = fetch.redirects.iter().map(|redirect| &redirect.to).chain([&fetch.url]);
        BTreeSet::from_iter(hops.filter_map(|hop| Some(Url::parse(hop).ok()?.origin().ascii_serialization())))
    };
    let mut used = artifact.map(origins).unwrap_or_default();
    used.insert(url.origin().ascii_serialization());
    let moving =
        moving_reference(url).map(|name| Exposure { kind: ExposureKind::MovingBranch, detail: clip(name, 100) });
    listing(ExposureKind::CrossOrigin, &used - &origins(index)).into_iter().chain(moving)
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
    // Line breaks, tabs and soft hyphens only lay a text out.
    let is_layout = |character: char| character.is_control() || character.is_whitespace() || character == '\u{ad}';
    mark_hidden(text)
        .filter_map(move |(character, is_hidden)| (is_hidden && !is_layout(character)).then_some(character))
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
}
