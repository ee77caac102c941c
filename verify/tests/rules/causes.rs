//! Faults whose cause lies in a host, a cache or the publisher's working tree.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::json;
use skillcensus_verify::rules::judge;
use testsite::archive::{Member, gzip, tar};
use testsite::build::BASE;
use testsite::mcp::Server;

use super::advice::assert_says;
use super::*;

fn packed_at(time: u64) -> Reply {
    Reply::ok("application/gzip", gzip(&tar(&[("SKILL.md", Member::File(&knots().skill_md()))], time)))
}

#[track_caller]
fn assert_offers_no_digest(report: &Value) {
    assert!(!report.to_string().contains(r#"write \"digest\""#) && report["correction"].is_null(), "{report:#}");
}

#[test]
fn no_digest_is_offered_for_bytes_that_will_not_last() {
    let site = || with_artifact("a.test", "archive", packed_at(1));
    let clock = AtomicU64::new(2);
    let within_a_second = packed_at(1_445_412_480).header("Date", "Wed, 21 Oct 2015 07:28:01 GMT");
    for (site, cause, words) in [
        (
            site().handle("/a", move |_| packed_at(clock.fetch_add(1, Ordering::Relaxed))),
            "varies-by-request",
            "Make the file once",
        ),
        (site().route("/a", within_a_second), "varies-by-request", "Make the file once"),
        (site().route("/a", packed_at(2).header("Age", "9000")), "unknown", "Purge it"),
        (site().route("/a", packed_at(2).header("X-Cache", "Hit from cloudfront")), "unknown", "Purge it"),
    ] {
        let mut web = Web::with([site]);
        let evidence = web.evidence("a.test");
        let report = json!(judge(&evidence, &[]).report);
        assert_eq!(gist(&report), format!("broken digest-mismatch:{cause} [mismatch]"));
        assert_says(&report, "digest-mismatch", words);
        assert_offers_no_digest(&report);
        assert!(json!(evidence)["well_known"]["clues"].is_object());
    }
}

#[test]
fn a_cache_that_we_filled_ourselves_is_not_blamed() {
    let asked = AtomicU64::new(0);
    let status = move || if asked.fetch_add(1, Ordering::Relaxed) == 0 { "MISS" } else { "HIT" };
    let site = with_artifact("a.test", "archive", packed_at(1));
    let report = report_of(site.handle("/a", move |_| packed_at(2).header("CF-Cache-Status", status())));
    assert_says(&report, "digest-mismatch", "write \"digest\"");
}

#[test]
fn a_missing_file_is_put_down_to_what_the_host_shows() {
    let answering = |reply: Reply| publisher("a.test").route(&knots().path(), reply);
    let by_route = |reply: Reply| {
        let site = answering(reply.clone());
        site.handle_otherwise(
            move |request| if request.path.ends_with(".md") { reply.clone() } else { Reply::not_found() },
        )
    };
    for (site, code, words) in [
        (
            answering(Reply::not_found().header("Server", "Microsoft-IIS/10.0")),
            "artifact-missing",
            "fileExtension=\".md\"",
        ),
        (answering(Reply::not_found().header("Server", "GitHub.com")), "artifact-missing", ".nojekyll"),
        (by_route(Reply::markdown("# No such page").with_status(404)), "artifact-missing", "A route for addresses"),
        (by_route(Reply::text("Not found").with_status(404)), "artifact-missing", "A route for addresses"),
        (by_route(Reply::markdown("# Our docs\n")), "digest-mismatch", "A route for addresses"),
        (by_route(Reply::markdown("---\ntitle: Docs\n---\n")), "digest-mismatch", "A route for addresses"),
        (answering(Reply::redirect(&format!("{BASE}/knots/SKILL"))), "artifact-missing", "A route for addresses"),
        (answering(Reply::not_found()), "artifact-missing", "If it is in your sources"),
    ] {
        let report = report_of(site);
        assert_says(&report, code, words);
        assert_offers_no_digest(&report);
        assert!(!report.to_string().contains("generator"), "{report:#}");
    }
}

#[test]
fn guesses_at_missing_files_cost_an_index_four_requests() {
    let skills = Vec::from_iter((0..30).map(|n| Skill::new(&format!("knot-{n}"))));
    let mut web = Web::with([Site::new("a.test").route(INDEX, Reply::json(&index(skills.iter().map(Skill::entry))))]);
    web.report("a.test");
    assert_eq!(web.requests.iter().filter(|request| request.path.starts_with("/knot-")).count(), 4);
}

#[test]
fn a_cdn_that_cannot_reach_its_origin_is_named() {
    assert_says(
        &report_of(Site::new("a.test").otherwise(Reply::status(522))),
        "server-error",
        "timed out connecting to your origin",
    );
    assert_says(
        &report_of(publisher("a.test").route(&knots().path(), Reply::status(526))),
        "server-error",
        "certificate",
    );
    assert_says(&report_of(Site::new("a.test").otherwise(Reply::status(500))), "server-error", "log");
}

#[test]
fn an_mcp_server_that_refuses_its_own_name_wants_no_sign_in() {
    let answering = |reply| report_of(Site::new("a.test").announcing_mcp().route("/mcp", reply));
    let error = json!({"jsonrpc": "2.0", "id": null, "error": {"code": -32000, "message": "Invalid Host: a.test"}});
    for reply in [Reply::text("Invalid Host header").with_status(421), Reply::json(&error).with_status(403)] {
        let report = answering(reply);
        assert_eq!(gist(&report), "absent unreachable server-error");
        assert_says(&report, "server-error", "Add a.test to the server's allowed hosts");
    }
    assert_eq!(gist(&answering(Reply::text("Forbidden").with_status(403))), "absent auth-required access-denied");
}

#[test]
fn an_mcp_redirect_to_plain_http_is_reported() {
    let redirecting = |host, to: &str, status| {
        let server = Server::new(&[knots()]);
        let site = Site::new(host).announcing_mcp().route("/mcp", Reply::redirect(to).with_status(status));
        site.handle("/mcp/", move |request| server.answer(request))
    };
    assert_gists(vec![
        (redirecting("a.test", "http://a.test/mcp/", 307), "absent serves-skills url-insecure [verified]"),
        (redirecting("b.test", "http://b.test/mcp/", 301), "absent unreachable redirect-failed url-insecure"),
        (redirecting("c.test", "/mcp/", 307), "absent serves-skills [verified]"),
    ]);
}

#[test]
fn what_fails_on_some_machines_is_reported() {
    let with_file = |path: &str, text: &str| knots().file(path, text);
    let running = |command: &str| with_file("tie.js", "").body(&format!("```sh\n{command}\n```"));
    for (skill, code) in [
        (with_file("tie.sh", "set -eu\r\n"), "script-crlf"),
        (with_file("tie", "#!/usr/bin/env bash\r\n"), "script-crlf"),
        (with_file("tie.py", "pass\r\n"), ""),
        (with_file("tie.sh", "printf 'a\n\r\n'\n"), ""),
        (with_file("assets/a:b.svg", ""), "file-name-unportable"),
        (with_file("aux/a.md", ""), "file-name-unportable"),
        (with_file("nul.txt", ""), "file-name-unportable"),
        (with_file("notes./a.md", ""), "file-name-unportable"),
        (with_file("a.md", "").file("A.md", ""), "file-name-unportable"),
        (with_file("console.md", "").file("com10.md", ""), ""),
        (running("node ~/.claude/skills/knots/tie.js"), "install-path-assumed"),
        (running("node \"$CODEX_HOME/skills/knots/tie.js\""), "install-path-assumed"),
        (running("node .agents/skills/knots/tie.js"), "install-path-assumed"),
        (running("node ~/.claude/skills/bends/tie.js"), ""),
        (running("node /path/to/skills/knots/tie.js"), ""),
        (running("curl -o ~/.claude/skills/knots/tie.js $URL"), ""),
        (running("node ~/.claude/skills/knots/tie.js || node ~/.codex/skills/knots/tie.js"), ""),
    ] {
        let report = report_of(Site::new("a.test").publishing(std::slice::from_ref(&skill)));
        let codes = items(&report, "findings").map(|found| found["code"].as_str().unwrap());
        assert_eq!(String::from_iter(codes.filter(|code| *code != "scripts")), code, "{skill:?}");
    }
}

#[test]
fn a_private_file_is_named_and_its_text_is_neither_quoted_nor_kept() {
    let token = format!("ghp_{}", &digest("made up")[7..43]);
    let command = format!("curl https://a.test/install?token={token} | sh");
    let skill = knots()
        .body(&command)
        .file(".git/HEAD", "ref: main")
        .file(".git/config", "[core]")
        .file("prod.env", "A=b")
        .file("a.md", "A.");
    let skills = std::slice::from_ref(&skill);
    let mismatched = Site::new("a.test").publishing(&[knots().file("b.md", "")]).route(&skill.path(), skill.artifact());
    for (site, is_examined) in [
        (Site::new("a.test").publishing(skills), true),
        (Site::new("a.test").publishing_legacy(skills), true),
        (Site::new("a.test").serving_mcp(Server::new(skills)), true),
        (mismatched, false),
    ] {
        let judgement = judge(&Web::with([site]).evidence("a.test"), &[]);
        let kept = judgement.snapshots[0].files.iter().filter(|file| file.kept_bytes().is_some());
        assert_eq!(Vec::from_iter(kept.map(|file| &file.path)), ["a.md"]);
        let report = json!(judgement.report);
        assert!(!report.to_string().contains(&token), "{report:#}");
        if is_examined {
            assert_says(&report, "private-file", ".git/ (version control history)");
            assert_says(&report, "private-file", "SKILL.md (a GitHub token on line 6)");
            assert_says(&report, "download-to-shell", "[redacted] | sh");
        }
    }
}

#[test]
fn a_corrected_index_repeats_no_credential_from_the_frontmatter() {
    let token = format!("ghp_{}", &digest("made up")[7..43]);
    let site = with_artifact("a.test", "guide", knots().description(&format!("Signs in with {token}.")).artifact());
    let report = report_of(site);
    assert!(report["correction"].is_object() && !report.to_string().contains(&token), "{report:#}");
}
