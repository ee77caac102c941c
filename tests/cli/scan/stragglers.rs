//! A slow site or a crowded address holds only its own place.

use std::net::Ipv4Addr;

use serde_json::json;
use testweb::{Fault, Reply, Site};

use crate::support::{Survey, publisher, slow_sites, wait_for};

const PATIENT_SCAN: [&str; 7] = ["scan", "--list", "all", "--timeout", "600", "--lease", "2"];

fn stalling(host: &str) -> Site {
    Site::new(host).route("/robots.txt", Reply::not_found()).otherwise(Reply::not_found().fault(Fault::Stall))
}

#[test]
fn the_rest_of_a_batch_is_stored_without_its_straggler_and_is_not_visited_again() {
    let survey = Survey::of(slow_sites(10).chain([stalling("stalls.test")]));
    let scan = survey.spawn(&PATIENT_SCAN);
    wait_for("the others to be stored", || survey.count("results") == 10);
    drop(scan);

    survey.web.put(publisher("stalls.test"));
    survey.web.clear_log();
    assert_eq!(survey.scan(&[])["counts"], json!({"valid": 2, "absent": 9}));
    assert!(survey.web.requests().iter().all(|request| request.host == "stalls.test"));
}

#[test]
fn a_crowded_address_and_second_tries_do_not_wait_for_a_straggler() {
    let tenants = (0..40).map(|n| Site::new(&format!("tenant-{n}.test")).at(Ipv4Addr::new(127, 77, 9, 9)));
    let down = Site::new("down.test").otherwise(Reply::status(503));
    let survey = Survey::of(tenants.chain([stalling("stalls.test"), down]));
    let _scan = survey.spawn(&[&PATIENT_SCAN[..], &["--ip-rate", "20"]].concat());
    wait_for("all but the straggler to be stored", || survey.count("results") == 41);
    assert_eq!(survey.web.requests_to("down.test").len(), 2);
}

#[test]
fn hosts_that_stall_do_not_make_their_address_busy_for_its_other_tenants() {
    let address = Ipv4Addr::new(127, 77, 9, 9);
    let stalled = (0..30).map(|n| stalling(&format!("stalls-{n}.test")));
    let survey = Survey::of(stalled.chain(slow_sites(20)).map(|site| site.at(address)));
    let _scan = survey.spawn(&[&PATIENT_SCAN[..], &["--ip-rate", "20"]].concat());
    wait_for("the healthy tenants to be stored", || survey.count("results") == 20);
}

#[test]
fn a_host_is_left_after_three_timeouts_and_on_its_second_try_after_two() {
    let survey = Survey::of([stalling("stalls.test"), Site::new("plain.test")]);
    let scan = survey.scan(&["--timeout", "1", "--channels", "well-known,mcp"]);
    assert_eq!(scan["counts"], json!({"absent": 1, "unreachable": 1}));
    assert_eq!(survey.web.requests_to("stalls.test").iter().filter(|it| it.path != "/robots.txt").count(), 5);
}
