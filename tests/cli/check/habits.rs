//! Servers that ordinary clients can read, although they bend the rules.

use std::net::Ipv4Addr;
use std::time::Duration;

use testweb::archive::{brotli, gzip};
use testweb::build::OLD_INDEX;
use testweb::mcp::Server;
use testweb::{Fault, Network};

use super::*;

/// Ends every answer of `site` by hanging up.
fn hanging_up(site: Site) -> Site {
    Site::new(&site.host.clone()).handle_otherwise(move |request| site.answer(request).fault(Fault::HangUp))
}

#[test]
fn a_body_whose_end_is_in_doubt_counts_only_if_it_parses_or_meets_its_digest() {
    let listing = Reply::json(&index([knots().entry()])).body;
    let index_as = |host, body: &[u8], encoding| {
        publisher(host).route(INDEX, Reply::ok("application/json", body).header("Content-Encoding", encoding))
    };
    let (gzipped, half_a_skill) = (gzip(&listing), Reply::markdown(&knots().skill_md()[..80]));
    let legacy = |host| Site::new(host).publishing_legacy(&[knots()]);
    let cases = vec![
        (hanging_up(publisher("whole.test")), "valid [verified]"),
        (hanging_up(Site::new("nothing.test")), "absent"),
        (hanging_up(Site::new("shell.test").otherwise(Reply::html("<!doctype html><div>"))), "absent soft-404"),
        (hanging_up(Site::new("mcp.test").serving_mcp(Server::new(&[knots()]))), "absent serves-skills [verified]"),
        (hanging_up(index_as("half-index.test", &listing[..150], "identity")), "unreachable connection-failed"),
        (
            hanging_up(publisher("half-skill.test").route(&knots().path(), half_a_skill)),
            "unverified connection-failed [unchecked]",
        ),
        (hanging_up(legacy("no-digest.test")), "legacy connection-failed legacy-format [none]"),
        (hanging_up(index_as("brotli.test", &brotli(&listing), "br")), "valid [verified]"),
        (index_as("no-trailer.test", &gzipped[..gzipped.len() - 8], "gzip"), "valid [verified]"),
        (index_as("cut-gzip.test", &gzipped[..gzipped.len() - 40], "gzip"), "unreachable connection-failed"),
    ];
    assert_gists(&TestWeb::start(), &[], cases);
}

#[test]
fn half_a_line_of_robots_txt_is_not_obeyed() {
    let robots = |host, reply| publisher(host).route("/robots.txt", reply);
    let (start, rule) = ("User-agent: *\n#", "\nDisallow: /");
    let ends_at_our_limit =
        format!("{start}{}{rule}private/\n", " ".repeat((512 << 10) + 1 - start.len() - rule.len()));
    let cases = vec![
        (robots("cut.test", Reply::text("User-agent: *\nDisallow: /").fault(Fault::HangUp)), "valid [verified]"),
        (
            robots("whole.test", Reply::text("User-agent: *\nDisallow: /\n").fault(Fault::HangUp)),
            "blocked robots-disallowed",
        ),
        (
            robots("long.test", Reply::text(gzip(ends_at_our_limit.as_bytes())).header("Content-Encoding", "gzip")),
            "valid [verified]",
        ),
    ];
    assert_gists(&TestWeb::start(), &[], cases);
}

#[test]
fn any_address_and_any_number_of_headers_will_do() {
    let crowded = (0..900).fold(knots().artifact(), |reply, n| reply.header(&format!("X-{n}"), "1"));
    let cases = vec![
        (publisher("headers.test").route(&knots().path(), crowded), "valid [verified]"),
        (publisher("ipv6.test").network(Network::OnlyIpv6Works), "valid [verified]"),
    ];
    let web = TestWeb::start();
    assert_gists(&web, &["--allow-net=::1"], cases);
    let downloads = web.requests().into_iter().filter(|it| it.host == "headers.test" && it.method == "GET");
    assert_eq!(downloads.filter(|it| it.path == knots().path()).count(), 1, "many headers cost no second request");
    assert_eq!(gist(&report(&web, "ipv6.test")), "unreachable connection-failed", "the guard holds for IPv6 too");
}

