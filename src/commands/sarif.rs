//! The parts of a SARIF 2.1.0 log, within the rules of GitHub's code scanning.

use std::path::{Component, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use url::Url;

/// GitHub shows no more results than this, and refuses a file with five times as many.
const MAX_RESULTS: usize = 5000;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The results that matter most must come first.
pub(super) fn document(rules: Vec<Value>, mut results: impl Iterator<Item = Value>, mut properties: Value) -> Value {
    let shown = Vec::from_iter(results.by_ref().take(MAX_RESULTS));
    properties["resultsLeftOut"] = results.count().into();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "skillcensus", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "results": shown,
            "properties": properties,
        }],
    })
}

pub(super) fn location(uri: String, line: usize) -> Value {
    json!({"physicalLocation": {
        "artifactLocation": {"uri": uri},
        "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
    }})
}

/// In a SARIF message, square brackets make a link and braces a placeholder.
pub(super) fn message(text: &str) -> Value {
    json!({"text": text.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}

fn relative_uri<'a>(segments: impl Iterator<Item = &'a str>) -> String {
    let segments = segments.filter(|segment| !matches!(*segment, "" | "." | ".."));
    Vec::from_iter(segments.map(|segment| utf8_percent_encode(segment, ESCAPED).to_string())).join("/")
}

/// GitHub refuses a whole file for one location that is an `https:` URL, so a URL is given as `HOST/PATH`.
pub(super) fn url_as_path(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let path = relative_uri(percent_decode_str(rest).decode_utf8_lossy().split('/'));
    if path.is_empty() { "site".to_owned() } else { path }
}

/// From the working folder, which in CI is the repository's root. GitHub follows no links, so they are resolved.
pub(super) fn file_uri(file: &Path) -> String {
    let absolute = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let resolve = |folder: &Path| Some(folder.canonicalize().ok()?.join(absolute.strip_prefix(folder).ok()?));
    let real = absolute.ancestors().find_map(resolve).unwrap_or_else(|| absolute.clone());
    let real = std::path::PathBuf::from_iter(real.components());
    match Path::new(".").canonicalize().ok().and_then(|here| real.strip_prefix(here).ok()) {
        Some(inside) => relative_uri(inside.components().map(Component::as_os_str).filter_map(|part| part.to_str())),
        None => Url::from_file_path(&real).map_or_else(|()| url_as_path(&real.to_string_lossy()), String::from),
    }
}
