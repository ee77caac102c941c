//! The public keys by which sites check the signatures on our requests.

use std::time::SystemTime;

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use skillcensus_crawler::signing::{DIRECTORY_MEDIA_TYPE, DIRECTORY_PATH, directory_body, directory_headers};

use crate::app::App;
use crate::problem::Result;

/// Short, so that a key which has leaked is soon forgotten.
const CACHE: &str = "public, max-age=300";

pub(crate) fn routes() -> Router<App> {
    Router::new().route(DIRECTORY_PATH, get(directory))
}

async fn directory(app: App) -> Result<Response> {
    // Without a public URL no request is signed.
    let Some(public_url) = &app.settings.public_url else { return Ok(StatusCode::NOT_FOUND.into_response()) };
    let keys = Vec::from_iter(app.store.signing_keys().await?.into_iter().map(|published| published.key));
    let headers = [(CONTENT_TYPE, DIRECTORY_MEDIA_TYPE), (CACHE_CONTROL, CACHE)];
    Ok((headers, directory_headers(&keys, public_url, SystemTime::now()), directory_body(&keys)).into_response())
}
