//! The rules, on sites in memory.

mod advice;
mod amplification;
mod archives;
mod causes;
mod changes;
mod clients;
mod corrections;
mod fixes;
mod habits;
mod indexes;
mod mcp;
mod publish;
mod schema;
mod skills;
mod vectors;
mod walls;
mod web;

use serde_json::Value;
use skillcensus_verify::model::{Channel, Plan};
use testsite::build::{INDEX, Skill, digest, index};
use testsite::samples::*;
use testsite::{Reply, Site};
use vectors::assert_vectors;
use web::Web;

/// The default plan, altered by `change`.
fn plan_with(change: impl FnOnce(&mut Plan)) -> Plan {
    let mut plan = Plan::default();
    change(&mut plan);
    plan
}

fn report_of(site: Site) -> Value {
    let host = site.host.clone();
    Web::with([site]).report(&host)
}

#[track_caller]
fn assert_gists(cases: Vec<(Site, &str)>) {
    Web::default().assert_gists(cases);
}
