//! Rejudging and pruning.

use serde_json::json;

use super::*;

fn rejudge(survey: &Survey, scan: &str) -> Value {
    serde_json::from_str(&survey.census.run(["rejudge", "--scan", scan, "--format", "json"]).ok()).unwrap()
}

#[test]
fn rejudging_needs_no_network_and_keeps_the_original() {
    let packed = Site::new("packed.test").publishing(&[Skill::new("tides").file("notes.md", "\0notes")]);
    let served = Site::new("served.test").serving_mcp(testweb::mcp::Server::new(&[Skill::new("tides")]));
    let survey = Survey::of([publisher("alpha.test"), packed, served, Site::new("plain.test")]);
    survey.scan(&["--channels", "well-known,mcp"]);
    // As if an earlier ruleset had judged one of them wrongly.
    survey.sql(
        r#"UPDATE scans SET ruleset = 0;
           UPDATE reports SET hash = '\x00', status = 'broken', body = replace(body, '"status":"valid"', '"status":"broken"')
           WHERE id = (SELECT report_id FROM results JOIN targets t ON t.id = target_id WHERE name = 'alpha.test')"#,
    );
    let original = survey.reports();
    survey.web.clear_log();

    let rejudged = rejudge(&survey, "latest");
    assert_eq!([&rejudged["changed"], &rejudged["unchanged"], &rejudged["without_evidence"]], [1, 2, 0]);
    let revision = json!({"target": "alpha.test", "original": "broken", "revised": "valid", "codes_added": [], "codes_removed": []});
    assert_eq!(rejudged["revisions"], json!([revision]));
    assert_eq!(rejudge(&survey, "1"), rejudged);
    assert_eq!((survey.count("rejudged"), survey.web.request_count()), (3, 0));
    assert_eq!(survey.reports(), original);
    assert!(survey.census.run(["rejudge", "--scan", "9"]).failed(1).contains("no scan 9"));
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
    assert_eq!([&rejudge(&survey, "1")["without_evidence"], &rejudge(&survey, "2")["unchanged"]], [1, 2]);
}
