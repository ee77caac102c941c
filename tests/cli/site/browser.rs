//! A reader's walk through the site in headless Chromium.

use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

use fantoccini::error::CmdError;
use fantoccini::{Client, ClientBuilder, Locator};
use serde_json::json;

use super::{Served, two_weeks};
use crate::process::{Running, wait_for};

const ENTER: &str = "\u{e007}";

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn a_reader_searches_filters_reads_a_diff_and_checks_a_site() {
    let site = Served::start(two_weeks(), &[]);
    let log = site.survey.census.path("chromedriver.log");
    let _driver =
        Running(Command::new("chromedriver").arg("--port=0").stdout(File::create(&log).unwrap()).spawn().unwrap());
    let port =
        || Some(fs::read_to_string(&log).ok()?.split_once("successfully on port ")?.1.split_once('.')?.0.to_owned());
    wait_for("chromedriver", || port().is_some());

    let mut flags = vec!["--headless", "--disable-gpu", "--disable-quic", "--disable-background-networking"];
    flags.extend(["--disable-component-update", "--disable-sync", "--no-first-run", "--disable-dev-shm-usage"]);
    flags.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    // Chromium's sandbox refuses to run as root.
    flags.extend(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
    let capabilities = json!({"goog:chromeOptions": {"args": flags}});
    site.runtime.block_on(async {
        let mut builder = ClientBuilder::new(hyper_util::client::legacy::connect::HttpConnector::new());
        builder.capabilities(capabilities.as_object().unwrap().clone());
        let browser = builder.connect(&format!("http://127.0.0.1:{}", port().unwrap())).await.unwrap();
        // In a task of its own, so that the browser is closed even if an assertion fails.
        let walked = tokio::spawn(walk(browser.clone(), site.origin.clone())).await;
        browser.close().await.unwrap();
        walked.unwrap().unwrap();
    });
}

async fn text_of(browser: &Client, selector: &str) -> Result<String, CmdError> {
    browser.wait().at_most(Duration::from_secs(180)).for_element(Locator::Css(selector)).await?.text().await
}

async fn walk(browser: Client, origin: String) -> Result<(), CmdError> {
    let find = async |selector| browser.find(Locator::Css(selector)).await;
    let follow = async |text| browser.find(Locator::LinkText(text)).await?.click().await;
    browser.set_window_size(1280, 900).await?;
    browser.goto(&origin).await?;
    assert!(text_of(&browser, "h1").await?.contains("5 of the 8 domains"));
    // The style sheet got past the Content-Security-Policy.
    assert_eq!(find(".tiles").await?.css_value("display").await?, "grid");

    follow("Domains").await?;
    find("select[name=status]").await?.select_by_value("broken").await?;
    find(".filters button").await?.click().await?;
    text_of(&browser, "select[name=status] option[selected]").await?;
    assert_eq!(browser.find_all(Locator::Css("main tbody tr")).await?.len(), 2);
    follow("breaks.test").await?;
    assert!(text_of(&browser, "#digest-mismatch").await?.contains("earlier-version"));

    find("header input[name=q]").await?.send_keys(&format!("almanac{ENTER}")).await?;
    assert!(text_of(&browser, ".columns .items").await?.contains("edits.test"));
    browser.find(Locator::XPath("//li[contains(., 'edits.test')]//a")).await?.click().await?;
    follow("Diff").await?;
    assert_eq!(text_of(&browser, "del").await?, "Read the table.");
    assert_eq!(text_of(&browser, "ins").await?, "Read the almanac.");

    follow("Check my site").await?;
    find("input[name=target]").await?.send_keys(&format!("https://odd.test/{ENTER}")).await?;
    assert!(text_of(&browser, "#correction pre").await?.contains(testweb::build::SCHEMA));

    browser.set_window_size(375, 700).await?;
    for path in ["/", "/adoption", "/failures", "/domains", "/domains/breaks.test", "/skills", "/scans", "/api"] {
        browser.goto(&format!("{origin}{path}")).await?;
        let overflow = "return document.documentElement.scrollWidth - document.documentElement.clientWidth";
        assert_eq!(browser.execute(overflow, Vec::new()).await?, 0, "{path} scrolls sideways");
    }
    Ok(())
}
