//! Keeps of an HTTP answer what the rules read, and nothing that changes from one week to the next.

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;
use http::HeaderMap;
use serde::de::IgnoredAny;

use super::request::Expected;
use super::{EventStream, FetchRequest};
use crate::model::{Body, Failure, FailureKind, PageKind, Response, Sha256};
use crate::rules::well_known::SCHEMA;
use crate::rules::{PAGE_BYTES, is_html_document, read_page};

/// Headers whose values the rules read.
const KEPT: [&str; 7] = [
    "content-type",
    "content-encoding",
    "link",
    "cf-mitigated",
    "x-vercel-mitigated",
    "x-amzn-waf-action",
    "x-datadome",
];
/// Headers of which only the presence matters.
const NOTED: [&str; 6] =
    ["cache-control", "access-control-allow-origin", "x-llms-txt", "x-dd-b", "x-iinfo", "sg-captcha"];

/// Where caches and CDNs say whether they had a copy.
const CACHE_STATUS: [&str; 7] = [
    "cache-status",
    "cf-cache-status",
    "x-cache",
    "x-cache-status",
    "x-vercel-cache",
    "x-nextjs-cache",
    "x-proxy-cache",
];

impl Response {
    /// The head of an answer. [`Self::with_body`] adds the rest.
    pub fn new(status: u16, headers: &HeaderMap) -> Self {
        let is_hit =
            |value: &str| ["hit", "stale", "updating"].iter().any(|word| value.to_ascii_lowercase().contains(word));
        let mut response = Self { status, headers: stable_headers(headers), ..Self::default() };
        for (name, value) in headers {
            let text = || value.to_str().unwrap_or_default();
            match name.as_str() {
                "mcp-session-id" => response.mcp_session = Some(value.clone()),
                "date" if status < 300 => response.date = httpdate::parse_http_date(text()).ok(),
                "age" => response.is_from_cache |= text().parse::<u64>().is_ok_and(|seconds| seconds > 0),
                name => response.is_from_cache |= CACHE_STATUS.contains(&name) && is_hit(text()),
            }
        }
        response
    }

    /// Notes what kind of page the decoded `bytes` are, and keeps them if they are wanted.
    pub fn with_body(self, bytes: Bytes, is_wanted: bool) -> Self {
        let is_missing_object = self.status == 403 && is_object_store_denial(&bytes);
        Self { page: read_page(&bytes, &self), is_missing_object, body: is_wanted.then(|| Body::new(bytes)), ..self }
    }

    pub fn taking(self, elapsed: Duration) -> Self {
        Self { elapsed, ..self }
    }

    /// Whether an error's page could change what its status says. Only Imperva hides a bot wall in a 404.
    pub fn needs_error_page(&self) -> bool {
        !matches!(self.status, 404 | 410) || self.header("x-iinfo").is_some()
    }

    pub fn is_page(&self) -> bool {
        self.page.is_some()
    }

    pub fn is_sign_in_page(&self) -> bool {
        self.page.as_ref().is_some_and(|page| page.kind == PageKind::SignIn)
    }

    /// Whether it is a plain 404 or 410, or an ordinary web page.
    pub fn says_nothing_is_here(&self) -> bool {
        let is_ordinary = self.page.as_ref().is_some_and(|page| page.kind == PageKind::Ordinary);
        !self.needs_error_page() || self.status == 200 && is_ordinary
    }
}

impl FetchRequest {
    /// A reader for the reply, if this is a message and `response` answers it with a stream of events.
    pub fn event_stream(&self, response: &Response) -> Option<EventStream> {
        (self.message.is_some() && is_event_stream(response)).then(EventStream::default)
    }

    /// Whether the first [`PAGE_BYTES`] of a body tell all that the rules need of it. They do for an error page, and for
    /// any web page or stream of events unless it stands in for a listed file, whose digest needs every byte.
    pub fn is_settled_by(&self, response: &Response, start: &[u8]) -> bool {
        // An index can stand behind a template's header, and is then reported as one that is no JSON.
        let is_only_a_page = || is_html_document(start) && !String::from_utf8_lossy(start).contains(SCHEMA);
        let is_only_events =
            || is_event_stream(response) && EVENT_STARTS.iter().any(|it| start.trim_ascii_start().starts_with(it));
        !self.wants_body(response.status)
            || !matches!(self.expected, Expected::File(_)) && (is_only_a_page() || is_only_events())
    }

