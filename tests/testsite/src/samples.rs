//! The sites that most tests start from, and short ways to read their reports.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::build::{INDEX, Skill, digest, index};
use crate::{Reply, Site};

pub fn knots() -> Skill {
    Skill::new("knots")
}

/// A valid site with one skill.
pub fn publisher(host: &str) -> Site {
    Site::new(host).publishing(&[knots()])
}

/// The same site, with its one entry altered by `change`.
pub fn with_entry(host: &str, change: impl FnOnce(&mut Value)) -> Site {
    let mut entry = knots().entry();
    change(&mut entry);
    publisher(host).route(INDEX, Reply::json(&index([entry])))
}

/// A site whose one artifact is `reply`, with a matching digest.
pub fn with_artifact(host: &str, kind: &str, reply: Reply) -> Site {
    let change = |entry: &mut Value| {
        (entry["type"], entry["url"], entry["digest"]) = (kind.into(), "/a".into(), digest(&reply.body).into())
    };
    with_entry(host, change).route("/a", reply)
}

pub fn items<'a>(report: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    report[key].as_array().unwrap().iter()
}

#[track_caller]
pub fn finding<'a>(report: &'a Value, code: &str) -> &'a Value {
    items(report, "findings")
        .find(|finding| finding["code"] == code)
        .unwrap_or_else(|| panic!("no {code} in {report:#}"))
}

/// A report in one line: the status, every code (with its cause) in order of the alphabet, and each skill's digest.
pub fn gist(report: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let code = |finding: &Value| {
        text(&finding["code"]) + &finding.get("cause").map(|c| format!(":{}", text(c))).unwrap_or_default()
    };
    let codes = BTreeSet::from_iter(items(report, "findings").map(code));
    let endpoints = items(report, "mcp").map(|endpoint| text(&endpoint["status"]));
    let digests = items(report, "skills").map(|skill| format!("[{}]", text(&skill["digest"])));
    Vec::from_iter([text(&report["status"])].into_iter().chain(endpoints).chain(codes).chain(digests)).join(" ")
}

/// Compares each site's report with the gist beside it, and names all that differ at once.
#[track_caller]
pub fn compare_gists(cases: &[(Site, &str)], reports: &[Value]) {
    assert_eq!(reports.len(), cases.len());
    let mut wrong = String::new();
    for ((site, expected), report) in cases.iter().zip(reports) {
        if gist(report) != *expected {
            wrong += &format!("{}\n  expected {expected}\n  found    {}\n", site.host, gist(report));
        }
        assert!(items(report, "findings").all(|finding| finding["message"] != "" && finding["fix"] != ""));
    }
    assert!(wrong.is_empty(), "{wrong}");
}
