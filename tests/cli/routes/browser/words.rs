//! The words that a visitor meets.

use super::{Browser, every_kind_of_page};
use crate::support::{Served, two_weeks};

/// The pages that explain our terms, or the fields and columns that bear their names.
const EXPLAINING: [&str; 4] = ["/methodology", "/glossary", "/api", "/study"];
const JARGON: [&str; 6] = ["stratum", "conclusive", "ruleset", "unobserved", "fixed panel", "no domain fits"];

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn a_visitor_meets_no_jargon_no_stray_flag_and_no_long_caption() {
    let site = Served::start(two_weeks(), &[]);
    let (paths, browser, mut faults) = (every_kind_of_page(&site), Browser::on(&site), Vec::new());
    let glossary = browser.open("/glossary").text("main").to_lowercase();
    faults.extend(
        JARGON[..5].iter().filter(|word| !glossary.contains(**word)).map(|word| format!("no entry for {word}")),
    );
    for path in paths.iter().filter(|path| !EXPLAINING.contains(&path.as_str())) {
        let text = browser.open(path).texts("main").concat().to_lowercase();
        let mut found = Vec::from_iter(JARGON.iter().filter(|word| text.contains(**word)).map(ToString::to_string));
        found.extend(browser.texts("main code").into_iter().filter(|code| code.starts_with("--") && code != "---"));
        found.extend(
            browser.texts(".card:has(.source) > header p").into_iter().filter(|caption| caption.contains(". ")),
        );
        faults.extend(found.iter().map(|fault| format!("{path}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
