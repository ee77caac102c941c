use std::collections::BTreeMap;
use std::fs;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::Value;
use skillcensus_verify::model::Sha256;
use skillcensus_verify::model::Status;
use testweb::Site;

use crate::support::{Census, Survey, four_weeks, publisher, run, tides};

/// Each row's columns that have a value, as text.
fn rows(path: &Path) -> Vec<BTreeMap<String, String>> {
    let reader = SerializedFileReader::new(File::open(path).unwrap()).unwrap();
    let cells = |row: parquet::record::Row| {
        let cells = row.into_columns().into_iter().map(|(name, cell)| (name, cell.to_string().replace('"', "")));
        cells.filter(|(_, cell)| cell != "null").collect()
    };
    reader.get_row_iter(None).unwrap().map(|row| cells(row.unwrap())).collect()
}

#[test]
fn the_folder_and_the_zip_fit_the_manifest_and_trace_no_site_that_opted_out() {
    let site = four_weeks();
    site.survey.census.run(["export", "--all"]).ok();
    let folder = site.survey.census.path("study");
    let mut zip = zip::ZipArchive::new(Cursor::new(site.get("/api/v1/study.zip").body)).unwrap();
    let manifest: Value = fs::read_to_string(folder.join("manifest.json")).unwrap().parse().unwrap();
    let files = manifest["files"].as_array().unwrap();
    assert_eq!((zip.len(), fs::read_dir(&folder).unwrap().count()), (files.len() + 1, files.len() + 1));
    for file in files {
        let (name, mut zipped) = (file["name"].as_str().unwrap(), Vec::new());
        zip.by_name(&format!("study/{name}")).unwrap().read_to_end(&mut zipped).unwrap();
        assert!(
            zipped == fs::read(folder.join(name)).unwrap() && file["sha256"] == Sha256::of(&zipped).to_string(),
            "{name}"
        );
        let Some(count) = file["rows"].as_u64() else { continue };
        let rows = rows(&folder.join(name));
        assert!(count > 0 && rows.len() as u64 == count, "{name}");
        for row in rows {
            assert!(
                !["secret", "retracted", "Served."].iter().any(|word| format!("{row:?}").contains(word)),
                "{row:?}"
            );
            if let Some(scan) = row.get("scan") {
                assert!(scan.as_str() <= "4" && row["list"] == "all" && row["vantage"] == "harbour", "{row:?}");
            }
        }
    }

    for scan in rows(&folder.join("scans.parquet")) {
        let traffic = &site.api(&format!("/scans/{}", scan["scan"]))["traffic"];
        assert!(["requests", "bytes"].iter().all(|it| traffic[it] == scan[*it].parse::<u64>().unwrap()), "{scan:?}");
    }

    let results = rows(&folder.join("results.parquet"));
    for of_one_scan in results.chunks(9) {
        let (named, unnamed) = of_one_scan.split_at(7);
        assert!(named.iter().all(|row| row["withheld"] == "false"));
        assert!(unnamed.is_sorted_by_key(|row| row["status"].parse::<Status>().unwrap()));
        let shown = "conclusive conclusive_since conclusive_until installable list mcp_conclusive notes places publishing \
                     ruleset scan serves_mcp_skills stages status stratum vantage withheld";
        assert!(
            unnamed.iter().flat_map(|row| row.keys()).all(|key| shown.split(' ').any(|it| it == key)),
            "{unnamed:?}"
        );
    }
}

#[test]
fn a_wrong_call_names_its_cause_and_leaves_nothing() {
    let census = Census::new();
    assert!(census.run(["export", "--all"]).failed(1).contains("no complete scan"));
    assert!(census.run(["export", "--all", "--format", "csv"]).failed(2).contains("only Parquet"));
    assert!(census.run(["export", "--all", "--scan", "1"]).failed(2).contains("--scan"));
    assert!(!census.path("study").exists());
}

#[test]
fn the_study_of_one_list_holds_nothing_of_another() {
    let survey = Survey::of([publisher("open.test")]);
    survey.web.put(Site::new("secret.test").publishing(&[tides("A secret text.")]));
    survey.import("customers", "secret.test", &[]);
    run(&mut survey.command(&["scan", "--list", "customers"])).ok();
    survey.scan(&[]);
    for (flags, is_whole) in [(&["--list", "all"][..], false), (&[], true)] {
        survey.census.run([&["export", "--all"], flags].concat()).ok();
        let files = fs::read_dir(survey.census.path("study")).unwrap().map(|file| file.unwrap().path());
        let tables = files.filter(|path| path.extension().unwrap() == "parquet");
        let text = String::from_iter(tables.map(|path| format!("{:?}", rows(&path))));
        assert_eq!(["open.test", "secret", "customers"].map(|word| text.contains(word)), [true, is_whole, is_whole]);
        assert_eq!(rows(&survey.census.path("study/texts.parquet")).len(), 1 + usize::from(is_whole));
    }
    assert!(survey.census.run(["export", "--all", "--list", "al"]).failed(1).contains("\"al\""));
}
