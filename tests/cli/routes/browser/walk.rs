//! A reader's walk through the site, by its links, forms and Back button.

use fantoccini::error::CmdError;
use fantoccini::{Client, Locator};

use super::{Browser, ENTER, text_of};
use crate::support::{Served, two_weeks};

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn a_reader_searches_filters_reads_a_diff_and_checks_a_site() {
    let site = Served::start(two_weeks(), &[]);
    let browser = Browser::on(&site);
    browser.wait(walk(&browser.client, &site.origin));
    browser.wait(go_back(&browser.client, &site.origin));
}

async fn pick(browser: &Client, picker: &str, option: &str) -> Result<(), CmdError> {
    let opened = browser.find(Locator::Css(picker)).await?;
    opened.find(Locator::Css("summary")).await?.click().await?;
    opened.find(Locator::LinkText(option)).await?.click().await?;
    assert!(text_of(browser, &format!("{picker} .chosen")).await?.ends_with(option));
    Ok(())
}

async fn walk(browser: &Client, origin: &str) -> Result<(), CmdError> {
    let find = async |selector| browser.find(Locator::Css(selector)).await;
    let follow = async |text| browser.find(Locator::LinkText(text)).await?.click().await;
    browser.set_window_size(1280, 900).await?;
    browser.goto(origin).await?;
    assert!(text_of(browser, "h1").await?.contains("5 of the 8 domains"));
    // The style sheet got past the Content-Security-Policy.
    assert_eq!(find(".tiles").await?.css_value("display").await?, "grid");

    follow("Domains").await?;
    pick(browser, "#status-picker", "broken").await?;
    assert_eq!(browser.find_all(Locator::Css("main tbody tr")).await?.len(), 2);
    follow("breaks.test").await?;
    assert!(text_of(browser, "#digest-mismatch").await?.contains("earlier-version"));

    find("header input[name=q]").await?.send_keys(&format!("almanac{ENTER}")).await?;
    assert!(text_of(browser, ".columns .items").await?.contains("edits.test"));
    browser.find(Locator::XPath("//li[contains(., 'edits.test')]//a")).await?.click().await?;
    follow("Diff").await?;
    assert_eq!(text_of(browser, "del").await?, "Read the table.");
    assert_eq!(text_of(browser, "ins").await?, "Read the almanac.");

    follow("Check my site").await?;
    find("input[name=target]").await?.send_keys(&format!("https://odd.test/{ENTER}")).await?;
    assert!(text_of(browser, "#correction pre").await?.contains(testweb::build::SCHEMA));

    follow("Check my site").await?;
    find("input[name=target]").await?.send_keys(&format!("https://edits.test/blog/a-post?from=feed{ENTER}")).await?;
    assert!(text_of(browser, "#elsewhere").await?.contains("at the site's root"));
    find("#elsewhere button").await?.click().await?;
    assert_eq!(text_of(browser, ".tag.large.valid").await?, "valid");
    Ok(())
}

async fn go_back(browser: &Client, origin: &str) -> Result<(), CmdError> {
    let find = async |selector| browser.find(Locator::Css(selector)).await;
    browser.goto(&format!("{origin}/domains?weeks=7")).await?;
    find("#scan-picker summary").await?.click().await?;
    find("#scan-picker a:not([aria-current])").await?.click().await?;
    assert!(text_of(browser, "#scan-picker summary").await?.starts_with("Scan 1,"));
    browser.back().await?;
    assert!(text_of(browser, "#scan-picker summary").await?.starts_with("Scan 2,"));

    browser.goto(&format!("{origin}/domains")).await?;
    pick(browser, "#status-picker", "broken").await?;
    browser.back().await?;
    assert_eq!(text_of(browser, ".total").await?, "9 domains.");
    assert_eq!(text_of(browser, "#status-picker summary").await?, "Status: Any");

    // A picker and a typed filter each keep the other.
    browser.forward().await?;
    find(".filters input[name=q]").await?.send_keys(&format!("www.brea{ENTER}")).await?;
    assert!(text_of(browser, "a.chosen").await?.starts_with("Search: www.brea"));
    assert_eq!(text_of(browser, "#status-picker summary").await?, "Status: broken");
    assert_eq!(text_of(browser, ".total").await?, "1 domain.");
    browser.back().await?;
    assert!(browser.find_all(Locator::Css("a.chosen")).await?.is_empty());

    browser.goto(&format!("{origin}/?weeks=7")).await?;
    assert_eq!(text_of(browser, "#span-picker summary").await?, "7 weeks");
    Ok(())
}
