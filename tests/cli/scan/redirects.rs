//! What redirects cost: those of one target, and those of many targets to one host.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;
use testweb::Fault;
use testweb::build::{INDEX, OLD_INDEX};
use testweb::mcp::Server;
use testweb::samples::{knots, with_entry};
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

#[test]
fn a_code_host_is_asked_for_its_robots_txt_once_and_sets_the_estimate() {
    for robots in [Reply::text("User-agent: *\nDisallow: /\n"), Reply::not_found(), Reply::status(403)] {
        let hosted =
            |n| with_entry(&format!("site-{n}.test"), |it| it["url"] = format!("https://code.test/{n}").into());
        let survey = Survey::of((0..40).map(hosted));
        survey.web.put(Site::new("code.test").route("/robots.txt", robots).otherwise(knots().artifact()));
        assert_eq!(survey.scan(&[])["counts"], json!({"valid": 40}));
        assert_eq!(asked(&survey, "code.test", "/robots.txt"), 1);
        let estimate = survey.scan(&["--estimate", "--host-rate", "1"]);
        assert_eq!((&estimate["duration_seconds"], &estimate["limited_by"]), (&json!(41), &json!("host-rate")));
    }
}

fn forwarding_to_www(domain: &'static str) -> Site {
    Site::new(domain).handle_otherwise(move |it| Reply::redirect(&format!("https://www.{domain}{}", it.path)))
}

#[test]
fn a_redirect_that_every_path_gets_is_not_asked_for_again() {
    let sign_in = Reply::html("<!doctype html><title>Sign in</title><input type=password>");
    let localised = |it: &testweb::Request| match it.path.starts_with("/en/") {
        true => Reply::not_found(),
        false => Reply::redirect(&format!("/en{}", it.path)),
    };
    let www = |domain| Site::new(&format!("www.{domain}"));
    let to_sign_in = |it: &testweb::Request| Reply::redirect(&format!("/login?next={}", it.path));
    let cases = [
        ("plain.test", www("plain.test"), "absent", 11),
        (
            "landing.test",
            www("landing.test").route("/en/", for_sale()).otherwise(Reply::redirect("/en/")),
            "absent",
            12,
        ),
        ("gated.test", www("gated.test").route("/login", sign_in).handle_otherwise(to_sign_in), "blocked", 12),
        (
            "locale.test",
            www("locale.test").route("/robots.txt", Reply::text("")).handle_otherwise(localised),
            "absent",
            18,
        ),
        ("card.test", www("card.test").serving_mcp(Server::new(&[knots()])), "absent", 0),
    ];
    let survey = Survey::of(cases.iter().map(|(domain, ..)| forwarding_to_www(domain)));
    cases.iter().for_each(|(_, www, ..)| survey.web.put(www.clone()));
    survey.scan(&["--channels", "well-known,mcp"]);
    let reports = survey.reports();
    for (domain, www, status, requests) in &cases[..4] {
        let sent = survey.web.requests_to(domain).len() + survey.web.requests_to(&www.host).len();
        assert_eq!((&reports[*domain]["status"], sent), (&json!(status), *requests), "{domain}");
    }
    assert_eq!(reports["card.test"]["mcp"][0]["status"], "serves-skills");
}

#[test]
fn a_host_that_serves_anything_itself_is_asked_for_everything() {
    let with_card = |site: Site| site.serving_mcp(Server::new(&[knots()]));
    let only_indexes = [INDEX, OLD_INDEX].into_iter().fold(Site::new("rules.test"), |site, path| {
        site.route(path, Reply::redirect(&format!("https://docs.rules.test{path}")))
    });
    let survey = Survey::of([with_card(only_indexes), with_card(forwarding_to_www("publisher.test"))]);
    survey.web.put(Site::new("docs.rules.test"));
    survey.web.put(publisher("www.publisher.test"));
    survey.scan(&["--channels", "well-known,mcp"]);
    for (target, report) in survey.reports() {
        assert_eq!(report["mcp"][0]["status"], "serves-skills", "{target}");
    }
}

#[test]
fn a_stream_without_end_is_not_read_as_an_index() {
    let stream = Reply::ok("text/event-stream", "data: {\"method\": \"ping\"}\n\n").fault(Fault::Repeat);
    let endpoint = Site::new("endpoint.test").announcing_mcp().route("/mcp", stream.clone());
    let survey = Survey::of([Site::new("streams.test").otherwise(stream), endpoint]);
    survey.scan(&["--channels", "well-known,mcp", "--max-index-size", "1MiB"]);
    let reports = survey.reports();
    assert_eq!(
        (&reports["streams.test"]["status"], codes(&reports["streams.test"])),
        (&json!("absent"), vec!["soft-404"])
    );
    assert_eq!(codes(&reports["endpoint.test"]), ["too-large"]);
}
