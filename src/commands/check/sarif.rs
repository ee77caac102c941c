//! Reports as SARIF.

use serde_json::{Value, json};
use skillcensus_verify::model::{Finding, Report, Severity, Sha256};
use skillcensus_verify::rules::{RULES, Rule};

use super::subject::Subject;
use crate::commands::sarif::{document, file_uri, location, message, url_as_path};

pub(super) fn log(reports: &[(Report, Subject)]) -> Value {
    let all =
        reports.iter().flat_map(|(report, subject)| report.findings.iter().map(move |found| (found, report, subject)));
    let mut findings = Vec::from_iter(all);
    findings.sort_by_key(|(finding, ..)| finding.severity);
    let statuses = reports.iter().map(|(report, _)| (report.target.to_string(), json!(report.status)));
    let results = findings.into_iter().map(|(finding, report, subject)| result(finding, report, subject));
    document(RULES.iter().map(rule).collect(), results, json!({"statuses": serde_json::Map::from_iter(statuses)}))
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Unobserved | Severity::Info => "note",
    }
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
        "locations": [location(file.as_deref().map_or_else(|| url_as_path(&url), file_uri), line as usize)],
    });
    // GitHub's uploader works out the fingerprint of a line in a file, and complains if it is given another.
    if !file.is_some_and(|file| file.is_file()) {
        let identity = json!([finding.code, finding.source, finding.skill, finding.found, url]);
        result["partialFingerprints"] = json!({"primaryLocationLineHash": Sha256::of(identity.to_string()).hex()});
    }
    result
}
