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
