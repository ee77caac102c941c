//! Making, gathering and dropping the partitions of `results`, beside other readers.

use std::process::Stdio;

use testweb::build::Skill;
use testweb::{Site, TestWeb};

use crate::support::{Census, Running, Survey, publisher, run, wait_for};

fn three_sites() -> Survey {
    Survey::of([publisher("alpha.test"), Site::new("plain.test"), Site::new("quiet.test")])
}

#[test]
fn a_backup_holds_up_no_scan_and_pruning_waits_for_it_without_holding_up_readers() {
    let survey = three_sites();
    survey.scan(&[]);
    let backup = survey.open_transaction("LOCK TABLE results IN ACCESS SHARE MODE");
    survey.scan(&[]);
    let mut prune = survey.census.command(["prune", "--results-older-than", "0"]);
    let prune = Running(prune.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_for("pruning to ask for its lock", || {
        survey.count("pg_locks WHERE relation = 'results'::regclass AND NOT granted") > 0
    });
    survey.scan(&[]);
    assert_eq!((survey.count("results"), survey.count("scans WHERE pruned_at IS NOT NULL")), (9, 0));
    drop(backup);
    assert_eq!(prune.exit_code(), Some(0));
    assert_eq!(survey.count("results"), 7);
}

#[test]
fn small_scans_come_to_share_a_partition_from_which_one_list_can_still_be_deleted() {
    let survey = three_sites();
    survey.import("other", "plain.test", &[]);
    run(&mut survey.command(&["scan", "--list", "other"])).ok();
    for _week in 0..25 {
        survey.scan(&[]);
    }
    assert_eq!(survey.sql("SELECT cardinality(scan_ids) FROM partitions ORDER BY 1"), ["1", "25"]);
    assert_eq!(survey.count("results"), 76);

    // A backup keeps the partition from being dropped, but not the list from being deleted.
    let backup = survey.open_transaction("LOCK TABLE results IN ACCESS SHARE MODE");
    survey.census.run(["lists", "--delete", "all", "--with-scans"]).ok();
    assert_eq!(survey.sql("SELECT name FROM targets"), ["plain.test"]);
    drop(backup);
    run(&mut survey.command(&["scan", "--list", "other"])).ok();
    assert_eq!(survey.sql("SELECT scan_id FROM results ORDER BY 1"), ["1", "27"]);
    assert_eq!(survey.count("partitions"), 2);
}

#[test]
fn a_scan_is_deleted_with_its_partition_but_only_once_it_counts_nowhere() {
    let survey = three_sites();
    for skill in ["tides", "winds", "charts"] {
        survey.web.put(Site::new("alpha.test").publishing(&[Skill::new(skill)]));
        survey.scan(&[]);
    }
    survey.try_scan(&["--detach"]).ok();
    let delete = |scan| survey.census.run(["scans", "--delete", scan]);
    for (scan, cause) in [("2", "retract 2"), ("4", "cancel 4"), ("5", "no scan 5")] {
        assert!(delete(scan).failed(1).contains(cause));
    }
    survey.census.run(["retract", "2", "--reason", "a test"]).ok();
    survey.census.run(["cancel", "4"]).ok();
    let changes = survey.census.run(["changes"]).ok();
    for scan in ["2", "4"] {
        delete(scan).ok();
    }
    assert_eq!(survey.sql("SELECT scan_ids::text FROM partitions ORDER BY 1"), ["{1}", "{3}"]);
    assert_eq!(survey.count("reports WHERE body LIKE '%winds%'"), 0);
    assert!(changes.contains("charts") && survey.census.run(["changes"]).ok() == changes, "{changes}");
    assert_eq!(survey.scan(&[])["counts"]["valid"], 1);
}

#[test]
fn deleting_a_scan_keeps_the_reports_that_other_sites_share() {
    let site = |host, skill| Site::new(host).publishing(&[Skill::new(skill)]);
    let survey = Survey::of([site("alpha.test", "tides"), site("beta.test", "winds"), Site::new("plain.test")]);
    survey.scan(&[]);
    // As if new rules had found that alpha.test published nothing.
    survey.sql(
        "INSERT INTO rejudged (scan_id, target_id, ruleset, report_id)
         SELECT 1, (SELECT id FROM targets WHERE name = 'alpha.test'), 99, id FROM reports WHERE status = 'absent'",
    );
    survey.web.put(site("alpha.test", "charts"));
    survey.web.put(site("beta.test", "tides"));
    survey.scan(&[]);
    let reports = survey.reports();
    assert_eq!(survey.count("reports"), 4);

    survey.census.run(["retract", "1", "--reason", "a test"]).ok();
    survey.census.run(["scans", "--delete", "1"]).ok();
    assert_eq!(survey.reports(), reports);
    assert_eq!(["reports", "snapshots"].map(|table| survey.count(table)), [3, 2]);
}

#[test]
fn only_whole_digests_under_the_key_keep_a_snapshot() {
    let (survey, [a, b]) = (three_sites(), ["a", "b"].map(|digit| digit.repeat(64)));
    let document = format!(r#"{b}{{"k":"sha256:{a}","other":"sha256:{b}","k":"sha256:not hex {b}","k":"sha256:b"#);
    assert_eq!(survey.sql(&format!("SELECT encode(digests_in('{document}', 'k'), 'hex')")), [a]);
}

#[test]
fn a_released_database_keeps_every_result_and_its_unfinished_scan_gets_a_partition() {
    let survey = Survey { census: Census::new(), web: TestWeb::start() };
    survey.sql(&std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/0.1.0.sql")).unwrap());
    survey.sql(
        "INSERT INTO scans (list_id, edition_id, plan, subdomains, ruleset, started_at)
         SELECT list_id, edition_id, plan, subdomains, ruleset, now() FROM scans WHERE id = 2",
    );
    // The upgrade counts the cohorts anew, so their ids change.
    let rows = "SELECT (scan_id, target_id, report_id, rank, evidence_id, checked_at)::text FROM results ORDER BY 1";
    let before = survey.sql(rows);
    survey.census.run(["lists"]).ok();
    assert!(before.len() == 22 && survey.sql(rows) == before);
    assert_eq!(survey.sql("SELECT scan_ids::text FROM partitions ORDER BY 1"), ["{1,2}", "{3}"]);

    assert_eq!(survey.census.run(["prune", "--results-older-than", "0"]).ok(), "Dropped 1 results of scan 1.\n");
    assert_eq!(["results WHERE scan_id = 1", "results WHERE scan_id = 2"].map(|rows| survey.count(rows)), [10, 11]);
}
