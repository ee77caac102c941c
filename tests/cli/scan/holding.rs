//! A scan that saw much less than the one before it counts nowhere until it is accepted.

use serde_json::json;
use testweb::{Reply, Site};

use crate::support::{Survey, publisher, slow_sites, words};

fn shut_out(survey: &Survey, sites: std::ops::Range<usize>) {
    sites.for_each(|n| survey.web.put(Site::new(&format!("site-{n}.test")).otherwise(Reply::status(403))));
}

#[test]
fn a_blind_week_is_held_until_it_is_accepted() {
    let survey = Survey::of(slow_sites(60));
    survey.scan(&[]);
    shut_out(&survey, 0..30);
    survey.web.put(publisher("site-59.test"));
    let message = survey.try_scan(&[]).failed(1);
    assert!(
        message.contains("30 of the 60 members that scan 1 could judge, most often for access-denied"),
        "{message}"
    );
    assert_eq!((&survey.reports()["site-1.test"]["scan"], survey.count("changes")), (&json!(1), 0));
    survey.census.run(["export", "--scan", "2"]).failed(1);

    // Nothing retries it, and the next scan is measured against the last complete one too.
    survey.try_scan(&[]).failed(1);
    assert_eq!(survey.states(), ["complete", "held", "held"]);
    survey.census.run(["cancel", "2"]).ok();
    assert!(survey.census.run(["accept", "2"]).failed(1).contains("only a held scan"));
    survey.census.run(["accept", "3"]).ok();
    assert_eq!(survey.reports()["site-1.test"]["status"], "blocked");
    assert_eq!(survey.sql("SELECT kind FROM changes"), ["adopted"]);
    assert_eq!(survey.scan(&[])["counts"]["blocked"], 30);
}

#[test]
fn a_scan_of_another_channel_is_no_measure() {
    let survey = Survey::of(slow_sites(30));
    survey.scan(&[]);
    survey.scan(&["--channels", "mcp"]);
    shut_out(&survey, 0..25);
    assert!(survey.try_scan(&[]).failed(1).contains("that scan 1 could judge"));
    assert!(survey.try_scan(&["--channels", "mcp"]).failed(1).contains("that scan 2 could judge"));
}

#[test]
fn sites_that_opt_out_are_not_lost_from_sight() {
    let survey =
        Survey::of((0..25).map(|n| Site::new(&format!("site-{n}.leaves.test"))).chain([publisher("stays.test")]));
    survey.scan(&[]);
    survey.census.run(["exclude", "leaves.test"]).ok();
    assert_eq!(survey.scan(&[])["state"], "complete");
}

#[test]
fn small_losses_add_up_until_a_scan_is_accepted() {
    let survey = Survey::of((0..100).map(|n| Site::new(&format!("site-{n}.test"))));
    for refusing in [0, 8, 16] {
        shut_out(&survey, 0..refusing);
        survey.scan(&[]);
    }
    shut_out(&survey, 0..24);
    assert!(survey.try_scan(&[]).failed(1).contains("24 of the 100 members that scan 1 could judge"));
    survey.census.run(["accept", "4"]).ok();
    shut_out(&survey, 0..32);
    assert_eq!(survey.scan(&[])["counts"]["blocked"], 32);
}

#[test]
fn a_first_scan_that_judged_little_is_held() {
    let survey = Survey::of(slow_sites(100));
    shut_out(&survey, 1..100);
    assert!(
        survey.try_scan(&[]).failed(1).contains("could not judge 99 of its 100 members, most often for access-denied")
    );
    survey.census.run(["export"]).failed(1);
}

#[test]
fn a_scan_that_is_accepted_late_takes_its_place_between_the_panels() {
    let survey = Survey::of((0..30).map(|n| Site::new(&format!("site-{n}.test"))));
    survey.scan(&[]);
    shut_out(&survey, 0..25);
    survey.web.put(publisher("site-29.test"));
    survey.try_scan(&[]).failed(1);
    (0..25).for_each(|n| survey.web.put(Site::new(&format!("site-{n}.test"))));
    survey.scan(&[]);
    survey.census.run(["accept", "2"]).ok();
    let scans: serde_json::Value = survey.census.run(["scans", "--format", "json"]).ok().parse().unwrap();
    let panel =
        |at: usize| words(&scans[at]["totals"]["panel"], &["previous_scan", "publishing_before", "publishing_now"]);
    assert_eq!([panel(1), panel(0)], ["1 0 1", "2 1 1"]);
}
