use serde_json::{Value, json};

use super::*;
use crate::model::{Channel, Report, Sha256};

/// `files` stands for the skill's content; `None` if it could not be read.
fn skill(name: &str, source: &str, files: Option<&str>, exposes: &[&str]) -> Value {
    let exposes = Vec::from_iter(exposes.iter().map(|kind| json!({"kind": kind, "detail": ""})));
    json!({
        "name": name, "source": source, "digest": "none", "content": files.map(Sha256::of), "exposes": exposes,
        "clients": {}, "client_reasons": {},
    })
}

fn tides(files: Option<&str>, exposes: &[&str]) -> Value {
    skill("tides", "agent-skills", files, exposes)
}

/// An index that says it has `entries`, of which `skills` were read.
fn partly_read(status: &str, entries: usize, skills: &[Value]) -> Report {
    let index = json!({
        "source": "agent-skills", "url": "", "format": if status == "legacy" { "v0.1.0" } else { "v0.2.0" },
        "sha256": Sha256::of(""), "entries": entries, "decides_status": true,
    });
    let report = json!({
        "target": "alpha.test", "status": status, "findings": [], "skills": skills, "indexes": [index], "mcp": [],
        "links": [], "requests": [],
    });
    serde_json::from_value(report).unwrap()
}

fn site(status: &str, skills: &[Value]) -> Report {
    partly_read(status, skills.len(), skills)
}

fn server(files: Option<&str>) -> Report {
    let mut report = site("absent", &Vec::from_iter(files.map(|_| skill("tides", "mcp", files, &[]))));
    let status = if files.is_some() { "serves-skills" } else { "no-skills" };
    report.mcp = serde_json::from_value(json!([{"endpoint": "", "status": status}])).unwrap();
    report.mcp_conclusive = Some(true);
    report
}

fn kinds(changes: &[DetectedChange]) -> String {
    Vec::from_iter(changes.iter().map(|change| change.kind.as_str())).join(" ")
}

#[test]
fn two_reports_give_their_changes() {
    let one = |status| site(status, &[tides(Some("one"), &[])]);
    let winds = || skill("winds", "agent-skills", Some("one"), &[]);
    for (row, (before, now, expected)) in [
        (one("valid"), one("valid"), ""),
        (site("absent", &[]), one("valid"), "adopted"),
        (one("valid"), site("absent", &[]), "withdrawn"),
        (one("legacy"), one("valid"), "migrated"),
        (one("legacy"), one("broken"), "migrated broke"),
        (one("broken"), one("valid"), "fixed"),
        (one("broken"), one("unverified"), ""),
        (one("valid"), site("unreachable", &[]), ""),
        (site("blocked", &[]), one("valid"), ""),
        (one("valid"), site("valid", &[winds()]), "skill-removed skill-added"),
        (one("valid"), partly_read("unverified", 2, &[winds()]), "skill-added"),
        (one("valid"), site("valid", &[tides(Some("two"), &["scripts"])]), "skill-changed exposure-added"),
        (one("valid"), site("unverified", &[tides(None, &[])]), ""),
        (site("unverified", &[tides(None, &[])]), site("valid", &[tides(Some("one"), &["scripts"])]), ""),
        (one("valid"), partly_read("unverified", 1, &[skill("tides", "skills", Some("two"), &[])]), ""),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(kinds(&between(&before, &now, Channel::WellKnown)), expected, "row {row}");
    }
}

#[test]
fn each_channel_has_its_own_changes() {
    for (before, now, expected) in [
        (server(None), server(Some("one")), "adopted"),
        (server(Some("one")), server(Some("two")), "skill-changed"),
        (server(Some("one")), server(None), "withdrawn"),
        (server(Some("one")), site("absent", &[]), ""),
    ] {
        assert_eq!(kinds(&between(&before, &now, Channel::Mcp)), expected);
        assert_eq!(between(&before, &now, Channel::WellKnown), []);
    }
}

#[test]
fn a_baseline_sees_across_a_week_in_which_the_files_were_hidden() {
    let first = site("broken", &[tides(Some("one"), &[])]);
    let hidden = site("unverified", &[tides(None, &[])]);
    let first_sight = Baseline::new(Channel::WellKnown, SkillStates::new()).compare(&first);
    let [seen] = &first_sight.skills[..] else { panic!("{first_sight:?}") };
    assert!(first_sight.changes.is_empty() && seen.is_new_version);

    let mut baseline = Baseline::new(Channel::WellKnown, [(seen.name.clone(), seen.state.clone())].into());
    assert_eq!(baseline.compare(&hidden), Comparison::default());
    assert_eq!([baseline.add_earlier(hidden), baseline.add_earlier(first)], [false, true]);
    assert_eq!(kinds(&baseline.compare(&site("valid", &[tides(Some("two"), &[])])).changes), "fixed skill-changed");
}

#[test]
fn only_conclusive_earlier_results_are_comparable() {
    let others: Vec<OtherResult<u8>> = serde_json::from_value(json!([
        {"key": 3, "status": "blocked", "mcp_conclusive": true, "is_newer": true},
        {"key": 2, "status": "absent", "mcp_conclusive": false, "is_newer": false},
        {"key": 1, "status": "valid", "mcp_conclusive": true, "is_newer": false},
    ]))
    .unwrap();
    assert_eq!(comparable(&others, Channel::WellKnown), Some(vec![&2, &1]));
    assert_eq!(comparable(&others, Channel::Mcp), None);
    assert_eq!(comparable(&others[1..], Channel::Mcp), Some(vec![&1]));
}
