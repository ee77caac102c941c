//! Sites that cannot be seen, redirects, and the address guard.

use std::sync::atomic::{AtomicBool, Ordering};

use testweb::archive::gzip;
use testweb::mcp::Server;
use testweb::{CANARY, Fault, Network};

use super::*;

#[test]
fn each_failure_has_its_own_code() {
    let down = |host, network| publisher(host).network(network);
    let all = |host, reply| Site::new(host).otherwise(reply);
    let opening = Reply::ok("application/json", "{\"skills\": [");
    let bomb = Reply::ok("application/json", gzip(&vec![b' '; 9 << 20])).header("Content-Encoding", "gzip");
    let has_dropped = AtomicBool::new(false);
    let flaky = move |_: &_| {
        if has_dropped.swap(true, Ordering::SeqCst) {
            knots().artifact()
        } else {
            Reply::status(200).fault(Fault::Drop)
        }
    };
    let cases = vec![
        (down("nameless.test", Network::NoSuchName), "unreachable dns-not-found"),
        (down("servfail.test", Network::ServerFailure), "unreachable dns-failed"),
        (down("refused.test", Network::Refused), "unreachable connection-failed"),
        (down("other.test", Network::WrongCertificate), "unreachable tls-failed"),
        (down("expired.test", Network::ExpiredCertificate), "unreachable tls-failed"),
        (all("error.test", Reply::status(503)), "unreachable server-error"),
        (all("denied.test", Reply::status(451)), "blocked access-denied"),
        (all("busy.test", Reply::status(429).header("Retry-After", "600")), "blocked rate-limited"),
        (Site::new("endless.test").route(INDEX, opening.fault(Fault::Endless)), "unreachable too-large"),
        (Site::new("bomb.test").route(INDEX, bomb), "unreachable too-large"),
        (
            publisher("cut.test").route(&knots().path(), knots().artifact().fault(Fault::Cut)),
            "unverified connection-failed [unchecked]",
        ),
        (publisher("flaky.test").handle(&knots().path(), flaky), "valid [verified]"),
    ];
    assert_gists(&TestWeb::start(), &["--timeout=60"], cases);
}

#[test]
fn a_handshake_that_stalls_is_a_timeout() {
    // The kernel accepts the connection, and nobody answers.
    let deaf = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let targets = Vec::from_iter((0..8).map(|n| format!("{}/{n}", deaf.local_addr().unwrap())));
    let args = Vec::from_iter(targets.iter().map(String::as_str).chain(["--allow-net=127.0.0.1", "--timeout=0.5"]));
    assert_eq!(Vec::from_iter(reports(&TestWeb::start(), &args).iter().map(gist)), ["unreachable timeout"; 8]);
}

#[test]
fn the_deadline_covers_the_whole_answer() {
    let cases = vec![
        (Site::new("stall.test").otherwise(Reply::status(200).fault(Fault::Stall)), "unreachable timeout"),
        (Site::new("drip.test").route(INDEX, Reply::text("{").fault(Fault::Drip)), "unreachable timeout"),
    ];
    assert_gists(&TestWeb::start(), &["--timeout=3"], cases);
}

#[test]
fn redirects_are_followed_and_their_base_is_final() {
    let web = TestWeb::with([publisher("www.apex.test"), publisher("www.nameless.test")]);
    let moved = with_entry("moved.test", |_| {})
        .route(INDEX, Reply::redirect("/v2/all.json?signature=1"))
        .route(
            "/v2/all.json",
            Reply::json(&index([{
                let mut entry = knots().entry();
                entry["url"] = "k.md".into();
                entry
            }])),
        )
        .route("/v2/k.md", knots().artifact());
    let cases = vec![
        (
            Site::new("apex.test").handle_otherwise(|r| Reply::redirect(&format!("https://www.apex.test{}", r.path))),
            "valid [verified]",
        ),
        (Site::new("nameless.test").network(Network::NoSuchName), "valid www-only [verified]"),
        (moved, "valid redirect-base [verified]"),
        (Site::new("nowhere.test").route(INDEX, Reply::status(302)), "unreachable redirect-failed"),
        (Site::new("file.test").route(INDEX, Reply::redirect("file:///etc/hosts")), "unreachable redirect-failed"),
        (
            Site::new("deeper.test").handle_otherwise(|r| Reply::redirect(&format!("/en{}", r.path))),
            "unreachable redirect-failed",
        ),
    ];
    assert_gists(&web, &[], cases);
    let report = report(&web, "moved.test");
    let request =
        items(&report, "requests").find(|request| request["url"] == format!("https://moved.test{INDEX}")).unwrap();
    assert_eq!(request["redirects"], serde_json::json!([{"status": 302, "to": "https://moved.test/v2/all.json"}]));
    assert_eq!((&request["status"], &request["content_type"]), (&200.into(), &"application/json".into()));
}

