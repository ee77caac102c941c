//! `/bot` makes promises to site owners. Each of its sentences has a test, here or elsewhere.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use scraper::{Html, Selector};
use testweb::build::{INDEX, OLD_INDEX, Skill};
use testweb::mcp::Server;
use testweb::{Reply, Site};

use crate::support::{Served, Survey, publisher};

/// How each sentence begins, and the tests that show it to be true.
const PROMISES: &[(&str, &[&str])] = &[
    ("You are probably here", &["a_site_without_skills_gets_three_requests_that_say_who_we_are"]),
    ("It is a research crawler", &["a_scan_asks_for_what_the_page_lists"]),
    ("In each scan, usually", &["a_scan_asks_for_what_the_page_lists", "missed_ticks_are_made_up_once"]),
    ("For a domain, robots.txt", &["each_member_counts_once_by_all_its_places"]),
    ("Shutting us out by name", &["each_member_counts_once_by_all_its_places"]),
    ("If your site does not answer", &["a_scan_asks_for_what_the_page_lists"]),
    ("Only if you publish skills", &["a_scan_asks_for_what_the_page_lists"]),
    (
        "If a file fails its digest",
        &["guesses_at_missing_files_cost_an_index_four_requests", "a_mismatch_is_seen_twice"],
    ),
    ("Only if you announce", &["a_scan_asks_for_what_the_page_lists"]),
    ("It never calls a tool", &["a_scan_asks_for_what_the_page_lists"]),
    ("The same, at other times", &["a_check_asks_for_little_more_than_a_scan"]),
    ("A check may also read", &["a_check_asks_for_little_more_than_a_scan"]),
    ("Checks are limited", &["one_site_cannot_be_flooded_under_many_names"]),
    ("Now and then, up to four", &["a_witness_is_dialled_no_more_than_its_share"]),
    ("A site that has refused us", &["a_site_that_refused_us_is_never_dialled_again"]),
    ("It limits its pace", &["each_rate_limit_spaces_requests_out", "a_short_retry_after_is_waited_for"]),
    ("If several sites at one address", &["shops_behind_one_limiter_are_all_judged"]),
    ("It follows redirects", &["redirects_are_followed", "a_scan_asks_for_what_the_page_lists"]),
    ("It never tries to pass", &["a_refusal_is_final"]),
    ("A scan signs every request", &["every_hop_of_a_scan_is_signed"]),
    ("A check is not signed", &["every_hop_of_a_scan_is_signed"]),
    ("Add this to your robots.txt", &["a_refusal_is_final"]),
    ("From the next scan", &["a_refusal_is_final"]),
    ("You can check your site", &["a_refusal_is_final"]),
    ("Or answer 403", &["a_refusal_is_final"]),
    ("We never work around", &["a_refusal_is_final"]),
    ("Both ways need nobody's approval", &["a_refusal_is_final"]),
    ("They leave the results", &["a_refusal_is_final"]),
    ("To be left alone altogether", &["an_excluded_site_is_withheld_and_past_totals_stay"]),
    ("We stop at once", &["a_range_that_is_excluded_during_a_scan_is_left_alone"]),
    ("A domain's results go", &["an_excluded_site_is_withheld", "a_site_comes_back_when_its_range_does"]),
    ("Past totals stay", &["an_excluded_site_is_withheld_and_past_totals_stay"]),
];

fn sources_under(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| if path.is_dir() { sources_under(&path) } else { fs::read_to_string(path).unwrap() }).collect()
}

fn paths(site: &Served, host: &str) -> Vec<String> {
    site.survey.web.requests_to(host).into_iter().map(|request| request.path).collect()
}

#[test]
fn every_sentence_has_a_test() {
    let mut sentences = BTreeSet::new();
    for flags in [&[][..], &["--contact=census@example.org", "--public-url=https://census.test"]] {
        let page = Html::parse_document(&Served::start(Survey::of([Site::new("alpha.test")]), flags).page("/bot"));
        for passage in page.select(&Selector::parse("article p, article li").unwrap()) {
            sentences.extend(passage.text().collect::<String>().split(". ").map(str::to_owned));
        }
    }
    let promised = |sentence: &String| PROMISES.iter().find(|(start, _)| sentence.starts_with(start));
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let tests = sources_under(&root.join("tests/cli")) + &sources_under(&root.join("verify/tests"));
    for sentence in &sentences {
        let (_, names) = promised(sentence).unwrap_or_else(|| panic!("no test is named for {sentence:?}"));
        names.iter().for_each(|name| assert!(tests.contains(&format!("fn {name}")), "there is no test {name}"));
    }
    assert_eq!(sentences.len(), PROMISES.len());
}

