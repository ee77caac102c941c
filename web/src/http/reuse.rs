//! Gives an answer again for as long as nothing that it rests on has changed.

use std::time::{Duration, Instant};

use axum::body::{HttpBody, to_bytes};
use axum::extract::{MatchedPath, Request};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use moka::Entry;
use moka::future::Cache;
use moka::ops::compute::Op;
use skillcensus_crawler::store::read::Revision;

use super::BaseUrl;
use crate::app::App;
use crate::problem::{Problem, Result};

/// A page can also change with the mere passing of time, as when a result becomes outdated.
const LONGEST_KEPT: Duration = Duration::from_secs(600);
/// Roughly what an answer takes besides its address and its body.
const OVERHEAD_BYTES: usize = 1024;

/// By their whole URL, since some pages link to the site's own address.
pub(crate) struct KeptAnswers(Option<Cache<String, KeptAnswer>>);

#[derive(Clone)]
struct KeptAnswer {
    begun_at: Instant,
    revision: Revision,
    headers: HeaderMap,
    body: Bytes,
}

impl KeptAnswers {
    pub(crate) fn new(most_bytes: u64) -> Self {
        let weigh = |url: &String, kept: &KeptAnswer| {
            u32::try_from(url.len() + kept.body.len() + OVERHEAD_BYTES).unwrap_or(u32::MAX)
        };
        let cache = || Cache::builder().max_capacity(most_bytes).weigher(weigh).time_to_live(LONGEST_KEPT).build();
        Self((most_bytes > 0).then(cache))
    }
}

impl IntoResponse for KeptAnswer {
    fn into_response(self) -> Response {
        (self.headers, self.body).into_response()
    }
}

fn is_kept(route: &str) -> bool {
    let is_check = route.starts_with("/check") || route.starts_with("/api/v1/checks");
    let is_download = route.contains("/downloads") || route.ends_with(".zip");
    let needs_no_database = route.starts_with("/api/v1/rules")
        || ["/methodology", "/bot", "/api", "/api/openapi.json", "/api/{*rest}"].contains(&route);
    !(is_check || is_download || needs_no_database)
}

/// Requests for one URL take turns to make its answer, so that a crowd costs the database no more than one reader.
pub(crate) async fn reuse_answers(app: App, BaseUrl(base): BaseUrl, request: Request, next: Next) -> Result<Response> {
    let route = request.extensions().get::<MatchedPath>();
    let may_keep = request.method() == Method::GET && route.is_some_and(|route| is_kept(route.as_str()));
    let Some(answers) = app.answers.0.as_ref().filter(|_| may_keep) else { return Ok(next.run(request).await) };

    let (url, asked_at, now) = (format!("{base} {}", request.uri()), Instant::now(), app.read.revision().await?);
    let is_current = |kept: &KeptAnswer| kept.begun_at > asked_at || kept.revision.holds_at(&now);
    if let Some(kept) = answers.get(&url).await.filter(is_current) {
        return Ok(reused(kept));
    }
    let mut answer = None;
    let renew = async |earlier: Option<Entry<String, KeptAnswer>>| {
        if let Some(kept) = earlier.map(Entry::into_value).filter(is_current) {
            answer = Some(reused(kept));
            return Ok(Op::Nop);
        }
        let begun_at = Instant::now();
        let (response, revision) = now.clone().underlying(next.run(request)).await;
        if response.status() != StatusCode::OK || response.body().size_hint().exact().is_none() {
            answer = Some(response);
            return Ok(Op::Remove);
        }
        let (parts, body) = response.into_parts();
        // The copy leaves behind the spare room of the buffer that the body was written to.
        let body = Bytes::copy_from_slice(&to_bytes(body, usize::MAX).await.map_err(Problem::internal)?);
        let kept = KeptAnswer { begun_at, revision, headers: parts.headers, body };
        answer = Some(kept.clone().into_response());
        Result::<_>::Ok(Op::Put(kept))
    };
    answers.entry(url).and_try_compute_with(renew).await?;
    answer.ok_or_else(|| Problem::internal("no answer was made"))
}

fn reused(kept: KeptAnswer) -> Response {
    metrics::counter!("skillcensus_http_answers_reused_total").increment(1);
    kept.into_response()
}
