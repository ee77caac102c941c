//! `exclude`.

use std::net::Ipv4Addr;

use testweb::build::{INDEX, index};

use super::*;

#[test]
fn an_excluded_site_is_withheld_and_past_totals_stay() {
    let mut entry = Skill::new("tides").entry();
    entry["url"] = format!("https://cdn.shy.test{}", Skill::new("tides").path()).into();
    let borrower = Site::new("borrower.test").route(INDEX, Reply::json(&index([entry])));
    let survey = Survey::of([publisher("shy.test"), publisher("cdn.shy.test"), publisher("notshy.test"), borrower]);
    survey.scan(&[]);
    let cited = survey.census.run(["scans", "--format", "json"]).ok();

    survey.census.run(["exclude", "https://Shy.test/", "--reason", "asked"]).ok();
    assert_eq!(Vec::from_iter(survey.reports().into_keys()), ["notshy.test"]);
    assert_eq!(survey.census.run(["scans", "--format", "json"]).ok(), cited);
    assert!(survey.census.run(["exclude"]).ok().starts_with("shy.test\t"));

    survey.web.clear_log();
    survey.scan(&[]);
    assert!(survey.web.requests().iter().all(|request| !["shy.test", "cdn.shy.test"].contains(&request.host.as_str())));
    assert_eq!(Vec::from_iter(survey.reports().into_keys()), ["notshy.test"]);
    assert_eq!(survey.count("changes"), 0);

    survey.census.run(["exclude", "cdn.shy.test"]).ok();
    survey.census.run(["exclude", "--remove", "shy.test"]).ok();
    assert_eq!(Vec::from_iter(survey.reports().into_keys()), ["notshy.test", "shy.test"]);
    survey.census.run(["exclude", "--remove", "cdn.shy.test"]).ok();
    assert!(codes(&survey.reports()["borrower.test"]).contains(&"address-refused"));
    survey.census.run(["exclude", "--remove", "shy.test"]).failed(1);
    survey.census.run(["exclude", "10.0.0.0/40"]).failed(2);
}

#[test]
fn a_range_that_is_excluded_during_a_scan_is_left_alone() {
    let tenant =
        |n| Site::new(&format!("tenant-{n}.test")).otherwise(Reply::not_found().after(Duration::from_millis(500)));
    let survey =
        Survey::of((0..200).map(|n| tenant(n).at(Ipv4Addr::new(127, 77, 9, 9))).chain([Site::new("other.test")]));
    let scan = survey.spawn(&["scan", "--list", "all", "--concurrency", "1"]);
    wait_for("the scan to begin", || survey.web.request_count() > 0);
    survey.census.run(["exclude", "127.77.9.0/24"]).ok();
    assert_eq!(scan.exit_code(), Some(0));

    let withheld = survey.sql("SELECT name FROM targets WHERE withheld");
    assert!(withheld.iter().any(|host| survey.web.requests_to(host).is_empty()));
    assert_eq!(survey.reports().len(), 201 - withheld.len());
    assert_eq!(survey.reports()["other.test"]["status"], "absent");
}

#[test]
fn a_site_comes_back_when_its_range_does_whatever_its_name_contains() {
    let survey = Survey::of([Site::new("phoenix.test").at(Ipv4Addr::new(127, 77, 9, 9)), Site::new("other.test")]);
    for exclusion in ["127.77.9.0/24", "x.test"] {
        survey.census.run(["exclude", exclusion]).ok();
    }
    survey.scan(&[]);
    assert_eq!(survey.sql("SELECT name FROM targets WHERE withheld"), ["phoenix.test"]);
    survey.census.run(["exclude", "--remove", "127.77.9.0/24"]).ok();
    survey.scan(&[]);
    assert_eq!(survey.reports()["phoenix.test"]["status"], "absent");
}

#[test]
fn a_long_list_that_has_opted_out_is_no_outage() {
    let survey = Survey::of([Site::new("alpha.test")]);
    survey.import("all", &String::from_iter((0..7_000).map(|n| format!("site-{n}.co.uk\n"))), &[]);
    survey.census.run(["exclude", "co.uk"]).ok();
    assert_eq!(survey.scan(&["--concurrency", "16"])["counts"], serde_json::json!({"blocked": 7_000}));
    assert_eq!(survey.count("reports"), 1, "hosts that fare alike share a report");
}
