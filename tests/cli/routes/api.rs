use reqwest::Method;
use serde_json::{Value, json};
use skillcensus_verify::model::{Acceptance, Client, ExposureKind};
use skillcensus_verify::rules::RULES;
use testweb::Site;
use testweb::build::{Skill, digest};
use testweb::mcp::Server;

use crate::support::{Served, Survey, tides, two_weeks};

/// Puts `name` in place of each `enum` that lists exactly `values`, and gives how many there were.
fn replace_enum(json: &mut Value, values: &Value, name: &str) -> usize {
    if json.get("enum") == Some(values) {
        json["enum"] = json!(name);
        return 1;
    }
    match json {
        Value::Object(fields) => fields.values_mut().map(|field| replace_enum(field, values, name)).sum(),
        Value::Array(items) => items.iter_mut().map(|item| replace_enum(item, values, name)).sum(),
        _ => 0,
    }
}

#[test]
fn the_openapi_document_is_as_published() {
    let site = Served::start(Survey::of([Site::new("plain.test")]), &[]);
    let mut document = site.get("/api/openapi.json").json();
    // These lists are compared with their registries and left out of the snapshot, so that it survives a new rule or
    // client. A list that differs from its registry is not replaced, and so fails the snapshot.
    let verdicts = |client| Acceptance::ALL.iter().map(move |verdict| format!("{client}:{verdict}"));
    for (name, values) in [
        ("every finding code", RULES.iter().map(|rule| rule.code).collect()),
        ("every client", json!(Client::ALL)),
        ("every CLIENT:VERDICT", Client::ALL.iter().flat_map(verdicts).collect()),
        ("every kind of exposure", json!(ExposureKind::ALL)),
    ] {
        assert!(replace_enum(&mut document, &values, name) > 0, "the document does not list {name}");
    }
    let text = format!("{document:#}");
    for name in text.split("\"#/components/schemas/").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(document["components"]["schemas"].get(name).is_some(), "{name} is named and not defined");
    }
    let severities = &document["components"]["schemas"]["Severity"]["enum"];
    assert!(site.column("/rules", "severity").iter().all(|word| severities.as_array().unwrap().contains(&json!(word))));
    insta::assert_snapshot!("openapi", text);
}

#[test]
fn results_are_filtered_and_paged() {
    let site = Served::start(two_weeks(), &["--no-worker"]);
    assert_eq!(site.column("/scans", "id"), ["2", "1"]);
    let counts = json!({"valid": 2, "broken": 2, "legacy": 1, "absent": 3, "unreachable": 1});
    assert_eq!(site.api("/scans/latest")["counts"], counts);
    let filters: [(&str, &[&str]); 13] = [
        ("status=broken", &["breaks.test", "odd.test"]),
        ("status=&code=digest-mismatch", &["breaks.test"]),
        ("cause=earlier-version", &["breaks.test"]),
        ("status=valid&cause=earlier-version", &[]),
        ("tld=.Example", &["hostile.example", "quiet.example"]),
        ("band=1k-10k&status=absent", &["server.test", "plain.test", "quiet.example"]),
        ("mcp=serves-skills", &["server.test"]),
        ("q=O", &["hostile.example", "odd.test", "old.test"]),
        ("q=https://plain.test/", &["plain.test"]),
        ("stratum=link", &[]),
        ("conclusive=false", &["gone.test"]),
        ("generated=true", &["hostile.example"]),
        ("generated=false&status=valid", &["edits.test"]),
    ];
    // The store picks its query by how many results match, so each filter is tried with few matches and with many.
    for inflation in [1, 100_000] {
        site.survey.sql(&format!("UPDATE cohorts SET targets = targets * {inflation}"));
        assert_eq!(site.column("/scans/2/results", "rank").len(), 9);
        for (filter, targets) in filters {
            assert_eq!(site.column(&format!("/scans/2/results?{filter}"), "target"), targets, "{filter}");
        }
    }
    assert_eq!(site.column("/domains?q=o", "status"), ["valid", "broken", "legacy"]);
    assert_eq!(site.column("/scans/2/tlds", "tld"), ["test", "example"]);
    assert_eq!(site.column("/scans/2/counts/status", "value"), ["absent", "broken", "valid", "legacy", "unreachable"]);
    site.survey.sql("UPDATE scans SET state = 'running' WHERE id = 2");
    assert_eq!(site.column("/scans/2/counts/status", "value"), ["absent", "broken", "legacy", "unreachable", "valid"]);
    site.survey.sql("UPDATE cohorts SET stratum = 'link' WHERE 'status:legacy' = ANY (facets)");
    assert_eq!(site.column("/scans/2/results?stratum=link", "target"), ["old.test"]);
}

