//! What a scan costs the sites, afterwards and beforehand.

use std::net::Ipv4Addr;

use serde_json::{Value, json};
use testweb::archive::gzip;
use testweb::{Reply, Site};

use crate::support::Survey;

fn estimate(survey: &Survey, flags: &[&str]) -> Value {
    survey.scan(&[&["--estimate"], flags].concat())
}

#[test]
fn a_scan_counts_its_requests_and_the_bytes_as_they_were_sent() {
    let page = |body: Vec<u8>| Reply::html(body).with_status(404);
    let plain = (0..30).map(|n| Site::new(&format!("site-{n}.test")).otherwise(page(vec![b'a'; 10_000])));
    let packed = page(gzip(&[b'a'; 1 << 20])).header("Content-Encoding", "gzip");
    let body_bytes = 3 * (30 * 10_000 + 20 * packed.body.len() as u64);
    let tenant = |n| Site::new(&format!("tenant-{n}.test")).otherwise(packed.clone()).at(Ipv4Addr::new(127, 77, 9, 9));
    let survey = Survey::of(plain.chain((0..20).map(tenant)));

    let traffic = &survey.scan(&[])["traffic"];
    assert_eq!(survey.web.request_count(), 150);
    assert_eq!((&traffic["requests"], &traffic["busiest_address_requests"]), (&json!(150), &json!(60)));
    let head_bytes = traffic["bytes"].as_u64().unwrap() - body_bytes;
    assert!((150 * 100..150 * 200).contains(&head_bytes), "{head_bytes}");
    assert!(survey.try_scan(&[]).ok().contains("It sent 150 requests, and downloaded "));
}

#[test]
fn an_estimate_sends_nothing_and_foresees_the_requests_of_each_channel() {
    for channels in ["well-known", "mcp", "well-known,mcp"] {
        let survey = Survey::of((0..5).map(|n| Site::new(&format!("site-{n}.test"))));
        let foreseen = estimate(&survey, &["--channels", channels]);
        assert_eq!((survey.web.request_count(), survey.count("scans")), (0, 0));
        survey.scan(&["--channels", channels]);
        assert_eq!(foreseen["requests"], survey.web.request_count(), "{channels}");
    }
}

#[test]
fn an_estimate_allows_for_the_crowded_address_that_the_last_scan_met() {
    let survey = Survey::of((0..20).map(|n| Site::new(&format!("tenant-{n}.test")).at(Ipv4Addr::new(127, 77, 9, 9))));
    let guessed = survey.try_scan(&["--estimate"]).ok();
    assert!(guessed.contains("Requests  60\n") && guessed.contains("assume"), "{guessed}");

    let bytes = survey.scan(&[])["traffic"]["bytes"].clone();
    assert_eq!(
        estimate(&survey, &["--ip-rate", "2"]),
        json!({"targets": 20, "requests": 60, "bytes": bytes, "duration_seconds": 30, "limited_by": "ip-rate",
               "storage_bytes": 3000, "based_on_scan": 1})
    );
    assert_eq!(estimate(&survey, &["--subdomains", "docs"])["based_on_scan"], Value::Null);
    assert!(survey.census.run(["scan", "--list", "other", "--estimate"]).failed(1).contains("no list named"));
}
