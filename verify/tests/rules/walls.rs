//! Answers that hide a site from us.

use super::*;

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
    assert_gists(cases);
}

#[test]
fn a_firewall_is_a_refusal_whatever_its_status() {
    let page = |title: &str, status| Reply::html(format!("<html><title>{title}</title>")).with_status(status);
    let statuses = [406, 418, 430, 444, 999].map(|status| (Reply::status(status), "blocked access-denied"));
    let others = [
        (page("Not Acceptable!", 400), "blocked access-denied"),
        (page("Your access to this site has been limited by the site owner", 503), "blocked access-denied"),
        (page("Access Denied", 200), "blocked access-denied"),
        (page("Access Denied", 429), "blocked rate-limited"),
        (page("Access Denied: a novel", 200), "absent soft-404"),
        (Reply::status(400), "unreachable server-error"),
        (Reply::status(522), "unreachable server-error"),
    ];
    for (reply, gist) in statuses.into_iter().chain(others) {
        assert_gists(vec![(Site::new(&format!("status-{}.test", reply.status)).otherwise(reply), gist)]);
    }
}

#[test]
fn an_object_stores_denial_means_no_index_but_not_no_artifact() {
    let error = |code: &str| {
        let xml = format!("<?xml version='1.0' encoding='UTF-8'?>\n<Error>\n  <Code>{code}</Code></Error>");
        Reply::ok("application/xml", xml).with_status(403)
    };
    let bucket = |site: Site| site.otherwise(error("AccessDenied"));
    let cloudfront = Reply::html("<html><title>ERROR</title><Error><Code>AccessDenied</Code>").with_status(403);
    assert_gists(vec![
        (bucket(Site::new("empty.test")), "absent"),
        (bucket(Site::new("old.test").publishing_legacy(&[knots()])), "legacy legacy-format missing-404 [none]"),
        (
            publisher("private.test").route(&knots().path(), error("AccessDenied")),
            "unverified access-denied [unchecked]",
        ),
        (Site::new("signed.test").otherwise(error("MissingKey")), "blocked access-denied"),
        (Site::new("firewall.test").otherwise(cloudfront), "blocked access-denied"),
    ]);
    assert_eq!(report_of(bucket(Site::new("a.test")))["mcp_conclusive"], true);
}

#[test]
fn the_advice_on_a_challenge_covers_robots_txt() {
    let report = report_of(Site::new("a.test").otherwise(Reply::status(429).header("x-vercel-mitigated", "challenge")));
    assert!(finding(&report, "bot-challenge")["fix"].as_str().unwrap().contains("/robots.txt"));
}
