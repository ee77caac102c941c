//! Indexes, entries, digests and frontmatter.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use skillcensus_verify::model::Sha256;
use skillcensus_verify::rules::{judge, unexplained_digests};
use testsite::build::{OLD_BASE, OLD_INDEX, SCHEMA};

use super::*;

fn without(key: &str) -> impl FnOnce(&mut Value) {
    move |entry| drop(entry.as_object_mut().unwrap().remove(key))
}

fn set(key: &str, value: impl Into<Value>) -> impl FnOnce(&mut Value) {
    move |entry| entry[key] = value.into()
}

#[test]
fn the_index_decides_the_status() {
    let good = Reply::json(&index([knots().entry()]));
    let serving = |host, reply| publisher(host).route(INDEX, reply);
    let legacy = |host| Site::new(host).publishing_legacy(&[knots().file("notes.md", "Notes.")]);
    let shell = Reply::html("<!doctype html><div id=app></div>");
    let cases = vec![
        (publisher("plain.test"), "valid [verified]"),
        (Site::new("nothing.test"), "absent"),
        (Site::new("shell.test").otherwise(shell.clone()), "absent soft-404"),
        (Site::new("empty.test").publishing(&[]), "empty"),
        (
            serving("unnamed.test", Reply::json(&json!({"skills": [knots().entry()]}))),
            "broken schema-missing [verified]",
        ),
        (
            serving("slash.test", Reply::json(&json!({"$schema": format!("{SCHEMA}/"), "skills": [knots().entry()]}))),
            "broken schema-unknown [verified]",
        ),
        (serving("syntax.test", Reply::ok("application/json", "{'skills': []}")), "broken index-not-json"),
        (serving("shape.test", Reply::json(&index([json!("knots")]))), "broken index-shape [none]"),
        (serving("typed.test", good.clone().header("Content-Type", "text/html")), "valid index-media-type [verified]"),
        (
            serving("twice.test", good.clone().header("Content-Type", "application/json, application/json")),
            "valid [verified]",
        ),
        (
            serving("marked.test", Reply::ok("application/json", [b"\xef\xbb\xbf", &good.body[..]].concat())),
            "valid byte-order-mark [verified]",
        ),
        (
            serving(
                "bare.test",
                good.clone().without_header("Cache-Control").without_header("Access-Control-Allow-Origin"),
            ),
            "valid cache-control-missing cors-missing [verified]",
        ),
        (publisher("catch-all.test").otherwise(shell.clone()), "valid missing-404 soft-404 [verified]"),
        (publisher("closed-old.test").route(OLD_INDEX, Reply::status(403)), "valid access-denied [verified]"),
        (Site::new("unsure.test").route(OLD_INDEX, Reply::status(502)), "unreachable server-error"),
        (legacy("hidden.test").route(INDEX, Reply::status(401)), "blocked access-denied [none]"),
        (
            serving("misplaced.test", Reply::not_found()).route(OLD_INDEX, good.clone()),
            "broken index-wrong-path [verified]",
        ),
        (legacy("legacy.test"), "legacy legacy-format [none]"),
        (legacy("both.test").publishing(&[knots()]), "valid [verified] [none]"),
        (
            legacy("lost.test").route(&format!("{OLD_BASE}/knots/notes.md"), Reply::not_found()),
            "broken artifact-missing legacy-format [none]",
        ),
        (
            legacy("masked.test").route(&format!("{OLD_BASE}/knots/notes.md"), Reply::html("<html>App</html>")),
            "broken artifact-missing legacy-format [none]",
        ),
        (
            Site::new("escape.test").publishing_legacy(&[knots().file("../x", "")]),
            "broken files-invalid legacy-format [none]",
        ),
        (
            publisher("headless.test")
                .handle(INDEX, move |request| if request.method == "HEAD" { Reply::status(501) } else { good.clone() }),
            "valid head-unsupported [verified]",
        ),
    ];
    assert_vectors("indexes", cases);
}

