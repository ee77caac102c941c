//! An organisation is looked for at several places, and counted once.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use skillcensus_verify::model::Target;
use testweb::{Network, Reply, Site};

use crate::support::{EVERYWHERE, Served, Survey, forwarding, organisations, publisher, publishing_under, run, words};

fn elsewhere(report: &Value) -> String {
    let places = report["elsewhere"].as_array().into_iter().flatten();
    Vec::from_iter(places.map(|place| words(place, &["target", "status"]))).join(", ")
}

fn rate(scan: &Value, name: &str) -> String {
    words(&scan["totals"][name], &["count", "denominator"])
}

fn requests_for(survey: &Survey, domain: &str) -> usize {
    survey.web.requests().iter().filter(|request| request.host.ends_with(domain)).count()
}

#[test]
fn each_member_counts_once_by_all_its_places() {
    let survey = organisations();
    let scan = survey.scan(&[&EVERYWHERE[..], &["--channels", "well-known,mcp"]].concat());
    assert_eq!([rate(&scan, "adoption"), rate(&scan, "adoption_at_root")], ["7 11", "3 11"]);
    assert_eq!(words(&scan["totals"], &["aliases", "with_unseen_place", "publishing_with_unjudged_root"]), "1 1 1");
    assert_eq!(
        [requests_for(&survey, "plain.test"), requests_for(&survey, "parked.test")].map(|count| count <= 13),
        [true; 2]
    );
    assert!(requests_for(&survey, "plain.test") <= 10 && requests_for(&survey, "docs.unwilling.test") == 0);

    let reports = survey.reports();
    let found = reports
        .iter()
        .map(|(name, report)| (name.as_str(), elsewhere(report)))
        .filter(|(_, places)| !places.is_empty());
    let expected = [
        ("folder.test", "folder.test/docs valid"),
        ("hosted.test", "developers.hosted.test valid"),
        ("linking.test", "linking.test/help valid"),
        ("manual.test", "docs.manual.test legacy"),
        ("twice.test", "docs.twice.test legacy"),
        ("walled.test", "docs.walled.test valid"),
        ("wild.test", "agents.wild.test valid"),
    ];
    assert_eq!(Vec::from_iter(found), expected.map(|(name, places)| (name, places.to_owned())));
    assert_eq!(reports.len(), 13 + expected.len(), "a guess that finds nothing has no row");
    assert_eq!(reports["developers.hosted.test"]["hosted_on"], "mintlify");
    assert_eq!(reports["developers.hosted.test"]["platform"], Value::Null);
    assert_eq!(reports["guarded.test"]["unseen_places"], json!(["docs.guarded.test"]));

    let site = Served::start(survey, &["--no-worker"]);
    assert_eq!(site.column("/scans/1/results?code=legacy-format", "target"), ["twice.test", "manual.test"]);
    assert_eq!(site.column("/scans/1/results?member=alias", "target"), ["old-brand.test"]);
    assert!(site.words_of("/domains/manual.test", ".lead").starts_with("It publishes at docs.manual.test legacy"));
    assert!(site.page("/domains/docs.manual.test").contains(r#"a place of <a href="/domains/manual.test">"#));
}

#[test]
fn check_and_the_form_look_further_by_default() {
    let site = Served::start(organisations(), &EVERYWHERE);
    let check = |format| {
        let mut command = site.survey.command(&["check", "manual.test", "--format", format]);
        run(command.env_remove("SKILLCENSUS_SUBDOMAINS").env_remove("SKILLCENSUS_PATHS")).stdout
    };
    assert_eq!(elsewhere(&serde_json::from_str(&check("jsonl")).unwrap()), "docs.manual.test legacy");
    assert!(check("text").starts_with("manual.test publishes at docs.manual.test: legacy."), "{}", check("text"));
    assert_eq!(elsewhere(&site.get(&site.check("folder.test")).json()["report"]), "folder.test/docs valid");
}

#[test]
fn looking_further_is_no_growth_but_a_place_that_appears_is() {
    let site = Served::start(organisations(), &["--no-worker"]);
    let panel = |scan: &Value| words(&scan["totals"]["panel"], &["publishing_before", "publishing_now"]);
    assert_eq!(rate(&site.survey.scan(&[]), "adoption"), "2 11");
    assert_eq!((panel(&site.survey.scan(&EVERYWHERE)), site.changes_of(2)), ("2 2".to_owned(), Vec::new()));

    // Only the first was seen to have no index.
    site.survey.web.put(publisher("docs.plain.test"));
    site.survey.web.put(publisher("docs.guarded.test"));
    site.survey.scan(&EVERYWHERE);
    assert_eq!(site.rows("/changes?list=all", &["target", "kind"]), ["docs.plain.test adopted"]);

    assert_eq!((panel(&site.survey.scan(&[])), site.changes_of(4)), ("2 2".to_owned(), Vec::new()));
    assert_eq!(site.column("/lists/all/panel", "publishing"), ["2"; 4]);
    assert!(site.page("/adoption").contains("we looked at other places"));
}

#[test]
fn a_place_that_cannot_be_seen_is_not_withdrawn_but_one_that_has_no_index_is() {
    let site = Served::start(Survey::of(["a.test", "b.test", "c.test"].map(Site::new)), &["--no-worker"]);
    let week = |places: [Site; 3]| {
        places.into_iter().for_each(|place| site.survey.web.put(place));
        site.survey.scan(&EVERYWHERE)
    };
    week(["docs.a.test", "docs.b.test", "docs.c.test"].map(publisher));
    let scan = week([
        publisher("docs.a.test").network(Network::ExpiredCertificate),
        Site::new("docs.b.test").otherwise(Reply::status(403)),
        Site::new("docs.c.test"),
    ]);
    let kinds = site.rows("/scans/2/changes", &["target", "kind"]);
    assert_eq!(
        Vec::from_iter(kinds.iter().filter(|it| it.ends_with("withdrawn"))),
        ["docs.c.test withdrawn"],
        "{kinds:?}"
    );
    assert_eq!(words(&scan["totals"]["panel"], &["size", "publishing_before", "publishing_now"]), "1 1 0");
}

#[test]
fn a_place_that_opts_out_is_named_by_its_member_nowhere() {
    let site = Served::start(organisations(), &["--no-worker"]);
    site.survey.scan(&EVERYWHERE);
    for purge in [&[][..], &["--purge"]] {
        site.survey.census.run([&["exclude", "docs.manual.test"], purge].concat()).ok();
        let pages = ["/domains/manual.test", "/api/v1/domains/manual.test", "/api/v1/scans/1/downloads/domains.csv"];
        assert!(!pages.map(|path| site.page(path)).concat().contains("docs.manual.test"));
    }
    site.survey.web.clear_log();
    assert_eq!(rate(&site.survey.scan(&EVERYWHERE), "adoption"), "6 11");
    assert_eq!(requests_for(&site.survey, "docs.manual.test"), 0);
}

#[test]
fn a_domain_and_its_www_host_are_one_organisation() {
    let survey =
        Survey::of([forwarding("a.test", "www.a.test"), publisher("www.a.test"), forwarding("b.test", "www.b.test")]);
    survey.web.put(publisher("docs.a.test"));
    survey.web.put(publisher("www.b.test"));
    assert_eq!(rate(&survey.scan(&EVERYWHERE), "adoption"), "2 3");
    let site = Served::start(survey, &["--no-worker"]);
    assert!(site.page("/domains/www.b.test/badge.svg").contains("valid"));
}

/// The bundled places are names of the real web, so each is moved below `.test`.
#[test]
fn a_default_scan_finds_most_organisations_behind_the_bundled_places() {
    let places = include_str!("../../../seeds/publishers.txt").lines().filter(|line| !line.starts_with('#'));
    let (mut sites, mut members) = (BTreeMap::new(), BTreeSet::new());
    for place in places.map(|line| Target::parse(line).unwrap()) {
        let domain = place.registrable_domain();
        let member = format!("{}.test", domain.replace('.', "-0-"));
        let host = format!("{}{member}", place.host().strip_suffix(domain).unwrap());
        let site = sites.remove(&host).unwrap_or_else(|| Site::new(&host));
        sites.insert(host, publishing_under(site, &place.as_str()[place.authority().len()..]));
        members.insert(member);
    }
    // A domain with a site at `www.` sends its visitors there.
    let root = |member: &String| match sites.contains_key(&format!("www.{member}")) {
        true => forwarding(member, format!("www.{member}").leak()),
        false => Site::new(member),
    };
    let survey = Survey::of(members.iter().map(root));
    sites.into_values().for_each(|site| survey.web.put(site));
    let totals = survey.scan(&EVERYWHERE)["totals"].take();
    println!("{} at the root {}", totals["adoption"], totals["adoption_at_root"]);
    assert_eq!(totals["adoption"]["denominator"], members.len());
    assert!(totals["adoption"]["share"].as_f64().unwrap() >= 0.84, "{}", totals["adoption"]);
}
