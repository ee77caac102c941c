//! Our faults are never stored as a site's.

use std::sync::atomic::{AtomicUsize, Ordering};

use testweb::{Fault, Network, Reply, Site};

use crate::support::{Survey, publisher, slow_sites, wait_for};

fn sites(count: usize, network: Network) -> impl Iterator<Item = Site> {
    (0..count).map(move |n| Site::new(&format!("site-{n}.test")).network(network))
}

#[test]
fn a_dead_resolver_pauses_the_scan_until_a_worker_retries_it() {
    let survey = Survey::of([publisher("alpha.test"), Site::new("beta.test")]);
    survey.web.set_resolver(testweb::Resolver::Down);
    assert!(survey.try_scan(&["--timeout", "1"]).failed(1).contains("resolver"));
    assert_eq!((survey.states(), survey.count("results")), (vec!["paused".to_owned()], 0));
    assert!(survey.census.run(["scans"]).ok().contains("resolver"));

    survey.web.set_resolver(testweb::Resolver::Well);
    survey.sql("UPDATE scans SET resume_at = now()");
    let _worker = survey.spawn(&["worker"]);
    wait_for("the retry", || survey.states() == ["complete"]);
    assert_eq!(survey.reports()["alpha.test"]["status"], "valid");
}

#[test]
fn a_scan_in_which_nothing_answers_keeps_no_verdict() {
    let survey = Survey::of(sites(30, Network::NoSuchName));
    let message = survey.try_scan(&[]).failed(1);
    assert!(message.contains("no target answered (30 dns-not-found)"), "{message}");
    assert_eq!(survey.count("results") + survey.count("facet_counts"), 0);

    sites(30, Network::Up).for_each(|site| survey.web.put(site));
    let scan = survey.scan(&[]);
    assert_eq!((&scan["id"], &scan["counts"]), (&1.into(), &serde_json::json!({"absent": 30})));
}

#[test]
fn a_short_list_may_be_dead_unless_it_was_alive_before() {
    let survey = Survey::of(sites(3, Network::NoSuchName));
    assert_eq!(survey.scan(&[])["counts"], serde_json::json!({"unreachable": 3}));

    sites(3, Network::Up).for_each(|site| survey.web.put(site));
    survey.scan(&[]);
    sites(3, Network::NoSuchName).for_each(|site| survey.web.put(site));
    survey.try_scan(&[]).failed(1);
    assert_eq!(survey.states(), ["complete", "complete", "paused"]);
}

#[test]
fn a_web_that_falls_silent_midway_pauses_the_scan() {
    let survey = Survey::of(slow_sites(300));
    let scan = survey.spawn(&["scan", "--list", "all", "--concurrency", "4"]);
    wait_for("some results", || survey.count("results") > 0);
    sites(300, Network::WrongCertificate).for_each(|site| survey.web.put(site));
    assert_eq!(scan.exit_code(), Some(1));
    assert_eq!(survey.count("facet_counts WHERE facet = 'status:unreachable'"), 0);
    assert!(survey.sql("SELECT pause_reason FROM scans")[0].contains("stopped answering"));
}

#[test]
fn a_resolver_that_knows_only_addresses_can_finish_a_scan() {
    let survey = Survey::of(sites(2, Network::ServerFailure).chain([publisher("alpha.test")]));
    survey.web.set_resolver(testweb::Resolver::AddressesOnly);
    assert_eq!(survey.scan(&[])["counts"], serde_json::json!({"valid": 1, "unreachable": 2}));
}

#[test]
fn failures_from_before_the_first_answer_are_all_taken_again() {
    let fail = |fault| Reply::not_found().fault(fault);
    let survey = Survey::of(sites(60, Network::Up).map(|site| site.otherwise(fail(Fault::Drop))));
    survey.try_scan(&[]).failed(1);
    // This time one site stalls on its second try, which keeps the scan from ending, and so from pausing.
    let (in_one_try, requests) = (survey.web.requests_to("site-0.test").len() / 2, AtomicUsize::new(0));
    survey.web.put(Site::new("site-0.test").handle_otherwise(move |_| {
        fail(if requests.fetch_add(1, Ordering::SeqCst) < in_one_try { Fault::Drop } else { Fault::Stall })
    }));
    let scan = survey.spawn(&["scan", "--list", "all", "--timeout", "600"]);
    wait_for("failures to be stored", || survey.count("results") > 0);
    scan.signal("TERM");
    scan.exit_code();

    sites(60, Network::Up).for_each(|site| survey.web.put(site));
    assert_eq!(survey.scan(&[])["counts"], serde_json::json!({"absent": 60}));
}
