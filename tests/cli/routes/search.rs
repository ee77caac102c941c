//! Addresses and parameters as people type and paste them.

use std::fs;

use serde_json::Value;
use testweb::Site;

use crate::support::{Served, Survey, run, tides, two_weeks};

#[test]
fn what_is_typed_finds_the_site_or_is_refused_in_plain_words() {
    let site = Served::start(two_weeks(), &["--no-worker"]);
    for (path, location) in [
        ("/search?q=https://www.odd.test/blog/2026/a-post%3Ffrom=feed", "/domains/odd.test"),
        ("/search?q=WWW.odd.test", "/domains/odd.test"),
        ("/failures/?scan=1", "/failures?scan=1"),
        ("/api/v1/scans/", "/api/v1/scans"),
        ("/api/", "/api"),
        ("//elsewhere.test/", ""),
    ] {
        assert_eq!(site.get(path).header("location"), location, "{path}");
    }
    assert!(site.page("/domains?q=www.odd.test/a/page").contains("<b>1 domain</b>"));
    for typed in ["edit", "dits.te", "https://www.edits.test/page", "WWW.Edit", "https://edit", "http://www.edits/a?b"]
    {
        let page = site.page(&format!("/changes?target={typed}"));
        assert!(page.contains("edits.test</a>") && !page.contains("breaks.test"), "{typed}");
        assert!(site.page(&format!("/domains?q={typed}")).contains("<b>1 domain</b>"), "{typed}");
    }
    assert!(site.page("/search?q=www.edit").contains("edits.test</a>"));
    assert!(site.page("/domains?q=www.").contains("<b>0 domains</b>"));
    for (path, status, words) in [
        ("/domains?limit=abc", 400, "<code>limit</code> must be a whole number from 1 to 1000."),
        ("/?weeks=70000", 400, "<code>weeks</code> must be a whole number from 0 to 65535."),
        ("/domains?status=fine", 400, "<code>status</code> must be one of <code>valid</code>"),
        ("/skills/first", 400, "<code>first</code> in the address must be a whole number"),
        ("/skills?scan=latest&channel=mcp", 200, "<b>1 skill</b>"),
        ("/skills?scan=latest&channel=post", 400, "<code>channel</code> must be"),
        ("/panel?from=1&to=1", 200, "results in <a href=\"/scans/1\">"),
        ("/changes?list=al", 404, "no such list"),
        ("/changes.atom?list=al", 404, "no such list"),
        ("/changes.atom?target=edtis.test", 404, "no such target"),
        ("/scans?list=al", 404, "no such list"),
        ("/domains/www.odd.test", 404, "a result for <a href=\"/domains/odd.test\">"),
        ("/scans/1/rejudged/99", 404, "not judged again"),
        ("/api/v1/scans/1/rejudged/99", 404, "not judged again"),
    ] {
        let answer = site.get(path);
        assert!(answer.status == status && answer.text().contains(words), "{path}: {}", answer.text());
    }
    assert!(site.page("/bot").contains("User-agent: skillcensus") && !site.page("/bot").contains("whoever"));
    assert!(fs::read_to_string(site.survey.census.path("serve.log")).unwrap().contains("no contact is set"));
}

#[test]
fn a_check_of_a_page_or_a_www_name_looks_at_the_root_and_a_scan_does_not() {
    let sites = [Site::new("home.test").publishing(&[tides("")]), Site::new("www.home.test"), Site::new("bare.test")];
    let site = Served::start(Survey::of(sites), &[]);
    for (typed, target, said) in [
        (
            "https://home.test/blog/post",
            "home.test/blog/post",
            "one at the site's root: https://home.test/.well-known/",
        ),
        ("www.home.test", "www.home.test", "one at the site's root: https://home.test/.well-known/"),
        ("www.home.test/about", "www.home.test/about", "one at the site's root: https://home.test/.well-known/"),
        ("bare.test/about", "bare.test/about", "nor at the site's root"),
    ] {
        let printed = run(&mut site.survey.command(&["check", typed, "--format", "json"]));
        let printed: Value = serde_json::from_str(&printed.stdout).unwrap();
        for report in [&printed, &site.get(&site.check(typed)).json()["report"]] {
            assert_eq!([&report["target"], &report["status"]], [target, "absent"]);
            assert!(report["findings"].to_string().contains(said), "{report}");
        }
    }
    site.survey.import("all", "www.home.test\nhome.test/blog\n", &["--keep-paths"]);
    site.survey.web.clear_log();
    site.survey.scan(&[]);
    assert!(site.survey.web.request_count() <= 6);
}

#[test]
fn the_reference_has_a_working_example_of_each_route() {
    let site = Served::start(two_weeks(), &["--no-worker"]);
    site.survey.census.run(["rejudge", "--scan", "1"]).ok();
    let page = site.page("/api");
    let routes = site.get("/api/openapi.json").json()["paths"].as_object().unwrap().len();
    assert_eq!(page.matches(" example\">").count(), routes, "{page}");
    for example in page.split(" '<a href=\"").skip(1) {
        let address = example.split('"').next().unwrap();
        assert_eq!(site.get(address).status, 200, "{address}");
    }
}
