//! Our requests, as a site sees them.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use testweb::build::OLD_INDEX;

use super::*;

fn paths(web: &TestWeb, host: &str) -> Vec<String> {
    web.requests_to(host).into_iter().map(|request| request.path).collect()
}

#[test]
fn a_site_without_skills_gets_three_requests_that_say_who_we_are() {
    let web = TestWeb::with([Site::new("alpha.test")]);
    reports(&web, &["alpha.test", "--channels=well-known", "--public-url=https://census.example.org/"]);
    assert_eq!(paths(&web, "alpha.test"), ["/robots.txt", INDEX, OLD_INDEX]);
    let agent = format!("skillcensus/{} (+https://census.example.org/bot)", env!("CARGO_PKG_VERSION"));
    assert!(web.requests().iter().all(|request| request.header("user-agent") == Some(&agent)));
    assert!(web.requests().iter().all(|request| request.header("signature").is_none()), "only scans are signed");
}

#[test]
fn one_connection_serves_a_site() {
    let skills = Vec::from_iter((0..20).map(|number| Skill::new(&format!("knot-{number}"))));
    let web = TestWeb::with([Site::new("alpha.test").publishing(&skills)]);
    // On several threads, a busy machine can delay a connection's return to the pool past the next request.
    run(skillcensus().env("TOKIO_WORKER_THREADS", "1").args(["check", "alpha.test"]).args(web.unlimited_flags())).ok();
    assert_eq!(BTreeSet::from_iter(web.requests().iter().map(|request| request.connection)).len(), 1);
}

#[test]
fn robots_txt_is_obeyed_on_every_hop() {
    let robots = |site: Site, text: &str| site.route("/robots.txt", Reply::text(text));
    let (all, us) = ("User-agent: *\nDisallow: /", "User-agent: skillcensus\nDisallow: /");
    let web = TestWeb::with([robots(publisher("files.test"), all), robots(publisher("named.test"), us)]);
    let hosted_at = |host, other: &str| {
        with_entry(host, |entry| entry["url"] = format!("https://{other}{}", knots().path()).into())
    };
    let cases = vec![
        (robots(publisher("closed.test"), all), "blocked robots-disallowed"),
        (robots(publisher("partly.test"), "User-agent: *\nDisallow: *.md"), "unverified robots-disallowed [unchecked]"),
        (publisher("failing.test").route("/robots.txt", Reply::status(500)), "unreachable server-error"),
        (publisher("private.test").route("/robots.txt", Reply::status(403)), "valid [verified]"),
        (hosted_at("listed.test", "files.test"), "valid cross-origin [verified]"),
        (hosted_at("refused.test", "named.test"), "unverified cross-origin robots-disallowed [unchecked]"),
        (
            Site::new("sent.test").route(INDEX, Reply::redirect(&format!("https://files.test{INDEX}"))),
            "blocked robots-disallowed",
        ),
    ];
    assert_gists(&web, &[], cases);
    assert_eq!([paths(&web, "closed.test"), paths(&web, "failing.test")], [["/robots.txt"]; 2]);
    assert_eq!(reports(&web, &["closed.test", "--ignore-robots"])[0]["status"], "valid");
}

#[test]
fn a_short_retry_after_is_waited_for_and_a_long_one_ends_the_visit() {
    let has_asked = AtomicBool::new(false);
    let slow_down = |seconds| Reply::status(429).header("Retry-After", seconds);
    let once = move |_: &_| if has_asked.swap(true, Ordering::SeqCst) { knots().artifact() } else { slow_down("0.5") };
    let web = TestWeb::start();
    let cases = vec![
        (publisher("short.test").handle(&knots().path(), once), "valid [verified]"),
        (publisher("long.test").route(&knots().path(), slow_down("3000")), "unverified rate-limited [unchecked]"),
    ];
    assert_gists(&web, &[], cases);
    let tries =
        Vec::from_iter(web.requests_to("short.test").into_iter().filter(|request| request.path == knots().path()));
    assert!(tries[1].at - tries[0].at >= Duration::from_millis(500));
    assert_eq!(paths(&web, "long.test").last(), Some(&knots().path()));
}

#[test]
fn a_challenge_that_uses_429_is_no_rate_limit() {
    let challenge = Reply::status(429).header("x-vercel-mitigated", "challenge");
    let web = TestWeb::start();
    let cases = vec![
        (publisher("robots.test").otherwise(challenge.clone()), "blocked bot-challenge"),
        (publisher("file.test").route(&knots().path(), challenge), "unverified bot-challenge [unchecked]"),
    ];
    assert_gists(&web, &[], cases);
    assert_eq!(paths(&web, "robots.test"), ["/robots.txt"]);
    assert!(paths(&web, "file.test").contains(&OLD_INDEX.to_owned()));
}

#[test]
fn each_rate_limit_spaces_requests_out() {
    for limit in ["--rate=10", "--host-rate=10", "--ip-rate=10"] {
        let web = TestWeb::with([
            Site::new("alpha.test").publishing(&Vec::from_iter((0..20).map(|n| Skill::new(&format!("k{n}")))))
        ]);
        let started = std::time::Instant::now();
        let mut flags = web.unlimited_flags();
        flags.retain(|flag| flag.split('=').next() != limit.split('=').next());
        run(skillcensus().args(["check", "alpha.test", "--channels=well-known", limit]).args(flags)).ok();
        // A slow machine can only make requests later, so this is a bound on politeness and not on speed.
        for (earlier, request) in web.requests().iter().enumerate() {
            assert!(earlier as f64 <= 10.0 + 10.0 * (request.at - started).as_secs_f64(), "{limit}");
        }
    }
}

#[test]
fn a_site_whose_files_all_fail_is_soon_left_alone() {
    let skills = Vec::from_iter((0..300).map(|n| Skill::new(&format!("knot-{n}"))));
    let listing = Reply::json(&index(skills.iter().map(Skill::entry)));
    let to_store = |request: &testweb::Request| Reply::redirect(&format!("https://store.test{}", request.path));
    let web =
        TestWeb::with([Site::new("store.test").otherwise(Reply::status(502)).route("/robots.txt", Reply::not_found())]);
    for (site, most) in [
        (Site::new("gateway.test").otherwise(Reply::status(502)), 3),
        (Site::new("wall.test").otherwise(Reply::status(403).header("cf-mitigated", "challenge")), 3),
        (Site::new("denied.test").otherwise(Reply::status(403)), 10),
        (Site::new("front.test").handle_otherwise(to_store), 3),
    ] {
        let host = site.host.clone();
        web.put(site.route("/robots.txt", Reply::not_found()).route(INDEX, listing.clone()));
        let (report, paths) = (report(&web, &host), paths(&web, &host));
        assert_eq!(paths.iter().filter(|path| path.contains("/knot-")).count(), most, "{host}");
        assert!(paths.contains(&OLD_INDEX.to_owned()), "{host}");
        assert_eq!(
            (&report["status"], items(&report, "skills").filter(|skill| skill["digest"] == "unchecked").count()),
            (&"unverified".into(), 300)
        );
    }
}

#[test]
fn a_report_lists_only_the_requests_that_were_sent() {
    let web = TestWeb::with([publisher("long.test").route(INDEX, Reply::status(429).header("Retry-After", "3000"))]);
    let report = report(&web, "long.test");
    assert_eq!(
        (gist(&report).as_str(), items(&report, "requests").count(), web.request_count()),
        ("blocked rate-limited", 2, 2)
    );
}
