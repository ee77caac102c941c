use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use skillcensus_verify::model::Status;
use skillcensus_verify::rules::RULES;
use testweb::build::INDEX;
use testweb::{Reply, Site};

use crate::support::{Answer, Running, Served, Survey, run, tides, two_weeks, wait_for};

/// Follows every link from the front page. If addresses differ only in their parameters' values, only one is fetched.
fn crawl(site: &Served) -> BTreeMap<String, Answer> {
    let (mut found, mut kinds, mut waiting) = (BTreeMap::new(), Vec::new(), vec!["/".to_owned()]);
    while let Some(path) = waiting.pop() {
        let kind: String = path.split('&').map(|pair| pair.split('=').next().unwrap()).collect();
        if kinds.contains(&kind) {
            continue;
        }
        let answer = site.get(&path);
        assert_eq!(answer.status, 200, "{path}");
        if answer.header("content-type").starts_with("text/html") {
            // Filters combine in too many ways, so they are picked only on a page that has none.
            let page = answer.text().replace("nofollow\" href", if path.contains('?') { "" } else { " href" });
            let hrefs = page.split(" href=\"/").skip(1).chain(page.split(" src=\"/").skip(1));
            let hrefs = hrefs.map(|rest| rest.split('"').next().unwrap().replace("&#38;", "&"));
            waiting.extend(hrefs.map(|href| format!("/{}", href.split('#').next().unwrap())));
        }
        kinds.push(kind);
        found.insert(path, answer);
    }
    found
}

#[test]
fn every_link_works_and_fetched_text_stays_text() {
    let site = Served::start(two_weeks(), &[]);
    let pages = crawl(&site);
    for (path, answer) in &pages {
        assert!(answer.header("content-security-policy").starts_with("default-src 'none'"), "{path}");
        assert_eq!(answer.header("x-content-type-options"), "nosniff", "{path}");
        if ["html", "xml"].iter().any(|markup| answer.header("content-type").contains(markup)) {
            for live in ["<script", "<img src=x", "(1)<b>", " style=", "\u{202e}", "\0"] {
                assert!(!answer.text().contains(live), "{path} holds {live:?}");
            }
        }
    }
    assert!(pages["/domains/hostile.example"].text().contains("&#60;script&#62;alert(1)&#60;/script&#62;‹U+202E›"));
    assert!(site.page("/figures/schemas.csv").contains("2,'=HYPERLINK(1)<b>,1"));
}

#[test]
fn the_methodology_page_is_the_doc_followed_by_the_rules() {
    let site = Served::start(Survey::of([Site::new("plain.test")]), &["--no-worker"]);
    let page = site.page("/methodology");
    let (doc, rules) = page.split_once("<h2 id=\"rules\">").unwrap();
    for heading in include_str!("../../../docs/methodology.md").lines().filter_map(|line| line.strip_prefix("## ")) {
        assert!(doc.contains(&format!(">{heading}</h2>")), "{heading}");
    }
    for status in Status::ALL {
        assert!(doc.contains(&format!("<tr><td><code>{status}</code></td>")), "{status} is not defined");
    }
    for address in doc.split(" href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        match address.strip_prefix('#') {
            Some(anchor) => assert!(page.contains(&format!(" id=\"{anchor}\"")), "{address}"),
            None => assert!(address.starts_with('/') || address.starts_with("https://"), "{address}"),
        }
    }
    site.survey.scan(&["--channels", "well-known,mcp"]);
    for board in ["/", "/adoption", "/failures", "/clients", "/exposures", "/mcp"].map(|path| site.page(path)) {
        for address in board.split(" href=\"/methodology").skip(1).map(|rest| rest.split('"').next().unwrap()) {
            assert!(address.split_once('#').is_none_or(|(_, id)| page.contains(&format!(" id=\"{id}\""))), "{address}");
        }
    }
    assert!(RULES.iter().all(|rule| rules.contains(&format!("href=\"/failures/{}\"", rule.code))));
}

