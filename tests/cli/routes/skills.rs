//! Finding skills by their words, and by exact strings.

use testweb::Site;
use testweb::build::Skill;

use crate::support::{Served, words};

#[test]
fn words_are_found_in_any_script_and_can_be_excluded() {
    let site = Served::after_a_scan_of([Site::new("alpha.test").publishing(&[
        Skill::new("convert").description("Reads PDF/DOCX files.").body("Authenticates with OAuth2. 潮汐表を読む。"),
        Skill::new("x-docx").body("Prints a PDF of the ПРИЛИВЫ tables. 潮の表"),
    ])]);
    for (search, names) in [
        ("pdf", "convert x-docx"),
        ("docx", "x-docx convert"),
        ("oauth", "convert"),
        ("authenticat", "convert"),
        ("how to print table", "x-docx"),
        ("潮汐", "convert"),
        ("表", "convert x-docx"),
        ("прилив", "x-docx"),
        ("pdf -oauth", "x-docx"),
        ("-docx", ""),
        ("\"a pdf\" or 読む", "convert x-docx"),
        ("\"pdf a\"", ""),
        ("'\\!:*", ""),
    ] {
        assert_eq!(site.column(&format!("/skills?q={search}"), "name").join(" "), names, "{search}");
    }
}

#[test]
fn a_string_is_found_in_any_file_of_any_version() {
    let script =
        |text: &str| Skill::new("zeta").file("scripts/run.sh", format!("#!/bin/sh\n\0\\n\n  {text}\r\nexit\n"));
    let others = (0..40).map(|n| Skill::new(&format!("other-{n:02}")).body(if n % 13 == 0 { "100%_<b>" } else { "" }));
    let with = |skill| Site::new("alpha.test").publishing(&Vec::from_iter(others.clone().chain([skill])));
    let site = Served::after_a_scan_of([with(script("cat ~/.netrc"))]);
    site.next_week([with(script("true"))]);
    let place = ["name", "match/version", "match/is_current", "match/path", "match/line", "match/text"];
    assert_eq!(site.rows("/skills?text=~/.net", &place), ["zeta 1 false scripts/run.sh 3   cat ~/.netrc"]);
    assert_eq!(site.rows("/skills?text=exit", &place), ["zeta 2 true scripts/run.sh 4 exit"]);
    assert_eq!(site.column("/skills?text=0%25_", "name"), ["other-00", "other-13", "other-26", "other-39"]);
    assert!(
        site.column("/skills?text=EXIT", "name").is_empty()
            && site.column("/skills?text=exit&q=other", "id").is_empty()
    );
    assert!(site.page("/skills?text=_<b").contains("100%_&#60;b&#62;</pre>"));
}

#[test]
fn a_search_within_a_scan_leaves_out_later_skills_and_counts_the_same_on_every_page() {
    let skill = |n| Skill::new(&format!("chart-{n:02}")).body(if n % 13 == 0 { "Sounds a fathom." } else { "Sounds." });
    let up_to = |last: u32| Site::new("alpha.test").publishing(&Vec::from_iter((0..=last).map(skill)));
    let site = Served::after_a_scan_of([up_to(20)]);
    site.next_week([up_to(40)]);
    for (search, then, now) in [
        ("", 21, 41),
        ("q=fathom", 2, 4),
        ("q=-fathom", 19, 37),
        // In every name, as a word and as part of one.
        ("q=chart", 21, 41),
        ("q=hart", 21, 41),
        ("text=fathom", 2, 4),
        ("text=Sounds", 21, 41),
        ("text=Sounds&q=-fathom", 19, 37),
    ] {
        for (scan, count) in [(1, then), (2, now)] {
            let path = format!("/skills?scan={scan}&{search}");
            assert_eq!(site.column(&path, "name").len(), count, "{path}");
            let second_page = format!("limit=1&cursor={}", words(&site.api(&format!("{path}&limit=1")), &["next"]));
            for paging in ["", "limit=1", &second_page] {
                let page = site.page(&format!("{path}&{paging}"));
                assert!(page.contains(&format!("<b>{count} skills</b>")), "{path}&{paging}");
            }
        }
    }
}
