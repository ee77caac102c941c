//! `check` and `pull` against simulated sites.

mod amplification;
mod archives;
mod clients;
mod corrections;
mod indexes;
mod manners;
mod mcp;
mod mcp_sdk;
mod network;
mod output;
mod pull;

use std::collections::BTreeSet;

use serde_json::Value;
use testweb::build::{INDEX, Skill, digest, index};
use testweb::{Reply, Site, TestWeb};

use crate::support::{Ran, run, skillcensus};

fn knots() -> Skill {
    Skill::new("knots")
}

/// A valid site with one skill.
fn publisher(host: &str) -> Site {
    Site::new(host).publishing(&[knots()])
}

/// The same, after `change` has had its way with the entry.
fn with_entry(host: &str, change: impl FnOnce(&mut Value)) -> Site {
    let mut entry = knots().entry();
    change(&mut entry);
    publisher(host).route(INDEX, Reply::json(&index([entry])))
}

/// A site whose one artifact is `reply`, with a matching digest.
fn with_artifact(host: &str, kind: &str, reply: Reply) -> Site {
    let change = |entry: &mut Value| {
        (entry["type"], entry["url"], entry["digest"]) = (kind.into(), "/a".into(), digest(&reply.body).into())
    };
    with_entry(host, change).route("/a", reply)
}

fn command(web: &TestWeb, name: &str, args: &[&str]) -> Ran {
    run(skillcensus().arg(name).args(web.unlimited_flags()).args(args))
}

fn reports(web: &TestWeb, args: &[&str]) -> Vec<Value> {
    let ran = command(web, "check", &[args, &["--format=jsonl"]].concat());
    assert_eq!(ran.stderr, "");
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn report(web: &TestWeb, target: &str) -> Value {
    reports(web, &[target]).remove(0)
}

fn items<'a>(report: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    report[key].as_array().unwrap().iter()
}

#[track_caller]
fn finding<'a>(report: &'a Value, code: &str) -> &'a Value {
    items(report, "findings")
        .find(|finding| finding["code"] == code)
        .unwrap_or_else(|| panic!("no {code} in {report:#}"))
}

/// A report in one line: the status, every code (with its cause) in order of the alphabet, and each skill's digest.
fn gist(report: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let code = |finding: &Value| {
        text(&finding["code"]) + &finding.get("cause").map(|c| format!(":{}", text(c))).unwrap_or_default()
    };
    let codes = BTreeSet::from_iter(items(report, "findings").map(code));
    let endpoints = items(report, "mcp").map(|endpoint| text(&endpoint["status"]));
    let digests = items(report, "skills").map(|skill| format!("[{}]", text(&skill["digest"])));
    Vec::from_iter([text(&report["status"])].into_iter().chain(endpoints).chain(codes).chain(digests)).join(" ")
}

/// Checks every site in one run, and reports all the gists that differ at once.
#[track_caller]
fn assert_gists(web: &TestWeb, flags: &[&str], cases: Vec<(Site, &str)>) {
    cases.iter().for_each(|(site, _)| web.put(site.clone()));
    let hosts = Vec::from_iter(cases.iter().map(|(site, _)| site.host.as_str()));
    let reports = reports(web, &[flags, &hosts].concat());
    assert_eq!(reports.len(), cases.len());
    let mut wrong = String::new();
    for ((site, expected), report) in cases.iter().zip(&reports) {
        if gist(report) != *expected {
            wrong += &format!("{}\n  expected {expected}\n  found    {}\n", site.host, gist(report));
        }
        assert!(items(report, "findings").all(|finding| finding["message"] != "" && finding["fix"] != ""));
    }
    assert!(wrong.is_empty(), "{wrong}");
}
