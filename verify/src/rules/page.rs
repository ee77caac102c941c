//! Tells sign-in pages, maintenance notices and bot walls from ordinary HTML.

use std::sync::LazyLock;

use scraper::{Html, Selector};

use super::nearby::is_in_a_well_known_place;
use crate::model::{HtmlPage, PageKind, Response};

/// How much of a web page is read. The signs are near the top, and parsing deeply nested HTML takes quadratic time.
pub const PAGE_BYTES: usize = 64 << 10;
const WALL_TITLES: [(&str, &str); 11] = [
    ("just a moment...", "Cloudflare"),
    ("attention required! | cloudflare", "Cloudflare"),
    ("vercel security checkpoint", "Vercel"),
    ("making sure you're not a bot!", "Anubis"),
    ("ddos-guard", "DDoS-Guard"),
    ("client challenge", "Fastly"),
    ("request rejected", "F5"),
    ("one moment, please...", "Imunify360"),
    ("pardon our interruption", "Imperva"),
    ("radware bot manager captcha", "Radware"),
    ("radware captcha page", "Radware"),
];
/// The whole titles of refusals, which some firewalls send with 200, 400 or 503. The last three are those of
/// ModSecurity on many shared hosts, of Sucuri and of Wordfence.
const REFUSAL_TITLES: [&str; 6] = [
    "access denied",
    "403 forbidden",
    "request blocked",
    "not acceptable!",
    "sucuri website firewall - access denied",
    "your access to this site has been limited by the site owner",
];
const SIGN_IN_WORDS: [&str; 11] = [
    "sign in",
    "sign-in",
    "log in",
    "login",
    "password",
    "authenticat",
    "anmeld",
    "connexion",
    "iniciar sesi",
    "ログイン",
    "登录",
];
/// Whole phrases, because many a firm has "maintenance" in its name.
const MAINTENANCE_PHRASES: [&str; 16] = [
    "down for maintenance",
    "closed for maintenance",
    "under maintenance",
    "undergoing maintenance",
    "maintenance mode",
    "for scheduled maintenance",
    "temporarily unavailable",
    "temporarily down",
    "be right back",
    "be back soon",
    "be back shortly",
    "wartungsmodus",
    "site en maintenance",
    "sitio en mantenimiento",
    "メンテナンス中",
    "维护中",
];

static SIGNS: LazyLock<Selector> = LazyLock::new(|| {
    Selector::parse("title, h1, script[src], iframe[src], link[href], input[type]").expect("valid CSS")
});

/// `None` unless the body is HTML. A header alone does not make it so: Markdown is often labelled `text/html`.
pub(crate) fn read_page(body: &[u8], response: &Response) -> Option<HtmlPage> {
    let start = &body[..body.len().min(PAGE_BYTES)];
    if !is_html(start, response) {
        return None;
    }
    let text = String::from_utf8_lossy(start);
    let document = Html::parse_document(&text);
    let (mut wall, mut has_password, mut is_titled_sign_in, mut links) = (None, false, false, Vec::new());
    let (mut is_titled, mut loads_imperva, mut is_down, mut is_refusal) = (false, false, false, false);
    for element in document.select(&SIGNS) {
        let attribute = |name| element.attr(name).unwrap_or_default();
        match element.value().name() {
            "script" if attribute("src").contains("/.within.website/") => wall = Some("Anubis"),
            "script" | "iframe" => loads_imperva |= attribute("src").contains("/_Incapsula_Resource"),
            "link" if is_link_to_an_index(attribute("href"), attribute("rel")) => {
                links.push(attribute("href").to_owned())
            }
            "input" => has_password |= attribute("type").eq_ignore_ascii_case("password"),
            name @ ("title" | "h1") => {
                let words = element.text().collect::<String>().trim().to_lowercase();
                is_titled |= !words.is_empty();
                is_titled_sign_in |= SIGN_IN_WORDS.iter().any(|word| words.contains(word));
                is_down |= MAINTENANCE_PHRASES.iter().any(|phrase| words.contains(phrase))
                    || matches!(&*words, "maintenance" | "site maintenance" | "scheduled maintenance");
                is_refusal |= name == "title" && REFUSAL_TITLES.contains(&&*words);
                let known = WALL_TITLES.iter().find(|(title, _)| name == "title" && words == *title);
                wall = wall.or(known.map(|(_, vendor)| *vendor));
            }
            _ => {}
        }
    }
    // Imperva adds its script to ordinary pages too, and those have a title.
    if loads_imperva && !is_titled
        || response.header("x-iinfo").is_some() && text.to_lowercase().replace('_', " ").contains("incident id")
    {
        wall = Some("Imperva");
    }
    let kind = match wall {
        Some(vendor) => PageKind::Wall(vendor.to_owned()),
        None if is_refusal => PageKind::Refusal,
        // A shop's home page has a password field too, but is not named after it.
        None if has_password && is_titled_sign_in => PageKind::SignIn,
        None if is_down => PageKind::Maintenance,
        None => PageKind::Ordinary,
    };
    links.truncate(8);
    Some(HtmlPage { kind, links })
}

fn is_html(body: &[u8], response: &Response) -> bool {
    let is_labelled = response.header("content-type").is_some_and(|kind| kind.to_ascii_lowercase().contains("html"));
    is_html_document(body) || is_labelled && opens_with(body, "<")
}

pub(crate) fn is_html_document(body: &[u8]) -> bool {
    opens_with(body, "<!doctype html") || opens_with(body, "<html")
}

fn opens_with(body: &[u8], tag: &str) -> bool {
    let body = body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body).trim_ascii_start();
    body.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()))
}

/// Most sites that link to their index give the link some other relation.
pub(super) fn is_link_to_an_index(reference: &str, relations: &str) -> bool {
    let path = reference.split(['?', '#']).next().unwrap_or_default();
    let is_ours =
        |word: &str| word.eq_ignore_ascii_case("agent-skills") || word.eq_ignore_ascii_case("agent-skills-index");
    is_in_a_well_known_place(path) || relations.split_whitespace().any(is_ours)
}
