//! Whatever dies, every target ends with exactly one result.

use std::collections::BTreeSet;

use skillcensus_crawler::postgres::ScratchServer;
use testweb::{Reply, Site};

use crate::support::{Census, Survey, codes, publisher, slow_sites, wait_for};

const SITES: usize = 120;
const SCAN: [&str; 7] = ["scan", "--list", "all", "--concurrency", "4", "--lease", "2"];
const WORKER: [&str; 5] = ["worker", "--concurrency", "4", "--lease", "2"];

impl Survey {
    fn wait_for_first_results(&self) {
        wait_for("some results", || self.count("results") > 0);
    }

    #[track_caller]
    fn assert_whole(&self) {
        assert_eq!(self.states(), ["complete"]);
        let counts =
            self.sql("SELECT facet || ' ' || targets FROM facet_counts WHERE facet LIKE 'status:%' ORDER BY 1");
        assert_eq!(counts, ["status:absent 108", "status:valid 12"]);
        assert_eq!(self.reports().len(), SITES);
    }
}

#[test]
fn a_killed_scan_resumes_where_it_was() {
    let survey = Survey::of(slow_sites(SITES));
    let scan = survey.spawn(&SCAN);
    survey.wait_for_first_results();
    drop(scan);
    let done = survey.sql("SELECT name FROM targets JOIN results ON target_id = id");
    survey.web.clear_log();

    let resumed = survey.try_scan(&[]);
    assert!(resumed.stderr.contains("Resuming scan 1"), "{resumed:?}");
    survey.assert_whole();
    assert!(survey.web.requests().iter().all(|request| !done.contains(&request.host)));
}

#[test]
fn an_interrupted_scan_gives_its_batches_back() {
    for signal in ["INT", "TERM"] {
        let survey = Survey::of(slow_sites(SITES));
        let scan = survey.spawn(&["scan", "--list", "all", "--concurrency", "1", "--lease", "86400"]);
        wait_for("the scan to begin", || survey.web.request_count() > 0);
        scan.signal(signal);
        assert_eq!(scan.exit_code(), Some(130));
        // A batch that was still leased would hold this scan up for a day.
        survey.scan(&[]);
        survey.assert_whole();
    }
}

#[test]
fn a_frozen_worker_is_replaced_and_then_fenced_out() {
    let survey = Survey::of(slow_sites(SITES));
    survey.try_scan(&["--detach"]).ok();
    let frozen = survey.spawn(&WORKER);
    wait_for("the worker to begin", || survey.web.request_count() > 0);
    // A process that is frozen inside a transaction would keep its locks for a minute.
    wait_for("the worker to freeze with a batch in hand", || {
        frozen.signal("STOP");
        let busy = survey.count("pg_stat_activity WHERE datname = current_database() AND state <> 'idle'");
        let is_caught = busy == 1 && survey.states() == ["running"];
        if !is_caught {
            frozen.signal("CONT");
        }
        is_caught
    });
    let other = survey.spawn(&WORKER);
    wait_for("the other worker to finish", || survey.states() == ["complete"]);

    frozen.signal("CONT");
    wait_for("the first worker to come back", || survey.count("workers") == 2);
    for worker in [frozen, other] {
        worker.signal("TERM");
        assert_eq!(worker.exit_code(), Some(0));
    }
    survey.assert_whole();
}

#[test]
fn workers_share_a_short_list() {
    let stalled = (0..100)
        .map(|n| Site::new(&format!("site-{n}.test")).otherwise(Reply::not_found().fault(testweb::Fault::Stall)));
    let survey = Survey::of(stalled);
    survey.try_scan(&["--detach"]).ok();
    let _workers = [(); 2].map(|()| survey.spawn(&["worker", "--concurrency", "2", "--timeout", "600"]));
    wait_for("each worker to visit two sites", || survey.web.request_count() >= 4);
    assert_eq!(BTreeSet::from_iter(survey.web.requests().into_iter().map(|request| request.host)).len(), 4);
}

#[test]
fn a_scan_outlives_a_restart_of_the_database() {
    let server = ScratchServer::start().unwrap();
    let survey = Survey::within(Census::at(server.url()), slow_sites(SITES));
    let scan = survey.spawn(&SCAN);
    survey.wait_for_first_results();
    server.cluster().stop().unwrap();
    wait_for("the scan to notice", || survey.log().contains("work was interrupted"));
    server.cluster().start().unwrap();
    assert_eq!(scan.exit_code(), Some(0));
    survey.assert_whole();
}

/// The database refuses one target's rows: first those of its evidence, then its result.
#[test]
fn a_poisonous_target_sinks_only_itself() {
    for (table, condition) in [("served_digests", "true"), ("results", "NEW.evidence_id IS NOT NULL")] {
        let survey = Survey::of([publisher("poison.test"), publisher("fine.test"), Site::new("plain.test")]);
        survey.refuse_rows_of("poison.test", table, condition);
        assert_eq!(
            survey.scan(&[])["counts"],
            serde_json::json!({"valid": 1, "absent": 1, "unreachable": 1}),
            "{table}"
        );
        assert_eq!(codes(&survey.reports()["poison.test"]), ["not-examined"]);
    }
}

#[test]
fn cancelling_stops_the_scan_and_frees_the_list() {
    let survey = Survey::of([Site::new("stalls.test").otherwise(Reply::not_found().fault(testweb::Fault::Stall))]);
    let scan = survey.spawn(&["scan", "--list", "all", "--timeout", "600"]);
    wait_for("the scan to begin", || survey.web.request_count() > 0);
    survey.census.run(["cancel", "1"]).ok();
    assert_eq!(scan.exit_code(), Some(1));

    survey.web.put(Site::new("stalls.test"));
    assert_eq!(survey.scan(&[])["id"], 2);
    let table = survey.census.run(["scans"]).ok();
    assert_eq!(
        Vec::from_iter(table.lines().map(|line| line.split_whitespace().nth(2).unwrap())),
        ["STATE", "complete", "cancelled"]
    );
    assert!(survey.census.run(["cancel", "2"]).failed(1).contains("is complete"));
    assert!(survey.census.run(["cancel", "3"]).failed(1).contains("no scan 3"));
}
