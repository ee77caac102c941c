//! A cached response spares the database, and is never older than a change that it would show.

use reqwest::Method;
use testweb::{Fault, Reply, Site};

use crate::support::{Running, Served, Survey, tides, two_weeks, wait_for};

const PATHS: [&str; 23] = [
    "/",
    "/adoption",
    "/failures/digest-mismatch",
    "/figures/statuses.csv?scan=3",
    "/domains",
    "/domains?scan=3",
    "/domains?q=later",
    "/domains/edits.test",
    "/domains/edits.test/badge.svg",
    "/domains/edits.test/scans/3",
    "/search?q=test",
    "/skills",
    "/skills/1",
    "/changes.atom",
    "/scans",
    "/scans/1",
    "/scans/3",
    "/api/v1/lists",
    "/api/v1/domains?q=n",
    "/api/v1/domains/edits.test/scans/3",
    "/api/v1/scans/1/results",
    "/api/v1/scans/3/results",
    "/api/v1/skills?text=almanac",
];

fn reused(site: &Served) -> usize {
    let metrics = site.page("/metrics");
    let count = metrics.lines().find_map(|line| line.strip_prefix("skillcensus_http_answers_reused_total "));
    count.map_or(0, |count| count.parse().unwrap())
}

/// Compares each answer with one made anew: a further `&` changes nothing, but makes an address that is not kept yet.
#[track_caller]
fn assert_all_current(site: &Served, step: &mut usize) {
    *step += 1;
    for path in PATHS {
        let unasked = format!("{path}{}{}", if path.contains('?') { "" } else { "?" }, "&".repeat(*step));
        let (kept, anew) = (site.get(path), site.get(&unasked));
        assert_eq!((kept.status, kept.text()), (anew.status, anew.text()), "{path} at step {step}");
        assert_eq!(kept.header("content-type"), anew.header("content-type"));
    }
}

#[test]
fn each_thing_that_an_operator_does_shows_at_once() {
    let (site, mut step) = (Served::start(two_weeks(), &["--no-worker"]), 0);
    let census = &site.survey.census;
    assert_all_current(&site, &mut step);
    site.survey.import("other", "new.test\nedits.test", &[]);
    assert_all_current(&site, &mut step);
    site.next_week([Site::new("edits.test").publishing(&[tides("Read the stars.")])]);
    assert_all_current(&site, &mut step);
    let calls: [&[&str]; 8] = [
        &["exclude", "edits.test"],
        &["exclude", "--remove", "edits.test"],
        &["rejudge", "--scan", "1"],
        &["exclude", "old.test", "--purge"],
        &["prune", "--results-older-than", "0"],
        &["retract", "3", "--reason", "A mistake."],
        &["scans", "--delete", "3"],
        &["lists", "--delete", "other"],
    ];
    for call in calls {
        census.run(call).ok();
        assert_all_current(&site, &mut step);
    }
    // A command that changes nothing leaves the answers as they are.
    let before = reused(&site);
    census.run(["scans"]).ok();
    site.page("/");
    assert_eq!(reused(&site), before + 1);
}

#[test]
fn a_running_scan_renews_the_pages_that_show_it_and_no_others() {
    let (site, mut step) = (Served::start(two_weeks(), &["--no-worker"]), 0);
    let stall = || Reply::not_found().fault(Fault::Stall);
    site.survey.web.put(Site::new("plain.test").otherwise(stall()));
    site.survey.web.put(Site::new("quiet.example").otherwise(stall()));
    let until_stored = |results| {
        let mut scan = site.survey.command(&["scan", "--list", "all", "--timeout", "600", "--lease", "2"]);
        let _scan = Running(scan.stderr(std::process::Stdio::null()).spawn().unwrap());
        wait_for("some results", || site.survey.count("results WHERE scan_id = 3") == results);
    };
    until_stored(7);
    assert_all_current(&site, &mut step);

    site.survey.web.put(Site::new("plain.test"));
    until_stored(8);
    let before = reused(&site);
    site.page("/adoption");
    assert_eq!(reused(&site), before + 1);
    assert_eq!(site.api("/scans/3/results")["data"].as_array().unwrap().len(), 8);
    assert_all_current(&site, &mut step);

    // A scan that starts over forgets its results, and keeps its state.
    site.survey.sql("DELETE FROM results WHERE scan_id = 3; UPDATE scans SET links_queued = false WHERE id = 3");
    assert_eq!(site.get("/api/v1/domains/edits.test/scans/3").status, 404);

    site.survey.census.run(["cancel", "3"]).ok();
    assert_all_current(&site, &mut step);
}

