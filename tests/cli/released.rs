//! What a released version stored opens whole.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};
use testweb::build::{Skill, digest};
use testweb::mcp::Server;
use testweb::{Network, Site, TestWeb};

use crate::support::{Census, Served, Survey, run, tides, words};

const BOTH_CHANNELS: [&str; 2] = ["--channels", "well-known,mcp"];
/// One for each format of the database.
const DUMPS: [&str; 2] = ["0.1.0.sql", "0.1.0-format-2.sql"];

fn charts(week: u32) -> Skill {
    let skill = Skill::new("charts").file("references/ports.md", format!("Ports of week {week}: Tromsø.\n"));
    let skill = skill.file("logo.png", *b"\x89PNG\xff\0");
    if week == 1 { skill } else { skill.file("scripts/plot.sh", "#!/bin/sh\necho plot\n") }
}

fn berths(week: u32) -> Skill {
    Skill::new("berths").body(&format!("Moor at pier {week}."))
}

/// The web in the two weeks of the dump.
fn sites(week: u32) -> Vec<Site> {
    let (table, almanac) = (|| tides("Read the table."), || tides("Read the almanac."));
    let publisher = |host| Site::new(host).publishing(&[table()]);
    let drifted = |host| publisher(host).route(&table().path(), almanac().artifact());
    let legacy = |host, skill| Site::new(host).publishing_legacy(&[skill]);
    let by_week = |first, second| if week == 1 { first } else { second };
    vec![
        by_week(Site::new("adopts.test"), publisher("adopts.test")),
        Site::new("archive.test").publishing(&[charts(week)]),
        by_week(publisher("breaks.test"), drifted("breaks.test")),
        Site::new("gone.test").network(Network::NoSuchName),
        legacy("legacy.example", if week == 1 { table() } else { almanac() }),
        by_week(drifted("mends.test"), publisher("mends.test")),
        by_week(legacy("migrates.test", table()), publisher("migrates.test")),
        Site::new("private.test").publishing(&[Skill::new("secrets").body(&format!("Hush {week}."))]),
        Site::new("server.test").serving_mcp(Server::new(&[berths(week)])),
        by_week(publisher("swaps.test"), Site::new("swaps.test").publishing(&[Skill::new("winds")])),
        by_week(publisher("withdraws.test"), Site::new("withdraws.test")),
    ]
}

#[test]
#[ignore = "writes a new dump: see tests/released/README.md"]
fn write_a_dump() {
    let survey = Survey { census: Census::new(), web: TestWeb::with(sites(1)) };
    let ranked: String = (1..).zip(sites(1)).map(|(at, site)| format!("{},{}\n", at * 200, site.host)).collect();
    survey.import("all", &format!("rank,domain\n{ranked}"), &[]);
    survey.scan(&BOTH_CHANNELS);
    sites(2).into_iter().for_each(|site| survey.web.put(site));
    survey.scan(&BOTH_CHANNELS);
    survey.census.run(["rejudge", "--scan", "1"]).ok();
    let site = Served::start(survey, &[]);
    site.check("breaks.test");
    site.survey.census.run(["exclude", "private.test", "--reason", "asked by mail"]).ok();
    site.process.signal("TERM");
    site.process.exit_code();

    let flags = ["--inserts", "--no-owner", "--no-privileges", &site.survey.census.url];
    let dump = run(Command::new("pg_dump").args(flags)).ok();
    // Only psql understands the lines that start with a backslash.
    let sql: String = dump.split_inclusive('\n').filter(|line| !line.starts_with('\\')).collect();
    std::fs::write(std::env::var("DUMP").unwrap(), sql).unwrap();
}

