//! Reports as SARIF 2.1.0, which code-scanning services show beside the lines at fault.

use std::path::Path;

use serde_json::{Value, json};
use skillcensus_crawler::model::{Finding, Report, Severity};
use skillcensus_crawler::probe::local_file;
use skillcensus_crawler::rules::{RULES, Rule};

pub(super) fn log(reports: &[Report], dir: Option<&Path>) -> Value {
    let findings = || reports.iter().flat_map(|report| report.findings.iter().map(move |finding| (report, finding)));
    let rules = RULES.iter().filter(|rule| findings().any(|(_, finding)| finding.code == rule.code));
    let statuses = reports.iter().map(|report| (report.target.to_string(), json!(report.status)));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "skillcensus",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(rules.map(rule)),
            }},
            "results": Vec::from_iter(findings().map(|(report, finding)| result(report, finding, dir))),
            "properties": {"statuses": serde_json::Map::from_iter(statuses)},
        }],
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "note",
    }
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.code,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": rule.fix},
        "helpUri": rule.citation.url,
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn result(report: &Report, finding: &Finding, dir: Option<&Path>) -> Value {
    let url = finding.url.as_ref().or(report.deciding_index().map(|index| &index.url));
    let url = url.cloned().unwrap_or_else(|| format!("https://{}/", report.target.authority()));
    let file = dir.and_then(|dir| local_file(dir, &report.target, &url)).map(|file| {
        let path = file.strip_prefix(".").unwrap_or(&file).display().to_string();
        path.replace('\\', "/").replace(' ', "%20")
    });
    let skill = finding.skill.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
    // In a SARIF message, square brackets make a link.
    let text = format!("{skill}{} Fix: {}", finding.message, finding.fix).replace('[', "\\[").replace(']', "\\]");
    json!({
        "ruleId": finding.code,
        "level": level(finding.severity),
        "message": {"text": text},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": file.unwrap_or(url)},
            "region": {"startLine": finding.line.unwrap_or(1)},
        }}],
    })
}
