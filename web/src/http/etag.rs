//! Conditional requests.

use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::Request;
use axum::http::header::{CACHE_CONTROL, CONTENT_LENGTH, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use skillcensus_verify::model::Sha256;

use crate::problem::{Problem, Result};

/// Gives each answer that is not streamed an ETag made from its content, and answers 304 if the client already has it.
pub(super) async fn revalidate(request: Request, next: Next) -> Result<Response> {
    let is_read = request.method().is_safe();
    let held: Vec<HeaderValue> = request.headers().get_all(IF_NONE_MATCH).iter().cloned().collect();
    let mut response = next.run(request).await;
    // A site may opt out at any time, so a cache must ask us before it reuses a copy.
    response.headers_mut().entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-cache"));
    if !is_read || response.status() != StatusCode::OK || response.body().size_hint().exact().is_none() {
        return Ok(response);
    }
    let (mut parts, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.map_err(Problem::internal)?;
    let tag = format!("\"{}\"", &Sha256::of(&body).hex()[..32]);
    // The tag is marked weak, because compression changes the bytes that are sent.
    parts.headers.insert(ETAG, HeaderValue::try_from(format!("W/{tag}")).map_err(Problem::internal)?);
    let mut held = held.iter().filter_map(|line| line.to_str().ok()).flat_map(|line| line.split(','));
    if held.any(|one| one.trim() == "*" || one.trim().trim_start_matches("W/") == tag) {
        parts.status = StatusCode::NOT_MODIFIED;
        parts.headers.remove(CONTENT_LENGTH);
        parts.headers.remove(CONTENT_TYPE);
        return Ok(Response::from_parts(parts, Body::empty()));
    }
    Ok(Response::from_parts(parts, body.into()))
}
