//! An audit as SARIF. Each result points at its entry's line in the lock file.

use std::path::Path;

use serde_json::{Value, json};

use super::report::{AuditReport, sentences};
use crate::commands::check::outcome::Outcome;
use crate::commands::sarif::{document, file_uri, location, message};

/// Each rule's id, level, summary and fix.
const RULES: [[&str; 4]; 7] = [
    [
        "installed-edited",
        "error",
        "The installed files do not match the lock.",
        "Undo the edit, or install the skill again.",
    ],
    [
        "installed-missing",
        "error",
        "A skill in the lock is not installed.",
        "Commit the skill's folder with the lock, or remove its entry.",
    ],
    [
        "installed-unknown",
        "warning",
        "The lock cannot show whether the installed files were edited.",
        "Review the folder's history. If it is sound, pass the skill's name to --skip.",
    ],
    [
        "published-changed",
        "error",
        "The site serves other files than the lock records.",
        "Review the diff that `skillcensus audit` prints, and install the skill again if you accept it.",
    ],
    [
        "published-withdrawn",
        "error",
        "The site no longer publishes the skill.",
        "Find out why, and remove the skill or install it from its new place.",
    ],
    ["published-unknown", "warning", "We could not tell what the site publishes.", "Run the audit again later."],
    [
        "unlocked",
        "note",
        "An installed skill is in no lock file.",
        "If it is not your own, install it with a client that writes a lock file.",
    ],
];

pub(super) fn log(report: &AuditReport) -> Value {
    let result = |id: &str, text: String, file: &Path, line: usize| {
        let level = RULES.iter().find(|rule| rule[0] == id).map(|rule| rule[1]);
        json!({"ruleId": id, "level": level, "message": message(&text), "locations": [location(file_uri(file), line)]})
    };
    let mut results = Vec::new();
    for skill in &report.skills {
        let published = (format!("published-{}", skill.published), sentences(&skill.published_detail, &skill.update));
        let installed = (format!("installed-{}", skill.installed), sentences(&skill.installed_detail, &skill.edits));
        for (outcome, (id, said)) in [(skill.published_outcome(), published), (skill.installed_outcome(), installed)] {
            let text = format!("{}: {}", skill.name, said.join(" "));
            results.extend((outcome != Outcome::Passed).then(|| result(&id, text, Path::new(&skill.lock), skill.line)));
        }
    }
    results.extend(report.unlocked.iter().map(|skill| {
        let text = format!("{} is installed, but is in no lock file.", skill.name);
        result("unlocked", text, &Path::new(&skill.path).join("SKILL.md"), 1)
    }));
    let rule = |[id, level, summary, fix]: [&str; 4]| {
        json!({
            "id": id,
            "shortDescription": message(summary),
            "fullDescription": message(summary),
            "help": message(fix),
            "defaultConfiguration": {"level": level},
        })
    };
    document(RULES.map(rule).into(), results.into_iter(), json!({"locks": report.locks}))
}