#[test]
fn a_scan_asks_for_what_the_page_lists() {
    let linking = Reply::html("<!doctype html><title>Rope</title><a href='/shop'>Shop</a>").with_status(404);
    let survey = Survey::of([
        Site::new("plain.test").otherwise(linking),
        Site::new("down.test").otherwise(Reply::status(502)),
        publisher("publisher.test"),
        Site::new("server.test").serving_mcp(Server::new(&[Skill::new("berths")])),
    ]);
    survey.scan(&["--channels=well-known,mcp"]);
    let site = Served::start(survey, &["--no-worker"]);
    let everyones = paths(&site, "plain.test");
    assert_eq!(everyones[..3], ["/robots.txt", INDEX, OLD_INDEX]);
    assert!(everyones.len() == 8 && everyones[3..].iter().all(|path| path.starts_with("/.well-known/")));
    assert_eq!(paths(&site, "down.test"), ["/robots.txt"; 2]);

    let further = |host| {
        let requests = site.survey.web.requests_to(host).into_iter();
        requests.filter(|it| it.method != "GET" || !everyones.contains(&it.path))
    };
    let skill = Skill::new("tides").path();
    let made_up = "/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md";
    assert_eq!(
        Vec::from_iter(further("publisher.test").map(|it| format!("{} {}", it.method, it.path))),
        [format!("GET {skill}"), format!("HEAD {INDEX}"), format!("HEAD {skill}"), format!("GET {made_up}")]
    );
    let messages = Vec::from_iter(further("server.test").map(|it| String::from_utf8(it.body).unwrap()));
    assert!(messages.iter().any(|it| it.contains("resources/read")) && !messages.concat().contains("tools/call"));
    assert_eq!(site.api("/domains/publisher.test")["status"], "valid");
}

#[test]
fn a_check_asks_for_little_more_than_a_scan() {
    let site = Served::after_a_scan_of([Site::new("alpha.test"), Site::new("www.beta.test")]);
    let (web, _worker) = (&site.survey.web, site.survey.spawn(&["worker"]));
    let scanned = paths(&site, "alpha.test");
    web.clear_log();
    for host in ["alpha.test", "www.beta.test"] {
        site.check(host);
        let asked = paths(&site, host);
        assert!(asked.contains(&"/".to_owned()) && asked.len() <= scanned.len() + 14, "{asked:?}");
    }
}

#[test]
fn a_refusal_is_final() {
    let hosts = ["robots.test", "agent.test", "challenge.test", "sign-in.test"];
    let survey = Survey::of(hosts.map(publisher));
    survey.scan(&[]);
    let site = Served::start(survey, &[]);
    let by_agent = |request: &testweb::Request| {
        Reply::status(if request.header("user-agent").unwrap().contains("skillcensus") { 403 } else { 404 })
    };
    let form = "<html><title>Sign in</title><form method=post><input type=password></form>";
    let with_cookie = |reply: Reply| reply.header("Set-Cookie", "pass=1");
    site.survey.web.clear_log();
    hosts.iter().for_each(|host| site.survey.web.put(publisher(&format!("www.{host}"))));
    site.next_week([
        publisher("robots.test").route("/robots.txt", Reply::text(site.words_of("/bot", "article pre"))),
        Site::new("agent.test").handle_otherwise(by_agent),
        Site::new("challenge.test").otherwise(with_cookie(Reply::status(403).header("cf-mitigated", "challenge"))),
        Site::new("sign-in.test").otherwise(with_cookie(Reply::html(form))),
    ]);
    assert_eq!(hosts.map(|host| paths(&site, host).len()), [1, 3, 3, 3]);
    let requests = site.survey.web.requests();
    assert!(requests.len() == 10 && requests.iter().all(|it| it.method == "GET" && it.header("cookie").is_none()));
    for host in hosts {
        assert_eq!(site.column(&format!("/domains/{host}/history"), "status"), ["blocked", "valid"]);
        assert_eq!(site.get(&site.check(host)).json()["report"]["status"], "blocked");
    }
}
