//! What a publisher reads of its own site.

use serde_json::json;
use testweb::build::{INDEX, Skill};
use testweb::mcp::Server;
use testweb::{Reply, Site};

use super::Browser;
use crate::support::{Served, Survey, publisher, tides};

impl Browser<'_> {
    /// Uses the form, and waits for the report.
    fn check(&self, typed: &str) -> &Self {
        self.open("/check").submit("input[name=target]", typed).text("#findings");
        self
    }
}

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn the_corrected_index_that_is_copied_is_the_one_that_is_downloaded() {
    let ordinary = "⚠️ می\u{200c}خواهم 👩\u{200d}🔬";
    let skills = [tides("").description(ordinary), Skill::new("sly").description("Reads\u{202e} a\u{200b}table.")];
    let without_schema = Reply::json(&json!({"skills": skills.each_ref().map(Skill::entry)}));
    let site = Served::after_a_scan_of([Site::new("alpha.test").publishing(&skills).route(INDEX, without_schema)]);
    let browser = Browser::on(&site);
    let download =
        browser.open("/domains/alpha.test").run("return document.querySelector('[download]').getAttribute('href')");
    let copied = browser.texts("#correction pre").remove(0);
    assert_eq!(copied, site.page(download.as_str().unwrap()));
    let corrected: serde_json::Value = serde_json::from_str(&copied).unwrap();
    assert_eq!(
        [0, 1].map(|n| corrected["skills"][n]["description"].clone()),
        skills.map(|it| it.entry()["description"].clone())
    );
    let shown = browser.texts("#skills").remove(0);
    assert!(shown.contains(ordinary) && shown.contains("Reads‹U+202E› a‹U+200B›table."), "{shown}");
}

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn a_server_over_mcp_is_called_what_it_is() {
    let mut stale = Server::new(&[Skill::new("berths")]);
    stale.files.values_mut().for_each(|bytes| bytes.extend(b"More."));
    let mut older = Server::fastmcp(&[Skill::new("moorings")]);
    older.files.retain(|uri, _| !uri.ends_with("_manifest"));
    let survey = Survey::of([publisher("stale.test").serving_mcp(stale), Site::new("older.test").serving_mcp(older)]);
    survey.scan(&["--channels", "well-known,mcp"]);
    let site = Served::start(survey, &["--no-worker"]);
    let browser = Browser::on(&site);
    browser.open("/domains/stale.test").assert_shows("main header", "broken over MCP");
    assert!(site.page("/domains/stale.test/badge.svg").contains("broken over MCP"));
    browser.open("/domains/older.test").assert_lacks("main header", "broken");
    assert!(!browser.texts("#skills .clients").concat().contains("npm skills"));
    browser.follow("moorings").assert_shows("#text", "moorings").assert_lacks("main", "was missing");
}

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn the_form_says_what_the_command_says_and_reads_what_is_pasted() {
    let shut = Site::new("shut.test").route("/robots.txt", Reply::text("User-agent: skillcensus\nDisallow: /\n"));
    let stale = publisher("mends.test").route(&tides("").path(), tides("Moved on.").artifact());
    let server = Site::new("server.test").serving_mcp(Server::new(&[Skill::new("berths")]));
    let survey = Survey::of([Site::new("plain.test"), shut, stale, server]);
    survey.scan(&[]);
    let site = Served::start(survey, &[]);
    let browser = Browser::on(&site);
    browser.check("plain.test").assert_lacks("#findings", "No errors").assert_shows("#findings", "skillcensus build");
    browser.check("https://server.test/mcp").assert_lacks("main header", "absent").assert_shows("#skills", "berths");
    browser.check("shut.test").assert_shows("main", "it has worked").assert_lacks("main", "Fix:");

    site.survey.web.put(publisher("mends.test"));
    browser.open("/domains/mends.test").assert_lacks("main", "A later check");
    browser.check("mends.test").open("/domains/mends.test").assert_shows("#later-check", "found this site valid");
}
