//! What the site says of a scan that could not see, and what it tells the operator's monitors.

use std::time::Duration;

use serde_json::json;
use testweb::{Reply, Site};

use crate::support::{Running, Served, Survey, run, tides, wait_for};

fn sites(walled: usize) -> impl Iterator<Item = Site> {
    (0..40).map(move |n| {
        let site = Site::new(&format!("site-{n}.test"));
        if n < walled { site.otherwise(Reply::status(403)) } else { site.publishing(&[tides("")]) }
    })
}

#[test]
fn a_held_scan_says_why_and_its_rate_carries_a_warning() {
    let survey = Survey::of(sites(2));
    survey.census.run(["schedule", "on", "all"]).ok();
    survey.scan(&[]);
    sites(30).for_each(|site| survey.web.put(site));
    run(&mut survey.command(&["scan", "--list", "all"])).failed(1);
    let site = Served::start(survey, &["--no-worker"]);

    let page = site.page("/scans/2");
    for expected in ["It is held, because it lost sight of 28 of the 38", "10 of 40", "38 of 40", "127.77.0.0/16"] {
        assert!(page.contains(expected), "{expected} in {page}");
    }
    let quality = site.api("/scans/2/quality");
    assert_eq!(quality["causes"], json!([{"code": "access-denied", "domains": 30}]));
    assert_eq!(quality["networks"], json!([{"network": "127.77.0.0/16", "domains": 30}]));
    assert!(!site.page("/").contains("Caution"));
    let metrics = site.page("/metrics");
    assert!(metrics.contains("skillcensus_list_scan_state{list=\"all\",state=\"held\"} 1"), "{metrics}");
    let last_success = metrics
        .lines()
        .find_map(|line| line.strip_prefix("skillcensus_list_last_success_timestamp_seconds{list=\"all\"} "));
    assert_eq!(
        last_success,
        site.survey
            .sql("SELECT floor(extract(epoch FROM finished_at)) FROM scans WHERE id = 1")
            .first()
            .map(String::as_str)
    );

    site.survey.census.run(["accept", "2"]).ok();
    for path in ["/", "/adoption", "/cite"] {
        assert!(site.page(path).contains("this scan could check only 10 of"), "{path}");
    }
}

#[test]
fn health_answers_for_the_worker_and_for_waiting_work() {
    let site = Served::start(Survey::of(sites(0).take(1)), &[]);
    site.survey.sql("ALTER TABLE exclusions RENAME TO lost");
    wait_for("the worker's failure to show", || site.get("/healthz").text().contains("The worker has stopped"));
    site.survey.sql("ALTER TABLE lost RENAME TO exclusions");
    wait_for("its recovery to show", || site.get("/healthz").status == 200);

    let site = Served::start(Survey::of(sites(0).take(1)), &["--no-worker"]);
    run(&mut site.survey.command(&["scan", "--list", "all", "--detach"])).ok();
    wait_for("the waiting work to show", || site.get("/healthz").text().contains("no worker is running"));
}

/// `scan` works on its own scan, and is no worker that the server knows of.
#[test]
fn a_scan_that_runs_is_never_said_to_wait() {
    let survey = Survey::of([Site::new("slow.test").otherwise(Reply::not_found().after(Duration::from_secs(600)))]);
    run(&mut survey.command(&["scan", "--list", "all", "--detach"])).ok();
    let site = Served::start(survey, &["--no-worker"]);
    assert!(site.page("/").contains("It has not begun yet,"));
    let _scan = Running(site.survey.command(&["scan", "--list", "all", "--timeout", "600"]).spawn().unwrap());
    wait_for("the first request", || site.survey.web.request_count() > 0);
    for page in ["/", "/domains", "/scans", "/scans/1"].map(|path| site.page(path)) {
        assert!(
            page.contains("tag running") && !["not begun", "wait", "worker"].iter().any(|it| page.contains(it)),
            "{page}"
        );
    }
}

#[test]
fn every_rate_stands_beside_the_share_that_refused_us() {
    let survey = Survey::of(sites(10));
    assert!(survey.try_scan(&["--channels", "well-known,mcp"]).ok().contains("25.0% of the list refused us"));
    survey.scan(&[]);
    let site = Served::start(survey, &["--no-worker"]);
    let (totals, tlds, panel) =
        (site.api("/scans/1")["totals"].take(), site.api("/scans/2/tlds"), site.api("/lists/all/panel"));
    for figures in [&totals, &totals["mcp"], &tlds["data"][0], &panel["data"][0]] {
        assert_eq!(figures["refused"]["share"], 0.25, "{figures}");
    }
    for (path, place) in
        [("/", "main > header"), ("/", "#formats"), ("/adoption", ".tiles"), ("/mcp", ".tiles"), ("/cite", "pre")]
    {
        assert!(site.words_of(path, place).contains("% of the list refused us"), "{path} {place}");
    }
    assert!(site.words_of("/", ".tiles").contains("as last measured on"));

    site.survey.sql("UPDATE scans SET totals = totals - 'refused'");
    assert_eq!(site.api("/scans/1")["totals"]["refused"], totals["refused"]);
}
