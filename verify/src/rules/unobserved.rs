//! Exact advice for what could not be observed, where the evidence shows why.

use std::collections::HashMap;

use url::Url;

use super::registry::{ROBOTS_DISALLOWED, SERVER_ERROR};
use crate::model::{Evidence, Finding};

pub(super) fn explain(findings: &mut [Finding], evidence: &Evidence) {
    let mut to_explain = findings.iter_mut().filter(|it| it.is(&ROBOTS_DISALLOWED) || it.is(&SERVER_ERROR)).peekable();
    if to_explain.peek().is_none() {
        return;
    }
    let fetches: HashMap<_, _> = evidence
        .fetches()
        .map(|(fetch, _)| fetch)
        .filter(|fetch| fetch.method != "HEAD")
        .map(|fetch| (&fetch.url, fetch))
        .collect();
    for finding in to_explain {
        let Some(fetch) = finding.url.as_ref().and_then(|url| fetches.get(url)) else { continue };
        let Ok(url) = Url::parse(fetch.final_url()) else { continue };
        // A request is not sent if its origin's robots.txt has failed, and then that status is the one to explain.
        let robots = || fetches.get(&String::from(url.join("/robots.txt").ok()?)).copied();
        let fix = match fetch.failure().and_then(|failure| failure.robots_rule.as_deref()) {
            Some(rule) => Some(lifting(rule, &url)),
            None if finding.is(&SERVER_ERROR) => fetch.status().or_else(|| robots()?.status()).and_then(behind_a_cdn),
            None => None,
        };
        if let Some(fix) = fix {
            finding.fix = fix;
        }
    }
}

/// RFC 9309: of the rules that match, the longest wins, and `Allow` wins a tie.
fn lifting(rule: &str, url: &Url) -> String {
    let path = url.path();
    let well_known = path.find("/.well-known/").map(|at| &path[..at + "/.well-known/".len()]);
    let folder = path.rfind('/').filter(|at| *at > 0).map(|at| &path[..=at]);
    let allowed = well_known.into_iter().chain(folder).chain([path]).find(|prefix| prefix.len() >= rule.len());
    format!(
        "Remove that rule, or add `Allow: {}` to its group. The longest rule that matches wins, so a shorter Allow changes nothing.",
        allowed.unwrap_or(rule)
    )
}

/// Cloudflare's own statuses, which other CDNs borrow. The request never got a proper answer from the site's server.
fn behind_a_cdn(status: u16) -> Option<String> {
    let (what, fix) = match status {
        520 => ("got an empty or malformed answer from", "Check that it does not crash, or reset the connection"),
        521 => ("was refused a connection by", "Start it, and let the CDN's addresses through its firewall"),
        522 => (
            "timed out connecting to",
            "Check that it is up, that the CDN has its address, and that its firewall lets the CDN in",
        ),
        523 => ("cannot reach", "Correct its address in the CDN's DNS records"),
        524 => ("waited too long for an answer from", "Serve this path as a static file"),
        525 => ("failed a TLS handshake with", "Have it serve HTTPS for this name, or change the CDN's TLS mode"),
        526 => ("does not trust the certificate of", "Give it a valid certificate for this name"),
        530 => ("cannot find", "Check its DNS record at the CDN, or the tunnel that leads to it"),
        _ => return None,
    };
    Some(format!("With {status}, a CDN such as Cloudflare says that it {what} your origin server. {fix}."))
}
