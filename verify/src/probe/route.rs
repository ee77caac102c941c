//! The rules for following redirects, which every fetcher shares.

use http::header::LOCATION;
use http::{HeaderMap, Method};
use url::{Position, Url};

use super::FetchRequest;
use crate::model::{Failure, FailureKind, Fetch, Redirect, Response};
use crate::rules::is_fetchable;

const MAX_URL_BYTES: usize = 8 << 10;

/// One request on its way through redirects.
#[derive(Debug)]
pub struct Route {
    request: FetchRequest,
    /// The URL that was asked for, once a redirect has replaced it in `request`.
    first_url: Option<Url>,
    redirects: Vec<Redirect>,
    max_redirects: usize,
}

impl Route {
    pub fn new(mut request: FetchRequest, max_redirects: usize) -> Self {
        request.show_session_at_its_origin_only();
        Self { request, first_url: None, redirects: Vec::new(), max_redirects }
    }

    /// The request to send next.
    pub fn request(&self) -> &FetchRequest {
        &self.request
    }

    /// The URL that was asked for, once a redirect has led away from it.
    pub fn redirected_from(&self) -> Option<&Url> {
        self.first_url.as_ref()
    }

    /// Goes on to where a redirect leads, as [`FetchRequest::redirect`] gave it.
    pub fn follow(&mut self, status: u16, to: Url) -> Result<(), Failure> {
        if to == self.request.url || Some(&to) == self.first_url.as_ref() {
            return Err(FailureKind::RedirectFailed.because("its redirects go round in a loop"));
        }
        if self.redirects.len() == self.max_redirects {
            let detail = format!("it takes more than our limit of {} redirects (--max-redirects)", self.max_redirects);
            return Err(FailureKind::RedirectFailed.because(detail));
        }
        // Queries in redirects carry signatures and nonces, which are private and never the same twice.
        self.redirects.push(Redirect { status, to: to[..Position::AfterPath].to_owned() });
        let from = std::mem::replace(&mut self.request.url, to);
        self.first_url.get_or_insert(from);
        self.request.show_session_at_its_origin_only();
        Ok(())
    }

    pub fn end(self, mut outcome: Result<Response, Failure>) -> Fetch {
        // A file that an index lists may well be there and private, and calling it missing would blame the site.
        if let Ok(response) = &mut outcome {
            response.is_missing_object &= !self.request.is_listed && self.request.message.is_none();
        }
        let url = self.first_url.unwrap_or(self.request.url).into();
        Fetch { method: self.request.method.to_string(), url, redirects: self.redirects, outcome }
    }
}

impl FetchRequest {
    fn show_session_at_its_origin_only(&mut self) {
        match &self.session {
            Some((origin, id)) if *origin == self.url.origin() => self.headers.insert("mcp-session-id", id.clone()),
            Some(_) => self.headers.remove("mcp-session-id"),
            None => None,
        };
    }

    /// Where an answer to this request redirects; `None` if it is no redirect that may be followed.
    pub fn redirect(&self, status: u16, headers: &HeaderMap) -> Option<Result<Url, Failure>> {
        // Only 307 and 308 promise that a POST or a DELETE may be sent again as it is.
        let only_reads = matches!(self.method, Method::GET | Method::HEAD);
        (matches!(status, 307 | 308) || matches!(status, 301..=303) && only_reads).then(|| {
            let location = headers.get(LOCATION).map(|value| String::from_utf8_lossy(value.as_bytes()));
            let url = location.filter(|text| text.len() <= MAX_URL_BYTES).and_then(|text| self.url.join(&text).ok());
            let failure = || FailureKind::RedirectFailed.because("a redirect has no usable Location");
            url.filter(is_fetchable).ok_or_else(failure)
        })
    }
}