#[test]
fn www_is_asked_when_the_bare_domain_cannot_be_connected_to() {
    let bare = |host, network| Site::new(host).network(network);
    let web = TestWeb::with(
        ["refused", "wrong", "expired", "closed", "failing", "docs.sub"]
            .map(|name| publisher(&format!("www.{name}.test"))),
    );
    web.put(Site::new("www.empty.test"));
    web.put(bare("www.both.test", Network::Refused));
    web.put(Site::new("www.mcp.test").serving_mcp(Server::new(&[knots()])));
    let cases = vec![
        (bare("refused.test", Network::Refused), "valid www-only [verified]"),
        (bare("wrong.test", Network::WrongCertificate), "valid www-only [verified]"),
        (bare("expired.test", Network::ExpiredCertificate), "valid www-only [verified]"),
        (bare("empty.test", Network::Refused), "absent"),
        (bare("mcp.test", Network::Refused), "absent serves-skills www-only [verified]"),
        (bare("both.test", Network::WrongCertificate), "unreachable tls-failed"),
        (bare("docs.sub.test", Network::Refused), "unreachable connection-failed"),
        (
            Site::new("closed.test").route("/robots.txt", Reply::text("User-agent: *\nDisallow: /")),
            "blocked robots-disallowed",
        ),
        (Site::new("failing.test").otherwise(Reply::status(503)), "unreachable server-error"),
    ];
    assert_gists(&web, &[], cases);
    assert!(web.requests_to("www.closed.test").is_empty() && web.requests_to("www.failing.test").is_empty());
    assert!(finding(&report(&web, "wrong.test"), "www-only")["message"].as_str().unwrap().contains("for another name"));
}

#[test]
fn a_refused_handshake_is_our_limit_only_if_other_clients_get_through() {
    let bare = |host, network, last| Site::new(host).network(network).at(Ipv4Addr::new(127, 77, 9, last));
    let web = TestWeb::with(["www.no-certificate.test", "www.cbc.test"].map(publisher));
    let cases = vec![
        (bare("no-certificate.test", Network::NoCertificate, 1), "valid www-only [verified]"),
        (bare("cbc.test", Network::OnlyCbcCiphers, 2), "valid [verified]"),
        (bare("dead.test", Network::NoCertificate, 3), "unreachable tls-failed"),
        (bare("old.test", Network::OnlyCbcCiphers, 4), "unreachable tls-failed"),
    ];
    assert_gists(&web, &[], cases);
    assert_eq!(web.connections_to(Ipv4Addr::new(127, 77, 9, 3)), 2);
    for (host, is_our_limit) in [("dead.test", false), ("old.test", true)] {
        let report = report(&web, host);
        let text = |key: &str| finding(&report, "tls-failed")[key].as_str().unwrap();
        assert_eq!([text("message").contains("our limit"), !text("fix").contains("certificate")], [is_our_limit; 2]);
    }
}

#[test]
fn npm_skills_may_give_up_on_indexes_that_take_ten_seconds_together() {
    let slowly = |reply: Reply| reply.after(Duration::from_millis(5100));
    let old_index = Reply::json(&serde_json::json!({"skills": [knots().legacy_entry()]}));
    let legacy = Site::new("slow.test").publishing_legacy(&[knots()]);
    let web = TestWeb::with([legacy.route(INDEX, slowly(Reply::not_found())).route(OLD_INDEX, slowly(old_index))]);
    let report = reports(&web, &["slow.test", "--channels=well-known", "--timeout=60"]).remove(0);
    let clients = &report["skills"][0]["clients"];
    assert_eq!([&report["status"], &clients["skills-cli"], &clients["hermes"]], ["legacy", "uncertain", "accepts"]);
}

#[test]
fn the_start_of_a_web_page_settles_it_and_the_body_of_a_404_is_not_awaited() {
    let app = format!("<!doctype html><title>App</title>{}", "<p>Hello</p>".repeat(400_000));
    let gzipped = Reply::html(gzip(app.as_bytes())).header("Content-Encoding", "gzip");
    let endless = Reply::html("<!doctype html>").fault(Fault::Endless);
    let listing = String::from_utf8(Reply::json(&index([knots().entry()])).body).unwrap();
    let long_index = listing.replacen(',', &format!(",{}", " ".repeat(100_000)), 1);
    let behind_a_header = Reply::html(format!("<!doctype html>{long_index}"));
    let cases = vec![
        (Site::new("app.test").otherwise(Reply::html(app)), "absent soft-404"),
        (Site::new("gzipped-app.test").otherwise(gzipped), "absent soft-404"),
        (Site::new("endless-app.test").otherwise(endless), "absent soft-404"),
        (publisher("long.test").route(INDEX, Reply::ok("application/json", long_index)), "valid [verified]"),
        (publisher("template.test").route(INDEX, behind_a_header), "broken index-media-type index-not-json"),
        // Each body would drip for a minute.
        (Site::new("dripping.test").otherwise(Reply::not_found().fault(Fault::Drip)), "absent"),
    ];
    assert_gists(&TestWeb::start(), &["--timeout", "600"], cases);
}
