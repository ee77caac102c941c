use serde_json::{Value, json};

use crate::support::four_weeks;

#[test]
fn panels_lifetimes_and_fields_count_every_site_and_only_complete_scans() {
    let site = four_weeks();
    let panel =
        |range: &str| ["publishing", "size"].map(|it| site.column(&format!("/lists/all/panel?{range}"), it).join(" "));
    assert_eq!(panel(""), ["6 6 7 7", "8 8 8 8"]);
    assert_eq!(panel("from=3&to=4"), ["7 7", "9 9"]);
    for wrong in ["from=4&to=2", "to=5", "from=99"] {
        assert_eq!(site.get(&format!("/api/v1/lists/all/panel?{wrong}")).status, 400, "{wrong}");
    }
    assert!(site.page("/figures/long-panel.csv?weeks=1").contains(",9,7,"));
    for (figure, scans) in [("long-panel", "1234"), ("panel", "432")] {
        let csv = site.page(&format!("/figures/{figure}.csv"));
        assert_eq!(String::from_iter(csv.lines().skip(1).map(|row| &row[..1])), scans, "{csv}");
    }

    let mismatch = |scan: u32| {
        let all = site.api(&format!("/scans/{scan}/lifetimes"))["data"].take();
        all.as_array().unwrap().iter().find(|it| it["code"] == "digest-mismatch").cloned().unwrap_or_default()
    };
    let counts = |it: Value| json!([it["fixed"], it["unfixed"], it["of_unknown_age"], it["median_days"]]);
    assert_eq!(counts(mismatch(3)), json!([1, 2, 1, null]));
    assert_eq!(counts(mismatch(4)), json!([2, 1, 1, 14]));
    assert!((mismatch(4)["curve"][1]["surviving"]["share"].as_f64().unwrap() - 1.0 / 3.0).abs() < 1e-9);
    assert!(mismatch(5).is_null() && mismatch(6).is_null());
    assert!(site.page("/figures/lifetimes.csv").contains("digest-mismatch,well-known,2,1,0,1,14,"));
    assert!(site.page("/failures/digest-mismatch").contains("How long it lasts"));

    // Of the two that were fixed, one has opted out since.
    let fixed = site.page("/failures/digest-mismatch/faults?scan=4&group=fixed");
    assert!(fixed.contains("<b>1 fault</b>") && fixed.contains("count 1 more") && fixed.contains("quick.test/scans/3"));
    let oldest = site.page("/failures/digest-mismatch/faults?scan=4&min_days=14");
    assert!(oldest.contains("never.test") && !oldest.contains("quick.test"));
    let publishers = site.page("/panel?from=1&to=4&scan=2&publishing=true");
    assert!(publishers.contains("<b>4 domains</b>") && publishers.contains("count 2 more"));
    assert!(![fixed, oldest, publishers].iter().any(|page| page.contains("secret")));
    assert_eq!(["/panel?from=3&scan=2", "/panel?scan=5"].map(|path| site.get(path).status), [400, 404]);

    assert_eq!(site.column("/scans/4/fields", "value"), ["frontmatter:version", "entry:tags", "index:publisher"]);
    assert_eq!(site.column("/scans/4/results?field=entry:tags", "target"), ["tagged.test"]);
    assert!(site.page("/figures/fields.csv").contains("frontmatter:version,2"));

    // A database from before these figures has no member sets.
    let before = (panel(""), mismatch(4));
    site.survey.sql("DELETE FROM member_sets; DELETE FROM fault_lifetimes");
    site.survey.census.run(["lists"]).ok();
    assert_eq!((panel(""), mismatch(4)), before);

    site.survey.census.run(["retract", "3", "--reason", "a test"]).ok();
    assert_eq!(panel("")[0], "6 6 7");
    assert_eq!(mismatch(4)["curve"].as_array().unwrap().len(), 1);
}