#[test]
fn the_guard_holds_on_every_hop_and_in_every_spelling() {
    let web = TestWeb::with([Site::new("inner.test").network(Network::Canary)]);
    let (port, number) = (web.https_port, CANARY.to_bits());
    let spellings = [
        format!("{CANARY}:{port}"),
        format!("{number}:{port}"),
        format!("0x{number:x}:{port}"),
        format!("[::ffff:{CANARY}]:{port}"),
        "inner.test".into(),
        "0.test:25".into(),
    ];
    let mut cases =
        vec![(Site::new("outer.test").otherwise(Reply::redirect("https://inner.test/")), "blocked address-refused")];
    for (number, authority) in spellings.iter().enumerate() {
        let url = format!("https://{authority}/SKILL.md");
        let listed = with_entry(&format!("{number}.test"), |entry| entry["url"] = url.clone().into());
        let redirected = publisher(&format!("r{number}.test")).route(&knots().path(), Reply::redirect(&url));
        cases.extend([listed, redirected].map(|site| (site, "unverified address-refused cross-origin [unchecked]")));
    }
    assert_gists(&web, &[], cases);
    assert_eq!(web.canary_hits(), 0);

    // The canary does notice a connection that is allowed.
    reports(&web, &["inner.test", &format!("--allow-net={CANARY}")]);
    assert!(web.canary_hits() > 0);
}

#[test]
fn a_dead_resolver_is_our_fault_and_gives_no_verdict() {
    let web = TestWeb::with([publisher("alpha.test")]);
    web.set_resolver(testweb::Resolver::Down);
    let ran = command(&web, "check", &["alpha.test", "--timeout=0.4", "--format=jsonl"]);
    assert_eq!(ran.stdout, "");
    assert!(ran.failed(3).contains("the DNS resolver does not answer"));
}

#[test]
fn a_name_whose_server_does_not_answer_costs_two_queries() {
    let web = TestWeb::start();
    let lame = Site::new("docs.lame.test").network(Network::SilentNameServer);
    assert_gists(&web, &["--timeout=4"], vec![(lame, "unreachable dns-failed")]);
    assert_eq!(web.dns_queries_for("docs.lame.test"), 2);
}

#[test]
fn a_system_without_root_certificates_can_still_check() {
    let (web, empty) = (TestWeb::start(), tempfile::tempdir().unwrap());
    let mut command = skillcensus();
    command.env("SSL_CERT_DIR", empty.path()).env_remove("SSL_CERT_FILE").args(["check", "nameless.test"]);
    let ran = run(command.args(web.flags().iter().filter(|flag| !flag.starts_with("--ca-cert"))));
    assert!(ran.stdout.contains("dns-not-found"), "{ran:?}");
}

#[test]
fn a_digest_covers_the_decoded_body() {
    let serving = |host, reply| publisher(host).route(&knots().path(), reply);
    let text = knots().skill_md();
    let zipped = gzip(&text);
    // A frame with a window of 1 MiB, and one block that is stored as it is.
    let zstd_frame = [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0x50], &(text.len() << 3 | 1).to_le_bytes()[..3], &text].concat();
    let cases = vec![
        (
            with_artifact(
                "wire.test",
                "skill-md",
                Reply::markdown(zipped.clone()).header("Content-Encoding", "x-gzip"),
            ),
            "broken digest-mismatch:content-encoding [mismatch]",
        ),
        (serving("decoded.test", Reply::markdown(zipped).header("Content-Encoding", "gzip")), "valid [verified]"),
        (serving("bogus.test", knots().artifact().header("Content-Encoding", "utf-8")), "valid [verified]"),
        (serving("zstd.test", Reply::markdown(zstd_frame).header("Content-Encoding", "zstd")), "valid [verified]"),
        (
            serving("not-zstd.test", Reply::markdown("??").header("Content-Encoding", "zstd")),
            "unverified server-error [unchecked]",
        ),
    ];
    assert_gists(&TestWeb::start(), &[], cases);
}

#[test]
fn limits_are_named_and_settable() {
    let cases = |gist| vec![(Site::new("two.test").publishing(&[knots(), Skill::new("bends")]), gist)];
    let web = TestWeb::start();
    assert_gists(&web, &["--max-entries=1"], cases("unverified too-large [verified]"));
    assert_gists(&web, &["--max-skill-size=20"], cases("unverified too-large [unchecked] [unchecked]"));
    let room =
        Reply::json(&index([knots().entry(), Skill::new("bends").entry()])).body.len() + knots().skill_md().len();
    assert_gists(&web, &[&format!("--max-site-size={room}")], cases("unverified too-large [verified] [unchecked]"));
    let report = reports(&web, &["two.test", "--max-index-size=100"]).remove(0);
    assert_eq!(gist(&report), "unreachable too-large");
    assert!(finding(&report, "too-large")["message"].as_str().unwrap().contains("100 bytes (--max-index-size)"));
}

#[test]
fn a_reply_ends_a_stream_of_events_that_stays_open() {
    let server = Server { needs_handshake: true, ..Server::new(&[knots()]) };
    let site = Site::new("stream.test").announcing_mcp().handle("/mcp", move |request| {
        let reply = server.answer(request);
        if reply.status == 200 { reply.fault(Fault::Drip) } else { reply }
    });
    assert_gists(&TestWeb::start(), &[], vec![(site, "absent serves-skills [verified]")]);
}
