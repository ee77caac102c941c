//! The census shows and searches no credential that a publisher has let out.

use testweb::Site;
use testweb::samples::knots;

use crate::support::Served;

#[test]
fn a_private_file_is_listed_without_its_text() {
    let skill = knots().file("prod.env", "TOKEN=albatross").file("later.txt", "TOKEN=barnacle");
    let site = Served::after_a_scan_of([Site::new("alpha.test").publishing(&[skill])]);
    let files = format!("{}/versions/1/files", site.path_of_skill("alpha.test"));
    let is_shown = |position: u8, word: &str| {
        let is_found = !site.column(&format!("/skills?text={word}"), "name").is_empty();
        (site.api(&format!("{files}/{position}"))["text"].is_string(), is_found)
    };
    assert_eq!([is_shown(1, "barnacle"), is_shown(2, "albatross")], [(true, true), (false, false)]);

    // As an earlier release left it: the text of a private file is stored and indexed.
    site.survey.sql("UPDATE snapshot_files SET path = 'later.env' WHERE path = 'later.txt'; INSERT INTO marks (key) VALUES ('unrepaired')");
    site.survey.census.run(["scans"]).ok();
    assert_eq!(is_shown(1, "barnacle"), (false, false));
}
