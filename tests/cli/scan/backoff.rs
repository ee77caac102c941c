//! Many hosts behind a few addresses.

use std::collections::VecDeque;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;
use testweb::{Reply, Request, Site};

use crate::support::Survey;

const PLATFORM: Ipv4Addr = Ipv4Addr::new(127, 77, 9, 9);

/// Shops that take ten requests a second between them.
fn shops(count: usize) -> impl Iterator<Item = Site> {
    let allowed = Arc::new(Mutex::new(VecDeque::new()));
    let limiter = move |request: &Request| {
        let mut allowed = allowed.lock().unwrap();
        allowed.retain(|at| request.at - *at < Duration::from_secs(1));
        if allowed.len() == 10 {
            return Reply::status(429).header("Retry-After", "3");
        }
        allowed.push_back(request.at);
        Reply::not_found()
    };
    (0..count).map(move |n| Site::new(&format!("shop-{n}.test")).at(PLATFORM).handle_otherwise(limiter.clone()))
}

#[test]
fn shops_behind_one_limiter_are_all_judged() {
    let survey = Survey::of(shops(40));
    assert_eq!(survey.scan(&["--ip-rate", "30"])["counts"], json!({"absent": 40}));
    assert!(survey.web.request_count() < 180, "{} requests for 120 answers", survey.web.request_count());
    assert_eq!(survey.sql("SELECT host(address) FROM slowdowns"), [PLATFORM.to_string()]);
}

#[test]
fn a_worker_keeps_to_a_rate_that_another_has_found() {
    let survey = Survey::of((0..3).map(|n| Site::new(&format!("shop-{n}.test")).at(PLATFORM)));
    let began = Instant::now();
    survey.sql(&format!("INSERT INTO slowdowns VALUES ('{PLATFORM}', 2, now())"));
    survey.scan(&[]);
    // A slow machine can only make requests later, so this is a bound on politeness and not on speed.
    for (earlier, request) in survey.web.requests().iter().enumerate() {
        let seconds = (request.at - began).as_secs_f64();
        assert!(earlier as f64 <= seconds * 2.0 * (seconds / 60.0).exp2(), "request {earlier} after {seconds} s");
    }
}

#[test]
fn the_hosts_of_a_cdn_are_spread_over_its_addresses() {
    let addresses = [1, 2, 3].map(|last| Ipv4Addr::new(127, 77, 9, last));
    let survey = Survey::of((0..90).map(|n| {
        let mut site = Site::new(&format!("zone-{n}.test")).at(addresses[n % 3]);
        site.other_addresses = vec![addresses[(n + 1) % 3], addresses[(n + 2) % 3]];
        site
    }));
    let busiest = survey.scan(&[])["traffic"]["busiest_address_requests"].as_u64().unwrap();
    let connections = addresses.map(|address| survey.web.connections_to(address));
    assert!(connections.iter().all(|count| *count >= 15) && busiest <= 3 * 50, "{connections:?}, {busiest}");
}
