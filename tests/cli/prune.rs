//! Pruning drops rows, says so, and changes no figure.

use serde_json::Value;
use testweb::Site;
use testweb::build::Skill;

use crate::support::{STUDY_FLAGS, Served, Survey, four_weeks, publisher, tides};

const PRUNE: [&str; 3] = ["prune", "--results-older-than", "0"];

/// All that is published of these scans but their rows, and but for the times of day.
fn figures(site: &Served, scans: &[u32]) -> Vec<Value> {
    let mut all =
        vec![site.column("/lists/all/panel", "publishing").into(), site.column("/lists/all/panel", "size").into()];
    for &scan in scans {
        all.push(site.api(&format!("/scans/{scan}"))["totals"].take());
        all.push(site.changes_of(scan).into());
        all.extend(
            ["counts/status", "counts/code", "tlds", "fields", "lifetimes"]
                .map(|it| site.api(&format!("/scans/{scan}/{it}"))),
        );
    }
    all
}

#[test]
fn a_pruned_scan_keeps_its_figures_and_publishers_and_says_what_it_lacks() {
    let site = four_weeks();
    let census = &site.survey.census;
    let (before, whole) = (figures(&site, &[1, 2, 3, 4]), site.get("/api/v1/scans/1/downloads/domains.csv"));
    assert_eq!(site.api("/scans/1/manifest")["files"][0]["rows"], 7);
    assert!(census.run(["prune", "--results-older-than", "1"]).ok().starts_with("No scan is left"));
    assert!(census.run([&PRUNE[..], &["--dry-run"]].concat()).ok().starts_with("Would drop 1 results of scan 1."));
    census.run(["prune", "--older-than", "365"]).ok();
    assert_eq!(site.survey.count("results"), 45);

    // The newest complete scan stays whole, and the unfinished one is left alone.
    assert_eq!(
        census.run(PRUNE).ok(),
        [1, 2, 3, 5].map(|scan| format!("Dropped 1 results of scan {scan}.\n")).concat()
    );
    assert_eq!((site.survey.count("results"), figures(&site, &[1, 2, 3, 4])), (41, before));
    assert!(census.run(PRUNE).ok().starts_with("No scan is left"));
    census.run(["rejudge", "--scan", "1"]).ok();
    assert_eq!(site.column("/domains/late.test/history", "status"), ["legacy", "legacy", "absent", "absent"]);
    assert_eq!(site.column("/domains/walled.test/history", "scan"), ["4"]);
    assert_eq!(site.column("/scans/1/results?status=absent", "target"), ["late.test", "server.test"]);

    for (scan, is_pruned) in [(1, true), (4, false)] {
        for route in ["", "/results", "/manifest"] {
            assert_eq!(site.api(&format!("/scans/{scan}{route}"))["pruned_at"].is_string(), is_pruned, "{route}");
        }
        for page in ["/scans/", "/?scan=", "/adoption?scan=", "/domains?scan=", "/cite?scan=", "/panel?to=4&scan="] {
            assert_eq!(site.page(&format!("{page}{scan}")).contains("was pruned on"), is_pruned, "{page}");
        }
    }
    let gone = site.get("/domains/walled.test/scans/1");
    assert!(gone.status == 404 && gone.text().contains("was pruned"));
    let download = site.get("/api/v1/scans/1/downloads/domains.csv");
    assert!(download.header("content-disposition").contains("scan-1-domains-pruned.csv"));
    assert!(download.header("etag") != whole.header("etag") && !download.text().contains("walled.test"));
    assert_eq!(site.api("/scans/1/manifest")["files"][0]["rows"], 6);
    assert!(census.run(["export", "--scan", "1"]).stderr.contains("was pruned"));
    assert!(census.run(["scans"]).ok().contains("pruned on"));
}

#[test]
fn what_follows_pruning_comes_out_as_it_would_have_without() {
    let [pruned, whole] = [true, false].map(|is_pruned| {
        let site = four_weeks();
        let (survey, census) = (&site.survey, &site.survey.census);
        if is_pruned {
            census.run(PRUNE).ok();
        }
        // Scan 3 is then compared with scan 1, and both may be pruned.
        census.run(["retract", "2", "--reason", "a test"]).ok();
        census.run(["retract", "4", "--reason", "a test"]).ok();
        // Only pruned scans have now seen this site without an index.
        survey.web.put(Site::new("walled.test").publishing(&[tides("At last.")]));
        survey.scan(STUDY_FLAGS);
        assert!(site.changes_of(6).iter().any(|change| change.starts_with("walled.test well-known adopted")));
        census.run(["exclude", "walled.test", "--purge"]).ok();
        assert!(!site.page("/api/v1/scans/6/downloads/domains.csv").contains("walled"));
        figures(&site, &[1, 3, 6])
    });
    assert_eq!(pruned, whole);
}

#[test]
fn pruning_drops_only_bodies_that_no_recent_scan_met() {
    let archive = |text| Site::new("changes.test").publishing(&[Skill::new("winds").file("notes.md", text)]);
    let survey = Survey::of([archive("old"), publisher("steady.test")]);
    survey.scan(&[]);
    survey.sql("UPDATE evidence SET last_seen_at = now() - interval '40 days'");
    survey.web.put(archive("new"));
    survey.scan(&[]);
    let (bodies, export) = (survey.count("bodies"), survey.census.run(["export", "--scan", "1"]).ok());

    assert!(survey.census.run(["prune"]).ok().starts_with("Dropped 0 sets"));
    let forecast = survey.census.run(["prune", "--older-than", "30", "--dry-run"]).ok();
    assert!(forecast.starts_with("Would drop 1 sets of evidence, 2 bodies"), "the old index and archive: {forecast}");
    assert_eq!(survey.count("bodies"), bodies);
    survey.census.run(["prune", "--older-than", "30"]).ok();
    assert_eq!(survey.count("bodies"), bodies - 2);

    assert_eq!(survey.census.run(["export", "--scan", "1"]).ok(), export);
    assert_eq!(survey.count("snapshot_files WHERE sha256 NOT IN (SELECT sha256 FROM bodies)"), 0);
    assert_eq!([&survey.rejudge("1")["without_evidence"], &survey.rejudge("2")["unchanged"]], [1, 2]);
}