#[test]
fn a_crowd_costs_the_database_one_answer_unless_none_is_kept() {
    for (mebibytes, queries) in [("1", 1), ("0", 5)] {
        let site = Served::start(two_weeks(), &["--no-worker", "--answer-cache", mebibytes]);
        let slow_database = site.survey.open_transaction("LOCK TABLE results");
        let crowd = [(); 5].map(|()| site.runtime.spawn(site.request(Method::GET, "/api/v1/scans/2/results").send()));
        let waiting = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        wait_for("the queries", || site.survey.count(waiting) == queries);
        drop(slow_database);
        assert_eq!(crowd.map(|asked| site.runtime.block_on(asked).unwrap().unwrap().status().as_u16()), [200; 5]);
        assert_eq!(reused(&site), 5 - queries);
    }
}

#[test]
fn a_name_that_a_scan_finds_can_be_searched_for_at_once() {
    let site = Served::start(two_weeks(), &["--no-worker"]);
    assert!(site.column("/domains?q=docs", "target").is_empty());
    site.survey.sql("INSERT INTO targets (name, tld) VALUES ('docs.plain.test', 'test')");
    assert_eq!(site.column("/domains?q=docs", "target"), ["docs.plain.test"]);
}

#[test]
fn a_link_made_from_one_visitors_host_header_reaches_no_other() {
    let site = Served::start(two_weeks(), &["--no-worker"]);
    let forged = site.send(site.request(Method::GET, "/cite").header("host", "forged.test"));
    assert!(forged.text().contains("forged.test") && !site.page("/cite").contains("forged.test"));
}

#[test]
fn an_edit_shows_when_it_commits_and_waits_for_no_other() {
    let site = Served::start(two_weeks(), &["--no-worker"]);
    let _unfinished = site.survey.open_transaction("UPDATE targets SET withheld = true WHERE name = 'old.test'");
    let statuses = || ["old.test", "edits.test"].map(|target| site.get(&format!("/domains/{target}")).status);
    assert_eq!(statuses(), [200, 200]);
    site.survey.sql("SET lock_timeout = '5s'; UPDATE targets SET withheld = true WHERE name = 'edits.test'");
    assert_eq!(statuses(), [200, 404]);
}

#[test]
fn a_new_table_is_watched_unless_it_is_known_not_to_need_it() {
    let shown_on_no_kept_page = "batches content_sources edits evidence histories retired_skills served_digests \
                                 signing_keys slowdowns waiting witnesses";
    // A change to these shows only together with one to a scan's row, a list or a mark. Workers are asked for each time.
    let covered_otherwise = "bodies cohorts export_files facet_counts lock_hashes members places refusals reports results \
                             snapshot_files snapshots text_filters workers";
    let mut expected =
        Vec::from_iter([shown_on_no_kept_page, covered_otherwise].into_iter().flat_map(str::split_whitespace));
    expected.sort_unstable();
    let unwatched = "
        SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p')
        AND NOT relispartition AND relname !~ '^_sqlx'
        AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = pg_class.oid AND tgname = 'note_edit') ORDER BY relname";
    assert_eq!(Survey::of([Site::new("plain.test")]).sql(unwatched), expected);
}
