//! The schedule, and on-demand checks. No worker runs beside a schedule here, so the bundled list is never fetched.

use serde_json::json;
use skillcensus_crawler::scan::schedule::Scheduler;
use skillcensus_crawler::store::Store;
use skillcensus_crawler::store::queue::ScanSpec;
use skillcensus_verify::model::Plan;
use testweb::{Reply, Site};
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use crate::support::{Served, Survey, net, publisher, run, wait_for};

impl Survey {
    /// Three servers' schedules, which run until the runtime is dropped. They tick once a year.
    fn schedules(&self) -> Runtime {
        let runtime = Runtime::new().unwrap();
        for _ in 0..3 {
            let (url, net) = (self.census.url.clone(), net(&self.web));
            runtime.spawn(async move {
                let store = Store::connect(&url).await.unwrap();
                let yearly = "0 3 1 1 *".parse().unwrap();
                Scheduler::new(store, net, yearly, ScanSpec::default()).run(CancellationToken::new()).await;
            });
        }
        runtime
    }

    fn scans_of(&self, list: &str) -> usize {
        self.count(&format!("scans JOIN lists l ON l.id = list_id WHERE name = '{list}'"))
    }

    /// Makes it as if the servers had been down for three ticks.
    fn miss_ticks(&self, list: &str) {
        self.sql(&format!(
            "UPDATE lists SET scheduled_since = scheduled_since - interval '3 years', last_tick = last_tick - interval '3 years'
             WHERE name = '{list}'"
        ));
    }

    /// Waits until the schedules have looked at every list once more, by giving them a last one that is due.
    fn let_schedules_look(&self) {
        let list = format!("zz-{}", self.count("lists"));
        self.import(&list, "alpha.test", &[]);
        self.census.run(["schedule", "on", &list]).ok();
        self.miss_ticks(&list);
        wait_for("the schedules to look", || self.scans_of(&list) > 0);
    }
}

#[test]
fn missed_ticks_are_made_up_once_and_scans_never_overlap() {
    let survey = Survey::of([Site::new("alpha.test")]);
    survey.import("fresh", "alpha.test", &[]);
    survey.import("off", "alpha.test", &[]);
    for list in ["all", "fresh", "off"] {
        survey.census.run(["schedule", "on", list]).ok();
    }
    survey.miss_ticks("all");
    survey.miss_ticks("off");
    survey.census.run(["schedule", "off", "off"]).ok();
    assert_eq!(survey.census.run(["schedule"]).ok().lines().count(), 2);
    assert!(survey.census.run(["schedule", "on", "nope"]).failed(1).contains("no list named"));

    let _schedules = survey.schedules();
    survey.let_schedules_look();
    assert_eq!(["all", "fresh", "off", "seeds"].map(|list| survey.scans_of(list)), [1, 0, 0, 1]);

    survey.miss_ticks("all");
    survey.let_schedules_look();
    assert_eq!(survey.scans_of("all"), 1, "its last scan is unfinished");
    survey.scan(&[]);
    wait_for("the tick that had to wait", || survey.scans_of("all") == 2);
    survey.scan(&[]);
    survey.let_schedules_look();
    assert_eq!(["all", "seeds"].map(|list| survey.scans_of(list)), [2, 1]);
}

#[test]
fn a_list_from_a_url_is_fetched_again_and_survives_a_failure() {
    let ranking = |reply| Site::new("ranks.test").route("/top.txt", reply);
    let survey = Survey::of([ranking(Reply::text("a.test\n"))]);
    run(&mut survey.command(&["import", "https://ranks.test/top.txt", "--list", "all"])).ok();
    survey.census.run(["schedule", "on", "all"]).ok();
    let _schedules = survey.schedules();
    for reply in
        [Reply::text("a.test\nb.test\n"), Reply::status(404), Reply::text("a.test\n"), Reply::text("c.test\nd.test\n")]
    {
        survey.web.put(ranking(reply));
        survey.web.clear_log();
        survey.miss_ticks("all");
        let queued = "SELECT s.id || ' ' || size FROM scans s JOIN editions e ON e.id = edition_id WHERE state = 'queued' AND s.list_id = 1";
        wait_for("the scheduled scan", || !survey.sql(queued).is_empty());
        let row = survey.sql(queued).remove(0);
        let (scan, size) = row.split_once(' ').unwrap();
        let downloads = survey.web.requests().iter().filter(|request| request.path == "/top.txt").count();
        assert_eq!((size, downloads), ("2", 1));
        survey.census.run(["cancel", scan]).ok();
    }
    assert!(survey.census.run(["lists"]).ok().contains("Not refreshed: the download lacks 2 of the list's 2 members"));
    run(&mut survey.command(&["import", "https://ranks.test/top.txt", "--list", "all"])).ok();
    assert!(!survey.census.run(["lists"]).ok().contains("Not refreshed"));
}

