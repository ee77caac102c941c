//! What a researcher or an operator reads of the figures and the scans.

use std::process::Command;

use testweb::{Reply, Site};

use super::Browser;
use crate::support::{Census, Served, Survey, four_weeks, publisher, run, wait_for};

/// Of `count` sites, the first `publishers` publish.
fn sites(count: usize, publishers: usize) -> impl Iterator<Item = Site> {
    (0..count).map(move |n| if n < publishers { publisher } else { Site::new }(&format!("site-{n}.test")))
}

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn the_front_page_says_what_a_skill_is_and_then_the_periods_trend() {
    let site = Served::after_a_scan_of(sites(8, 2));
    site.next_week(sites(8, 5));
    site.next_week(sites(8, 4));
    let browser = Browser::on(&site);
    browser.open("/").assert_shows("main > :first-child", "An Agent Skill is").assert_shows("#growth b", "has grown");
    browser.assert_shows("#growth", "every time, it was 2 and is 4.").assert_shows(".tiles", "−1 since");
    assert_eq!(browser.texts(".tabs a").len(), 6);
    let before = browser.run("return document.querySelectorAll('#growth a')[1].getAttribute('href')");
    browser.open(before.as_str().unwrap()).assert_shows(".total", "2 domains");
}

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn a_scan_that_is_past_retracted_or_stopped_says_so() {
    let site = four_weeks();
    site.survey.sql("UPDATE scans SET state = 'running' WHERE id = 6; DELETE FROM workers");
    let browser = Browser::on(&site);
    browser.open("/scans").assert_shows("tbody tr", "stopped").assert_shows("main", "skillcensus worker");
    assert!(browser.texts("meta[http-equiv=refresh]").is_empty());
    browser.open("/scans/6").assert_shows("main header", "stopped");
    for path in ["/?scan=2", "/failures/digest-mismatch?scan=2", "/cite?scan=2", "/scans/2"] {
        browser.open(path).assert_shows("main", "This is a past scan");
    }
    browser.open("/").assert_lacks("main", "This is a past scan");
    browser.open("/failures/digest-mismatch?scan=5").assert_shows("main", "The operator retracted it");
    browser.open("/cite?scan=5").assert_lacks("main", "no complete scan").follow("Cite scan 4");
    browser.open("/failures").assert_shows("main", "Caution: its median rests on only 2 fixes.");
}

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn an_operator_is_told_the_next_command_and_the_public_is_not() {
    let survey = Survey { census: Census::new(), web: testweb::TestWeb::with(sites(60, 1)) };
    let site = Served::start(survey, &["--no-worker"]);
    let browser = Browser::on(&site);
    browser.open("/").assert_shows("main pre", "skillcensus import");
    site.survey.import("all", &Vec::from_iter(sites(60, 1).map(|site| site.host)).join("\n"), &["--public"]);
    wait_for("the list to show", || browser.open("/").text("main pre") == "skillcensus scan --list all");
    site.survey.scan(&[]);
    sites(30, 0).for_each(|shut| site.survey.web.put(shut.otherwise(Reply::status(403))));
    site.survey.try_scan(&[]).failed(1);
    for path in ["/scans/2", "/failures/access-denied?scan=2"] {
        browser.open(path).assert_shows("main", "It is held").assert_shows("main", "skillcensus accept 2");
    }
    drop(browser);
    let Served { process, survey, .. } = site;
    drop(process);
    let public =
        Served::start(survey, &["--no-worker", "--public-url", "https://census.test", "--contact", "a@census.test"]);
    assert!(!public.page("/scans/2").contains("skillcensus accept"));
}

#[test]
#[ignore = "needs chromium, chromedriver, curl and jq on PATH"]
fn the_paging_loop_gets_every_row_through_the_rate_limit() {
    let survey = Survey::of(sites(12, 12));
    survey.scan(&[]);
    let site = Served::start(survey, &["--no-worker", "--api-rate", "2"]);
    let script = Browser::on(&site).open("/api").assert_shows("#start pre", "/api/v1/domains/site-").text("#paging");
    // Small pages stand in for a large census.
    let ran = run(Command::new("sh").args(["-c", &script.replace("limit=1000", "limit=1")]).env("no_proxy", "*"));
    assert!(ran.stderr.contains("429"), "{}", ran.stderr);
    assert_eq!(std::collections::BTreeSet::from_iter(ran.ok().lines()).len(), 12);
}
