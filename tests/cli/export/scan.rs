//! Exports of a real scan.

use std::fs;
use std::fs::File;

use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::{Value, json};
use skillcensus_verify::model::Sha256;
use testweb::build::Skill;
use testweb::{Network, Site, TestWeb, mcp};

use crate::support::{Census, run};

const FORMULA: &str = "=1+1, \"said\" the\nsite";

fn scanned() -> (Census, TestWeb) {
    let tides = Skill::new("tides").description(FORMULA);
    let web = TestWeb::with([
        Site::new("valid.test").publishing(&[tides.clone(), Skill::new("moons")]),
        Site::new("stale.test")
            .publishing(std::slice::from_ref(&tides))
            .route(&tides.path(), tides.body("New.").artifact()),
        Site::new("server.test").serving_mcp(mcp::Server::new(&[Skill::new("berths")])),
        Site::new("gone.test").network(Network::NoSuchName),
    ]);
    let census = Census::new();
    fs::write(census.path("list.csv"), "1,valid.test\n2,stale.test\n3,server.test\n,gone.test\n").unwrap();
    census.run(["import", "list.csv", "--list", "mine"]).ok();
    run(census.command(["scan", "--list", "mine"]).args(web.unlimited_flags())).ok();
    (census, web)
}

/// The named fields of every row of a table, in JSON Lines.
fn fields(census: &Census, table: &str, names: &[&str]) -> Value {
    let pick = |row: Value| Value::from_iter(names.iter().map(|&name| row[name].clone()));
    census.run(["export", "--table", table]).ok().lines().map(|line| pick(line.parse().unwrap())).collect()
}

fn manifest(census: &Census) -> Value {
    census.run(["export", "--manifest", "--data-licence", "CC0-1.0"]).ok().parse().unwrap()
}

#[track_caller]
fn assert_files_fit_the_manifest(census: &Census) {
    for format in ["jsonl", "csv", "parquet"] {
        census.run(["export", "--format", format, "--dir", "out"]).ok();
    }
    let manifest: Value = fs::read_to_string(census.path("out/scan-1-manifest.json")).unwrap().parse().unwrap();
    assert_eq!(manifest["files"].as_array().unwrap().len(), 9);
    for file in manifest["files"].as_array().unwrap() {
        let path = census.path("out").join(file["name"].as_str().unwrap());
        let bytes = fs::read(&path).unwrap();
        let rows = match file["format"].as_str().unwrap() {
            "jsonl" => bytes.iter().filter(|&&byte| byte == b'\n').count(),
            "csv" => csv::Reader::from_reader(&bytes[..]).records().map(Result::unwrap).count(),
            _ => SerializedFileReader::new(File::open(&path).unwrap())
                .unwrap()
                .get_row_iter(None)
                .unwrap()
                .flatten()
                .count(),
        };
        assert_eq!(
            json!([file["sha256"], file["bytes"], file["rows"]]),
            json!([Sha256::of(&bytes), bytes.len(), rows])
        );
    }
}

#[test]
fn each_table_holds_what_the_scan_found() {
    let (census, _web) = scanned();
    assert_eq!(
        fields(&census, "domains", &["scan", "rank", "stratum", "target", "status"]),
        json!([
            [1, 1, "list", "valid.test", "valid"],
            [1, 2, "list", "stale.test", "broken"],
            [1, 3, "list", "server.test", "absent"],
            [1, null, "list", "gone.test", "unreachable"],
        ])
    );
    assert_eq!(
        fields(&census, "skills", &["target", "name", "source", "digest"]),
        json!([
            ["valid.test", "tides", "agent-skills", "verified"],
            ["valid.test", "moons", "agent-skills", "verified"],
            ["stale.test", "tides", "agent-skills", "mismatch"],
            ["server.test", "berths", "mcp", "verified"],
        ])
    );
    let findings = fields(&census, "findings", &["target", "code", "skill"]);
    assert!(findings.as_array().unwrap().contains(&json!(["stale.test", "digest-mismatch", "tides"])), "{findings}");

    assert_eq!(fields(&census, "skills", &["description"])[0][0], FORMULA);
    census.run(["export", "--table", "skills", "--output", "skills.CSV"]).ok();
    let first = csv::Reader::from_path(census.path("skills.CSV")).unwrap().records().next().unwrap().unwrap();
    assert!(first.iter().any(|cell| cell == format!("'{FORMULA}")), "{first:?}");
    let domains = census.run(["export", "--format", "csv"]).ok();
    assert!(domains.contains(",test,unreachable,false,,,"), "what we could not tell is not false: {domains}");
}

#[test]
fn the_manifest_fits_the_files_before_and_after_a_site_opts_out() {
    let (census, _web) = scanned();
    assert_files_fit_the_manifest(&census);
    let before = manifest(&census);
    assert_eq!(json!([before["licence"], before["withheld"], before["list"]["targets"]]), json!(["CC0-1.0", 0, 4]));

    census.run(["exclude", "stale.test"]).ok();
    assert_files_fit_the_manifest(&census);
    let after = manifest(&census);
    assert_eq!((&after["withheld"], &after["totals"]), (&json!(1), &before["totals"]));
    for table in ["domains", "skills", "findings"] {
        assert!(!census.run(["export", "--table", table]).ok().contains("stale.test"));
    }
}

#[test]
fn only_a_complete_scan_is_exported_and_a_refusal_spoils_no_file() {
    let (census, web) = scanned();
    run(census.command(["scan", "--list", "mine", "--detach"]).args(web.flags())).ok();
    assert_eq!(manifest(&census)["scan"], 1);

    fs::write(census.path("old.csv"), "kept").unwrap();
    assert!(census.run(["export", "--scan", "2", "--output", "old.csv"]).failed(1).contains("not complete"));
    assert_eq!(fs::read_to_string(census.path("old.csv")).unwrap(), "kept");
    assert!(census.run(["export", "--scan", "9"]).failed(1).contains("no scan 9"));
    assert!(census.run(["export", "--list", "other"]).failed(1).contains("\"other\""));
    census.run(["export", "--format", "xml"]).failed(2);
}

#[test]
fn a_site_that_opted_out_before_it_was_listed_is_withheld_too() {
    let web = TestWeb::with([Site::new("north.test")]);
    let census = Census::new();
    census.run(["exclude", "shy.test"]).ok();
    fs::write(census.path("list.txt"), "docs.shy.test\nnorth.test\n").unwrap();
    census.run(["import", "list.txt", "--list", "mine"]).ok();
    run(census.command(["scan", "--list", "mine"]).args(web.unlimited_flags())).ok();
    assert_eq!(fields(&census, "domains", &["target"]), json!([["north.test"]]));
}
