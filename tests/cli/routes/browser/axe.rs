//! Accessibility, as axe-core judges it.

use std::fs;

use serde_json::json;

use super::{Browser, every_kind_of_page};
use crate::support::{Served, two_weeks};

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
fn axe_finds_no_fault_on_any_kind_of_page() {
    let site = Served::start(two_weeks(), &[]);
    let axe = fs::read_to_string(std::env::var("AXE_CORE").unwrap()).unwrap();
    let (audit, paths) = (format!("{axe}; {AUDIT}"), every_kind_of_page(&site));
    let (browser, mut faults) = (Browser::on(&site), Vec::new());
    for (width, scheme) in [(1280, "light"), (375, "dark")] {
        browser.resize(width);
        for path in &paths {
            let found = browser.wait(browser.open(path).client.execute(&audit, vec![json!(width), json!(scheme)]));
            faults.extend(found.as_array().unwrap().iter().map(|fault| format!("{path} at {width}: {fault}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
