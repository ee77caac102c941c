//! A reader's walk through the site in headless Chromium.

use std::fs;
use std::fs::File;
use std::process::Command;
use std::time::Duration;

use fantoccini::actions::{InputSource, PointerAction, TouchActions};
use fantoccini::error::CmdError;
use fantoccini::{Client, ClientBuilder, Locator};
use serde_json::json;
use skillcensus_verify::rules::RULESET;

use crate::support::{Running, Served, two_weeks, wait_for};

const ENTER: &str = "\u{e007}";
const RIGHT_ARROW: &str = "\u{e014}";

/// One page of each kind whose address is known beforehand.
const PAGES: [&str; 24] = [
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
    "/cite",
    "/bot",
    "/nowhere",
];

/// Takes the window's width and a colour scheme. Gives axe's violations, and one more if the page scrolls sideways,
/// even with a picker open.
const AUDIT: &str = "
    const [width, scheme] = arguments, page = document.documentElement, own = [];
    if (innerWidth != width) own.push(`the window is ${innerWidth} wide`);
    page.style.colorScheme = scheme;
    document.querySelectorAll('details:not(.picker)').forEach(it => it.open = true);
    for (const picker of [{}, ...document.querySelectorAll('.picker')]) {
        picker.open = true;
        if (page.scrollWidth > page.clientWidth) own.push(`scrolls sideways with ${picker.id} open`);
        picker.open = false;
    }
    return axe.run({resultTypes: ['violations'], preload: false})
        .then(found => found.violations.map(it => `${it.id}: ${it.nodes[0].html.slice(0, 200)}`).concat(own));";

#[test]
#[ignore = "needs chromium and chromedriver on PATH, and the path of axe.min.js in AXE_CORE"]
fn a_reader_searches_filters_reads_a_diff_and_checks_a_site() {
    in_a_browser(&Served::start(two_weeks(), &[]), |browser, origin| async move {
        walk(&browser, &origin).await?;
        go_back(&browser, &origin).await?;
        use_a_phone(&browser, &origin).await
    });
}

#[test]
#[ignore = "needs chromium and chromedriver on PATH, and the path of axe.min.js in AXE_CORE"]
fn axe_finds_no_fault_on_any_kind_of_page() {
    let site = Served::start(two_weeks(), &[]);
    site.survey.census.run(["rejudge", "--scan", "1"]).ok();
    let skill = format!("/skills/{}", site.column("/skills?target=edits.test", "id")[0]);
    let mut paths = Vec::from(PAGES.map(str::to_owned));
    paths.push(format!("/scans/1/rejudged/{RULESET}"));
    paths.extend([format!("{skill}/versions/2/diff"), skill, site.check("odd.test/a/page").replace("/api/v1", "")]);
    let axe = fs::read_to_string(std::env::var("AXE_CORE").unwrap()).unwrap();
    // WebDriver's scripts are not subject to the Content-Security-Policy.
    let audit = format!("{axe}; {AUDIT}");
    in_a_browser(&site, |browser, origin| async move {
        let mut faults = Vec::new();
        for (width, scheme) in [(1280, "light"), (375, "dark")] {
            browser.set_window_size(width, 900).await?;
            for path in &paths {
                browser.goto(&format!("{origin}{path}")).await?;
                let found = browser.execute(&audit, vec![json!(width), json!(scheme)]).await?;
                faults.extend(found.as_array().unwrap().iter().map(|fault| format!("{path} at {width}: {fault}")));
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        Ok(())
    });
}

fn in_a_browser<Walk>(site: &Served, walk: impl FnOnce(Client, String) -> Walk)
where
    Walk: Future<Output = Result<(), CmdError>> + Send + 'static,
{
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
    let capabilities = json!({"goog:chromeOptions": {"args": flags}, "timeouts": {"script": 180_000}});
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

async fn use_a_phone(browser: &Client, origin: &str) -> Result<(), CmdError> {
    let find = async |selector| browser.find(Locator::Css(selector)).await;
    browser.set_window_size(375, 700).await?;
    browser.goto(origin).await?;
    let readout = find("#formats .moment:last-child .readout").await?;
    assert!(!readout.is_displayed().await?);
    let element = find("#formats .moment:last-child .column").await?;
    browser.execute("arguments[0].scrollIntoView({block: 'center'})", vec![json!(element)]).await?;
    let finger = TouchActions::new("finger".to_owned());
    let finger = finger.then(PointerAction::MoveToElement { element, duration: None, x: 0.0, y: 0.0 });
    browser
        .perform_actions(finger.then(PointerAction::Down { button: 0 }).then(PointerAction::Up { button: 0 }))
        .await?;
    text_of(browser, ".moment:focus").await?;
    assert!(readout.text().await?.contains("All publishers: 5 of 8: 62.5%"));

    let table = find("#formats details").await?;
    table.find(Locator::Css("summary")).await?.click().await?;
    let table = table.find(Locator::Css(".scroll")).await?;
    table.send_keys(RIGHT_ARROW).await?;
    let scrolled = "return new Promise(done => setInterval(() => arguments[0].scrollLeft > 0 && done(), 20))";
    browser.execute(scrolled, vec![json!(table)]).await?;

    for path in PAGES {
        browser.goto(&format!("{origin}{path}")).await?;
        let hidden = "return [...document.querySelectorAll('main :is(p, small):not(.readout, details *)')]
            .filter(it => !it.checkVisibility()).map(it => it.textContent)";
        assert_eq!(browser.execute(hidden, Vec::new()).await?, json!([]), "{path} hides words");
    }
    Ok(())
}
