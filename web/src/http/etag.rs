//! Conditional requests.

use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::Request;
use axum::http::header::{CACHE_CONTROL, CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use skillcensus_verify::model::Sha256;

use crate::problem::{Problem, Result};

/// Gives each answer that is not streamed an ETag made from its content, and answers 304 if the client already has it.
pub(super) async fn revalidate(request: Request, next: Next) -> Result<Response> {
    let is_read = request.method().is_safe();
    let condition = request.headers().typed_get::<IfNoneMatch>();
    let mut response = next.run(request).await;
    // A site may opt out at any time, so a cache must ask us before it reuses a copy.
    response.headers_mut().entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-cache"));
    if !is_read || response.status() != StatusCode::OK || response.body().size_hint().exact().is_none() {
        return Ok(response);
    }
    let (mut parts, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.map_err(Problem::internal)?;
    // The tag is weak, because compression changes the bytes that are sent.
    let tag: ETag = format!("W/\"{}\"", &Sha256::of(&body).hex()[..32]).parse().map_err(Problem::internal)?;
    parts.headers.typed_insert(tag.clone());
    if condition.is_some_and(|condition| !condition.precondition_passes(&tag)) {
        parts.status = StatusCode::NOT_MODIFIED;
        parts.headers.remove(CONTENT_LENGTH);
        parts.headers.remove(CONTENT_TYPE);
        return Ok(Response::from_parts(parts, Body::empty()));
    }
    Ok(Response::from_parts(parts, body.into()))
}