#[test]
fn a_site_that_opts_out_is_shown_nowhere_and_stays_in_the_totals() {
    let site = Served::start(two_weeks(), &[]);
    let (before, skill) = (site.api("/scans/2"), site.column("/skills?target=edits.test", "id").remove(0));
    let check = site.check("edits.test");
    site.survey.census.run(["exclude", "edits.test"]).ok();
    for (path, answer) in crawl(&site) {
        assert!(!String::from_utf8_lossy(&answer.body).contains("edits.test"), "{path}");
    }
    for list in
        ["/domains", "/domains?q=dit", "/skills", "/changes", "/scans/1/results?tld=test", "/scans/1/results?q=e"]
    {
        assert!(!site.column(list, "target").contains(&"edits.test".to_owned()), "{list}");
    }
    let files = format!("/api/v1/skills/{skill}/versions/1/files");
    for path in
        ["/domains/edits.test", "/domains/edits.test/changes.atom", "/api/v1/domains/edits.test", &files, &check]
    {
        assert_eq!(site.get(path).status, 404, "{path}");
    }
    assert!(site.page("/domains/edits.test/badge.svg").contains("not scanned"));
    assert_eq!(site.api("/scans/2"), before);

    // What a site invented may name it.
    let invented =
        || (site.column("/scans/2/counts/schema", "domains"), site.column("/lists/all/trends/schema", "counts"));
    assert_eq!(invented(), (vec!["1".to_owned()], vec![r#"{"=HYPERLINK(1)<b>":1}"#.to_owned(); 2]));
    site.survey.census.run(["exclude", "odd.test"]).ok();
    assert_eq!(invented(), (vec![], vec!["{}".to_owned(); 2]));
}

#[test]
fn the_overview_gives_a_rate_with_its_denominator_unless_the_list_is_curated() {
    let site = Served::start(two_weeks(), &[]);
    assert!(site.words_of("/", "h1").ends_with(": 62.5%.") && site.page("/").contains("95% interval is 30.6–86.3%"));
    assert!(site.page("/").contains("\">1</a> whose skills are served only over MCP"));
    for figure in ["formats", "adoption"] {
        let csv = site.page(&format!("/figures/{figure}.csv"));
        assert!(
            csv.contains(",All publishers,5,8,0.625,") && csv.lines().skip(1).all(|row| row.ends_with(",all,false"))
        );
    }
    site.survey.import("all", "edits.test\nplain.test\nquiet.example\n", &["--curated"]);
    site.survey.scan(&["--channels", "well-known,mcp"]);
    assert!(site.page("/").contains("the list changed"));
    for path in ["/", "/adoption", "/mcp", "/cite", "/scans/3", "/clients", "/exposures"] {
        let page = site.page(path).replace("95% interval", "");
        let mut texts = page.split('>').filter_map(|rest| rest.split('<').next());
        assert_eq!(texts.find(|text| text.contains('%')), None, "{path}");
    }
}

#[test]
fn growth_is_that_of_the_fixed_panel() {
    let publisher = |host| Site::new(host).publishing(&[tides("")]);
    let site = Served::start(Survey::of([publisher("stays.test"), publisher("quits.test")]), &["--no-worker"]);
    site.survey.scan(&[]);
    [Site::new("quits.test"), publisher("new.test"), publisher("newer.test")]
        .into_iter()
        .for_each(|one| site.survey.web.put(one));
    site.survey.import("all", "stays.test\nquits.test\nnew.test\nnewer.test\n", &[]);
    site.survey.scan(&[]);
    let page = site.page("/");
    let sentence = site.words_of("/", "#growth");
    assert!(sentence.contains("the 2 domains that we could check every time, it was 2 and is 1"), "{sentence}");
    for expected in ["<b>3</b>", "−1 since", "publishers has fallen"] {
        assert!(page.contains(expected), "{expected} in {page}");
    }
}

#[test]
fn what_a_scan_could_not_see_is_neither_a_drop_nor_a_count() {
    let walled = Site::new("walled.test").publishing_legacy(&[tides("")]).route(INDEX, Reply::status(403));
    let site = Served::start(Survey::of([Site::new("one.test").publishing(&[tides("")]), walled]), &["--no-worker"]);
    site.survey.scan(&[]);
    assert_eq!(site.api("/scans/1")["totals"]["skills"]["listed"], 1);
    site.survey.scan(&["--channels", "mcp"]);
    assert!(site.words_of("/", "h1").contains("1 of the 1 domains") && site.page("/mcp").contains("scan 2,"));
    let page = site.page("/?scan=2");
    assert!(page.contains("not measured in this scan") && !page.contains("1 since"), "{page}");
    assert!(site.words_of("/adoption?scan=2", "#platforms").contains("Not measured"));
    assert!(
        site.page("/cite?scan=1").contains("1 of the 1 domains") && !site.page("/cite?scan=2").contains("0 of the 0")
    );
    for figure in ["formats", "code-cors-missing", "code-legacy-format", "panel"] {
        let csv = site.get(&format!("/figures/{figure}.csv?scan=2"));
        assert!(
            !csv.text().lines().any(|row| row.starts_with("2,") && !row.contains("MCP")),
            "{figure}: {}",
            csv.text()
        );
    }
    assert!(
        ["1", "2"].map(|scan| site.page(&format!("/figures/funnel.csv?scan={scan}")).contains("Publishing"))
            == [true, false]
    );
}

#[test]
fn the_domain_page_offers_the_corrected_index() {
    let site = Served::start(two_weeks(), &["--public-url", "https://census.example.org"]);
    let page = site.page("/domains/odd.test");
    assert!(page.contains("A corrected index.json"));
    assert!(page.contains("https://census.example.org/domains/odd.test/badge.svg"));
    let file = site.get("/domains/odd.test/scans/2/index.json");
    assert_eq!(file.json()["$schema"], testweb::build::SCHEMA);
    assert!(file.header("content-disposition").starts_with("attachment"));
    assert!(site.page("/domains/breaks.test/changes.atom").contains("breaks.test now has an error"));
    assert_eq!(site.get("/search?q=HTTPS://odd.test/").header("location"), "/domains/odd.test");
}

#[test]
fn a_corrected_index_can_be_copied_from_its_page() {
    let skill = tides("").description("Tide\u{ad}tables.");
    let unversioned = Reply::json(&serde_json::json!({"skills": [skill.entry()]}));
    let site = Served::start(Survey::of([Site::new("one.test").publishing(&[skill]).route(INDEX, unversioned)]), &[]);
    site.survey.scan(&[]);
    let page = site.page("/domains/one.test");
    let shown = page.split_once(r#"<pre class="copy tall" tabindex="0">"#).unwrap().1.split_once("</pre>").unwrap().0;
    let copied: serde_json::Value = shown.replace("&#34;", "\"").parse().unwrap();
    assert_eq!(copied, site.get("/domains/one.test/scans/1/index.json").json());
    assert_eq!(copied["skills"][0]["description"], "Tide\u{ad}tables.");
}

#[test]
fn a_census_with_no_figures_says_where_it_stands() {
    let site = Served::start(Survey::of([Site::new("one.test").publishing(&[tides("")])]), &["--no-worker"]);
    assert!(crawl(&site)["/"].text().contains("No data yet"));
    run(&mut site.survey.command(&["scan", "--list", "all", "--detach"])).ok();
    assert!(crawl(&site)["/"].text().contains("It has not begun yet"));
    site.survey.sql("UPDATE scans SET state = 'paused', pause_reason = 'the resolver is silent: try --resolver'");
    assert!(site.page("/").contains("a fault on our side: the resolver is silent. No site"));
    assert!(site.page("/scans/1").contains("http-equiv=\"refresh\""));
    assert!(!site.page("/scans/1?live=off").contains("http-equiv=\"refresh\""));
    let missing = site.get("/nowhere");
    assert_eq!((missing.status, missing.header("content-type")), (404, "text/html; charset=utf-8"));
}

#[test]
fn a_scan_that_runs_in_the_foreground_is_not_said_to_wait() {
    let slow = Site::new("slow.test").route(INDEX, Reply::status(404).after(Duration::from_secs(600)));
    let site = Served::start(Survey::of([slow]), &["--no-worker"]);
    let mut scan = site.survey.command(&["scan", "--list", "all", "--timeout", "600"]);
    let _scan = Running(scan.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_for("the scan to begin", || !site.survey.web.requests_to("slow.test").is_empty());
    for path in ["/", "/scans", "/scans/1", "/domains"] {
        let notice = site.words_of(path, "[aria-label=Progress]");
        assert!(notice.contains("running Scan 1") && !notice.contains("begun"), "{path}: {notice}");
    }
}
