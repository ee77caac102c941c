//! Reports as SARIF 2.1.0, within the rules of GitHub's code scanning.

use std::path::{Component, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use skillcensus_verify::model::{Finding, Report, Severity, Sha256};
use skillcensus_verify::rules::{RULES, Rule};
use url::Url;

use super::subject::Subject;

/// GitHub shows no more results than this, and refuses a file with five times as many.
const MAX_RESULTS: usize = 5000;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn log(reports: &[(Report, Subject)]) -> Value {
    let all =
        reports.iter().flat_map(|(report, subject)| report.findings.iter().map(move |found| (found, report, subject)));
    let mut findings = Vec::from_iter(all);
    findings.sort_by_key(|(finding, ..)| finding.severity);
    let left_out = findings.split_off(findings.len().min(MAX_RESULTS)).len();
    let statuses = reports.iter().map(|(report, _)| (report.target.to_string(), json!(report.status)));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "skillcensus",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(RULES.iter().map(rule)),
            }},
            "results": Vec::from_iter(findings.into_iter().map(|(finding, report, subject)| result(finding, report, subject))),
            "properties": {"statuses": serde_json::Map::from_iter(statuses), "resultsLeftOut": left_out},
        }],
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Unobserved | Severity::Info => "note",
    }
}

/// In a SARIF message, square brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.code,
        "shortDescription": message(rule.summary),
        "fullDescription": message(rule.explanation),
        "help": message(rule.fix),
        "helpUri": rule.citation.url,
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn result(finding: &Finding, report: &Report, subject: &Subject) -> Value {
    let url = finding.url.as_ref().or(report.deciding_index().map(|index| &index.url));
    let url = url.cloned().unwrap_or_else(|| format!("https://{}/", report.target.authority()));
    let file = subject.file(&url);
    let skill = finding.skill.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
    let place = if file.is_some() { String::new() } else { format!(" At {url}.") };
    let line = finding.line.unwrap_or(1).max(1);
    let mut result = json!({
        "ruleId": finding.code,
        "level": level(finding.severity),
        "message": message(&format!("{skill}{}{place} Fix: {}", finding.message, finding.fix)),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": file.as_deref().map_or_else(|| url_as_path(&url), file_uri)},
            "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
        }}],
    });
    // GitHub's uploader works out the fingerprint of a line in a file, and complains if it is given another.
    if !file.is_some_and(|file| file.is_file()) {
        let identity = json!([finding.code, finding.source, finding.skill, finding.found, url]);
        result["partialFingerprints"] = json!({"primaryLocationLineHash": Sha256::of(identity.to_string()).hex()});
    }
    result
}

fn relative_uri<'a>(segments: impl Iterator<Item = &'a str>) -> String {
    let segments = segments.filter(|segment| !matches!(*segment, "" | "." | ".."));
    Vec::from_iter(segments.map(|segment| utf8_percent_encode(segment, ESCAPED).to_string())).join("/")
}

/// GitHub refuses a whole file for one location that is an `https:` URL, so a URL is given as `HOST/PATH`.
fn url_as_path(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let path = relative_uri(percent_decode_str(rest).decode_utf8_lossy().split('/'));
    if path.is_empty() { "site".to_owned() } else { path }
}

/// From the working folder, which in CI is the repository's root. GitHub follows no links, so they are resolved.
fn file_uri(file: &Path) -> String {
    let absolute = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let resolve = |folder: &Path| Some(folder.canonicalize().ok()?.join(absolute.strip_prefix(folder).ok()?));
    let real = absolute.ancestors().find_map(resolve).unwrap_or_else(|| absolute.clone());
    let real = std::path::PathBuf::from_iter(real.components());
    match Path::new(".").canonicalize().ok().and_then(|here| real.strip_prefix(here).ok()) {
        Some(inside) => relative_uri(inside.components().map(Component::as_os_str).filter_map(|part| part.to_str())),
        None => Url::from_file_path(&real).map_or_else(|()| url_as_path(&real.to_string_lossy()), String::from),
    }
}
