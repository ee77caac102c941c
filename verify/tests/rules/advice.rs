//! Advice names the cause, and works when it is followed.

use serde_json::json;
use testsite::build::{BASE, OLD_INDEX};

use super::*;

/// `text` with the edits that `fix` spells out; `None` if it spells out none.
pub(crate) fn follow(text: &str, fix: &str) -> Option<String> {
    let mut lines = Vec::from_iter(text.lines());
    let number = |after: &str, word: usize| after.split([' ', ',']).nth(word)?.parse::<usize>().ok();
    let (order, rest) = fix.split_once('\n').unwrap_or((fix, ""));
    if order.starts_with("Replace line") {
        for step in Vec::from_iter(fix.lines()).chunks(2) {
            let first = number(step[0], 2)?;
            lines.splice(first - 1..number(step[0], 4).unwrap_or(first), [step[1]]);
        }
    } else if order.starts_with("Start the file with") {
        lines.insert(0, rest);
    } else if order.starts_with("Add this after line 1") {
        lines.insert(1, rest);
    } else if order.starts_with("Remove line") {
        lines.remove(number(order, 2)? - 1);
    } else {
        lines.drain(..number(order.strip_prefix("Remove what stands before line ")?, 0)? - 1);
    }
    Some(lines.join("\n") + "\n")
}

fn frontmatter_faults(text: &str) -> Vec<Value> {
    let report = report_of(with_artifact("a.test", "skill-md", Reply::markdown(text)));
    items(&report, "findings")
        .filter(|found| found["code"].as_str().unwrap().starts_with("frontmatter-"))
        .cloned()
        .collect()
}

#[test]
fn each_fix_for_frontmatter_works_the_first_time() {
    let keys = [
        ("description: Ties. Triggers: \"bowline\", 'hitch'.", "holds a colon"),
        ("description: \"Say \"hi\": twice\"", "do not pair up"),
        ("description: \"C:\\Users\"", "backslashes"),
        ("description: 'It's'", "do not pair up"),
        ("description: `rope` first", "starts with `"),
        ("description: **Bold** start", "starts with *"),
        ("description: > on one line", "starts with >"),
        ("description: Two lines,\n  use when: asked\nargument-hint: [a] [b]", "holds a colon"),
        ("description:\n  Use when: asked", "a mapping"),
        ("description:Ties.", "no space"),
        ("description: [TODO]", "a list"),
        ("description: #1 in knots", "a comment"),
        ("description:", "empty"),
        ("Description: Ties.", "\"Description\""),
        ("description: Ties.\ndescription: Again.", "twice"),
        ("description: Knot #4, \"the\" best", "for a comment"),
        ("description: Ties.\nargument-hint: [rope, load]", "as a list"),
        ("description: Ties.\nmetadata:\n  version: 1.10 # ours\n  tags: [a, b]", "\"version\" is a number"),
        ("description: Ties.\nallowed-tools: [Read, Grep]", "a list"),
        ("description: Ties.\ncompatibility: 3.11", "a number"),
    ];
    let whole = [
        ("# Knots\n", "starts with \"# Knots\""),
        ("<!-- generated -->\n\n---\nname: knots\ndescription: Ties.\n---\n", "opens on line 3"),
        ("\n---\nname: knots\ndescription: Ties.\n---\n", "a blank line stands before"),
        ("---\nname: 2048\ndescription: Ties.\n---\n", "a number"),
        ("---\nname: Knot Guide\ndescription: Ties.\n---\n", "only a-z"),
        ("---\ntitle: Knots\n---\n", "\"title\""),
    ];
    let keys = keys.map(|(lines, cause)| (format!("---\nname: knots\n{lines}\n---\nBody.\n"), cause));
    for (text, cause) in keys.into_iter().chain(whole.map(|(text, cause)| (text.to_owned(), cause))) {
        let faults = frontmatter_faults(&text);
        assert!(faults.len() == 1 && faults[0]["message"].as_str().unwrap().contains(cause), "{text}{faults:#?}");
        let mended = follow(&text, faults[0]["fix"].as_str().unwrap()).unwrap_or_else(|| panic!("{faults:#?}"));
        assert_eq!(frontmatter_faults(&mended), [] as [Value; 0], "{text}{mended}");
    }
}

#[track_caller]
pub(crate) fn assert_says(report: &Value, code: &str, words: &str) {
    let found = finding(report, code);
    let said = format!("{} {}", found["message"].as_str().unwrap(), found["fix"].as_str().unwrap());
    assert!(said.contains(words), "{}: {said}", report["target"]);
}

#[test]
fn a_fault_that_needs_a_hand_is_still_named() {
    for (text, words) in [
        ("----\nname: a\ndescription: b\n----\n", "exactly three hyphens"),
        ("name: a\ndescription: b\n---\n", "no --- line before them"),
        ("---\rname: a\r---\r", "carriage return"),
        ("---\nname: a\ndescription: b\n---# Title\n", "Make line 4 exactly ---"),
        ("---\nname: a\ndescription: b\nmetadata:\n\ta: b\n---\n", "tab"),
        ("---\nname: a\ndescription: b\ngoes on here\nlicense: c\n---\n", "Indent it"),
    ] {
        let faults = frontmatter_faults(text);
        assert!(faults[0].to_string().contains(words), "{text}{faults:#?}");
    }
}

