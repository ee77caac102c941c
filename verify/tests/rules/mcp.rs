//! Skills over MCP, against mocks.

use std::sync::atomic::{AtomicBool, Ordering};

use base64::prelude::*;
use serde_json::json;
use testsite::mcp::Server;

use super::*;

const NOTES: &str = "skill://knots/docs/notes.md";

fn server() -> Server {
    Server::new(&[knots().file("docs/notes.md", "Notes.\r\n")])
}

fn changed(host: &str, change: impl FnOnce(&mut Server)) -> Site {
    let mut server = server();
    change(&mut server);
    Site::new(host).serving_mcp(server)
}

fn answering(host: &str, reply: Reply) -> Site {
    Site::new(host).announcing_mcp().route("/mcp", reply)
}

#[test]
fn an_endpoint_is_found_and_asked_in_either_protocol() {
    let three = Server::new(&["a", "b", "c"].map(Skill::new));
    let catalog = |url: &str, kind: &str| Reply::json(&json!({"entries": [{"type": kind, "url": url}]}));
    let nested =
        Site::new("nested.test").route("/.well-known/ard.json", catalog("/more", "application/ai-catalog+json")).route(
            "/more",
            catalog("https://paged.test/.well-known/mcp/server-card.json", "application/mcp-server-card+json"),
        );
    let unnamed = |host| Site::new(host).route("/.well-known/mcp.json", Reply::json(&json!({"serverInfo": {}})));
    let mut web = Web::default();
    let cases = vec![
        (Site::new("paged.test").serving_mcp(three), "absent serves-skills [verified] [verified] [verified]"),
        (nested, "absent serves-skills [verified] [verified] [verified]"),
        (changed("handshake.test", |server| server.needs_handshake = true), "absent serves-skills [verified]"),
        (unnamed("guessed.test").handle("/mcp", |request| server().answer(request)), "absent serves-skills [verified]"),
        (unnamed("misguessed.test"), "absent"),
        (changed("tools.test", |server| (server.extension, server.files) = Default::default()), "absent no-skills"),
        (answering("sign-in.test", Reply::status(401)), "absent auth-required access-denied"),
        (answering("gone.test", Reply::not_found()), "absent unreachable server-error"),
    ];
    web.assert_gists(cases);
    assert!(web.requests.iter().all(|request| !String::from_utf8_lossy(&request.body).contains("tools/")));
    assert_eq!(web.requests.iter().rfind(|request| request.host == "handshake.test").unwrap().method, "DELETE");
    assert_eq!(
        [web.report("sign-in.test"), web.report("tools.test")].map(|r| r["mcp_conclusive"].clone()),
        [false, true]
    );
}

#[test]
fn files_are_verified_against_the_manifest() {
    let entry = |host, pointer: &'static str, value: Value| {
        changed(host, |server| *server.entries[0].pointer_mut(pointer).unwrap() = value)
    };
    let (before, has_listed) = (Server::new(&[knots().body("Old.")]), AtomicBool::new(false));
    let deploying = move |request: &testsite::Request| {
        let is_listing = request.header("mcp-method") == Some("skills/list");
        if is_listing && !has_listed.swap(true, Ordering::SeqCst) {
            before.answer(request)
        } else {
            server().answer(request)
        }
    };
    let cases = vec![
        (
            changed("edited.test", |server| drop(server.files.insert(NOTES.into(), b"Notes.\n".into()))),
            "absent serves-skills digest-mismatch:line-endings [mismatch]",
        ),
        (Site::new("deploying.test").announcing_mcp().handle("/mcp", deploying), "absent serves-skills [verified]"),
        (
            changed("lost.test", |server| drop(server.files.remove(NOTES))),
            "absent serves-skills artifact-missing [unchecked]",
        ),
        (
            changed("extra.test", |server| drop(server.files.insert(format!("{NOTES}.bak"), vec![]))),
            "absent serves-skills mcp-file-unlisted [verified]",
        ),
        (
            changed("no-get.test", |server| server.missing_methods = vec!["skills/get"]),
            "absent serves-skills mcp-method-missing [verified]",
        ),
        (
            changed("no-list.test", |server| server.missing_methods = vec!["skills/list"]),
            "absent no-skills mcp-method-missing",
        ),
        (
            changed("no-read.test", |server| server.missing_methods = vec!["resources/read"]),
            "absent serves-skills mcp-method-missing [unchecked]",
        ),
        (entry("size.test", "/resources/1/size", json!(7)), "absent serves-skills mcp-size-mismatch [verified]"),
        (entry("huge.test", "/resources/1/size", json!(1 << 24)), "absent serves-skills mcp-over-limit [unchecked]"),
        (
            entry("words.test", "/frontmatter/description", json!("Other.")),
            "absent serves-skills mcp-frontmatter-differs [verified]",
        ),
        (entry("dynamic.test", "/resources", json!("dynamic")), "absent serves-skills mcp-dynamic [none]"),
        (entry("null.test", "/resources", Value::Null), "absent serves-skills mcp-entry-invalid [none]"),
        (
            Site::new("typed.test").serving_mcp(Server::new(&[knots().frontmatter_line("license: 2.0")])),
            "absent serves-skills mcp-frontmatter-type [verified]",
        ),
    ];
    assert_gists(cases);
}

