//! The one error type. It is sent as problem+json (RFC 9457), which the page routes then turn into a page.

use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use skillcensus_crawler::export::ExportError;
use skillcensus_crawler::store::StoreError;
use utoipa::ToSchema;

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

pub(crate) const MEDIA_TYPE: &str = "application/problem+json";

/// Why a request was not answered.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Problem {
    /// The name of the HTTP status.
    pub(crate) title: &'static str,
    pub(crate) status: u16,
    /// What was wrong with this request. It may quote the request.
    pub(crate) detail: String,
    #[serde(skip)]
    retry_after: Option<u64>,
}

impl Problem {
    pub(crate) fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        let title = status.canonical_reason().unwrap_or("Error");
        Self { title, status: status.as_u16(), detail: detail.into(), retry_after: None }
    }

    pub(crate) fn bad_request(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub(crate) fn not_found(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    pub(crate) fn too_many(reason: &str, wait: Duration) -> Self {
        let seconds = wait.as_secs() + 1;
        let detail = format!("{reason} Try again in {seconds} s.");
        Self { retry_after: Some(seconds), ..Self::new(StatusCode::TOO_MANY_REQUESTS, detail) }
    }

    /// Logs the cause. The answer says only that something failed.
    pub(crate) fn internal(cause: impl std::fmt::Debug) -> Self {
        tracing::error!(?cause, "a request failed");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "Something failed on our side, and has been logged.")
    }

    pub(crate) fn unavailable(detail: &str) -> Self {
        Self { retry_after: Some(10), ..Self::new(StatusCode::SERVICE_UNAVAILABLE, detail) }
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        if error.is_outage() {
            tracing::warn!(%error, "the database did not answer");
            Self::unavailable("The database is not answering. Try again shortly.")
        } else {
            Self::internal(error)
        }
    }
}

impl From<ExportError> for Problem {
    fn from(error: ExportError) -> Self {
        match error {
            ExportError::Store(StoreError::NoSuchScan(_)) => Self::not_found("There is no such scan."),
            ExportError::Store(error) => error.into(),
            ExportError::Incomplete(_) => Self::new(StatusCode::CONFLICT, "Only a complete scan can be downloaded."),
            ExportError::PrunedMeanwhile(_) => Self::unavailable("The scan has just been pruned. Ask again."),
            error => Self::internal(error),
        }
    }
}

impl From<askama::Error> for Problem {
    fn from(error: askama::Error) -> Self {
        Self::internal(error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let headers = [(CONTENT_TYPE, MEDIA_TYPE), (CACHE_CONTROL, "no-store")];
        let mut response = (status, headers, Json(&self)).into_response();
        if let Some(seconds) = self.retry_after {
            response.headers_mut().insert(RETRY_AFTER, seconds.into());
        }
        response.extensions_mut().insert(self);
        response
    }
}
