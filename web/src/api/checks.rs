//! On-demand checks.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::IntoResponse;
use serde::Deserialize;
use skillcensus_crawler::store::read::Check;
use utoipa::ToSchema;

use crate::app::App;
use crate::checks;
use crate::http::Path;
use crate::problem::{Problem, Result};
use crate::requester::Requester;

#[derive(Deserialize, ToSchema)]
pub(super) struct CheckRequest {
    /// A host, with a port and base path if it needs them; or `mcp+https://` and an endpoint.
    #[schema(example = "example.org")]
    target: String,
}

/// Queue a check
///
/// Checks are limited for each client and for each site, and are no part of any scan's figures. While a check of the
/// same target is under way, that one is given.
#[utoipa::path(post, path = "/api/v1/checks", tag = "Checks", request_body = CheckRequest, responses(
    (status = 202, description = "Poll `Location` until `state` is `complete` or `failed`.", body = Check,
        headers(("Location" = String, description = "The check's address."))),
    (status = 413, description = "The body is too large."),
    (status = 415, description = "The body is not `application/json`."),
    (status = 422, description = "The body has no `target`."),
))]
pub(super) async fn queue_check(
    app: App,
    requester: Requester,
    body: Result<Json<CheckRequest>, JsonRejection>,
) -> Result<impl IntoResponse> {
    let request = body.map_err(|refusal| Problem::new(refusal.status(), refusal.body_text()))?;
    let id = checks::queue(&app, requester, &request.target).await?;
    Ok((StatusCode::ACCEPTED, [(LOCATION, format!("/api/v1/checks/{id}"))], Json(checks::find(&app, &id).await?)))
}

/// A check, with its report once it is complete
#[utoipa::path(get, path = "/api/v1/checks/{id}", tag = "Checks",
    params(("id" = String, Path, description = "A check's id.")),
    responses((status = 200, description = "In whatever state it has reached.", body = Check)))]
pub(super) async fn get_check(app: App, Path(id): Path<String>) -> Result<Json<Check>> {
    Ok(Json(checks::find(&app, &id).await?))
}
