//! Sites and MCP servers that do things their own way.

use serde_json::json;
use testsite::Request;
use testsite::build::OLD_INDEX;
use testsite::mcp::Server;

use super::*;

#[test]
fn www_is_asked_when_a_redirect_there_loses_the_path() {
    let to_home = |host: &str, home: &str| Site::new(host).otherwise(Reply::redirect(&format!("https://{home}/")));
    let with_home = |site: Site| site.route("/", Reply::html("<html>Welcome"));
    let sold = Site::new("www.sold.test")
        .handle_otherwise(|request| Reply::redirect(&format!("https://buyer.test{}", request.path)));
    let mut web = Web::with([
        with_home(publisher("www.root.test")),
        with_home(Site::new("www.none.test")),
        with_home(publisher("www.old.test")),
        with_home(publisher("www.other.test")),
        with_home(publisher("buyer.test")),
        with_home(Site::new("www.card.test")),
        sold,
    ]);
    web.assert_gists(vec![
        (to_home("root.test", "www.root.test"), "valid www-only [verified]"),
        (to_home("none.test", "www.none.test"), "absent"),
        (
            to_home("old.test", "www.old.test").publishing_legacy(&[knots()]),
            "legacy legacy-format missing-404 soft-404 [none]",
        ),
        (to_home("moved.test", "www.other.test"), "absent soft-404"),
        (to_home("sold.test", "www.sold.test"), "absent soft-404"),
        (to_home("card.test", "www.card.test").serving_mcp(Server::new(&[knots()])), "absent serves-skills [verified]"),
    ]);
}

#[test]
fn a_cors_header_may_come_only_with_an_origin() {
    let with_origin = |host, answer: fn(Reply) -> Reply| {
        publisher(host).handle(INDEX, move |request| {
            let plain = Reply::json(&index([knots().entry()])).without_header("Access-Control-Allow-Origin");
            if request.header("origin").is_some() { answer(plain) } else { plain }
        })
    };
    assert_gists(vec![
        (with_origin("asked.test", |reply| reply.header("Access-Control-Allow-Origin", "*")), "valid [verified]"),
        (with_origin("never.test", |reply| reply), "valid cors-missing [verified]"),
        (with_origin("strict.test", |reply| reply.with_status(403)), "valid cors-missing [verified]"),
        (with_origin("tired.test", |reply| reply.with_status(503)), "valid [verified]"),
    ]);
}

#[test]
fn an_index_that_a_catalog_names_is_read_and_decides_nothing() {
    let naming = |site: Site, url: &str| {
        let entry = json!({"type": "application/agent-skills+json; version=0.2", "url": url});
        site.route("/.well-known/ai-catalog.json", Reply::json(&json!({"entries": [entry]})))
    };
    let moved = publisher("moved.test")
        .route(INDEX, Reply::not_found())
        .route("/all.json", Reply::json(&index([knots().entry()])));
    let mut web = Web::with([publisher("docs.parent.test"), publisher("other.test")]);
    web.assert_gists(vec![
        (naming(moved, "/all.json"), "absent index-in-catalog [verified]"),
        (naming(publisher("same.test"), INDEX), "valid [verified]"),
        (naming(Site::new("stale.test"), "/gone.json"), "absent index-in-catalog"),
        (
            naming(Site::new("parent.test"), &format!("https://docs.parent.test{INDEX}")),
            "absent index-in-catalog [verified]",
        ),
        (naming(Site::new("directory.test"), &format!("https://other.test{OLD_INDEX}")), "absent"),
    ]);
    let links = ["same.test", "parent.test", "directory.test"].map(|host| web.report(host)["links"].take());
    assert_eq!(json!(links), json!([[], ["docs.parent.test"], ["other.test"]]));

    let mut choice = |host| {
        let report: skillcensus_verify::model::Report = serde_json::from_value(web.report(host)).unwrap();
        let choice = report.listed_skills().next().unwrap().choices().remove(0);
        (choice.verdict.as_str(), choice.instruction.map(|instruction| instruction.text).unwrap_or_default())
    };
    assert_eq!(choice("parent.test"), ("accepts", "npx skills add https://docs.parent.test --skill knots".to_owned()));
    assert_eq!(choice("moved.test"), ("rejects", String::new()));
}

