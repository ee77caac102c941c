//! `db backup` and `db restore`.

use std::fs;

use testweb::Site;

use crate::support::{DataDir, Served, Survey, publisher, run, tides};

fn backed_up() -> Survey {
    let erased = Site::new("erased.test").publishing(&[tides("Erase me.")]);
    let survey = Survey::of([publisher("stays.test"), publisher("shy.test"), erased]);
    survey.scan(&[]);
    survey.census.run(["db", "backup", "census.dump"]).ok();
    survey
}

#[test]
fn a_restore_into_a_working_census_keeps_its_opt_outs_and_purges() {
    let survey = backed_up();
    let census = &survey.census;
    survey.scan(&[]);
    census.run(["exclude", "shy.test", "192.0.2.0/24", "--reason", "it's \"asked\""]).ok();
    census.run(["exclude", "erased.test", "--purge"]).ok();
    assert!(census.run(["db", "restore", "census.dump"]).failed(1).contains("--replace"));
    census.run(["db", "restore", "census.dump", "--replace"]).ok();

    assert_eq!(survey.states(), ["complete"]);
    assert_eq!(Vec::from_iter(survey.reports().into_keys()), ["stays.test"]);
    assert_eq!(census.run(["exclude"]).ok().matches("it's \"asked\"").count(), 2);
    assert_eq!(survey.count("bodies WHERE position('Erase me.' IN bytes) > 0"), 0);
    assert_eq!(survey.scan(&[])["counts"]["valid"], 1);
}

#[test]
fn a_restore_that_cannot_succeed_changes_nothing() {
    let survey = backed_up();
    let census = &survey.census;
    survey.scan(&[]);
    let whole = fs::read(census.path("census.dump")).unwrap();
    for damaged in [&whole[..whole.len() - 300], b"", b"rank,domain\n"] {
        fs::write(census.path("damaged.dump"), damaged).unwrap();
        assert!(census.run(["db", "restore", "damaged.dump", "--replace"]).failed(1).contains("as it was"));
    }
    let site = Served::start(survey, &["--no-worker"]);
    assert!(!site.page("/metrics").contains("skillcensus_last_backup_timestamp_seconds 0"));
    assert!(site.survey.census.run(["db", "restore", "census.dump", "--replace"]).failed(1).contains("in use"));
    assert_eq!(site.column("/scans", "id"), ["2", "1"]);
}

#[test]
fn a_backup_moves_to_a_new_private_database_and_back() {
    let (survey, data) = (backed_up(), DataDir::named("data"));
    let (file, export) = (survey.census.path("census.dump"), survey.census.run(["export"]).ok());
    assert!(run(data.db("backup").arg(&file)).failed(1).contains("no census"));
    run(&mut data.db("create")).ok();
    run(data.db("restore").arg("-").stdin(fs::File::open(&file).unwrap())).ok();
    assert_eq!(run(&mut data.command(&["export"])).ok(), export);

    run(data.db("backup").arg(&file)).ok();
    survey.census.run(["db", "restore", "census.dump", "--replace"]).ok();
    assert_eq!(survey.census.run(["export"]).ok(), export);
}
