//! Facts about what installing a skill exposes its user to. They are never added up into a score.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use url::Url;

use super::budget::Budget;
use super::contents::SKILL_MD;
use super::scanner::ExposureScanner;
use super::wording::{clip, some_of};
use crate::model::{ExposedItem, Exposure, ExposureKind, Fetch};

/// How many items one exposure lists.
const MAX_ITEMS: usize = 200;

/// What a finding says before the exposure's detail.
pub(crate) const fn introduction(kind: ExposureKind) -> &'static str {
    match kind {
        ExposureKind::Scripts => "It carries scripts or executables",
        ExposureKind::AllowedTools => "It asks for these tools in advance",
        ExposureKind::CrossOrigin => "Its users must also trust",
        ExposureKind::MovingBranch => "Its URL follows a moving reference",
        ExposureKind::HiddenUnicode => "It holds invisible or direction-changing characters",
        ExposureKind::DownloadToShell => "It hands a download to a shell or an interpreter",
        ExposureKind::NetworkHosts => "Its scripts and commands name these hosts",
        ExposureKind::CredentialPaths => "It names places where credentials are kept",
    }
}

/// `None` if there are no items. They must be sorted, so that repacking the same files changes nothing.
fn listing(kind: ExposureKind, mut items: Vec<ExposedItem>) -> Option<Exposure> {
    let (detail, count) = (some_of(&Vec::from_iter(items.iter().map(|item| &item.value))), items.len());
    items.truncate(MAX_ITEMS);
    (count > 0).then_some(Exposure { kind, detail, items, count: Some(count) })
}

pub(super) fn of_contents(
    mut scanner: ExposureScanner,
    tools: Option<Exposure>,
    description: Option<&str>,
    budget: &mut Budget,
) -> Vec<Exposure> {
    scanner.scan_description(description.unwrap_or_default());
    let seen = scanner.into_items().filter_map(|(kind, items)| listing(kind, items));
    let mut exposures = Vec::from_iter(seen.chain(tools));
    exposures.sort_by_key(|exposure| exposure.kind);
    for exposure in &mut exposures {
        let size = |item: &ExposedItem| 40 + item.value.len() + item.file.as_ref().map_or(0, String::len);
        if !budget.exposures.take(exposure.items.iter().map(size).sum::<usize>() as u64) {
            exposure.items.truncate(1);
            exposure.items.shrink_to_fit();
        }
    }
    exposures
}

/// `skill_md` is the file that `fields` were read from, if they were.
pub(super) fn of_frontmatter(fields: &Map<String, Value>, skill_md: Option<&[u8]>) -> Option<Exposure> {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let tools = match fields.get("allowed-tools")? {
        Value::Null => return None,
        Value::Array(tools) => Vec::from_iter(tools.iter().map(plain)).join(" "),
        tools => plain(tools),
    };
    let mut lines = skill_md.unwrap_or_default().split(|byte| *byte == b'\n').zip(1..);
    let line = lines.find(|(text, _)| text.starts_with(b"allowed-tools")).map(|(_, line)| line);
    let item = |tool| ExposedItem { value: clip(tool, 200), file: skill_md.map(|_| SKILL_MD.to_owned()), line };
    let exposure = listing(ExposureKind::AllowedTools, each_tool(&tools).into_iter().map(item).collect())?;
    Some(Exposure { detail: clip(tools.trim(), 300), ..exposure })
}

/// Spaces and commas part the tools, except within the brackets of one such as `Bash(git add:*)`.
pub(crate) fn each_tool(tools: &str) -> BTreeSet<&str> {
    let mut depth = 0_usize;
    let parts = tools.split(|character: char| {
        depth = (depth + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
        depth == 0 && (character == ',' || character.is_whitespace())
    });
    parts.filter(|tool| !tool.is_empty()).collect()
}

/// `index` is the fetch of the index that lists `url`, and `artifact` that of `url` itself.
pub(super) fn of_location(url: &Url, artifact: Option<&Fetch>, index: &Fetch) -> impl Iterator<Item = Exposure> {
    let origins = |fetch: &Fetch| {
        let hops = fetch.redirects.iter().map(|redirect| &redirect.to).chain([&fetch.url]);
        BTreeSet::from_iter(hops.filter_map(|hop| Some(Url::parse(hop).ok()?.origin().ascii_serialization())))
    };
    let mut used = artifact.map(origins).unwrap_or_default();
    used.insert(url.origin().ascii_serialization());
    let item = |value: &str| ExposedItem { value: clip(value, 300), file: None, line: None };
    let moving = listing(ExposureKind::MovingBranch, Vec::from_iter(moving_reference(url).map(item)));
    let others = Vec::from_iter(used.difference(&origins(index)).map(|origin| item(origin)));
    listing(ExposureKind::CrossOrigin, others).into_iter().chain(moving)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_keeps_what_is_in_its_brackets() {
        assert_eq!(Vec::from_iter(each_tool("Read,  Bash(git add:*) Read")), ["Bash(git add:*)", "Read"]);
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