#[test]
fn an_odd_reply_gets_its_own_finding() {
    let replying = |host, method: &'static str, outcome: Value| {
        Site::new(host).announcing_mcp().handle("/mcp", move |request| match request.header("mcp-method") {
            Some(asked) if asked == method => Reply::json(&outcome),
            _ => Server::new(&[knots()]).answer(request),
        })
    };
    let result = |key: &str, value: Value| json!({"result": {key: value, "resultType": "complete", "ttlMs": 0, "cacheScope": "public"}});
    let mut looping = result("skills", Server::new(&[knots()]).entries.into());
    looping["result"]["nextCursor"] = "again".into();
    let both = json!([{"text": "", "blob": BASE64_STANDARD.encode(knots().skill_md())}]);
    let cases = vec![
        (replying("both.test", "resources/read", result("contents", both)), "absent serves-skills [verified]"),
        (
            replying("hollow.test", "resources/read", result("contents", json!([]))),
            "absent serves-skills artifact-missing [unchecked]",
        ),
        (
            replying("bare.test", "skills/get", result("other", json!(1))),
            "absent serves-skills mcp-protocol [verified]",
        ),
        (
            replying("crash.test", "skills/get", json!({"error": {"code": -32603}})),
            "absent serves-skills server-error [verified]",
        ),
        (replying("loop.test", "skills/list", looping), "absent serves-skills mcp-protocol server-error [verified]"),
    ];
    assert_gists(cases);
}

#[test]
fn what_is_past_the_cap_is_unchecked() {
    let site = Site::new("alpha.test").serving_mcp(Server::new(&["a", "b"].map(Skill::new)));
    Web::under(plan_with(|plan| plan.limits.mcp_reads = 1))
        .assert_gists(vec![(site, "absent serves-skills too-large [verified] [unchecked]")]);
}

#[test]
fn older_dialects_are_recognised_as_such() {
    let spring = changed("spring.test", |server| {
        let listed = json!({"skills": [{"name": "knots", "type": "skill-md", "url": "skill://knots/SKILL.md"}]});
        server.extension = None;
        server.files.insert("skill://index.json".into(), listed.to_string().into());
    });
    let july = changed("july.test", |server| {
        (0..2).for_each(|file| server.entries[0]["resources"][file]["size"] = Value::Null)
    });
    let mut web = Web::default();
    let cases = vec![
        (
            Site::new("fast.test").serving_mcp(Server::fastmcp(&[knots().file("a.md", "A")])),
            "absent serves-skills mcp-older-dialect [verified]",
        ),
        (spring, "absent serves-skills mcp-older-dialect [none]"),
        (july, "absent serves-skills mcp-entry-invalid mcp-older-dialect [unchecked]"),
    ];
    web.assert_gists(cases);
    let dialects = ["fast.test", "spring.test", "july.test"].map(|host| web.report(host)["mcp"][0]["dialect"].take());
    assert_eq!(Value::from_iter(dialects), json!(["fastmcp-manifest", "draft", "draft"]));
}