    /// What can be relied on of a body that may have been cut short. Half a file must never be judged as the file.
    pub fn salvage(&self, response: &Response, bytes: Bytes) -> Result<Bytes, Failure> {
        let is_whole = match self.expected {
            Expected::Lines => {
                let end = bytes.iter().rposition(|byte| matches!(byte, b'\n' | b'\r'));
                return Ok(bytes.slice(..end.unwrap_or(0)));
            }
            // A status that says it all needs no body, and the start of a web page shows that it is no JSON.
            Expected::Json => response.status != 200 || is_whole_json(&bytes) || is_html_document(&bytes),
            Expected::File(digest) => digest == Some(Sha256::of(&bytes)),
        };
        let detail = "the answer ended with no sign that it was complete, and its content does not show that it was";
        if is_whole { Ok(bytes) } else { Err(FailureKind::ConnectionFailed.because(detail)) }
    }

    /// The outcome of an answer that is at hand as a whole.
    pub(super) fn answered_with(&self, status: u16, headers: &HeaderMap, body: Bytes) -> Result<Response, Failure> {
        let (response, is_wanted) = (Response::new(status, headers), self.wants_body(status));
        if !is_wanted && !response.needs_error_page() {
            return Ok(response);
        }
        if body.len() > PAGE_BYTES && self.message.is_none() && self.is_settled_by(&response, &body) {
            return Ok(response.with_body(body.slice(..PAGE_BYTES), is_wanted));
        }
        if let Some(cap) = self.cap.filter(|cap| is_wanted && body.len() as u64 > cap.bytes) {
            return Err(cap.exceeded());
        }
        let reply =
            self.event_stream(&response).and_then(|mut events| events.feed(&body).then(|| events.into_reply())?);
        Ok(response.with_body(reply.map_or(body, Bytes::from), is_wanted))
    }
}

/// How a stream of events begins, and no JSON does.
const EVENT_STARTS: [&[u8]; 5] = [b":", b"data:", b"event:", b"id:", b"retry:"];

fn is_event_stream(response: &Response) -> bool {
    response.header("content-type").is_some_and(|kind| kind.contains("text/event-stream"))
}

/// The XML that S3, and the stores that copy its API, send for a missing file to a client that may not list the bucket.
fn is_object_store_denial(body: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&body[..body.len().min(256)]).replace(char::is_whitespace, "");
    let root = start.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>")).map_or(&*start, |(_, root)| root);
    root.starts_with("<Error><Code>AccessDenied</Code>")
}

fn is_whole_json(bytes: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).is_ok()
}

/// Headers that are kept only as far as one of these starts, since a version or a query may follow.
const STARTS: [(&str, &str); 4] =
    [("server", "Microsoft-IIS"), ("server", "GitHub.com"), ("x-powered-by", "ASP.NET"), ("location", "http:")];

fn stable_headers(all: &HeaderMap) -> BTreeMap<String, String> {
    let mut kept = BTreeMap::<String, String>::new();
    for (name, value) in all {
        if let Some((_, start)) = STARTS
            .iter()
            .find(|(known, start)| name.as_str() == *known && value.as_bytes().starts_with(start.as_bytes()))
        {
            kept.insert(name.to_string(), (*start).to_owned());
        } else if NOTED.contains(&name.as_str()) {
            kept.entry(name.to_string()).or_default();
        } else if KEPT.contains(&name.as_str()) {
            let value = String::from_utf8_lossy(value.as_bytes());
            if name != "link" || value.contains("agent-skills") || value.contains("/skills/index.json") {
                let joined = kept.entry(name.to_string()).or_default();
                joined.push_str(if joined.is_empty() { "" } else { ", " });
                joined.push_str(&value);
                joined.truncate(joined.floor_char_boundary(4096));
            }
        }
    }
    kept
}
