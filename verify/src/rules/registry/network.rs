//! Where and whether a site can be reached. What we could not see is never held against it.

use super::citations::*;
use super::rule::{Level, Rule, rules};
use crate::model::Severity::*;

rules! {
    WWW_ONLY = Rule::new("www-only", Warning, Level::None, DISCOVERY_INDEX) {
        summary: "The skills are found only under `www.`, and not at the bare domain.",
        explanation: "The bare domain has no address, cannot be connected to, or redirects to another path on `www.`. \
            Clients do not try `www.` by themselves, so one that is given the bare domain finds nothing.",
        fix: "Make the bare domain answer over HTTPS, and redirect each path to the same path on `www.`.",
    }

    INDEX_IN_CATALOG = Rule::new("index-in-catalog", Info, Level::None, DISCOVERY_INDEX) {
        summary: "The site's AI catalog names an index that is at neither well-known path.",
        explanation: "We examine that index in full. It does not change the status, because an agent that is given the \
            site's name asks only the well-known path.",
        fix: "Serve the index at `/.well-known/agent-skills/index.json` too.",
    }

    ROBOTS_DISALLOWED = Rule::new("robots-disallowed", Unobserved, Level::None, ROBOTS) {
        summary: "robots.txt asks us not to fetch this.",
        explanation: "We obey the group for `skillcensus`, or else the one for `*`. On an origin reached only through \
            an entry's `url`, only a group that names us applies.",
        fix: "Remove the rule, or add to its group an `Allow` for your skills' path that is at least as long. The \
            longest rule that matches wins.",
    }

    BOT_CHALLENGE = Rule::new("bot-challenge", Unobserved, Level::None, HTTP) {
        summary: "A bot wall answered instead of the site.",
        explanation: "We never solve a challenge or pose as a browser. Agents cannot pass it either. Where \
            robots.txt is challenged with a 202, a 429 or a 5xx, we ask for nothing else.",
        fix: "Exempt `/robots.txt`, `/.well-known/` and your artifacts from the challenge.",
    }

    ACCESS_DENIED = Rule::new("access-denied", Unobserved, Level::None, HTTP) {
        summary: "The server refused us, or asked for a sign-in.",
        explanation: "It answered 401, 403, 407 or 451, sent us to a sign-in page, or gave a firewall's refusal: its \
            page, or a status such as 406, 418, 430, 444 or 999. That hides whether anything is there. An object \
            store's `AccessDenied` for an index is no refusal, but its way to say that there is no such file.",
        fix: "If the skills are public, exempt their paths from sign-in and firewall rules.",
    }

    RATE_LIMITED = Rule::new("rate-limited", Unobserved, Level::None, HTTP) {
        summary: "The server asked us to slow down.",
        explanation: "It answered 429. We stop asking that host for as long as `Retry-After` says, up to an hour. \
            If several hosts of one address answer so, we slow down for all of them.",
        fix: "Allow a few requests a second to `/.well-known/`.",
    }

    ADDRESS_REFUSED = Rule::new("address-refused", Unobserved, Level::None, SECURITY) {
        summary: "The address is one that we do not dial.",
        explanation: "Private, loopback, link-local and other special addresses are refused on every hop, however they \
            are spelled. A census also gives this code in place of `opted-out` wherever readers could see it.",
        fix: "Use a public address. To check an internal site yourself, run `skillcensus check TARGET --allow-net CIDR`.",
    }

    OPTED_OUT = Rule::new("opted-out", Unobserved, Level::None, ROBOTS) {
        summary: "The domain or address has opted out of the census.",
        explanation: "We send it nothing, on any hop.",
        fix: "Nothing, if that is meant. To be counted again, ask the census's operator.",
    }

    DNS_NOT_FOUND = Rule::new("dns-not-found", Unobserved, Level::None, HTTP) {
        summary: "The name has no address.",
        explanation: "DNS says that it does not exist, or has no A or AAAA record. For a registrable domain we also \
            try `www.`.",
        fix: "Check the spelling, and the domain's DNS records.",
    }

    DNS_FAILED = Rule::new("dns-failed", Unobserved, Level::None, HTTP) {
        summary: "The name could not be resolved.",
        explanation: "Its name servers failed or did not answer, while our resolver answered other questions.",
        fix: "Check the domain's name servers and its DNSSEC.",
    }

    CONNECTION_FAILED = Rule::new("connection-failed", Unobserved, Level::None, HTTP) {
        summary: "The connection was refused or broke off.",
        explanation: "We try again once, at once, before reporting this.",
        fix: "Check that the server accepts HTTPS connections, and sends whole responses.",
    }

    TLS_FAILED = Rule::new("tls-failed", Unobserved, Level::None, HTTP) {
        summary: "No trusted TLS connection could be made.",
        explanation: "The certificate is expired, for another name or from an unknown issuer, or the handshake failed. \
            We have no CBC ciphers, no RSA or DHE key exchange and no P-521, and do not renegotiate. A server that \
            needs one of those works for most clients, and the message then says that the limit is ours.",
        fix: "Serve a valid certificate for this name, with its intermediate certificates.",
    }

    TIMEOUT = Rule::new("timeout", Unobserved, Level::None, HTTP) {
        summary: "No complete answer came in time.",
        explanation: "The deadline runs from connecting to the last byte. Waiting on our own rate limits does not \
            count.",
        fix: "Check that the server answers promptly. To wait longer yourself, run `skillcensus check TARGET --timeout 60`.",
    }

    SERVER_ERROR = Rule::new("server-error", Unobserved, Level::None, HTTP) {
        summary: "The server answered with an error.",
        explanation: "A 5xx, another status that says neither yes nor no, a page that says that the site is down for \
            maintenance, or a reply that cannot be decoded. A robots.txt that fails this way forbids the whole site, \
            as RFC 9309 demands.",
        fix: "Look for this request in the server's log.",
    }

    REDIRECT_FAILED = Rule::new("redirect-failed", Unobserved, Level::None, HTTP) {
        summary: "A redirect led nowhere.",
        explanation: "It loops, goes on for too long, or has no usable `Location`.",
        fix: "Serve the file directly, or redirect once to a full HTTPS URL.",
    }

    TOO_LARGE = Rule::new("too-large", Unobserved, Level::None, ARCHIVES) {
        summary: "One of our own limits was met.",
        explanation: "The message names the limit. This is not an error of the site.",
        fix: "Nothing is required, though clients have limits too. To see the rest yourself, run `skillcensus check`, which names the flag that raises the limit.",
        needs_fixing: false,
    }

    NOT_EXAMINED = Rule::new("not-examined", Unobserved, Level::None, HTTP) {
        summary: "The census itself kept failing on this target, and gave up.",
        explanation: "Examining it crashed a worker, or its result could not be stored, more than once. This is a \
            fault of ours, and says nothing about the site.",
        fix: "Nothing is required of the site. The operator of the census will find the cause in the workers' logs.",
        needs_fixing: false,
    }
}
