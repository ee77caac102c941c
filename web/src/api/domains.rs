//! One target across scans.

use axum::Json;
use serde::Deserialize;
use skillcensus_crawler::store::read::{Change, Domain, Observation, Page, Visit, Window};
use utoipa::IntoParams;

use crate::app::App;
use crate::http::{JsonPage, Path, Query};
use crate::lookup::{find_changes, find_report, no_result};
use crate::params::{ChangeParams, Paging, Ruleset, Search, parse_target, search};
use crate::problem::Result;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct TargetPath {
    /// Percent-encoded as one segment, such as `example.org%2Fdocs`.
    #[param(example = "example.org")]
    target: String,
}

/// The targets of every list
#[utoipa::path(get, path = "/api/v1/domains", tag = "Domains", params(Search, Paging),
    responses((status = 200, description = "By name.", body = Page<Domain>)))]
pub(super) async fn list_domains(app: App, Query(Search { q }): Query<Search>, window: Window) -> JsonPage<Domain> {
    Ok(Json(app.read.domains(&search(q.as_deref())?.unwrap_or_default(), &window).await?))
}

/// A target's latest report
#[utoipa::path(get, path = "/api/v1/domains/{target}", tag = "Domains", params(TargetPath),
    responses((status = 200, description = "Each channel as a complete scan last examined it.", body = Observation)))]
pub(super) async fn get_domain(app: App, Path(TargetPath { target }): Path<TargetPath>) -> Result<Json<Observation>> {
    Ok(Json(find_report(&app, &target, None, None).await?))
}

/// A target's status in each complete scan
#[utoipa::path(get, path = "/api/v1/domains/{target}/history", tag = "Domains", params(TargetPath, Paging),
    responses((status = 200, description = "Newest first.", body = Page<Visit>)))]
pub(super) async fn list_history(
    app: App,
    Path(TargetPath { target }): Path<TargetPath>,
    window: Window,
) -> JsonPage<Visit> {
    let target = parse_target(&target)?;
    let visits = app.read.history(&target, &window).await?;
    if visits.data.is_empty() && app.read.newest_visit(&target).await?.is_none() {
        return Err(no_result(&target));
    }
    Ok(Json(visits))
}

/// A target's report in one scan
#[utoipa::path(get, path = "/api/v1/domains/{target}/scans/{id}", tag = "Domains",
    params(TargetPath, ("id" = i32, Path, description = "A scan's id.", example = 1), Ruleset),
    responses((status = 200, description = "It never changes.", body = Observation)))]
pub(super) async fn get_past_report(
    app: App,
    Path((target, scan)): Path<(String, i32)>,
    Query(Ruleset { ruleset }): Query<Ruleset>,
) -> Result<Json<Observation>> {
    Ok(Json(find_report(&app, &target, Some(scan), ruleset).await?))
}

/// Changes across all scans
///
/// To miss nothing, pass the `cursor` of the last change that you were given as the next call's `since`.
#[utoipa::path(get, path = "/api/v1/changes", tag = "Domains", params(ChangeParams, Paging),
    responses((status = 200, description = "Newest first; with `since`, oldest first.", body = Page<Change>)))]
pub(super) async fn list_changes(app: App, Query(params): Query<ChangeParams>, window: Window) -> JsonPage<Change> {
    Ok(Json(find_changes(&app, &params.filter(None)?, &window).await?))
}
