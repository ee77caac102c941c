//! What real clients would do with each skill.

use serde_json::json;
use testsite::archive::Member::{File, Symlink};
use testsite::archive::{gzip, long_name_tar, tar_gz, zip};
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
fn the_legacy_clients_differ_on_a_bad_entry_and_a_missing_file() {
    let skills = [knots().file("a.md", "A."), Skill::new("bends")];
    let changing = |position: usize, key: &str, value: Value| {
        let mut entries = skills.each_ref().map(Skill::legacy_entry);
        entries[position][key] = value;
        Site::new("a.test").publishing_legacy(&skills).route(OLD_INDEX, Reply::json(&json!({"skills": entries})))
    };
    let serving = |site: Site, path: &str, reply| site.route(&format!("/.well-known/skills/knots/{path}"), reply);
    let plain = || changing(0, "own", json!(1));
    // Of the first skill, in the order skills-cli, opencode, hermes.
    for (site, expected) in [
        (plain(), "accepts accepts accepts"),
        (publisher("a.test"), "accepts rejects accepts"),
        (publisher("a.test").route(&knots().path(), Reply::markdown("# Other bytes")), "rejects rejects accepts"),
        (publisher("a.test").route(&knots().path(), Reply::not_found()), "rejects rejects rejects"),
        (Site::new("a.test").publishing(&[knots().file("a.md", "A.")]), "accepts rejects uncertain"),
        (changing(1, "files", Value::Null), "rejects rejects accepts"),
        (changing(1, "files", json!(["README.md"])), "rejects accepts accepts"),
        (changing(1, "version", json!(2)), "accepts rejects accepts"),
        (changing(1, "version", Value::Null), "accepts rejects accepts"),
        (changing(0, "files", json!(["skill.md"])), "uncertain rejects rejects"),
        (changing(0, "files", json!(["SKILL.md", "/a.md"])), "rejects accepts rejects"),
        (serving(plain(), "a.md", Reply::not_found()), "accepts accepts rejects"),
        (serving(changing(0, "version", json!("2")), "a.md", Reply::not_found()), "accepts rejects rejects"),
        (serving(plain(), "SKILL.md", Reply::markdown("# Knots")), "rejects rejects accepts"),
        (serving(plain(), "SKILL.md", Reply::markdown("---\nname: knots\n---\n")), "rejects accepts accepts"),
    ] {
        let skill = report_of(site)["skills"][0].take();
        let verdicts = ["skills-cli", "opencode", "hermes"].map(|client| skill["clients"][client].as_str().unwrap());
        assert_eq!(verdicts.join(" "), expected, "{}", skill["client_reasons"]);
    }
}

#[test]
fn what_only_the_main_client_objects_to_is_reported_once() {
    let text = knots().skill_md();
    let long = format!("references/{}.md", "a".repeat(90));
    let archive = |host, bytes| with_artifact(host, "archive", Reply::ok("application/gzip", bytes));
    let with_long = |is_ustar| gzip(&long_name_tar(&[("SKILL.md", &text), (&long, b"")], is_ustar));
    let dropped = |host| Site::new(host).publishing_legacy(&[knots(), Skill::new("bends").file("a..b", "")]);
    let cases = vec![
        (archive("dot.test", tar_gz(&[("./SKILL.md", File(&text))])), "valid client-rejects [verified]"),
        (archive("gnu.test", with_long(false)), "valid client-rejects [verified]"),
        (archive("ustar.test", with_long(true)), "valid [verified]"),
        (
            archive("explained.test", tar_gz(&[("./SKILL.md", File(b"Prose."))])),
            "broken frontmatter-missing [verified]",
        ),
        (dropped("dropped.test"), "legacy client-rejects legacy-format [none] [none]"),
        (dropped("unreached.test").publishing(&[knots()]), "valid [verified] [none] [none]"),
    ];
    assert_gists(cases);
    assert_eq!(
        items(&report_of(dropped("a.test")), "findings").filter(|found| found["code"] == "client-rejects").count(),
        1
    );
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
