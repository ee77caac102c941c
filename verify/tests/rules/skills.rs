//! What is inside a skill: its frontmatter's fields, its references, and its files' encodings.

use testsite::archive::Member::{Executable, File, Symlink};
use testsite::archive::tar_gz;
use testsite::mcp::Server;

use super::*;

fn one(host: &str, skill: Skill) -> Site {
    Site::new(host).publishing(&[skill])
}

#[test]
fn the_formats_rules_hold_for_each_field() {
    let line = |host, line: &str| one(host, knots().frontmatter_line(line));
    let text = |host, skill: Skill| with_artifact(host, "skill-md", Reply::markdown(skill.skill_md()));
    let cut = "Ties knot #4. Use it at sea.";
    let unquoted = format!("---\nname: knots\ndescription: {cut}\n---\n");
    let cut_short = with_entry("cut-short.test", |entry| {
        (entry["description"], entry["digest"]) = (cut.into(), digest(&unquoted).into())
    });
    let cases = vec![
        (
            line(
                "every-field.test",
                "license: MIT\ncompatibility: Needs rope\nmetadata: {version: \"1.0\"}\ntags: [a, b]",
            ),
            "valid [verified]",
        ),
        (
            text("spaced-name.test", Skill { name: "Knot Guide".into(), ..knots() }),
            "valid frontmatter-rule name-differs [verified]",
        ),
        (
            text("long-description.test", knots().description(&"a".repeat(1025))),
            "valid description-differs frontmatter-rule [verified]",
        ),
        (line("full-compatibility.test", &format!("compatibility: {}", "é".repeat(500))), "valid [verified]"),
        (
            line("long-compatibility.test", &format!("compatibility: {}", "a".repeat(501))),
            "valid frontmatter-rule [verified]",
        ),
        (line("empty-compatibility.test", "compatibility: ''"), "valid frontmatter-rule [verified]"),
        (line("number-in-metadata.test", "metadata:\n  version: 1.0"), "valid frontmatter-rule [verified]"),
        (line("metadata-list.test", "metadata: [a]"), "valid frontmatter-rule [verified]"),
        (line("tool-list.test", "allowed-tools: [Read]"), "valid allowed-tools frontmatter-rule [verified]"),
        (line("hint-list.test", "argument-hint: [rope, load]"), "valid frontmatter-misread [verified]"),
        (cut_short.route(&knots().path(), Reply::markdown(unquoted)), "valid frontmatter-misread [verified]"),
    ];
    assert_vectors("frontmatter", cases);
}

#[test]
fn what_skill_md_refers_to_must_be_shipped_and_usable() {
    let linking = || knots().body("See [the list](references/list.md#top).");
    let running = knots().body("```sh\n./scripts/tie.sh --now\n```");
    let packed = |host, skill: &Skill, member| {
        with_artifact(
            host,
            "archive",
            Reply::ok("application/gzip", tar_gz(&[("SKILL.md", File(&skill.skill_md())), member])),
        )
    };
    let latin = [knots().skill_md(), b"caf\xe9 \xf3\xa0\x81\x81".to_vec()].concat();
    let cases = vec![
        (one("alone.test", linking()), "valid reference-missing [verified]"),
        (one("shipped.test", linking().file("references/list.md", "")), "valid [verified]"),
        (one("other-case.test", linking().file("references/List.md", "")), "valid reference-missing [verified]"),
        (one("folder.test", knots().body("[All](references/)").file("references/a.md", "")), "valid [verified]"),
        (packed("linked.test", &linking(), ("references", Symlink("."))), "valid client-rejects [verified]"),
        (
            one("example.test", knots().body("```\n[a](references/a.md)\n```\n[b](https://b.test/b.md) [c](#c)")),
            "valid [verified]",
        ),
        (
            one("written.test", knots().body("Save it to `references/log.md`. Later, read `references/log.md`.")),
            "valid [verified]",
        ),
        (Site::new("unlisted.test").publishing_legacy(&[linking()]), "legacy legacy-format reference-missing [none]"),
        (
            one("outside.test", knots().body("[Shared](references/../../shared.md)")),
            "valid reference-outside [verified]",
        ),
        (
            packed("no-bit.test", &running, ("scripts/tie.sh", File(b"#!/bin/sh"))),
            "valid script-not-executable scripts [verified]",
        ),
        (packed("bit.test", &running, ("scripts/tie.sh", Executable(b"#!/bin/sh"))), "valid scripts [verified]"),
        (with_artifact("latin-1.test", "skill-md", Reply::markdown(latin)), "valid hidden-unicode not-utf8 [verified]"),
        (one("latin-1-beside.test", knots().file("notes.md", b"caf\xe9")), "valid not-utf8 [verified]"),
        (one("image-as-text.test", knots().file("a.png", "\u{fffd}PNG\r\n")), "valid binary-as-text [verified]"),
    ];
    assert_vectors("files", cases);
}

#[test]
fn the_same_rules_hold_over_mcp() {
    let skill = knots()
        .frontmatter_line(&format!("compatibility: {}", "a".repeat(501)))
        .body("See [the list](references/list.md).");
    let site = Site::new("mcp.test").serving_mcp(Server::new(&[skill]));
    assert_gists(vec![(site, "absent serves-skills frontmatter-rule reference-missing [verified]")]);
}
