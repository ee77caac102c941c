//! Watching our own network must not burden strangers, nor wait for ever on one that has gone.

use std::net::Ipv4Addr;

use serde_json::json;
use testweb::{Fault, Network, Reply, Site};

use crate::support::{Survey, wait_for};

fn address(number: u8) -> Ipv4Addr {
    Ipv4Addr::new(127, 77, 9, number)
}

fn live(number: u8) -> Site {
    Site::new(&format!("live-{number}.test")).at(address(number))
}

/// A scan that has heard from `count` sites, and has only a target left that refuses every connection.
fn interrupted_after(count: u8) -> Survey {
    let stalls = Site::new("last.test").otherwise(Reply::not_found().fault(Fault::Stall));
    let survey = Survey::of((1..=count).map(live).chain([stalls]));
    let scan = survey.spawn(&["scan", "--list", "all", "--timeout", "600", "--lease", "2"]);
    wait_for("the others to be stored", || survey.count("results") == usize::from(count));
    drop(scan);
    survey.web.put(Site::new("last.test").network(Network::Refused));
    survey.web.clear_log();
    survey
}

#[test]
fn dead_names_and_server_errors_cost_the_other_sites_nothing() {
    let dead = (0..60).map(|n| Site::new(&format!("dead-{n}.test")).network(Network::NoSuchName));
    let failing = Site::new("failing.test").otherwise(Reply::status(503));
    let survey = Survey::of((1..=30).map(live).chain(dead).chain([failing]));
    assert_eq!(survey.scan(&[])["counts"], json!({"absent": 30, "unreachable": 61}));
    assert!((1..=30).all(|n| survey.web.connections_to(address(n)) == 1));
}

#[test]
fn a_site_that_refused_us_is_never_dialled_again() {
    let refusing = [
        live(1).route("/robots.txt", Reply::text("User-agent: *\nDisallow: /")),
        live(2).otherwise(Reply::status(403)),
        live(3).otherwise(Reply::status(403).header("cf-mitigated", "challenge")),
        live(4).otherwise(Reply::status(429).header("Retry-After", "3000")),
    ];
    let closed = Site::new("closed.test").network(Network::Refused);
    let survey = Survey::of(refusing.into_iter().chain([closed]));
    assert_eq!(survey.scan(&[])["counts"], json!({"blocked": 4, "unreachable": 1}));
    assert_eq!([1, 2, 3, 4].map(|n| survey.web.connections_to(address(n))), [1; 4]);
}

#[test]
fn witnesses_take_turns_and_their_connections_are_counted() {
    let survey = interrupted_after(16);
    let requests = survey.scan(&[])["traffic"]["requests"].as_u64().unwrap();
    assert!((1..=16).all(|n| survey.web.connections_to(address(n)) == 1), "eight before the second try, eight after");
    // Each of the last target's two tries makes two attempts to connect.
    assert!((16 * 3 + 16 + 4..=16 * 3 + 16 + 5).contains(&requests), "{requests}");
}

#[test]
fn a_witness_is_dialled_no_more_than_its_share() {
    let survey = interrupted_after(2);
    assert_eq!(survey.sql("UPDATE witnesses SET dials_left = dials_left - 3 RETURNING dials_left"), ["1", "1"]);
    assert_eq!(survey.scan(&[])["counts"], json!({"absent": 2, "unreachable": 1}));
    assert_eq!([1, 2].map(|n| survey.web.connections_to(address(n))), [1, 1]);
}

#[test]
fn witnesses_that_have_really_gone_pause_a_scan_only_once() {
    let survey = interrupted_after(8);
    survey.web.lose_addresses((1..=4).map(address));
    assert!(survey.try_scan(&[]).failed(1).contains("stopped answering"));
    assert_eq!(survey.scan(&[])["counts"], json!({"absent": 8, "unreachable": 1}));
}

#[test]
fn an_outage_that_outlasts_every_witness_still_becomes_no_verdict() {
    let survey = interrupted_after(3);
    survey.web.lose_addresses((1..=3).map(address));
    assert!(survey.try_scan(&[]).failed(1).contains("stopped answering"));
    assert!(survey.try_scan(&[]).failed(1).contains("no target answered"));
    survey.web.lose_addresses([]);
    survey.web.put(Site::new("last.test"));
    assert_eq!(survey.scan(&[])["counts"], json!({"absent": 4}));
}
