//! The site in headless Chromium.

mod axe;
mod figures;
mod phone;
mod reports;
mod skills;
mod walk;
mod words;

use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

use fantoccini::error::CmdError;
use fantoccini::{Client, ClientBuilder, Locator};
use serde_json::{Value, json};

use crate::support::{Running, Served, wait_for};

const ENTER: &str = "\u{e007}";

/// One page of each kind whose address is known beforehand.
const PAGES: [&str; 25] = [
    "/",
    "/adoption",
    "/failures",
    "/failures/digest-mismatch",
    "/failures/digest-mismatch/faults",
    "/panel",
    "/study",
    "/clients",
    "/exposures",
    "/mcp",
    "/domains",
    "/domains/breaks.test",
    "/domains/server.test",
    "/search?q=test",
    "/skills?scan=1",
    "/changes",
    "/scans",
    "/scans/2",
    "/check",
    "/api",
    "/methodology",
    "/glossary",
    "/cite",
    "/bot",
    "/nowhere",
];

struct Browser<'a> {
    site: &'a Served,
    client: Client,
    _driver: Running,
}

impl<'a> Browser<'a> {
    /// In a desktop's window.
    fn on(site: &'a Served) -> Self {
        let log = site.survey.census.path("chromedriver.log");
        let _driver =
            Running(Command::new("chromedriver").arg("--port=0").stdout(File::create(&log).unwrap()).spawn().unwrap());
        let port = || {
            Some(fs::read_to_string(&log).ok()?.split_once("successfully on port ")?.1.split_once('.')?.0.to_owned())
        };
        wait_for("chromedriver", || port().is_some());

        let mut flags = vec!["--headless", "--disable-gpu", "--disable-quic", "--disable-background-networking"];
        flags.extend(["--disable-component-update", "--disable-sync", "--no-first-run", "--disable-dev-shm-usage"]);
        flags.extend(["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--window-size=1280,900"]);
        // Chromium's sandbox refuses to run as root.
        flags.extend(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
        let capabilities = json!({"goog:chromeOptions": {"args": flags}, "timeouts": {"script": 180_000}});
        let client = site.runtime.block_on(async {
            let mut builder = ClientBuilder::new(hyper_util::client::legacy::connect::HttpConnector::new());
            builder.capabilities(capabilities.as_object().unwrap().clone());
            builder.connect(&format!("http://127.0.0.1:{}", port().unwrap())).await.unwrap()
        });
        Self { site, client, _driver }
    }

    #[track_caller]
    fn wait<T>(&self, step: impl Future<Output = Result<T, CmdError>>) -> T {
        self.site.runtime.block_on(step).unwrap()
    }

    fn resize(&self, width: u32) {
        self.wait(self.client.set_window_size(width, 900));
    }

    fn open(&self, path: &str) -> &Self {
        self.wait(self.client.goto(&format!("{}{path}", self.site.origin)));
        self
    }

    /// What a reader sees of the first match, once there is one.
    #[track_caller]
    fn text(&self, selector: &str) -> String {
        self.wait(text_of(&self.client, selector))
    }

    #[track_caller]
    fn assert_shows(&self, selector: &str, words: &str) -> &Self {
        let text = self.text(selector);
        assert!(text.contains(words), "{selector} lacks {words:?}:\n{text}");
        self
    }

    #[track_caller]
    fn assert_lacks(&self, selector: &str, words: &str) -> &Self {
        let text = self.text(selector);
        assert!(!text.contains(words), "{selector} has {words:?}:\n{text}");
        self
    }

    #[track_caller]
    fn follow(&self, link: &str) -> &Self {
        self.wait(async { self.client.find(Locator::LinkText(link)).await?.click().await });
        self
    }

    #[track_caller]
    fn submit(&self, field: &str, typed: &str) -> &Self {
        self.wait(async { self.client.find(Locator::Css(field)).await?.send_keys(&format!("{typed}{ENTER}")).await });
        self
    }

    /// WebDriver's scripts are not subject to the Content-Security-Policy.
    #[track_caller]
    fn run(&self, script: &str) -> Value {
        self.wait(self.client.execute(script, Vec::new()))
    }

    /// The text of every match, even if it is folded away.
    fn texts(&self, selector: &str) -> Vec<String> {
        let script = format!("return [...document.querySelectorAll({})].map(it => it.textContent)", json!(selector));
        serde_json::from_value(self.run(&script)).unwrap()
    }
}

impl Drop for Browser<'_> {
    fn drop(&mut self) {
        let _ = self.site.runtime.block_on(self.client.clone().close());
    }
}

async fn text_of(browser: &Client, selector: &str) -> Result<String, CmdError> {
    browser.wait().at_most(Duration::from_secs(90)).for_element(Locator::Css(selector)).await?.text().await
}

/// [`PAGES`], and a page of each other kind, for a census of `two_weeks` that has a worker.
fn every_kind_of_page(site: &Served) -> Vec<String> {
    site.survey.census.run(["rejudge", "--scan", "1"]).ok();
    let (skill, mut paths) = (site.path_of_skill("edits.test"), Vec::from(PAGES.map(str::to_owned)));
    paths.push(format!("/scans/1/rejudged/{}", skillcensus_verify::rules::RULESET));
    paths.extend([format!("{skill}/versions/2/diff"), skill, site.check("odd.test/a/page").replace("/api/v1", "")]);
    paths
}
