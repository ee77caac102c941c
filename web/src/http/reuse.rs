//! Gives an answer again for as long as nothing that it rests on has changed.

use std::time::Duration;

use axum::body::{HttpBody, to_bytes};
use axum::extract::{MatchedPath, Request};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use moka::future::Cache;
use skillcensus_crawler::store::read::DataVersion;

use super::BaseUrl;
use crate::app::App;
use crate::problem::{Problem, Result};

/// A page can also change with the mere passing of time, as when a result becomes outdated.
const LONGEST_KEPT: Duration = Duration::from_secs(600);
/// Roughly what an answer takes besides its address and its body.
const OVERHEAD_BYTES: usize = 1024;
/// An answer so large that fewer like it would fit is not kept.
const FEWEST_ANSWERS: u64 = 8;

pub(crate) struct KeptAnswers {
    /// The site's own address is part of the key, since some pages link to it.
    by_url: Cache<String, KeptAnswer>,
    largest_body: u64,
}

#[derive(Clone)]
struct KeptAnswer {
    data_version: DataVersion,
    headers: HeaderMap,
    body: Bytes,
}

impl KeptAnswers {
    pub(crate) fn new(most_bytes: u64) -> Self {
        let weigh = |url: &String, kept: &KeptAnswer| {
            u32::try_from(url.len() + kept.body.len() + OVERHEAD_BYTES).unwrap_or(u32::MAX)
        };
        let by_url = Cache::builder().max_capacity(most_bytes).weigher(weigh).time_to_live(LONGEST_KEPT).build();
        Self { by_url, largest_body: most_bytes / FEWEST_ANSWERS }
    }

    /// Left to itself, the cache drops expired answers only while it is being used.
    pub(crate) async fn tidy(&self) {
        self.by_url.run_pending_tasks().await;
    }

    fn is_for(&self, request: &Request) -> bool {
        let Some(route) = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str) else { return false };
        let is_check = route.starts_with("/check") || route.starts_with("/api/v1/checks");
        let is_download = route.contains("/downloads") || route.ends_with(".zip");
        let needs_no_database = route.starts_with("/api/v1/rules")
            || ["/methodology", "/bot", "/api/openapi.json", "/api/{*rest}"].contains(&route);
        self.largest_body > 0 && request.method() == Method::GET && !(is_check || is_download || needs_no_database)
    }

    /// Takes the answer apart if it is worth keeping, and otherwise hands it back.
    async fn prepare(&self, response: Response, data_version: DataVersion) -> Result<KeptAnswer, Response> {
        let fits = response.body().size_hint().exact().is_some_and(|bytes| bytes <= self.largest_body);
        if response.status() != StatusCode::OK || !fits {
            return Err(response);
        }
        let (parts, body) = response.into_parts();
        let body = to_bytes(body, usize::MAX).await.map_err(|error| Problem::internal(error).into_response())?;
        // The copy leaves behind the spare room of the buffer that the body was written to.
        Ok(KeptAnswer { data_version, headers: parts.headers, body: Bytes::copy_from_slice(&body) })
    }
}

impl IntoResponse for KeptAnswer {
    fn into_response(self) -> Response {
        (self.headers, self.body).into_response()
    }
}

/// While one request makes an answer, others for the same URL wait for it. If it does not serve them, each makes its own.
pub(crate) async fn reuse_answers(app: App, BaseUrl(base): BaseUrl, request: Request, next: Next) -> Result<Response> {
    let answers = &app.answers;
    if !answers.is_for(&request) {
        return Ok(next.run(request).await);
    }
    // The revision is read first, so an answer is never older than the revision that it is kept under.
    let (url, current) = (format!("{base} {}", request.uri()), app.read.data_version().await?);
    let is_current = |kept: &KeptAnswer| kept.data_version.holds_at(&current);
    if answers.by_url.get(&url).await.is_some_and(|kept| !is_current(&kept)) {
        answers.by_url.invalidate(&url).await;
    }
    let (mut unanswered, mut own_answer) = (Some(request), None);
    let make = async {
        let (response, data_version) = current.clone().narrowed_to(next.clone().run(unanswered.take()?)).await;
        let prepared = answers.prepare(response, data_version).await;
        let kept = prepared.as_ref().ok().cloned();
        own_answer = Some(prepared.into_response());
        kept
    };
    let kept = answers.by_url.optionally_get_with(url, make).await.filter(is_current);
    Ok(match (unanswered, kept) {
        (None, _) => own_answer.ok_or_else(|| Problem::internal("no answer was made"))?,
        (Some(request), None) => next.run(request).await,
        (Some(_), Some(kept)) => {
            metrics::counter!("skillcensus_http_answers_reused_total").increment(1);
            kept.into_response()
        }
    })
}