/// No command has opened it yet.
fn restore(dump: &str) -> Survey {
    let survey = Survey { census: Census::new(), web: TestWeb::with(sites(2)) };
    survey.sql(&std::fs::read_to_string(format!("{}/tests/released/{dump}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    survey
}

fn restored(dump: &str) -> Served {
    Served::start(restore(dump), &["--no-worker"])
}

impl Served {
    fn printed_json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.survey.census.run([args, &["--format", "json"]].concat()).ok()).unwrap()
    }
}

/// Each target that is shown, with its rank and its status in the two scans.
const STATUSES: [(&str, u32, [&str; 2]); 10] = [
    ("adopts.test", 200, ["absent", "valid"]),
    ("archive.test", 400, ["valid", "valid"]),
    ("breaks.test", 600, ["valid", "broken"]),
    ("gone.test", 800, ["unreachable", "unreachable"]),
    ("legacy.example", 1000, ["legacy", "legacy"]),
    ("mends.test", 1200, ["broken", "valid"]),
    ("migrates.test", 1400, ["legacy", "valid"]),
    ("server.test", 1800, ["absent", "absent"]),
    ("swaps.test", 2000, ["valid", "valid"]),
    ("withdraws.test", 2200, ["valid", "absent"]),
];

#[test]
fn scans_keep_their_totals() {
    for site in DUMPS.map(restored) {
        assert_eq!(site.rows("/lists", &["name", "size", "curated", "latest_scan"]), ["all 11 false 2"]);
        let scans = ["id", "state", "checked", "counts/valid", "counts/broken", "counts/legacy", "counts/absent"];
        assert_eq!(site.rows("/scans", &scans), ["1 complete 11 5 1 2 2", "2 complete 11 6 1 1 2"]);
        let totals = &site.api("/scans/2")["totals"];
        let funnel = ["listed", "conclusive", "publishing", "well_formed", "verified", "installable"];
        assert_eq!(words(&totals["funnel"], &funnel), "11 10 8 7 6 7");
        assert_eq!(words(&totals["bands"]["1-1k"]["funnel"], &funnel), "5 4 4 3 2 3");
        assert_eq!(words(&totals["adoption"], &["count", "denominator", "share"]), "8 10 0.8");
        assert_eq!(
            words(&totals["panel"], &["previous_scan", "size", "publishing_before", "publishing_now"]),
            "1 10 8 8"
        );
        assert_eq!(
            words(totals, &["mcp/serving", "skills/listed", "skills/over_mcp", "skills/name_shared"]),
            "1 9 1 4"
        );
        assert_eq!(
            site.rows("/scans/2/tlds", &["tld", "funnel/listed", "funnel/publishing"]),
            ["example 1 1", "test 10 7"]
        );
        assert!(site.rows("/scans/2/failures", &["code", "domains"]).contains(&"digest-mismatch 1".to_owned()));
        assert_eq!(
            site.rows("/lists/all/trends/cause", &["scan", "counts"]),
            [r#"1 {"unknown":1}"#, r#"2 {"earlier-version":1}"#]
        );
        assert_eq!(site.survey.census.run(["scans"]).ok().matches("complete").count(), 2);
        assert!(site.page("/scans/1").contains("all") && site.page("/domains/archive.test").contains("charts"));
    }
}

/// The release counted a skill over MCP, and its site, as rejected by the clients that do not speak MCP.
#[test]
fn the_upgrade_corrects_the_counts_of_clients_and_each_opens_its_rows() {
    for site in DUMPS.map(restored) {
        for (scan, by_opencode, broken) in [(1, [2, 6], "mends.test"), (2, [1, 7], "breaks.test")] {
            let clients = &site.api(&format!("/scans/{scan}"))["totals"]["skills"]["clients"];
            assert_eq!(clients["skills-cli"], json!({"accepts": 7, "rejects": 1}));
            assert_eq!(clients["opencode"], json!({"accepts": by_opencode[0], "rejects": by_opencode[1]}));
            assert_eq!(clients["claude-api"], json!({"accepts": 8, "uncertain": 1}));
            let domains = site.rows(&format!("/scans/{scan}/counts/client"), &["value", "domains"]);
            assert!(domains.contains(&"skills-cli:rejects 1".to_owned()), "{domains:?}");
            for path in [
                format!("/scans/{scan}/results?client=skills-cli:rejects"),
                format!("/scans/{scan}/results?fault=well-known:digest-mismatch"),
                format!("/skills?scan={scan}&client=skills-cli:rejects"),
            ] {
                assert_eq!(site.column(&path, "target"), [broken], "{path}");
            }
            assert_eq!(site.column(&format!("/scans/{scan}/results?mcp=only"), "target"), ["server.test"]);
            let skills = site.page(&format!("/skills?scan={scan}"));
            assert!(skills.contains("<b>8 skills</b>") && skills.contains("count 1 more"), "{skills}");
        }
    }
}

#[test]
fn every_report_is_served_and_exported() {
    for site in DUMPS.map(restored) {
        for (scan, week) in [("1", 0), ("2", 1)] {
            let export = |format| site.survey.census.run(["export", "--scan", scan, "--format", format]).ok();
            let exported: Vec<Value> =
                export("jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
            let expected = STATUSES.map(|(target, rank, statuses)| format!("{target} {rank} {}", statuses[week]));
            assert_eq!(Vec::from_iter(exported.iter().map(|row| words(row, &["target", "rank", "status"]))), expected);
            assert_eq!(site.rows(&format!("/scans/{scan}/results"), &["target", "rank", "status"]), expected);
            for (row, (target, ..)) in exported.iter().zip(STATUSES) {
                let served = site.api(&format!("/domains/{target}/scans/{scan}"));
                let parts = ["status", "findings", "skills", "indexes", "mcp", "requests"];
                assert_eq!(words(&served, &parts), words(row, &parts), "{target}");
            }
            assert_eq!(export("csv").lines().count(), 1 + STATUSES.len());
            let parquet = site.get(&format!("/api/v1/scans/{scan}/downloads/domains.parquet"));
            let manifest = site.api(&format!("/scans/{scan}/manifest"));
            assert!(manifest["files"].as_array().unwrap().iter().any(|file| file["sha256"] == digest(&parquet.body)));
        }
        for (target, _, [first, second]) in STATUSES {
            assert_eq!(site.column(&format!("/domains/{target}/history"), "status"), [second, first]);
        }
        let finding = ["findings/0/code", "findings/0/skill", "findings/0/cause"];
        assert_eq!(words(&site.api("/domains/breaks.test"), &finding), "digest-mismatch tides earlier-version");
        assert_eq!(words(&site.api("/domains/gone.test"), &finding), "dns-not-found");
        let endpoint = words(&site.api("/domains/server.test"), &["mcp/0/endpoint", "mcp/0/status"]);
        assert_eq!(endpoint, "https://server.test/mcp serves-skills");
        assert_eq!(site.column("/scans/2/results?code=digest-mismatch", "target"), ["breaks.test"]);
        assert_eq!(site.column("/domains?q=s.te", "target").len(), 6);

        let check = site.api(&format!("/checks/{}", site.survey.sql("SELECT id FROM checks")[0]));
        assert_eq!(words(&check, &["target", "state", "report/status"]), "breaks.test complete broken");
        assert_eq!(words(&check["report"], &finding), "digest-mismatch tides earlier-version");
    }
}

#[test]
fn changes_skills_and_their_texts_are_all_there() {
    let site = restored(DUMPS[0]);
    assert!(site.changes_of(1).is_empty());
    assert_eq!(
        site.changes_of(2),
        [
            "adopts.test well-known adopted absent to valid",
            "archive.test well-known exposure-added charts 2 scripts",
            "archive.test well-known skill-changed charts 2",
            "breaks.test well-known broke valid to broken",
            "legacy.example well-known skill-changed tides 2",
            "mends.test well-known fixed broken to valid",
            "migrates.test well-known migrated legacy to valid",
            "server.test mcp skill-changed berths 2",
            "swaps.test well-known skill-added winds 1",
            "swaps.test well-known skill-removed tides",
            "withdraws.test well-known withdrawn valid to absent",
        ]
    );
    assert_eq!(
        site.rows("/skills", &["target", "name", "source", "digest", "versions", "listed"]),
        [
            "adopts.test tides agent-skills verified 1 true",
            "archive.test charts agent-skills verified 2 true",
            "breaks.test tides agent-skills mismatch 1 true",
            "legacy.example tides skills none 2 true",
            "mends.test tides agent-skills verified 1 true",
            "migrates.test tides agent-skills verified 1 true",
            "server.test berths mcp verified 2 true",
            "swaps.test tides agent-skills verified 1 false",
            "swaps.test winds agent-skills verified 1 true",
            "withdraws.test tides agent-skills verified 1 false",
        ]
    );
    for (target, versions) in [
        ("archive.test", [charts(1), charts(2)]),
        ("legacy.example", [tides("Read the table."), tides("Read the almanac.")]),
        ("server.test", [berths(1), berths(2)]),
    ] {
        let skill = site.path_of_skill(target);
        assert_eq!(site.rows(&format!("{skill}/versions"), &["number", "scan"]), ["1 1", "2 2"]);
        for (number, version) in (1..).zip(versions) {
            let (path, mut files) = (format!("{skill}/versions/{number}/files"), version.all_files());
            files.sort();
            let listed = Vec::from_iter(files.iter().map(|(name, bytes)| format!("{name} {}", digest(bytes))));
            assert_eq!(site.rows(&path, &["path", "sha256"]), listed);
            for (position, (name, bytes)) in site.column(&path, "position").iter().zip(files) {
                assert_eq!(
                    site.api(&format!("{path}/{position}"))["text"],
                    json!(str::from_utf8(&bytes).ok()),
                    "{name}"
                );
            }
        }
    }
    let diff = format!("{}/versions/2/diff", site.path_of_skill("archive.test"));
    assert_eq!(site.column(&diff, "path"), ["references/ports.md", "scripts/plot.sh"]);
    for (filter, target) in [
        ("q=almanac", "legacy.example"),
        ("q=pie", "server.test"),
        ("exposure=scripts", "archive.test"),
        ("text=1: Tromsø", "archive.test"),
    ] {
        assert_eq!(site.column(&format!("/skills?{filter}"), "target"), [target], "{filter}");
    }
}

#[test]
fn the_stored_evidence_is_judged_again_without_the_network() {
    for site in DUMPS.map(restored) {
        assert_eq!(site.rows("/scans/1/rejudged", &["targets", "differing"]), ["9 0"]);
        for (scan, week) in [("1", 0), ("2", 1)] {
            let summary = site.printed_json(&["rejudge", "--scan", scan]);
            // Later rules may add findings, but these sites' statuses are beyond doubt.
            assert_eq!(summary["unchanged"].as_u64().unwrap() + summary["changed"].as_u64().unwrap(), 9);
            assert_eq!(summary["without_evidence"], 0);
            let publishers = STATUSES.iter().filter(|(target, _, statuses)| {
                *target == "server.test" || !["absent", "unreachable"].contains(&statuses[week])
            });
            assert_eq!(
                site.rows(&format!("/scans/{scan}/rejudged/{}", summary["ruleset"]), &["target", "status"]),
                Vec::from_iter(publishers.map(|(target, _, statuses)| format!("{target} {}", statuses[week])))
            );
        }
        assert_eq!(site.survey.web.request_count(), 0);
    }
}

#[test]
fn the_upgrade_itself_is_no_change_whether_or_not_the_evidence_is_kept() {
    for is_pruned in [false, true] {
        let site = restored(DUMPS[0]);
        if is_pruned {
            site.survey.sql("DELETE FROM evidence");
        }
        let before = site.api("/changes");
        site.survey.scan(&BOTH_CHANNELS);
        assert_eq!(site.api("/changes"), before);
        site.survey.import("watched", "legacy.example", &[]);
        assert_eq!(site.column("/changes?list=watched", "kind"), ["skill-changed"]);

        site.survey.census.run(["retract", "2", "--reason", "a trial"]).ok();
        let kinds = |changes: &Value| {
            let rows = changes["data"].as_array().unwrap().iter().filter(|row| row["target"] != "mends.test");
            BTreeSet::from_iter(rows.map(|row| words(row, &["target", "kind", "skill"])))
        };
        let mut expected = kinds(&before);
        expected.insert("breaks.test served-changed tides".to_owned());
        expected.retain(|change| !is_pruned || !change.contains("exposure-added"));
        assert_eq!(kinds(&site.api("/scans/3/changes")), expected);
    }
}

#[test]
fn a_new_scan_continues_the_history_and_honours_the_opt_out() {
    for site in DUMPS.map(restored) {
        let web = &site.survey.web;
        web.put(Site::new("archive.test").publishing(&[charts(3)]));
        web.put(Site::new("breaks.test").publishing(&[tides("Read the table.")]));
        web.put(Site::new("server.test"));
        web.put(Site::new("withdraws.test").publishing(&[tides("Read the table.")]));
        let scan = site.survey.scan(&BOTH_CHANNELS);
        assert_eq!(words(&scan, &["id", "totals/panel/previous_scan", "totals/panel/size"]), "3 2 9");
        assert_eq!(
            site.changes_of(3),
            [
                "archive.test well-known skill-changed charts 3",
                "breaks.test well-known fixed broken to valid",
                "server.test mcp withdrawn",
                "withdraws.test well-known adopted absent to valid",
            ]
        );

        assert!(web.requests_to("private.test").is_empty());
        assert_eq!(site.get("/api/v1/domains/private.test").status, 404);
        assert!(site.column("/skills?q=secrets", "name").is_empty());
        let exclusions = site.survey.census.run(["exclude"]).ok();
        assert!(exclusions.contains("private.test") && exclusions.contains("asked by mail"), "{exclusions}");
        // It was withheld, not lost.
        site.survey.census.run(["exclude", "--remove", "private.test"]).ok();
        assert_eq!(site.rows("/skills?q=secrets", &["target", "versions"]), ["private.test 2"]);
    }
}

/// Every version of every skill, with the digests of its files, and every change.
fn whole_history(site: &Served) -> Vec<String> {
    let mut rows = site.rows("/changes", &["id", "target", "kind", "skill", "version"]);
    for id in site.column("/skills", "id") {
        for number in site.column(&format!("/skills/{id}/versions"), "number") {
            let files = site.rows(&format!("/skills/{id}/versions/{number}/files"), &["path", "sha256", "has_text"]);
            rows.push(format!("{id} {number} {files:?}"));
        }
    }
    rows
}

#[test]
fn the_second_format_keeps_its_history_and_a_scan_of_the_same_web_adds_nothing() {
    let stored = restore(DUMPS[1]);
    let rows = stored.count("(SELECT target_id FROM changes UNION ALL SELECT target_id FROM skill_versions JOIN skills ON id = skill_id) history
                             JOIN targets ON id = target_id WHERE NOT withheld");
    let site = Served::start(stored, &["--no-worker"]);
    let history = whole_history(&site);
    assert_eq!(history.len(), rows);
    site.survey.scan(&BOTH_CHANNELS);
    assert_eq!(whole_history(&site), history);
}

/// What deleting during a scan could do to the second format: an empty report, a missing one, and a lost version.
const DAMAGE: &str = "
    CREATE TEMPORARY VIEW second AS SELECT name, report_id FROM results JOIN targets ON id = target_id WHERE scan_id = 2;
    UPDATE reports SET body = '' WHERE id = (SELECT report_id FROM second WHERE name = 'swaps.test');
    DELETE FROM reports WHERE id = (SELECT report_id FROM second WHERE name = 'breaks.test');
    WITH skill AS (SELECT * FROM skills WHERE name = 'charts'),
         no_files AS (DELETE FROM snapshot_files WHERE snapshot IN (SELECT snapshot FROM skill)),
         no_snapshot AS (DELETE FROM snapshots WHERE id IN (SELECT snapshot FROM skill)),
         no_version AS (DELETE FROM skill_versions WHERE number = 2 AND skill_id IN (SELECT id FROM skill)),
         unnumbered AS (UPDATE changes SET version = NULL WHERE skill = 'charts')
    UPDATE skills SET snapshot = NULL WHERE name = 'charts'";

#[test]
fn a_damaged_database_mends_itself_from_its_evidence_or_at_its_next_scan() {
    let history = whole_history(&restored(DUMPS[1]));
    for is_pruned in [false, true] {
        let survey = restore(DUMPS[1]);
        survey.sql(DAMAGE);
        if is_pruned {
            survey.sql("DELETE FROM evidence");
        }
        let site = Served::start(survey, &["--no-worker"]);
        let status = |target| site.api(&format!("/domains/{target}"))["status"].clone();
        let expected = if is_pruned { ["unreachable"; 2] } else { ["valid", "broken"] };
        assert_eq!(["swaps.test", "breaks.test"].map(status), expected);
        if is_pruned {
            site.survey.scan(&BOTH_CHANNELS);
        }
        assert_eq!(whole_history(&site), history, "pruned: {is_pruned}");
        assert_eq!(site.rows("/skills?text=week 2: Tromsø", &["match/version", "match/is_current"]), ["2 true"]);
    }
}
