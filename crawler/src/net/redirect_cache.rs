//! Caches the answers that many targets of a scan are led to: a parking service's page, or a code host's robots.txt.

use std::sync::Arc;
use std::time::Duration;

use moka::sync::Cache;
use reqwest::Method;
use reqwest::header::{ACCEPT, HeaderValue};
use skillcensus_verify::model::Response;
use skillcensus_verify::probe::FetchRequest;
use skillcensus_verify::rules::PAGE_BYTES;
use tokio::sync::OnceCell;
use url::Url;

use super::fault::RequestError;

/// Each entry holds at most [`PAGE_BYTES`], so the cache takes up to 16 MiB.
const CAPACITY: u64 = 256;
/// A scan that was paused for long must not go on with what it saw before.
const TIME_TO_LIVE: Duration = Duration::from_secs(6 * 3600);

/// The answer to one request, before any redirect is followed.
#[derive(Clone)]
pub(super) enum Hop {
    Redirect(u16, Url),
    Answer(Response),
}

impl Hop {
    pub(super) fn body_size(&self) -> u64 {
        let Self::Answer(Response { body: Some(body), .. }) = self else { return 0 };
        body.bytes.len() as u64
    }
}

/// A scan, a URL, and the media types that were asked for.
type RedirectCacheKey = (i32, Url, Option<HeaderValue>);

pub(super) struct RedirectCache(Cache<RedirectCacheKey, Arc<OnceCell<Option<Hop>>>>);

impl Default for RedirectCache {
    fn default() -> Self {
        Self(Cache::builder().max_capacity(CAPACITY).time_to_live(TIME_TO_LIVE).build())
    }
}

impl RedirectCache {
    /// Whether every target would send this same request.
    pub(super) fn is_cacheable(request: &FetchRequest) -> bool {
        request.method == Method::GET && !request.is_listed && request.headers.keys().all(|name| name == ACCEPT)
    }

    /// The answer that `scan` got to `request`, for which it waits if the request is under way. Otherwise it runs `send`.
    pub(super) async fn answer(
        &self,
        scan: i32,
        request: &FetchRequest,
        send: impl Future<Output = Result<Hop, RequestError>>,
    ) -> Result<Hop, RequestError> {
        let key = (scan, request.url.clone(), request.headers.get(ACCEPT).filter(|types| *types != "*/*").cloned());
        let cell = self.0.get_with_by_ref(&key, Arc::default);
        let (mut send, mut own) = (std::pin::pin!(send), None);
        let be_first = async {
            let outcome = own.insert(send.as_mut().await);
            outcome.as_ref().ok().filter(|hop| is_shareable(request, hop)).cloned()
        };
        let shared = cell.get_or_init(move || be_first).await;
        if shared.is_none() && own.is_some() {
            self.0.invalidate(&key);
        }
        match (own, shared) {
            (Some(own), _) => own,
            (None, Some(shared)) => Ok(shared.clone()),
            (None, None) => send.await,
        }
    }
}

/// A failure may be temporary, and an index must be as fresh as the files that it lists, so neither is shared.
pub(super) fn is_shareable(request: &FetchRequest, hop: &Hop) -> bool {
    let Hop::Answer(response) = hop else { return true };
    // An object store refuses a robots.txt that it lacks, and any such refusal allows everything.
    let is_settled = response.status == 200 && !response.is_page() || matches!(response.status, 400..=403);
    let is_robots = request.url.path() == "/robots.txt" && is_settled;
    hop.body_size() <= PAGE_BYTES as u64 && (is_robots || response.says_nothing_is_here())
}
