//! Addresses and parameters as people type and paste them.

use super::*;

#[test]
fn an_address_is_redirected_or_refused_in_plain_words() {
    let site = Served::start(two_weeks(), &["--no-worker"]);
    for (path, location) in [
        ("/failures/?scan=1", "/failures?scan=1"),
        ("/api/v1/scans/", "/api/v1/scans"),
        ("/api/", "/api"),
        ("//elsewhere.test/", ""),
    ] {
        assert_eq!(site.get(path).header("location"), location, "{path}");
    }
    for (path, status, words) in [
        ("/domains?limit=abc", 400, "<code>limit</code> must be a whole number from 1 to 1000."),
        ("/?weeks=70000", 400, "<code>weeks</code> must be a whole number from 0 to 65535."),
        ("/domains?status=fine", 400, "<code>status</code> must be one of <code>valid</code>"),
        ("/skills/first", 400, "<code>first</code> in the address must be a whole number"),
        ("/?list=other&scan=1", 400, "Scan 1 is of the list <code>all</code>, not of <code>other</code>."),
    ] {
        let answer = site.get(path);
        assert!(answer.status == status && answer.text().contains(words), "{path}: {}", answer.text());
    }
    let page = site.page("/?scan=1");
    assert!(["/cite", "/changes", "/skills"].iter().all(|path| page.contains(&format!("href=\"{path}?scan=1\""))));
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
        let printed = crate::support::run(&mut site.survey.command(&["check", typed, "--format", "json"]));
        let printed: Value = serde_json::from_str(&printed.stdout).unwrap();
        assert_eq!([&printed["target"], &printed["status"]], [target, "absent"]);
        assert!(printed["findings"].to_string().contains(said), "{printed}");
    }
    site.survey.import("all", "www.home.test\nhome.test/blog\n", &["--keep-paths"]);
    site.survey.web.clear_log();
    site.survey.scan(&[]);
    assert!(site.survey.web.request_count() <= 6);
}
