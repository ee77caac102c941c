//! What real clients would do with each skill.

use serde_json::json;
use testsite::archive::Member::{File, Symlink};
use testsite::archive::{tar_gz, zip};
use testsite::build::OLD_INDEX;

use super::*;

#[test]
fn conforming_installing_and_uploading_are_different_questions() {
    let one = |host, skill| Site::new(host).publishing(&[skill]);
    let text = knots().skill_md();
    let archive = |host, kind, bytes| with_artifact(host, "archive", Reply::ok(kind, bytes));
    let legacy = |host, skills: &[Skill]| Site::new(host).publishing_legacy(skills);
    // In the order skills-cli, opencode, claude-api.
    let cases = [
        (publisher("plain.test"), "accepts rejects accepts"),
        (legacy("legacy.test", &[knots()]), "accepts accepts accepts"),
        (legacy("long.test", &[knots().description(&"a".repeat(2000))]), "accepts accepts rejects"),
        (legacy("sibling.test", &[knots(), Skill::new("bends").file("a..b", "")]), "rejects accepts accepts"),
        (one("astral.test", knots().description(&"🪢".repeat(513))), "rejects rejects accepts"),
        (one("internal.test", knots().frontmatter_line("metadata: {internal: true}")), "rejects rejects uncertain"),
        (one("reserved.test", Skill::new("ask-anthropic")), "accepts rejects rejects"),
        (one("tag.test", knots().description("Use `<Rope>`.")), "accepts rejects rejects"),
        (one("arrow.test", knots().description("Rope -> knot.")), "accepts rejects uncertain"),
        (one("key.test", knots().frontmatter_line("author: us")), "accepts rejects rejects"),
        (
            archive("dot-tar.test", "application/gzip", tar_gz(&[("./SKILL.md", File(&text))])),
            "rejects rejects accepts",
        ),
        (archive("dot-zip.test", "application/zip", zip(&[("./SKILL.md", File(&text))])), "accepts rejects accepts"),
        (archive("label.test", "application/zip", tar_gz(&[("SKILL.md", File(&text))])), "rejects rejects accepts"),
        (
            archive("link.test", "application/zip", zip(&[("SKILL.md", File(&text)), ("a", Symlink("SKILL.md"))])),
            "rejects rejects uncertain",
        ),
        (publisher("unseen.test").route(&knots().path(), Reply::status(500)), "uncertain rejects uncertain"),
    ];
    for (site, expected) in cases {
        let report = report_of(site.clone());
        let skill = &report["skills"][0];
        let verdicts =
            ["skills-cli", "opencode", "claude-api"].map(|client| skill["clients"][client].as_str().unwrap());
        assert_eq!(verdicts.join(" "), expected, "{}: {}", site.host, skill["client_reasons"]);
    }
}

#[test]
fn a_silent_fall_back_to_legacy_files_is_flagged() {
    let stale = |host| with_entry(host, |entry| entry["digest"] = digest("old").into()).publishing_legacy(&[knots()]);
    let cases = vec![
        (stale("falls.test"), "broken digest-mismatch:unknown unverified-fallback [mismatch] [none]"),
        (
            stale("fails.test").route(OLD_INDEX, Reply::json(&json!({"skills": []}))),
            "broken digest-mismatch:unknown [mismatch]",
        ),
    ];
    assert_gists(cases);
}
