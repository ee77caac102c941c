use reqwest::Method;
use skillcensus_crawler::postgres::ScratchServer;
use testweb::Site;

use crate::support::{Census, Served, Survey, http_get, run, two_weeks, wait_for};

fn small() -> Survey {
    Survey::of([Site::new("plain.test")])
}

#[test]
fn the_first_run_scans_the_bundled_seeds_and_sigterm_ends_it_cleanly() {
    let site = Served::start(small(), &["--schedule", "0 3 * * 1"]);
    wait_for("a first scan", || site.column("/scans", "list") == [skillcensus_crawler::lists::SEEDS]);
    assert_eq!(site.page("/healthz"), "ok\n");
    assert!(site.page("/metrics").contains(r#"skillcensus_http_requests_total{route="/api/v1/scans",status="200"}"#));
    site.process.signal("TERM");
    assert_eq!(site.process.exit_code(), Some(0));
}

#[test]
fn a_hasty_client_is_told_when_to_return_and_health_is_still_answered() {
    let site = Served::start(small(), &["--api-rate", "1"]);
    for (path, media_type) in [("/api/v1/rules", "application/problem+json"), ("/bot", "text/html; charset=utf-8")] {
        let refusal = (0..500).map(|_| site.get(path)).find(|answer| answer.status == 429).unwrap();
        assert_eq!(refusal.header("content-type"), media_type);
        assert!(refusal.header("retry-after").parse::<u32>().unwrap() > 0);
    }
    assert!((0..5).all(|_| site.get("/healthz").status == 200));
}

#[test]
fn an_eager_client_has_two_requests_at_the_database_even_if_it_hangs_up_and_others_are_answered() {
    let flags = ["--api-rate", "1000", "--trusted-proxy", "127.0.0.1", "--no-worker", "--answer-cache", "0"];
    let site = Served::start(two_weeks(), &flags);
    let eager = || site.request(Method::GET, "/api/v1/scans/2/results").header("x-forwarded-for", "192.0.2.1");
    let at_the_database =
        || site.survey.count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'");
    let slow_database = site.survey.open_transaction("LOCK TABLE results");
    let impatient = [(); 2].map(|()| site.runtime.spawn(eager().send()));
    wait_for("two queries", || at_the_database() == 2);
    impatient.iter().for_each(|asked| asked.abort());

    let patient = [(); 30].map(|()| site.runtime.spawn(eager().send()));
    wait_for("the excess to be refused", || patient.iter().filter(|asked| asked.is_finished()).count() >= 20);
    assert_eq!(["/healthz", "/api/v1/scans"].map(|path| site.get(path).status), [200, 200]);
    assert_eq!(at_the_database(), 2);

    drop(slow_database);
    let answers = patient.map(|asked| site.runtime.block_on(asked).unwrap().unwrap());
    let (answered, refused): (Vec<_>, Vec<_>) = answers.iter().partition(|answer| answer.status() == 200);
    assert_eq!(answered.len(), 10);
    assert!(refused.iter().all(|answer| answer.status() == 429 && answer.headers()["retry-after"] == "1"));
}

#[test]
fn a_wrong_call_names_its_cause() {
    let site = Served::start(small(), &[]);
    let serve = |flags: &[&str]| run(site.survey.command(&["serve"]).args(flags));
    assert!(serve(&["--listen", site.origin.trim_start_matches("http://")]).failed(1).contains("cannot listen"));
    assert!(serve(&["--schedule", "often"]).failed(2).contains("--schedule"));
    assert!(serve(&["--contact", "javascript:alert(1)"]).failed(2).contains("--contact"));
}

#[test]
fn a_public_server_gives_metrics_only_apart_and_keeps_them_while_its_database_is_down() {
    let database = ScratchServer::start().unwrap();
    let survey = Survey::within(Census::at(database.url()), [Site::new("plain.test")]);
    survey.census.run(["schedule", "on", "all"]).ok();
    let site = Served::start(survey, &["--public-url", "https://census.test", "--metrics-listen", "127.0.0.1:0"]);
    assert_eq!(site.get("/metrics").status, 404);
    let address = site.log().split_once("address=").unwrap().1.lines().next().unwrap().to_owned();
    let metrics = || http_get(&address, "/metrics").unwrap();
    assert!(metrics().contains("skillcensus_database_up 1"));

    database.cluster().stop().unwrap();
    wait_for("the outage to show", || metrics().contains("skillcensus_database_up 0"));
    assert!(metrics().contains("skillcensus_list_last_success_timestamp_seconds{list=\"all\"} 0"));
    assert_eq!(site.get("/healthz").status, 503);
}

#[test]
fn health_and_metrics_are_answered_while_pages_hold_every_connection() {
    let site = Served::start(two_weeks(), &["--no-worker", "--answer-cache", "0"]);
    let _slow_database = site.survey.open_transaction("LOCK TABLE results");
    let _crowd = [(); 12].map(|()| site.runtime.spawn(site.request(Method::GET, "/api/v1/scans/2/results").send()));
    let waiting = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    wait_for("the pool to fill", || site.survey.count(waiting) == 10);
    site.survey.sql("UPDATE lists SET scheduled_since = now()");
    wait_for("a new reading", || site.page("/metrics").contains("list=\"all\""));
    assert_eq!(site.page("/healthz"), "ok\n");
}

#[test]
fn a_proxy_that_names_no_reader_is_reported_once() {
    let site = Served::start(small(), &["--trusted-proxy", "127.0.0.1"]);
    let warnings = || site.log().matches("share one rate limit").count();
    site.send(site.request(Method::GET, "/bot").header("x-forwarded-for", "192.0.2.1"));
    assert_eq!(warnings(), 0);
    (0..3).for_each(|_| drop(site.page("/bot")));
    assert_eq!(warnings(), 1);
}

#[test]
fn a_public_server_and_a_private_list_never_share_a_census() {
    let survey = small();
    survey.import("customers", "secret-deal.test", &[]);
    for flag in ["--public-url=https://census.test", "--trusted-proxy=127.0.0.1"] {
        let refusal = run(&mut survey.command(&["serve", "--listen=127.0.0.1:0", "--schedule=off", flag])).failed(1);
        assert!(refusal.contains("public: customers.") && refusal.contains("lists --public NAME"), "{refusal}");
    }
    survey.import("customers", "known.test", &[]);
    survey.census.run(["lists", "--public", "customers"]).ok();
    let site = Served::start(survey, &["--public-url", "https://census.test"]);
    assert_eq!(site.column("/domains", "target"), ["known.test", "plain.test"]);

    std::fs::write(site.survey.census.path("more.txt"), "secret-deal.test").unwrap();
    assert!(site.survey.census.run(["import", "more.txt", "--list", "more"]).failed(1).contains("--public"));
    assert_eq!(site.column("/domains", "target").len(), 2);
}