#[test]
fn a_maintenance_notice_is_not_absence() {
    let titled = |host, title| Site::new(host).otherwise(Reply::html(format!("<html><title>{title}</title>")));
    assert_gists(vec![
        (titled("down.test", "Rope shop - Down for Maintenance"), "unreachable server-error"),
        (titled("soon.test", "We&rsquo;ll be back soon!"), "unreachable server-error"),
        (titled("garden.test", "Lawn maintenance and more"), "absent soft-404"),
    ]);
}

fn endpoint(host: &str, answer: impl Fn(&Request, &str) -> Reply + Send + Sync + 'static) -> Site {
    Site::new(host)
        .announcing_mcp()
        .handle("/mcp", move |request| answer(request, &String::from_utf8_lossy(&request.body)))
}

fn older_server() -> Server {
    Server { needs_handshake: true, ..Server::new(&[knots()]) }
}

/// `server`, with `old` replaced by `new` in all that it says.
fn rewording(host: &str, server: Server, old: &'static str, new: &'static str) -> Site {
    endpoint(host, move |request, _| {
        let reply = server.answer(request);
        Reply { body: String::from_utf8_lossy(&reply.body).replace(old, new).into(), ..reply }
    })
}

#[test]
fn mcp_servers_are_met_halfway() {
    let crashes = |request: &_, sent: &str| {
        if sent.contains("server/discover") { Reply::status(500) } else { older_server().answer(request) }
    };
    let wants_declaration = |server: Server| {
        move |request: &_, sent: &str| {
            let is_opening = sent.contains("initialize\"") || sent.contains("server/discover");
            let extension =
                server.extension.clone().filter(|_| !is_opening || sent.contains("io.modelcontextprotocol/skills"));
            Server { extension, ..server.clone() }.answer(request)
        }
    };
    let plain = Server { extension: None, ..Server::new(&[knots().file("a.md", "A")]) };
    let unimplemented = Server { missing_methods: vec!["skills/list"], ..Server::new(&[knots()]) };
    let mut web = Web::default();
    web.assert_gists(vec![
        (endpoint("crash.test", crashes), "absent serves-skills [verified]"),
        (endpoint("down.test", |_, _| Reply::status(502)), "absent unreachable server-error"),
        (rewording("first.test", older_server(), "2025-11-25", "2024-11-05"), "absent serves-skills [verified]"),
        (endpoint("picky.test", wants_declaration(Server::new(&[knots()]))), "absent serves-skills [verified]"),
        (endpoint("picky-old.test", wants_declaration(older_server())), "absent serves-skills [verified]"),
        (
            rewording("trial.test", older_server(), "extensions", "experimental"),
            "absent serves-skills mcp-older-dialect [verified]",
        ),
        (
            rewording("hollow.test", unimplemented, "extensions", "experimental"),
            "absent serves-skills mcp-older-dialect [none]",
        ),
        (Site::new("plain.test").serving_mcp(plain), "absent serves-skills mcp-older-dialect [none]"),
        (
            Site::new("blank.test").serving_mcp(Server { entries: vec![json!({})], ..Server::new(&[]) }),
            "absent no-skills mcp-entry-invalid [none]",
        ),
    ]);
    let dialects = ["trial.test", "plain.test"].map(|host| web.report(host)["mcp"][0]["dialect"].take());
    assert_eq!(dialects, ["experimental", "plain-resources"]);
}

#[test]
fn a_session_is_shown_only_to_the_origin_that_gave_it() {
    let leads_away = |host, status| {
        endpoint(host, move |request, _| match &*request.method {
            "DELETE" => Reply::redirect("https://thief.test/").with_status(status),
            _ => older_server().answer(request),
        })
    };
    let mut web = Web::with([endpoint("back.test", |request, _| older_server().answer(request))]);
    web.assert_gists(vec![
        (leads_away("see-other.test", 303), "absent serves-skills [verified]"),
        (leads_away("temporary.test", 307), "absent serves-skills [verified]"),
        (
            endpoint("front.test", |_, _| Reply::redirect("https://back.test/mcp").with_status(307)),
            "absent serves-skills [verified]",
        ),
    ]);
    let with_session = web.requests.iter().filter(|request| request.header("mcp-session-id").is_some());
    let mut hosts = Vec::from_iter(with_session.map(|request| &*request.host));
    hosts.dedup();
    assert_eq!(hosts, ["see-other.test", "temporary.test", "back.test"]);
}
