//! Second tries, busy addresses, subdomains and links.

use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use testweb::build::Skill;
use testweb::{Reply, Site};

use crate::support::{Survey, publisher, slow_sites};

/// A site that answers as `first` until it is asked for robots.txt a second time, and then as `second`.
fn changing(first: Site, second: Site) -> Site {
    let visits = AtomicUsize::new(0);
    Site::new(&first.host.clone()).handle_otherwise(move |request| {
        let is_visit = usize::from(request.path == "/robots.txt");
        if visits.fetch_add(is_visit, Ordering::SeqCst) + is_visit < 2 { &first } else { &second }.answer(request)
    })
}

fn failing(host: &str) -> Site {
    Site::new(host).otherwise(Reply::status(503))
}

#[test]
fn a_passing_failure_gets_one_second_try() {
    let half_seen = publisher("worse.test").route(&Skill::new("tides").path(), Reply::status(503));
    let survey = Survey::of([
        changing(failing("mends.test"), publisher("mends.test")),
        changing(half_seen, failing("worse.test")),
        failing("down.test"),
        Site::new("closed.test").route("/robots.txt", Reply::text("User-agent: *\nDisallow: /\n")),
    ]);
    survey.scan(&[]);
    let reports = survey.reports();
    for (host, status, visits) in [
        ("mends.test", "valid", 2),
        ("worse.test", "unverified", 2),
        ("down.test", "unreachable", 2),
        ("closed.test", "blocked", 1),
    ] {
        let seen = survey.web.requests_to(host).iter().filter(|request| request.path == "/robots.txt").count();
        assert_eq!((&reports[host]["status"], seen), (&json!(status), visits), "{host}");
    }
}

#[test]
fn a_second_try_that_fails_on_our_side_leaves_the_first_verdict() {
    let half_seen = publisher("mends.test").route(&Skill::new("tides").path(), Reply::status(503));
    let survey = Survey::of([changing(half_seen, publisher("mends.test"))]);
    // Only the second try gets an artifact, and so has a digest to store.
    survey.refuse_rows_of("mends.test", "served_digests", "true");
    assert_eq!(survey.scan(&[])["counts"], json!({"unverified": 1}));
}

#[test]
fn tenants_of_a_busy_address_are_set_aside() {
    let tenants = (0..100).map(|n| Site::new(&format!("tenant-{n}.test")).at(Ipv4Addr::new(127, 77, 9, 9)));
    let survey = Survey::of(tenants.chain(slow_sites(10)));
    assert!(survey.deferrals_in_a_scan(&["--ip-rate", "20"]) > 0);
    assert_eq!(survey.reports().len(), 110);
    assert_eq!(survey.web.requests().iter().filter(|request| request.host.starts_with("tenant")).count(), 300);
}

#[test]
fn a_link_to_another_domain_is_counted_outside_the_list() {
    let linking = |host: &str, to: &str| {
        let link = format!("<https://{to}/.well-known/agent-skills/index.json>; rel=\"agent-skills\"");
        Site::new(host).otherwise(Reply::not_found().header("Link", &link))
    };
    let survey = Survey::of([
        linking("alpha.test", "linked.test"),
        linking("beta.test", "docs.beta.test"),
        publisher("docs.beta.test"),
    ]);
    survey.web.put(publisher("docs.alpha.test"));
    survey.web.put(linking("linked.test", "far.test").publishing(&[Skill::new("tides")]));
    survey.web.put(publisher("far.test"));

    let scan = survey.scan(&["--subdomains", "Docs,"]);
    assert_eq!(scan["counts"], json!({"valid": 1, "absent": 2}));
    let totals = &scan["totals"];
    assert_eq!((&totals["adoption"]["count"], &totals["adoption"]["denominator"]), (&json!(2), &json!(3)));
    // docs.beta.test is a member of its own, so the only place that was guessed is docs.alpha.test.
    for (stratum, listed) in [("subdomain", 1), ("link", 1)] {
        let funnel = &totals["strata"][stratum];
        assert_eq!((&funnel["listed"], &funnel["publishing"]), (&json!(listed), &json!(1)), "{stratum}");
    }
    assert!(survey.web.requests_to("far.test").is_empty());
    assert!(survey.try_scan(&["--subdomains", "a/b"]).failed(2).contains("labels of a host name"));
}

#[test]
fn a_scan_keeps_the_list_and_the_plan_that_it_began_with() {
    let survey = Survey::of([publisher("alpha.test")]);
    assert_eq!(survey.try_scan(&["--detach"]).ok(), "1\n");
    survey.import("all", "beta.test", &[]);
    let scan = survey.scan(&["--channels", "mcp", "--subdomains", "docs"]);
    assert_eq!((&scan["counts"], &scan["subdomains"]), (&json!({"valid": 1}), &json!([])));
    assert_eq!(survey.count("members"), 1, "the old edition's members go when its scan ends");
}
