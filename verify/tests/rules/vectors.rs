//! Keeps tables of cases in docs/conformance as data, so that a client in any language can run them.

use std::collections::BTreeSet;
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, json};

use super::*;

pub(crate) const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/conformance");

/// As [`assert_gists`]. The file of vectors `name` must hold the same cases, and each must pass as it is written there.
#[track_caller]
pub(crate) fn assert_vectors(name: &str, cases: Vec<(Site, &str)>) {
    assert_gists(cases.clone());
    let path = format!("{FOLDER}/{name}.json");
    let fresh = Vec::from_iter(cases.into_iter().map(|(site, _)| vector(site)));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, format!("{:#}\n", json!(fresh))).unwrap();
    }
    let stored: Vec<Value> = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert!(stored == fresh, "{path} is out of date: run UPDATE_DOCS=1 cargo test");
    for vector in stored {
        assert_eq!(expectation(&examine(site_of(&vector)).0), vector["expected"], "{}", vector["host"]);
    }
}

fn examine(site: Site) -> (Value, Vec<testsite::Request>) {
    let mut web = Web::with([site.clone()]);
    web.plan.channels = vec![Channel::WellKnown];
    (web.report(&site.host), web.requests)
}

fn expectation(report: &Value) -> Value {
    let codes = |severity: &str| {
        let findings = items(report, "findings").filter(|found| found["severity"] == severity);
        BTreeSet::from_iter(findings.map(|found| found["code"].as_str().unwrap()))
    };
    let skills =
        Vec::from_iter(items(report, "skills").map(|skill| json!({"name": skill["name"], "digest": skill["digest"]})));
    json!({
        "status": report["status"],
        "error": codes("error"),
        "warning": codes("warning"),
        "unobserved": codes("unobserved"),
        "info": codes("info"),
        "skills": skills,
    })
}

fn vector(site: Site) -> Value {
    let (report, requests) = examine(site.clone());
    let mut files = Map::new();
    for request in requests {
        let reply = site.answer(&request);
        if request.method == "HEAD" {
            let file = files.get_mut(&request.path).filter(|file| file["status"] != reply.status);
            file.into_iter().for_each(|file| file["head_status"] = reply.status.into());
        } else if reply.status != 404 {
            let headers = Map::from_iter(reply.headers.iter().map(|(name, value)| (name.to_lowercase(), json!(value))));
            let (form, body) = match str::from_utf8(&reply.body) {
                Ok(text) => ("text", text.to_owned()),
                Err(_) => ("base64", BASE64_STANDARD.encode(&reply.body)),
            };
            files.insert(request.path, json!({"status": reply.status, "headers": headers, form: body}));
        }
    }
    json!({"host": site.host, "files": files, "expected": expectation(&report)})
}

/// Reads a vector as docs/conformance.md says to.
fn site_of(vector: &Value) -> Site {
    let route = |site: Site, (path, file): (&String, &Value)| {
        let headers = file["headers"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, value)| (name.clone(), value.as_str().unwrap().into()));
        let body = file["text"]
            .as_str()
            .map_or_else(|| BASE64_STANDARD.decode(file["base64"].as_str().unwrap()).unwrap(), Vec::from);
        let reply =
            Reply { headers: headers.collect(), body, ..Reply::status(file["status"].as_u64().unwrap() as u16) };
        let head_status = file["head_status"].as_u64().map_or(reply.status, |status| status as u16);
        site.handle(path, move |request| {
            reply.clone().with_status(if request.method == "HEAD" { head_status } else { reply.status })
        })
    };
    vector["files"].as_object().unwrap().iter().fold(Site::new(vector["host"].as_str().unwrap()), route)
}
