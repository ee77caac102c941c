//! An opt-out reaches every name that led to the site, and a purge or a list's deletion leaves nothing behind.

use std::net::Ipv4Addr;
use std::process::Command;

use super::*;

const SECRET: &str = "harbourmaster";

fn alias(host: &str) -> Site {
    Site::new(host).handle_otherwise(|request| Reply::redirect(&format!("https://shy.test{}", request.path)))
}

fn census() -> Served {
    let skills = [Skill::new(SECRET).description(SECRET).body(SECRET), tides("Shared.")];
    let shy = Site::new("shy.test").publishing(&skills).at(Ipv4Addr::new(127, 77, 9, 9));
    let survey = Survey::of([shy, alias("alias.test"), Site::new("other.test").publishing(&[tides("Shared.")])]);
    survey.scan(&[]);
    Served::start(survey, &[])
}

/// Whether any table holds the secret, as a text or among bytes.
fn is_stored(site: &Served) -> bool {
    let dump = crate::support::run(Command::new("pg_dump").arg(&site.survey.census.url)).ok();
    dump.contains(SECRET) || dump.contains(&String::from_iter(SECRET.bytes().map(|byte| format!("{byte:02x}"))))
}

#[test]
fn content_is_withheld_under_every_name_that_it_came_by() {
    for exclusion in ["shy.test", "127.77.9.0/24"] {
        let site = census();
        let checks = ["shy.test", "alias.test"].map(|target| site.check(target));
        site.survey.census.run(["exclude", exclusion]).ok();
        assert_eq!(checks.each_ref().map(|check| site.get(check).status), [404, 404], "{exclusion}");
        assert_eq!(site.column("/skills", "target"), ["other.test"]);
        assert!(site.page("/domains?status=valid").contains("<b>1 domain</b>"));

        // The name stays withheld when it has content of its own, as its past results are still the other site's.
        site.survey.web.put(alias("new.test"));
        site.survey.import("all", "shy.test\nalias.test\nother.test\nnew.test", &[]);
        site.next_week([Site::new("alias.test").publishing(&[tides("Own.")])]);
        assert_eq!(site.column("/domains", "target"), ["other.test"]);
        for target in ["shy.test", "new.test"] {
            let check = site.page(&site.check(target));
            assert!(check.contains("address-refused") && !check.contains("opted"), "{check}");
        }

        site.survey.census.run(["exclude", "--remove", exclusion]).ok();
        assert_eq!(site.rows(&format!("/skills?name={SECRET}"), &["target"]), ["alias.test", "shy.test"]);
    }
}

#[test]
fn a_purge_deletes_what_only_that_site_served() {
    let site = census();
    site.check("alias.test");
    site.survey.census.run(["rejudge", "--scan", "1"]).ok();
    let totals = site.api("/scans/1");
    assert!(is_stored(&site));
    site.survey.census.run(["exclude", "shy.test", "--purge"]).ok();
    assert!(!is_stored(&site));
    assert_eq!(site.api("/scans/1"), totals);
    assert_eq!(site.column("/skills?text=Shared.", "target"), ["other.test"]);
    site.survey.census.run(["rejudge", "--scan", "1"]).ok();

    site.survey.census.run(["exclude", "--remove", "shy.test"]).ok();
    site.next_week([]);
    assert_eq!(site.column("/domains/alias.test/history", "status"), ["valid", "blocked"]);
    assert!(site.column("/changes", "id").is_empty() && site.column("/skills", "id").len() == 5);
}

#[test]
fn a_list_is_deleted_with_all_that_only_its_scans_saw() {
    let site = census();
    let census = &site.survey.census;
    site.survey.import("kept", "other.test", &[]);
    site.survey.import("unused", "never.test", &[]);
    site.next_week([Site::new("other.test").publishing(&[tides("Edited.")])]);
    crate::support::run(&mut site.survey.command(&["scan", "--list", "kept"])).ok();

    census.run(["lists", "--delete", "unused"]).ok();
    assert!(census.run(["lists", "--delete", "all"]).failed(1).contains("--with-scans"));
    census.run(["lists", "--delete", "all", "--with-scans"]).ok();
    assert_eq!(site.rows("/scans", &["id", "list"]), ["3 kept"]);
    assert_eq!(site.column("/domains", "target"), ["other.test"]);
    assert_eq!(site.rows("/skills", &["target", "versions"]), ["other.test 1"]);
    assert!(site.page(&site.path_of_skill("other.test")).contains("Edited.") && !is_stored(&site));
    census.run(["lists", "--delete", "all"]).failed(1);
}
