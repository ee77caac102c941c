//! `rejudge`.

use serde_json::json;
use testweb::Site;
use testweb::build::Skill;

use crate::support::{Survey, publisher};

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

    let rejudged = survey.rejudge("latest");
    assert_eq!([&rejudged["changed"], &rejudged["unchanged"], &rejudged["without_evidence"]], [1, 2, 0]);
    let revision = json!({"target": "alpha.test", "original": "broken", "revised": "valid", "codes_added": [], "codes_removed": []});
    assert_eq!(rejudged["revisions"], json!([revision]));
    assert_eq!(survey.rejudge("1"), rejudged);
    assert_eq!((survey.count("rejudged"), survey.web.request_count()), (3, 0));
    assert_eq!(survey.reports(), original);
    assert!(survey.census.run(["rejudge", "--scan", "9"]).failed(1).contains("no scan 9"));
}
