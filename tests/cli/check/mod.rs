//! `check` and `pull` over real sockets. The rules' own tables are in verify/tests.

mod advice;
mod ci;
mod habits;
mod manners;
mod mcp_sdk;
mod network;
mod output;
mod pull;
mod skills;

use serde_json::Value;
use testweb::build::{INDEX, Skill, digest, index};
use testweb::samples::*;
use testweb::{Reply, Site, TestWeb};

use crate::support::{Ran, run, skillcensus};

fn command(web: &TestWeb, name: &str, args: &[&str]) -> Ran {
    run(skillcensus().arg(name).args(web.unlimited_flags()).args(args))
}

fn reports(web: &TestWeb, args: &[&str]) -> Vec<Value> {
    // Without the look for a mislaid index, the report and the requests are those of a scan.
    let ran = command(web, "check", &[args, &["--format=jsonl", "--no-nearby"]].concat());
    assert_eq!(ran.stderr, "");
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn report(web: &TestWeb, target: &str) -> Value {
    reports(web, &[target]).remove(0)
}

/// Checks every site in one run.
#[track_caller]
fn assert_gists(web: &TestWeb, flags: &[&str], cases: Vec<(Site, &str)>) {
    cases.iter().for_each(|(site, _)| web.put(site.clone()));
    let hosts = Vec::from_iter(cases.iter().map(|(site, _)| site.host.as_str()));
    let reports = reports(web, &[flags, &hosts].concat());
    compare_gists(&cases, &reports);
}
