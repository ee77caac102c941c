//! `check --skills` and `check --dir`, and how a report reads.

use std::fs;

use serde_json::json;
use testweb::build::{INDEX, Skill, index};
use testweb::samples::{finding, knots};

use crate::support::{Project, tides_with_files};

#[test]
fn skills_are_judged_before_there_is_an_index() {
    let project = Project::with(&[knots(), tides_with_files()]);
    let said = project.run("check --skills skills --fail-on warning").ok();
    assert!(
        !said.contains("verified")
            && !project.json("check --skills skills --format json").to_string().contains("verified"),
        "{said}"
    );
    project.run("check --skills skills/tides/ --fail-on warning").ok();
    fs::remove_file(project.path("skills/tides/references/ports.md")).unwrap();
    let report = project.json("check --skills skills --format json");
    let missing = finding(&report, "reference-missing");
    assert_eq!(
        (&report["status"], &missing["url"], &missing["line"]),
        (&json!("valid"), &json!("skills/tides/SKILL.md"), &json!(6))
    );
    project.run("check --skills skills --fail-on warning").failed(1);
    project.run("check --skills skills --fail-on warning --ignore reference-missing").ok();

    project.write("skills/sailing/winds/skill.md", Skill::new("winds").skill_md());
    let ran = project.run("check --skills skills");
    assert!(
        ran.code == Some(1) && ran.stdout.contains("winds: The folder has no SKILL.md, only \"skill.md\""),
        "{ran:?}"
    );
    project.run("check --skills nowhere").failed(2);
}

#[test]
fn ignoring_a_sites_only_errors_lets_it_pass() {
    let project = Project::with(&[]);
    let mut entry = knots().entry();
    entry["type"] = "guide".into();
    project.write(&format!("public{INDEX}"), json!({"skills": [entry]}).to_string());
    project.write(&format!("public{}", knots().path()), knots().skill_md());
    project.run("check --dir public --ignore type-unknown").failed(1);
    let said = project.run("check --dir public --ignore type-unknown,schema-missing").ok();
    assert!(said.starts_with("public: broken.") && said.contains("--ignore leaves out: 2"), "{said}");
    assert!(project.run("check --dir public --ignore schema").failed(2).contains("schema-missing"));
}

#[test]
fn a_folder_is_never_given_a_made_up_host() {
    let project = Project::with(&[]);
    project.write("old/.well-known/skills/index.json", index([knots().entry()]).to_string());
    project.write("dotless/well-known/agent-skills/index.json", index([knots().entry()]).to_string());
    project.write("below/docs/.well-known/agent-skills/index.json", index([knots().entry()]).to_string());
    for folder in ["old", "dotless", "below"] {
        for format in ["text", "json", "jsonl", "sarif"] {
            let ran = project.run(&format!("check --dir {folder} --verbose --format {format} --write-fix fix.json"));
            assert!(
                ran.code == Some(1) && ran.stdout.contains("index.json") && !format!("{ran:?}").contains(".invalid"),
                "{ran:?}"
            );
        }
    }
    let ran = project.run("check --dir old --write-fix fix.json");
    assert!(ran.stdout.contains("was written to fix.json") && !ran.stdout.contains("saves it"), "{ran:?}");
}

#[test]
fn a_large_collection_gets_a_short_report_with_each_reason() {
    let skills = Vec::from_iter((0..300).map(|n| Skill::new(&format!("knot-{n}")).frontmatter_line("author: us")));
    let project = Project::with(&skills);
    project.run("build skills --out public").ok();
    for skill in &skills[..200] {
        project.write(&format!("public{}", skill.path()), skill.clone().body("Edited.").skill_md());
    }
    let said = project.run("check --dir public").stdout;
    assert!(said.lines().count() < 120 && said.contains("and 192 more"), "{said}");
    for reason in
        ["1.7.4 rejects: It skips a skill that fails its digest", "1.19.6 rejects: It reads only", "key(s) author"]
    {
        assert_eq!(said.matches(reason).count(), 1, "{reason}: {said}");
    }
    assert!(project.run("check --dir public --verbose").stdout.contains("knot-199: The digest"));
}