#[test]
fn a_check_goes_ahead_of_a_running_scan() {
    let survey = Survey::of([Site::new("stalls.test").otherwise(Reply::not_found().fault(testweb::Fault::Stall))]);
    survey.web.put(publisher("alpha.test"));
    survey.try_scan(&["--detach"]).ok();
    let _worker = survey.spawn(&["worker", "--concurrency", "1", "--timeout", "600"]);
    wait_for("the scan to fill the worker", || survey.web.request_count() > 0);

    let runtime = Runtime::new().unwrap();
    let store = runtime.block_on(Store::connect(&survey.census.url)).unwrap();
    let id = runtime.block_on(store.queue_check(&"alpha.test".parse().unwrap(), &Plan::default())).unwrap();
    wait_for("the check", || survey.count("checks WHERE state = 'complete'") == 1);
    let report = runtime.block_on(store.reader().check(&id)).unwrap().unwrap().report.unwrap();
    assert_eq!(
        (report.status.as_str(), survey.states(), survey.count("results")),
        ("valid", vec!["running".to_owned()], 0)
    );
}

#[test]
fn a_scan_under_a_clock_that_ran_ahead_stops_neither_history_nor_schedule_nor_alerts() {
    let site = Served::after_a_scan_of([Site::new("alpha.test")]);
    let survey = &site.survey;
    survey.census.run(["schedule", "on", "all"]).ok();
    survey.sql(
        "UPDATE scans SET started_at = started_at + interval '1 year', finished_at = finished_at + interval '1 year';
         UPDATE results SET checked_at = checked_at + interval '1 year';
         UPDATE lists SET last_tick = now() + interval '1 year'",
    );
    wait_for("the gauge", || site.page("/metrics").contains("last_success_timestamp_seconds{list=\"all\"} 0\n"));
    site.next_week([publisher("alpha.test")]);
    assert_eq!(site.column("/changes", "kind"), ["adopted"]);
    assert_eq!(site.api("/domains/alpha.test")["scan"], 2);

    let _schedules = survey.schedules();
    wait_for("the schedule to go back", || survey.count("lists WHERE last_tick > now()") == 0);
}

#[test]
fn a_scheduled_scan_probes_what_the_lists_last_scan_did_unless_told_otherwise() {
    let survey = Survey::of([Site::new("alpha.test")]);
    survey.scan(&["--subdomains", "help", "--paths", "/guide"]);
    let _schedules = survey.schedules();
    for (flags, expected) in [
        (&[][..], json!([["well-known"], ["help"], ["/guide"]])),
        (&["--paths", "none"], json!([["well-known"], ["help"], []])),
    ] {
        survey.census.run([&["schedule", "on", "all"], flags].concat()).ok();
        let before = survey.scans_of("all");
        survey.miss_ticks("all");
        wait_for("the scheduled scan", || survey.scans_of("all") > before);
        let scan = survey.scan(&[]);
        assert_eq!(json!([scan["plan"]["channels"], scan["subdomains"], scan["paths"]]), expected);
    }
}

#[test]
fn the_seeds_of_an_earlier_release_are_renewed_but_an_operators_own_are_kept() {
    for is_bundled in [true, false] {
        let survey = Survey::of([Site::new("alpha.test")]);
        survey.import("seeds", "alpha.test", &["--curated"]);
        survey.sql(&format!("UPDATE lists SET is_bundled = {is_bundled} WHERE name = 'seeds'"));
        let _schedules = survey.schedules();
        survey.let_schedules_look();
        assert_eq!(survey.count("members JOIN targets ON id = target_id WHERE name LIKE '%/docs'") > 0, is_bundled);
    }
}

#[test]
fn a_manifest_and_a_citation_say_where_the_list_came_from() {
    let survey = Survey::of([Site::new("a.test"), Site::new("ranks.test").route("/top.txt", Reply::text("a.test\n"))]);
    run(&mut survey.command(&["import", "https://ranks.test/top.txt?key=hunter2", "--list", "ranked"])).ok();
    run(&mut survey.command(&["scan", "--list", "ranked", "--paths", "/docs"])).ok();
    let site = Served::start(survey, &["--no-worker"]);
    let manifest = site.api("/scans/1/manifest");
    assert_eq!(
        json!([manifest["list"]["url"], manifest["paths"], manifest["version"]]),
        json!(["https://ranks.test/top.txt", ["/docs"], env!("CARGO_PKG_VERSION")])
    );
    let citation = site.words_of("/cite", "pre");
    assert!(citation.contains("the root, /docs; list from https://ranks.test/top.txt, fetched 20"), "{citation}");
    assert!(!citation.contains("hunter2"));
}
