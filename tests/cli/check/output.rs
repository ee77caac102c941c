//! What `check` and `explain` print, and how they exit.

use std::fs;
use std::path::Path;

use serde_json::json;
use testweb::Network;
use testweb::mcp::Server;

use super::*;

#[test]
fn a_reader_that_has_left_is_no_error_and_no_success() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(run(skillcensus().args(["explain", "digest-mismatch"]).stdout(writer)).failed(141), "");
}

#[test]
fn the_exit_status_tells_falling_short_from_not_knowing() {
    let warned = with_entry("warned.test", |entry| entry["description"] = "Other.".into());
    let web = TestWeb::with([
        publisher("valid.test"),
        warned,
        Site::new("absent.test"),
        Site::new("down.test").network(Network::Refused),
    ]);
    for (args, code) in [
        (&["valid.test", "warned.test"][..], 0),
        (&["warned.test", "--fail-on=warning"], 1),
        (&["valid.test", "down.test"], 3),
        (&["down.test", "absent.test"], 1),
        (&["not_a_host"], 2),
        (&["valid.test", "--timeout=-1"], 2),
        (&["--dir=/dev/null"], 2),
    ] {
        assert_eq!(command(&web, "check", args).code, Some(code), "{args:?}");
    }
}

#[test]
fn the_text_leads_with_the_verdict_and_the_fix() {
    let web = TestWeb::with([with_entry("alpha.test", |entry| entry["type"] = "guide".into())]);
    let text = command(&web, "check", &["alpha.test"]).stdout;
    let expected = "alpha.test: broken. An index is published, and has an error.
Skills listed: 1. Digests verified: 1 of 1.

error type-unknown
  knots: The type \"guide\" is neither \"skill-md\" nor \"archive\".
    at https://alpha.test/.well-known/agent-skills/index.json, line 6
    fix: Write \"type\": \"skill-md\".
";
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn fetched_text_cannot_act_on_the_terminal() {
    let hostile = "\x1b]0;owned\x07\u{9b}2J\u{202e}\r";
    let site = with_entry("alpha.test", |entry| {
        ["name", "type", "description", "digest", "note"].iter().for_each(|key| entry[key] = hostile.into())
    });
    let web = TestWeb::with([site]);
    for format in ["text", "json", "jsonl", "sarif"] {
        let printed = command(&web, "check", &["alpha.test", "--verbose", "--format", format]).stdout;
        assert!(
            printed.contains("owned") && !printed.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}', '\r']),
            "{printed:?}"
        );
    }
    assert_eq!(report(&web, "alpha.test")["skills"][0]["name"], hostile);
}

#[test]
fn a_folder_is_checked_fixed_and_checked_again_without_the_network() {
    let (web, folder) = (TestWeb::start(), tempfile::tempdir().unwrap());
    let file = |path: &str| folder.path().join(&path[1..]);
    let mut entry = knots().entry();
    (entry["url"], entry["digest"]) = (format!("https://alpha.test{}", knots().path()).into(), digest("old").into());
    fs::create_dir_all(file(&knots().path()).parent().unwrap()).unwrap();
    fs::write(file(&knots().path()), knots().skill_md()).unwrap();
    fs::write(file(INDEX), format!("{:#}", index([entry]))).unwrap();
    let (dir, index_file) = (folder.path().to_str().unwrap(), file(INDEX));

    let ran = command(
        &web,
        "check",
        &["--dir", dir, "alpha.test", "--format=sarif", "--write-fix", index_file.to_str().unwrap()],
    );
    let result = &serde_json::from_str::<Value>(&ran.stdout).unwrap()["runs"][0]["results"][0];
    assert_eq!((ran.code, &result["ruleId"], &result["level"]), (Some(1), &json!("digest-mismatch"), &json!("error")));
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        format!("file://{}", file(&knots().path()).display())
    );

    command(&web, "check", &["--dir", dir, "--fail-on=warning"]).ok();
    assert_eq!(gist(&reports(&web, &["--dir", dir])[0]), "valid [verified]");
    assert_eq!(reports(&web, &["--dir", dir, "www.alpha.test"])[0]["status"], "valid");
    let unbuilt = command(&web, "check", &["--dir", file("/.well-known").to_str().unwrap()]);
    assert!(unbuilt.code == Some(1) && unbuilt.stderr.contains("No index at"), "{}", unbuilt.stderr);
    assert_eq!(web.request_count(), 0);
}

#[test]
fn a_folders_index_cannot_read_outside_it() {
    let (web, outer) = (TestWeb::start(), tempfile::tempdir().unwrap());
    let mut entry = knots().entry();
    entry["url"] = "/..%2Fsecret.md".into();
    fs::write(outer.path().join("secret.md"), knots().skill_md()).unwrap();
    let index_file = outer.path().join("public").join(&INDEX[1..]);
    fs::create_dir_all(index_file.parent().unwrap()).unwrap();
    fs::write(index_file, index([entry]).to_string()).unwrap();
    let report = reports(&web, &["--dir", outer.path().join("public").to_str().unwrap()]).remove(0);
    assert_eq!(gist(&report), "broken artifact-missing [unchecked]");
}

#[test]
fn explain_gives_a_code_or_suggests_one() {
    assert!(run(skillcensus().args(["explain", "Digest_Mismatch"])).ok().contains("`line-endings`"));
    assert!(run(skillcensus().args(["explain", "digest"])).failed(2).contains("digest-malformed, digest-mismatch"));
}

#[test]
fn the_rules_page_is_the_registrys() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules.md");
    let page = run(skillcensus().args(["explain", "--markdown"])).ok();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "docs/rules.md is out of date: run UPDATE_DOCS=1 cargo test");
}

#[test]
fn skills_over_mcp_count_in_the_exit_status() {
    let web = TestWeb::with([
        Site::new("paged.test").serving_mcp(Server::new(&[knots()])),
        Site::new("sign-in.test").announcing_mcp().route("/mcp", Reply::status(401)),
        Site::new("misguessed.test").route("/.well-known/mcp.json", Reply::json(&json!({"serverInfo": {}}))),
        Site::new("tools.test").serving_mcp(Server { extension: None, ..Server::new(&[]) }),
    ]);
    for (target, code) in [
        ("mcp+https://paged.test/mcp", 0),
        ("paged.test", 0),
        ("mcp+https://sign-in.test/mcp", 3),
        ("misguessed.test", 3),
        ("tools.test", 1),
    ] {
        assert_eq!(command(&web, "check", &[target]).code, Some(code), "{target}");
    }
    assert_eq!(reports(&web, &["paged.test", "--channels=mcp"])[0]["status"], "not-probed");
}
