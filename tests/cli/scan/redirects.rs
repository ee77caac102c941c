//! Many targets that redirect to one host.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;
use testweb::{Reply, Site};

use crate::support::{Survey, codes, publisher};

fn redirecting(count: usize, to: impl Fn(usize, &str) -> String + Copy + Send + Sync + 'static) -> Vec<Site> {
    let site = |n| Site::new(&format!("alias-{n}.test")).handle_otherwise(move |it| Reply::redirect(&to(n, &it.path)));
    (0..count).map(site).collect()
}

fn for_sale() -> Reply {
    Reply::html("<!doctype html><title>This domain is for sale</title>")
}

fn asked(survey: &Survey, host: &str, path: &str) -> usize {
    survey.web.requests_to(host).iter().filter(|request| request.path == path).count()
}

#[test]
fn a_parking_page_is_fetched_once_in_each_scan() {
    let survey = Survey::of(redirecting(40, |_, _| "https://parking.test/".to_owned()));
    survey.web.put(Site::new("parking.test").route("/", for_sale()));
    for scans in 1..=2 {
        assert_eq!(survey.scan(&[])["counts"], json!({"absent": 40}));
        assert_eq!(["/", "/robots.txt"].map(|path| asked(&survey, "parking.test", path)), [scans; 2]);
    }
    assert!(survey.reports().values().all(|report| codes(report) == ["soft-404"]));
}

#[test]
fn one_failure_of_a_parking_page_is_not_taken_for_every_targets_answer() {
    let survey = Survey::of(redirecting(10, |_, _| "https://parking.test/".to_owned()));
    let asks = AtomicUsize::new(0);
    let fails_once =
        move |_: &_| if asks.fetch_add(1, Ordering::SeqCst) == 0 { Reply::status(502) } else { for_sale() };
    survey.web.put(Site::new("parking.test").handle("/", fails_once));
    assert_eq!(survey.scan(&[])["counts"], json!({"absent": 10}));
}

#[test]
fn each_alias_of_a_publisher_reads_the_index_for_itself() {
    let survey = Survey::of(redirecting(5, |_, path| format!("https://brand.test{path}")));
    survey.web.put(publisher("brand.test"));
    assert_eq!(survey.scan(&[])["counts"], json!({"valid": 5}));
    let requests = survey.web.requests_to("brand.test");
    let is_read = |it: &&testweb::Request| it.method == "GET" && it.path.ends_with("agent-skills/index.json");
    assert!(requests.iter().filter(is_read).filter(|it| it.header("origin").is_none()).count() >= 5);
}

#[test]
fn targets_that_queue_for_another_host_are_set_aside() {
    let survey = Survey::of(redirecting(40, |n, _| format!("https://parking.test/?domain={n}")));
    let address = std::net::Ipv4Addr::new(127, 77, 9, 8);
    survey.web.put(Site::new("parking.test").at(address).otherwise(for_sale().after(Duration::from_millis(200))));
    assert!(survey.deferrals_in_a_scan(&["--ip-rate", "10"]) > 0);
    assert_eq!(survey.reports().values().filter(|report| report["status"] == "absent").count(), 40);
}