#[test]
fn history_leads_to_changes_versions_and_diffs() {
    let site = Served::start(two_weeks(), &[]);
    assert_eq!(site.column("/domains/breaks.test/history", "status"), ["broken", "valid"]);
    assert_eq!(site.api("/domains/breaks.test/scans/1")["status"], "valid");
    assert_eq!(site.column("/changes?target=breaks.test", "kind"), ["served-changed", "broke"]);
    assert_eq!(site.column("/lists/all/trends/cause", "counts"), [r#"{"earlier-version":1}"#, "{}"]);
    let change = &site.api("/scans/2/changes?kind=skill-changed")["data"][0];
    assert_eq!((&change["target"], &change["version"]), (&json!("edits.test"), &json!(2)));

    let skill = format!("/skills/{}", change["skill_id"]);
    assert_eq!(site.column(&format!("{skill}/versions"), "number"), ["2", "1"]);
    let diff = site.api(&format!("{skill}/versions/2/diff"));
    let added = json!({"before": null, "after": 6, "text": "Read the almanac.\n"});
    assert_eq!(diff["data"][0]["hunks"][0].as_array().unwrap().last(), Some(&added));
    let position = &site.column(&format!("{skill}/versions/1/files"), "position")[0];
    assert!(site.api(&format!("{skill}/versions/1/files/{position}"))["text"].as_str().unwrap().contains("the table"));

    let sorted = |filter: &str| {
        let mut targets = site.column(&format!("/skills?{filter}"), "target");
        targets.sort();
        targets
    };
    assert_eq!(sorted("q=almanacs"), ["edits.test", "old.test"]);
    assert_eq!(
        sorted(&format!("content={}", site.api(&skill)["content"].as_str().unwrap())),
        ["edits.test", "old.test"]
    );
    assert_eq!(sorted("name_shared=true"), ["breaks.test", "edits.test", "odd.test", "old.test"]);
    assert_eq!(sorted("exposure=scripts"), ["hostile.example"]);
    assert_eq!(sorted("channel=mcp&q=bert"), ["server.test"]);

    site.survey.import("all", "edits.test\nserver.test\nplain.test\n", &[]);
    site.survey.scan(&[]);
    assert_eq!(sorted("scan=2").len(), site.api("/scans/2")["totals"]["skills"]["listed"]);
    assert_eq!(sorted("scan=2&channel=mcp"), ["server.test"]);
    assert_eq!(sorted("scan=3&channel=well-known"), ["edits.test"]);
    assert!(sorted("scan=3&name_shared=true").is_empty());
    // The skill of breaks.test failed its digest in that scan, and so had no content to compare.
    assert_eq!(sorted("scan=2&name_shared=true"), ["edits.test", "odd.test", "old.test"]);
    assert_eq!(site.api("/scans/2")["totals"]["skills"]["name_shared"], 3);
}

#[test]
fn a_search_gives_names_first_and_then_mentions_however_far_apart() {
    let skill = |n: usize| {
        Skill::new(&format!("skill-{n:02}")).body(if [0, 1, 2, 3, 4, 69].contains(&n) { "Yarn." } else { "Rope." })
    };
    let skills = Vec::from_iter((0..70).map(skill).chain([Skill::new("yarn")]));
    let site = Served::start(Survey::of([Site::new("many.test").publishing(&skills)]), &["--no-worker"]);
    site.survey.scan(&[]);
    let found = ["yarn", "skill-00", "skill-01", "skill-02", "skill-03", "skill-04", "skill-69"];
    assert_eq!(site.column("/skills?q=yarn", "name"), found);
    assert_eq!(site.column("/skills?q=rope", "name").len(), 64);
}

#[test]
fn a_name_is_shared_only_if_another_site_has_other_content() {
    let twofold = Site::new("both.test").publishing(&[tides("One.")]).serving_mcp(Server::new(&[tides("Two.")]));
    let site = Served::start(Survey::of([twofold]), &["--no-worker"]);
    site.survey.scan(&["--channels", "well-known,mcp"]);
    assert_eq!(site.column("/skills", "channel").len(), 2);
    assert!(site.column("/skills?name_shared=true", "target").is_empty());

    site.survey.web.put(Site::new("copy.test").publishing(&[tides("One.")]));
    site.survey.import("all", "copy.test", &[]);
    site.survey.scan(&[]);
    assert_eq!(site.column("/skills?name_shared=true", "target"), ["both.test", "both.test", "copy.test"]);
}

#[test]
fn a_rejudged_report_stands_beside_its_original() {
    let site = Served::start(two_weeks(), &[]);
    site.survey.sql(
        "INSERT INTO rejudged (scan_id, target_id, ruleset, report_id)
         SELECT 1, target_id, 99, report_id FROM results WHERE scan_id = 2 AND evidence_id IS NOT NULL",
    );
    assert_eq!(site.column("/scans/1/rejudged", "differing"), ["2"]);
    assert_eq!(site.column("/scans/1/rejudged/99?differs=true", "status"), ["valid", "broken"]);
    assert_eq!(site.api("/domains/breaks.test/scans/1?ruleset=99")["status"], "broken");
    assert_eq!(site.api("/domains/breaks.test/scans/1")["status"], "valid");
    assert_eq!(site.get("/api/v1/domains/breaks.test/scans/1?ruleset=98").status, 404);
    assert!(site.page("/domains/breaks.test/scans/1?ruleset=99").contains("said <b>valid</b>"));
    assert!(site.page("/scans/1").contains("/scans/1/rejudged/99"));
}

#[test]
fn every_mistake_is_a_problem_document() {
    let site = Served::start(Survey::of([Site::new("plain.test")]), &[]);
    site.survey.scan(&[]);
    for (path, status, names) in [
        ("/scans?limit=0", 400, "limit"),
        ("/scans?limit=x", 400, "limit"),
        ("/scans?cursor=-1", 400, "cursor"),
        ("/scans?list=%00", 400, "NUL"),
        ("/scans/1/results?status=fine", 400, "valid"),
        ("/scans/1/results?code=digest", 400, "digest-mismatch"),
        ("/scans/1/results?staus=valid", 400, "staus"),
        ("/scans/99999999999", 400, "number"),
        ("/scans/7", 404, "scan"),
        ("/scans/1/downloads/all.xls", 404, "parquet"),
        ("/domains/localhost", 400, "single label"),
        ("/domains/never.test/history", 404, "never.test"),
        ("/changes?list=al", 404, "list"),
        ("/scans/1/changes?target=plane.test", 404, "target"),
        ("/changes?since=-9999-01-01", 400, "since"),
        ("/scans/1/results?cursor=1~2", 400, "another scan"),
        ("/nothing", 404, "nothing"),
        ("/checks", 405, "GET"),
    ] {
        let answer = site.get(&format!("/api/v1{path}"));
        assert_eq!((answer.status, answer.header("content-type")), (status, "application/problem+json"), "{path}");
        assert!(answer.json()["detail"].as_str().unwrap().contains(names), "{path}: {}", answer.text());
    }
}

#[test]
fn answers_can_be_revalidated_compressed_and_read_from_anywhere() {
    let site = Served::start(Survey::of([Site::new("plain.test")]), &[]);
    let with = |name, value: &str| site.send(site.request(Method::GET, "/api/v1/lists").header(name, value));
    let first = with("origin", "https://reader.example");
    assert_eq!(first.header("access-control-allow-origin"), "*");
    assert_eq!(with("if-none-match", first.header("etag")).status, 304);
    assert_eq!(with("accept-encoding", "gzip").body[..2], [0x1f, 0x8b]);
    site.survey.scan(&[]);
    assert_eq!(with("if-none-match", first.header("etag")).status, 200);
}

#[test]
fn downloads_fit_the_manifest() {
    let site = Served::start(two_weeks(), &["--data-licence", "CC0-1.0"]);
    let manifest = site.api("/scans/2/manifest");
    assert_eq!((&manifest["licence"], manifest["files"].as_array().unwrap().len()), (&json!("CC0-1.0"), 9));
    let routes = &site.get("/api/openapi.json").json()["paths"];
    let documented = &routes["/api/v1/scans/{id}/downloads/{file}"]["get"]["responses"]["200"]["content"];
    for file in manifest["files"].as_array().unwrap() {
        let name = file["name"].as_str().unwrap();
        let download = site.get(&format!("/api/v1/scans/2/downloads/{}", name.trim_start_matches("scan-2-")));
        assert_eq!(digest(&download.body), file["sha256"], "{name}");
        assert_eq!(download.header("content-disposition"), format!("attachment; filename=\"{name}\""));
        assert!(documented.get(download.header("content-type").split(';').next().unwrap()).is_some(), "{name}");
    }
    site.survey.sql("UPDATE scans SET state = 'cancelled' WHERE id = 1");
    assert_eq!(site.get("/api/v1/scans/1/downloads/domains.csv").status, 409);
}

#[test]
fn paging_the_latest_scan_stays_with_the_scan_of_the_first_page() {
    let site = Served::after_a_scan_of(["a.test", "b.test", "c.test"].map(Site::new));
    let page_after =
        |page: &Value| site.api(&format!("/scans/latest/results?limit=1&cursor={}", page["next"].as_str().unwrap()));
    let first = site.api("/scans/latest/results?limit=1");
    site.next_week([]);
    let second = page_after(&first);
    assert_eq!([&second["data"][0]["scan"], &page_after(&second)["data"][0]["scan"]], [1, 1]);
    assert_eq!(site.column("/scans/latest/results", "scan"), ["2"; 3]);
}