#[test]
fn a_mended_list_of_files_is_valid() {
    let skill = || knots().file("references/a.md", "A.");
    let listing = |files: Value| {
        let entry = json!({"name": "knots", "description": skill().description, "files": files});
        report_of(
            Site::new("a.test")
                .publishing_legacy(&[skill()])
                .route(OLD_INDEX, Reply::json(&json!({"skills": [entry]}))),
        )
    };
    for (files, cause) in [
        (json!(["SKILL.md", "https://a.test/.well-known/skills/knots/references/a.md"]), "is a URL"),
        (json!(["knots/SKILL.md", "knots/references/a.md"]), "start with \"knots/\""),
        (json!(["/.well-known/skills/knots/SKILL.md"]), "not a relative path"),
        (json!(["SKILL.md", "references/"]), "is a folder"),
        (json!(["SKILL.md", "references\\a.md"]), "not allowed"),
    ] {
        let report = listing(files);
        assert_eq!(gist(&report), "broken files-invalid legacy-format [none]");
        assert_says(&report, "files-invalid", cause);
        let fix = finding(&report, "files-invalid")["fix"].as_str().unwrap();
        let mended = serde_json::from_str(&fix[fix.find('[').unwrap()..=fix.find(']').unwrap()]).unwrap();
        assert_eq!(gist(&listing(mended)), "legacy legacy-format [none]", "{fix}");
    }
    let folder = knots().file("references", "");
    let unserved = Site::new("a.test")
        .publishing_legacy(&[folder])
        .route("/.well-known/skills/knots/references", Reply::not_found());
    assert_says(&report_of(unserved), "artifact-missing", "If that is a folder");
}

#[test]
fn the_hosts_part_is_named() {
    let bucket = Reply::ok("application/xml", "<Error><Code>AccessDenied</Code></Error>").with_status(403);
    let slashed = |site: Site, path: &str| site.route(path, Reply::redirect(&format!("{path}/")));
    let at_new_path = Site::new("a.test")
        .route(INDEX, Reply::json(&json!({"skills": [knots().legacy_entry()]})))
        .route(&format!("{BASE}/knots/SKILL.md"), knots().artifact());
    for (site, code, words) in [
        (publisher("a.test").route(&knots().path(), bucket), "access-denied", "does not exist"),
        (slashed(publisher("a.test"), &knots().path()), "artifact-missing", "slash added"),
        (slashed(Site::new("a.test"), INDEX), "index-not-found", "slash added"),
        (
            publisher("a.test").route(&knots().path(), Reply::markdown("Follow the steps.\n")),
            "digest-mismatch",
            "site generator",
        ),
        (at_new_path, "legacy-format", "Move it"),
    ] {
        let report = report_of(site);
        assert_says(&report, code, words);
        assert!(!report.to_string().contains(r#"write \"digest\""#), "{report:#}");
    }
}

#[test]
fn only_a_check_looks_for_an_index_nearby() {
    let at = |path: &str| Site::new("a.test").route(path, Reply::json(&index([knots().entry()])));
    let home = |html: &str| Site::new("a.test").route("/", Reply::html(format!("<!doctype html>{html}")));
    let card = Reply::json(&json!({"name": "Agent", "skills": [{"id": "a", "description": "b"}]}));
    for (site, target, code, words) in [
        (
            at("/.well-known/agent-skills.json"),
            "a.test",
            "index-elsewhere",
            "agent-skills.json, where clients do not look",
        ),
        (at("/well-known/agent-skills/index.json"), "a.test", "index-elsewhere", "lost its dot"),
        (at(&format!("{INDEX}/")), "a.test", "index-elsewhere", "slash added"),
        (at(INDEX), "a.test/docs", "index-elsewhere", "root"),
        (
            home("<link rel=agent-skills href=/ai/list.json>"),
            "a.test",
            "index-elsewhere",
            "https://a.test/ai/list.json",
        ),
        (
            home(&format!("<a href='//help.a.test{INDEX}'>Skills</a>")),
            "a.test",
            "index-elsewhere",
            "the address help.a.test.",
        ),
        (home(&format!("<a href='{INDEX}'>Skills</a>")), "a.test", "index-not-found", "which gives no index"),
        (
            home("<a href=/skills>Our skills</a>").route("/.well-known/agent-skills.json", card),
            "a.test",
            "index-not-found",
            ".nojekyll",
        ),
    ] {
        let mut web = Web::with([site]);
        web.plan.channels = vec![Channel::WellKnown];
        assert_eq!((gist(&web.report(target)), web.requests.len()), ("absent".to_owned(), 2));
        web.plan.looks_nearby = true;
        let report = web.report(target);
        assert_eq!(gist(&report), format!("absent {code}"));
        assert_says(&report, code, words);
    }
}

#[test]
fn a_fix_mentions_the_digest_and_stays_short() {
    let faults = frontmatter_faults("---\nname: knots\ndescription: Use when: asked\n---\n");
    assert!(faults[0]["fix"].as_str().unwrap().contains("update any digest"), "{faults:#?}");
    let cut = String::from_iter((0..9).map(|key| format!("k{key}: a #1{}\n", "b".repeat(4000))));
    let faults = frontmatter_faults(&format!("---\nname: knots\ndescription: Ties.\n{cut}---\n"));
    assert!(faults.len() == 5 && json!(faults).to_string().len() < 9000, "{faults:#?}");
}
