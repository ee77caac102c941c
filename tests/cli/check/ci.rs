//! SARIF as GitHub's code scanning takes it, and the script behind action.yml.

use std::fs;
use std::process::Command;

use serde_json::Value;
use testweb::TestWeb;
use testweb::samples::{items, knots, with_entry};

use crate::support::{Project, run, skillcensus};

/// The locations in a log, given that it meets the rules in GitHub's "SARIF support for code scanning".
#[track_caller]
fn locations(log: &Value) -> Vec<&str> {
    let has_text = |value: &Value| value.as_str().is_some_and(|text| !text.is_empty());
    let run = &log["runs"][0];
    assert!(has_text(&log["$schema"]) && log["version"] == "2.1.0" && has_text(&run["tool"]["driver"]["name"]));
    let rules = Vec::from_iter(items(&run["tool"]["driver"], "rules"));
    for rule in &rules {
        let is_short = |key| has_text(&rule[key]["text"]) && rule[key]["text"].as_str().unwrap().len() <= 1024;
        assert!(["shortDescription", "fullDescription", "help"].into_iter().all(is_short), "{rule}");
    }
    let location = |result| {
        let result: &Value = result;
        assert!(has_text(&result["message"]["text"]) && rules.iter().any(|rule| rule["id"] == result["ruleId"]));
        let place = &result["locations"][0]["physicalLocation"];
        assert!(
            ["startLine", "startColumn", "endLine", "endColumn"]
                .iter()
                .all(|key| place["region"][key].as_u64() > Some(0))
        );
        let uri = place["artifactLocation"]["uri"].as_str().unwrap();
        assert!(!uri.is_empty() && !uri.starts_with(['/', '.']) && !uri.contains([':', ' ', '#', '?']), "{uri}");
        uri
    };
    items(run, "results").map(location).collect()
}

#[test]
fn sarif_has_only_relative_locations() {
    let web = TestWeb::with([with_entry("alpha.test", |entry| entry["url"] = "/a b:c.md?v=1".into())]);
    let live = run(skillcensus().args(["check", "alpha.test", "--format=sarif"]).args(web.unlimited_flags()));
    let log: Value = serde_json::from_str(&live.stdout).unwrap();
    assert_eq!(locations(&log), ["alpha.test/a%20b%3Ac.md%3Fv%3D1"]);
    assert!(log["runs"][0]["results"][0]["partialFingerprints"]["primaryLocationLineHash"].is_string());

    let project = Project::with(&[]);
    project.write("my#skills/knots/SKILL.md", "# Knots\n");
    let absolute = format!("check --format sarif --skills {}", project.path("my#skills").display());
    assert_eq!(locations(&project.json(&absolute)), ["my%23skills/knots/SKILL.md"]);
    assert_eq!(
        locations(&project.json("check --format sarif --dir ./my#skills")),
        ["my%23skills/.well-known/agent-skills/index.json"]
    );
}

#[test]
fn the_action_prints_the_report_keeps_the_sarif_and_hands_on_the_status() {
    let project = Project::with(&[knots().body("See [the list](references/list.md).")]);
    project.write("skills/bad/SKILL.md", "No frontmatter.");
    project.write("skills/knots/my notes.md", "Mine.");
    let elsewhere = tempfile::tempdir().unwrap();
    let sarif = elsewhere.path().join("new/out.sarif");
    let action = |ignore: &str| {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/action"));
        script.current_dir(project.path("")).env("BINARY", env!("CARGO_BIN_EXE_skillcensus"));
        script.env("GITHUB_OUTPUT", project.path("outputs"));
        run(script.envs([
            ("SKILLS", "skills"),
            ("EXCLUDE", "bad\r\n\n  my notes.md\n"),
            ("FAIL_ON", "warning"),
            ("IGNORE", ignore),
            ("SARIF_FILE", sarif.to_str().unwrap()),
        ]))
    };
    let ran = action("");
    assert!(ran.code == Some(1) && ran.stdout.contains("reference-missing"), "{ran:?}");
    let log = serde_json::from_slice(&fs::read(&sarif).unwrap()).unwrap();
    assert_eq!(locations(&log), ["skills/knots/SKILL.md"]);
    assert_eq!(fs::read_to_string(project.path("outputs")).unwrap(), "has-sarif=true\n");
    action("scripts, reference-missing\n").ok();
    action("no-such-code").failed(2);
    assert!(!sarif.exists());
}
