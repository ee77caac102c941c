//! The JSON API. Each route is declared once, and both the router and the OpenAPI document are built from that.

mod checks;
mod digests;
mod document;
mod domains;
mod downloads;
mod paged_scan;
mod rules;
mod scans;
mod skills;
mod study;

use std::sync::LazyLock;

use axum::extract::{MatchedPath, Request};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::Response;
use axum::routing::{any, get};
use axum::{Json, Router};
use serde_json::Value;
use url::form_urlencoded;
use utoipa::OpenApi;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::http;
use crate::problem::{Problem, Result};

pub(crate) static DOCUMENT: LazyLock<Value> =
    LazyLock::new(|| document::complete(documented(cached_routes()).into_openapi()));

fn cached_routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(scans::list_lists))
        .routes(routes!(scans::list_trend))
        .routes(routes!(study::list_panel))
        .routes(routes!(scans::list_scans))
        .routes(routes!(scans::get_scan))
        .routes(routes!(scans::get_quality))
        .routes(routes!(scans::list_results))
        .routes(routes!(scans::list_failures))
        .routes(routes!(scans::list_counts))
        .routes(routes!(study::list_lifetimes))
        .routes(routes!(study::list_fields))
        .routes(routes!(scans::list_tlds))
        .routes(routes!(scans::list_scan_changes))
        .routes(routes!(scans::list_rejudgements))
        .routes(routes!(scans::list_rejudged))
        .routes(routes!(downloads::get_manifest))
        .routes(routes!(domains::list_domains))
        .routes(routes!(domains::get_domain))
        .routes(routes!(domains::list_history))
        .routes(routes!(domains::get_past_report))
        .routes(routes!(domains::list_changes))
        .routes(routes!(skills::list_skills))
        .routes(routes!(skills::get_skill))
        .routes(routes!(skills::list_versions))
        .routes(routes!(skills::list_files))
        .routes(routes!(skills::get_file))
        .routes(routes!(skills::list_differences))
        .routes(routes!(digests::list_sightings))
}

fn documented(cached: OpenApiRouter<App>) -> OpenApiRouter<App> {
    OpenApiRouter::with_openapi(document::ApiDoc::openapi())
        .merge(cached)
        .routes(routes!(downloads::download))
        .routes(routes!(downloads::download_study))
        .routes(routes!(rules::list_rules))
        .routes(routes!(rules::get_rule))
        .routes(routes!(checks::queue_check))
        .routes(routes!(checks::get_check))
}

pub(crate) fn routes(app: &App) -> Router<App> {
    Router::from(documented(cached_routes().route_layer(from_fn_with_state(app.clone(), http::cached))))
        .method_not_allowed_fallback(http::wrong_method)
        .route_layer(from_fn(refuse_unknown_parameters))
        .route("/api/openapi.json", get(async || Json(&*DOCUMENT)))
        .route("/api/{*rest}", any(http::no_such_route))
}

/// A misspelt filter would otherwise be ignored, and the caller would believe that the answer was filtered.
async fn refuse_unknown_parameters(route: MatchedPath, request: Request, next: Next) -> Result<Response> {
    let operations = DOCUMENT["paths"][route.as_str()].as_object().into_iter().flat_map(|path| path.values());
    let parameters = operations.filter_map(|operation| operation["parameters"].as_array()).flatten();
    let known: Vec<_> = parameters.filter(|one| one["in"] == "query").filter_map(|one| one["name"].as_str()).collect();
    let mut given = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    if let Some((name, _)) = given.find(|(name, _)| !known.contains(&name.as_ref())) {
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        return Err(Problem::bad_request(format!("There is no parameter `{name}` here. This route takes: {known}.")));
    }
    Ok(next.run(request).await)
}
