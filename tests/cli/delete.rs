//! `retract`, `scans --delete` and `lists --delete`: taking one thing out loses nothing else, whatever runs beside it.

use testweb::build::Skill;
use testweb::{Reply, Site};

use crate::support::{Gate, Running, Served, Survey, publisher, run, slow_sites, tides, wait_for};

fn edited(week: u32) -> Site {
    Site::new("edits.test").publishing(&[tides(&format!("Week {week}."))])
}

/// Its report is too large to wait in memory for the end of its batch.
fn large(week: u32) -> Site {
    Site::new("large.test").publishing(&Vec::from_iter((0..40).map(|n| Skill::new(&format!("week-{week}-{n}")))))
}

#[test]
fn deleting_during_a_scan_loses_nothing_that_the_scan_has_fetched() {
    let commands: [&[&str]; 3] = [
        &["exclude", "other.test", "--purge"],
        &["lists", "--delete", "other", "--with-scans"],
        &["scans", "--delete", "2"],
    ];
    for command in commands {
        let gate = Gate::default();
        let slow = Site::new("slow.test").handle_otherwise(gate.before(Reply::not_found()));
        let survey = Survey::of([edited(1), large(1), slow]);
        survey.scan(&[]);
        survey.web.put(publisher("other.test"));
        survey.import("other", "other.test", &[]);
        run(&mut survey.command(&["scan", "--list", "other"])).ok();
        survey.census.run(["retract", "2", "--reason", "a trial"]).ok();

        [edited(2), large(2)].into_iter().for_each(|site| survey.web.put(site));
        gate.close();
        let scan = survey.spawn(&["scan", "--list", "all", "--timeout", "600"]);
        wait_for("the publishers to be fetched", || survey.count("evidence") == 5);
        survey.census.run(command).ok();
        gate.open();
        assert_eq!(scan.exit_code(), Some(0), "{command:?}: {}", survey.log());

        let site = Served::start(survey, &["--no-worker"]);
        assert_eq!(site.column("/skills?text=Week 2.", "versions"), ["2"], "{command:?}");
        assert_eq!(site.api("/domains/large.test")["skills"].as_array().unwrap().len(), 40);
    }
}

#[test]
fn a_version_that_only_an_overtaken_scan_saw_outlives_a_purge() {
    let survey = Survey::of(slow_sites(40).chain([edited(1)]));
    survey.scan(&[]);
    (0..30).for_each(|n| survey.web.put(Site::new(&format!("site-{n}.test")).otherwise(Reply::status(403))));
    survey.web.put(edited(2));
    survey.try_scan(&[]).failed(1);
    slow_sites(40).chain([edited(3)]).for_each(|site| survey.web.put(site));
    survey.scan(&[]);

    survey.census.run(["accept", "2"]).ok();
    survey.census.run(["exclude", "unrelated.test", "--purge"]).ok();
    survey.census.run(["retract", "3", "--reason", "a trial"]).ok();
    let site = Served::start(survey, &["--no-worker"]);
    assert_eq!(site.column("/skills?text=Week 2.", "versions"), ["2"]);
}

#[test]
fn a_change_that_rests_only_on_a_pruned_scan_goes_with_that_scan() {
    let site = Served::after_a_scan_of([Site::new("later.test"), Site::new("plain.test")]);
    let census = &site.survey.census;
    site.survey.import("all", "plain.test", &[]);
    site.next_week([]);
    census.run(["prune", "--results-older-than", "0"]).ok();
    site.survey.import("all", "plain.test\nlater.test", &[]);
    site.next_week([publisher("later.test")]);
    assert_eq!(site.rows("/changes", &["target", "kind", "previous_scan"]), ["later.test adopted 1"]);

    census.run(["retract", "1", "--reason", "a trial"]).ok();
    assert!(site.column("/changes", "kind").is_empty());
    census.run(["scans", "--delete", "1"]).ok();
}

#[test]
fn two_retractions_at_once_take_turns() {
    let survey = Survey::of([edited(1)]);
    (0..3).for_each(|_| drop(survey.scan(&[])));
    // Both commands are well under way, and hold whatever locks they take first, before either can end.
    let obstacle = survey.open_transaction("LOCK TABLE publishers");
    let mut waiting = 0;
    let retractions = ["1", "2"].map(|scan| {
        let retraction = survey.census.command(["retract", scan, "--reason", "a trial"]).spawn().unwrap();
        waiting += 1;
        let waits = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        wait_for("the command to wait", || survey.count(waits) == waiting);
        Running(retraction)
    });
    drop(obstacle);
    assert_eq!(retractions.map(|retraction| retraction.exit_code()), [Some(0); 2]);
    assert_eq!(survey.states(), ["retracted", "retracted", "complete"]);
}
