//! Caches responses in memory until the data behind them changes.

use std::time::Duration;

use axum::body::{HttpBody, to_bytes};
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use moka::future::Cache;
use skillcensus_crawler::store::read::DataVersion;

use crate::problem::{Problem, Result};

/// A page can also change with the mere passing of time, as when a result becomes outdated.
const TIME_TO_LIVE: Duration = Duration::from_secs(600);
/// Roughly what an entry takes besides its key and its body.
const OVERHEAD_BYTES: usize = 1024;

pub(crate) struct ResponseCache {
    entries: Cache<String, CachedResponse>,
    largest_body: u64,
}

#[derive(Clone)]
struct CachedResponse {
    version: DataVersion,
    headers: HeaderMap,
    body: Bytes,
}

impl ResponseCache {
    pub(crate) fn new(capacity_bytes: u64) -> Self {
        let weigh = |key: &String, entry: &CachedResponse| {
            u32::try_from(key.len() + entry.body.len() + OVERHEAD_BYTES).unwrap_or(u32::MAX)
        };
        let entries = Cache::builder().max_capacity(capacity_bytes).weigher(weigh).time_to_live(TIME_TO_LIVE).build();
        Self { entries, largest_body: capacity_bytes / 8 }
    }

    pub(crate) fn is_enabled(&self) -> bool {
        self.largest_body > 0
    }

    /// Left to itself, moka drops expired entries only while it is being used.
    pub(crate) async fn remove_expired(&self) {
        self.entries.run_pending_tasks().await;
    }

    /// Concurrent requests for one key wait for the first. If its response cannot be cached, each runs its own handler.
    pub(crate) async fn get_or_run(
        &self,
        key: String,
        current: DataVersion,
        request: Request,
        next: Next,
    ) -> Result<Response> {
        let is_current = |entry: &CachedResponse| entry.version.holds_at(&current);
        if self.entries.get(&key).await.is_some_and(|entry| !is_current(&entry)) {
            self.entries.invalidate(&key).await;
        }
        let (mut unhandled, mut own_response) = (Some(request), None);
        let run = async {
            let (response, version) = current.clone().narrowed_to(next.clone().run(unhandled.take()?)).await;
            let buffered = self.buffer(response, version).await;
            let entry = buffered.as_ref().ok().cloned();
            own_response = Some(buffered.into_response());
            entry
        };
        let entry = self.entries.optionally_get_with(key, run).await.filter(is_current);
        Ok(match (unhandled, entry) {
            (None, _) => own_response.ok_or_else(|| Problem::internal("no response was made"))?,
            (Some(request), None) => next.run(request).await,
            (Some(_), Some(entry)) => {
                metrics::counter!("skillcensus_http_answers_reused_total").increment(1);
                entry.into_response()
            }
        })
    }

    /// Hands the response back if it cannot be cached.
    async fn buffer(&self, response: Response, version: DataVersion) -> Result<CachedResponse, Response> {
        let fits = response.body().size_hint().exact().is_some_and(|bytes| bytes <= self.largest_body);
        if response.status() != StatusCode::OK || !fits {
            return Err(response);
        }
        let (parts, body) = response.into_parts();
        let body = to_bytes(body, usize::MAX).await.map_err(|error| Problem::internal(error).into_response())?;
        // Copied, so that the cache does not hold the buffer's spare capacity.
        Ok(CachedResponse { version, headers: parts.headers, body: Bytes::copy_from_slice(&body) })
    }
}

impl IntoResponse for CachedResponse {
    fn into_response(self) -> Response {
        (self.headers, self.body).into_response()
    }
}
