//! The site on a narrow screen.

use fantoccini::Locator;
use fantoccini::actions::{InputSource, PointerAction, TouchActions};
use serde_json::json;

use super::{Browser, PAGES};
use crate::support::{Served, four_weeks, two_weeks};

/// Gives the cells and values that reach past the screen or their card, and the words that are hidden.
const OUT_OF_SIGHT: &str = "
    document.querySelectorAll('details:not(.picker)').forEach(it => it.open = true);
    const all = selector => [...document.querySelectorAll(`main ${selector}`)];
    const edge = it => it.getBoundingClientRect().right;
    const isCut = it => edge(it) > Math.min(innerWidth, edge(it.closest('.card') ?? document.body)) + 1;
    const cut = all(':is(td, th, dd, .tag):not(thead *, .diff *)').filter(it => it.checkVisibility() && isCut(it));
    const hidden = all(':is(p, small):not(.readout, details *)').filter(it => !it.checkVisibility());
    return cut.concat(hidden).map(it => it.textContent)";

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn a_finger_reads_a_chart() {
    let site = Served::start(two_weeks(), &["--no-worker"]);
    let browser = Browser::on(&site);
    browser.resize(390);
    let find = |selector| browser.wait(browser.client.find(Locator::Css(selector)));
    browser.open("/");
    let (readout, element) =
        (find("#formats .moment:last-child .readout"), find("#formats .moment:last-child .column"));
    assert!(!browser.wait(readout.is_displayed()));
    browser.wait(browser.client.execute("arguments[0].scrollIntoView({block: 'center'})", vec![json!(element)]));
    let finger = TouchActions::new("finger".to_owned());
    let finger = finger.then(PointerAction::MoveToElement { element, duration: None, x: 0.0, y: 0.0 });
    let tap = finger.then(PointerAction::Down { button: 0 }).then(PointerAction::Up { button: 0 });
    browser.wait(browser.client.perform_actions(tap));
    browser.assert_shows(".moment:focus .readout", "All publishers: 5 of 8: 62.5%");
}

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn every_value_is_on_the_screen_beside_its_name() {
    let site = four_weeks();
    let browser = Browser::on(&site);
    let mut faults = Vec::new();
    for width in [390, 1280] {
        browser.resize(width);
        for path in PAGES.iter().chain(&["/scans/4", "/scans/6", "/domains/quick.test"]) {
            let found = browser.open(path).run(OUT_OF_SIGHT);
            faults.extend(found.as_array().unwrap().iter().map(|it| format!("{path} at {width}: {it}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
