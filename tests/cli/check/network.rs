//! Sites that cannot be seen, redirects, and the address guard.

use std::sync::atomic::{AtomicBool, Ordering};

use testweb::archive::gzip;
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
fn walls_and_sign_in_pages_are_not_absence() {
    let all = |host, reply| Site::new(host).otherwise(reply);
    let form = "<form><input type=PASSWORD></form>";
    let imperva = "<script src='/_Incapsula_Resource?id=1'></script>";
    let sent_to =
        |host, path, page: &str| Site::new(host).route(INDEX, Reply::redirect(path)).route(path, Reply::html(page));
    let cases = vec![
        (all("cloudflare.test", Reply::status(403).header("cf-mitigated", "challenge")), "blocked bot-challenge"),
        (
            all("proxied.test", Reply::not_found().header("Server", "cloudflare").header("x-datadome", "protected")),
            "absent",
        ),
        (
            all("datadome.test", Reply::status(403).header("x-dd-b", "1").header("x-datadome", "protected")),
            "blocked bot-challenge",
        ),
        (all("siteground.test", Reply::status(202).header("sg-captcha", "challenge")), "blocked bot-challenge"),
        (
            all("imperva.test", Reply::html("<html>Incident ID: 7").with_status(404).header("x-iinfo", "1")),
            "blocked bot-challenge",
        ),
        (all("behind.test", Reply::not_found().header("x-iinfo", "1")), "absent"),
        (
            all("anubis.test", Reply::html("<html><script src='/.within.website/x/main.mjs'></script>")),
            "blocked bot-challenge",
        ),
        (all("sign-in.test", Reply::html(format!("<html><title>Sign in</title>{form}"))), "blocked access-denied"),
        (all("shop.test", Reply::html(format!("<html><title>Rope shop</title>{form}"))), "absent soft-404"),
        (sent_to("portal.test", "/account/login", "<html><div id=app></div>"), "blocked access-denied"),
        (sent_to("blog.test", "/wp-login.php", "<html><div id=app></div>"), "blocked access-denied"),
        (all("fastly.test", Reply::html("<html><title>Client Challenge</title>")), "blocked bot-challenge"),
        (all("untitled.test", Reply::html(format!("<html>{imperva}"))), "blocked bot-challenge"),
        (all("guarded.test", Reply::html(format!("<html><title>Rope</title>{imperva}"))), "absent soft-404"),
        (sent_to("home.test", "/", "<html>Welcome"), "absent soft-404"),
    ];
    assert_gists(&TestWeb::start(), &[], cases);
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
        (Site::new("nameless.test").network(Network::NoSuchName), "valid [verified]"),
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
    web.set_dns_down(true);
    let ran = command(&web, "check", &["alpha.test", "--timeout=0.4", "--format=jsonl"]);
    assert_eq!(ran.stdout, "");
    assert!(ran.failed(3).contains("the DNS resolver does not answer"));
}