#[test]
fn each_field_is_checked_and_the_artifact_still_examined() {
    let cases = vec![
        (with_entry("extra.test", set("tags", json!(["rope"]))), "valid [verified]"),
        (with_entry("relative.test", set("url", "./knots/SKILL.md#top")), "valid [verified]"),
        (with_entry("no-url.test", without("url")), "broken field-missing [unchecked]"),
        (with_entry("href.test", |entry| entry["href"] = entry["url"].take()), "broken field-missing [verified]"),
        (with_artifact("api.test", "openapi", Reply::json(&json!({"paths": {}}))), "broken type-unknown [verified]"),
        (with_entry("null.test", set("digest", Value::Null)), "broken field-missing [none]"),
        (with_entry("name.test", set("name", "Knots")), "broken name-invalid [verified]"),
        (with_entry("type.test", set("type", "guide")), "broken type-unknown [verified]"),
        (with_entry("blank.test", set("description", " ")), "broken description-invalid [verified]"),
        (with_entry("data.test", set("url", "data:text/plain,x")), "broken url-invalid [unchecked]"),
        (with_entry("user.test", set("url", "https://me:secret@user.test/a")), "broken url-invalid [unchecked]"),
        (with_entry("short.test", set("digest", "sha256:abc")), "broken digest-malformed [none]"),
        (with_entry("renamed.test", set("name", "hitches")), "valid name-differs [verified]"),
        (with_entry("reworded.test", set("description", "Other words.")), "valid description-differs [verified]"),
        (with_entry("spaced.test", set("description", knots().description + "\n")), "valid [verified]"),
        (with_entry("gone.test", set("url", "gone.md")), "broken artifact-missing [unchecked]"),
        (
            with_entry("http.test", set("url", format!("http://http.test{}", knots().path()))),
            "valid cross-origin url-insecure [verified]",
        ),
        (Site::new("double.test").publishing(&[knots(), knots()]), "valid name-duplicate [verified] [verified]"),
        (
            with_artifact("prose.test", "skill-md", Reply::markdown("# Knots\n")),
            "broken frontmatter-missing [verified]",
        ),
        (
            with_artifact("yaml.test", "skill-md", Reply::markdown("---\nname: [\n---\n")),
            "broken frontmatter-invalid [verified]",
        ),
        (
            with_artifact("html.test", "skill-md", Reply::html(knots().skill_md())),
            "valid artifact-media-type [verified]",
        ),
        (
            Site::new("tools.test").publishing(&[knots().frontmatter_line("allowed-tools: Read")]),
            "valid allowed-tools [verified]",
        ),
        (Site::new("bidi.test").publishing(&[knots().body("a\u{202e}b")]), "valid hidden-unicode [verified]"),
    ];
    assert_vectors("entries", cases);
}

#[test]
fn a_mismatch_is_seen_twice_and_explained_once() {
    let serving = |host, reply| publisher(host).route(&knots().path(), reply);
    let (mut swapped, bends) = (knots().entry(), Skill::new("bends"));
    swapped["digest"] = bends.entry()["digest"].clone();
    let asked = AtomicUsize::new(0);
    let deploying = move |_: &_| {
        Reply::markdown(if asked.fetch_add(1, Ordering::SeqCst) == 0 { b"old".to_vec() } else { knots().skill_md() })
    };
    let looks = AtomicUsize::new(0);
    let going_down = move |_: &_| match looks.fetch_add(1, Ordering::SeqCst) {
        0 => Reply::json(&index([knots().entry()])),
        _ => Reply::status(503),
    };
    let cases = vec![
        (serving("down.test", Reply::markdown("new")).handle(INDEX, going_down), "unverified server-error [unchecked]"),
        (serving("edited.test", Reply::html("no frontmatter")), "broken digest-mismatch:unknown [mismatch]"),
        (serving("page.test", Reply::html("<html>App</html>")), "broken digest-mismatch:html-page [mismatch]"),
        (
            Site::new("swapped.test")
                .publishing(&[knots(), bends.clone()])
                .route(INDEX, Reply::json(&index([swapped, bends.entry()]))),
            "broken digest-mismatch:other-entry [mismatch] [verified]",
        ),
        (publisher("deploying.test").handle(&knots().path(), deploying), "valid [verified]"),
    ];
    assert_gists(cases);
}

#[test]
fn a_digest_is_of_the_exact_bytes() {
    let text = String::from_utf8(knots().skill_md()).unwrap();
    let serving = |host, text: String| publisher(host).route(&knots().path(), Reply::markdown(text));
    let cases = vec![
        (serving("edited.test", format!("{text}More.\n")), "broken digest-mismatch:unknown [mismatch]"),
        (serving("crlf.test", text.replace('\n', "\r\n")), "broken digest-mismatch:line-endings [mismatch]"),
        (serving("trimmed.test", text.trim_end().into()), "broken digest-mismatch:trailing-newline [mismatch]"),
        (serving("marked.test", format!("\u{feff}{text}")), "broken digest-mismatch:byte-order-mark [mismatch]"),
        (with_entry("upper.test", set("digest", digest(&text).to_uppercase())), "broken digest-malformed [none]"),
    ];
    assert_vectors("digests", cases);
}

#[test]
fn the_february_drafts_digests_are_verified() {
    let draft = |host, file_digest: String, listed_digest: &str| {
        let mut entry = knots().legacy_entry();
        entry["digest"] = digest(format!("SKILL.md\0{}\n", &listed_digest[7..])).into();
        entry["files"] = json!([{"path": "SKILL.md", "digest": file_digest}]);
        Site::new(host)
            .publishing_legacy(&[knots()])
            .route(OLD_INDEX, Reply::json(&json!({"version": "0.2.0", "skills": [entry]})))
    };
    let (right, wrong) = (digest(knots().skill_md()), digest("other"));
    let cases = vec![
        (draft("sound.test", right.clone(), &right), "broken draft-format [verified]"),
        (draft("file.test", wrong.clone(), &wrong), "broken digest-mismatch:unknown draft-format [mismatch]"),
        (draft("list.test", right, &wrong), "broken digest-mismatch:unknown draft-format [mismatch]"),
    ];
    assert_vectors("draft", cases);
}

#[test]
fn a_finding_gives_its_line_and_the_json_to_write() {
    let mut web = Web::with([with_entry("alpha.test", |entry| entry["sha256"] = entry["digest"].take())]);
    let report = web.report("https://Alpha.test/.well-known/agent-skills/index.json");
    let (missing, right) = (finding(&report, "field-missing"), digest(knots().skill_md()));
    assert_eq!(report["target"], "alpha.test");
    assert_eq!(missing["message"], "The entry has no `digest`. Agents do not read \"sha256\" instead.");
    assert_eq!(missing["fix"], format!("Write \"digest\": \"{right}\"."));
    assert_eq!((&missing["line"], &missing["url"]), (&json!(4), &json!(format!("https://alpha.test{INDEX}"))));
    assert_eq!(report["skills"][0]["actual_digest"], right);
}

#[test]
fn history_explains_a_stale_digest() {
    let evidence =
        Web::with([publisher("a.test").route(&knots().path(), knots().body("New.").artifact())]).evidence("a.test");
    let first = judge(&evidence, &[]).report;
    let asked = unexplained_digests(&first);
    assert_eq!(asked, [("knots".to_owned(), Sha256::of(knots().skill_md()))]);
    assert_eq!(gist(&json!(judge(&evidence, &asked).report)), "broken digest-mismatch:earlier-version [mismatch]");
    assert_eq!(judge(&evidence, &[("bends".to_owned(), asked[0].1)]).report, first);
}

#[test]
fn platforms_and_links_are_recognised() {
    let link = "</docs/.well-known/agent-skills/index.json>; rel=\"agent-skills\"";
    let page = "<html><link rel=agent-skills href='//help.links.test/.well-known/skills/index.json'>";
    let mut web = Web::with([
        Site::new("generated.test").publishing(&[knots().frontmatter_line("metadata: {mintlify-proj: rope}")]),
        Site::new("template.test").publishing(&[Skill::new("read-the-docs")]),
        Site::new("links.test").otherwise(Reply::html(page).header("Link", link)),
    ]);
    let reports = ["generated.test", "template.test", "links.test"].map(|host| web.report(host));
    assert_eq!(
        Value::from_iter(reports.iter().map(|report| report["platform"].clone())),
        json!(["mintlify", "readme", null])
    );
    assert_eq!(reports[2]["links"], json!(["links.test/docs", "help.links.test"]));
}
