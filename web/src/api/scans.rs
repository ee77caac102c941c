//! Lists, scans, and what each scan found.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use skillcensus_crawler::model::Severity;
use skillcensus_crawler::rules;
use skillcensus_crawler::store::read::{
    Change, Count, List, Observation, Page, Rejudged, Rejudgement, Scan, TldRow, TrendPoint,
};
use skillcensus_crawler::store::{Facet, Stratum};
use utoipa::{IntoParams, ToSchema};

use crate::http::{Path, Query};
use crate::lookup::find_scan;
use crate::params::{ChangeParams, Paging, ResultParams, ScanParams};
use crate::problem::{Problem, Result};
use crate::site::Site;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct ScanId {
    /// A scan's id, or `latest` for the newest complete scan of any list.
    #[param(pattern = "^([0-9]{1,9}|latest)$", example = "latest")]
    pub(super) id: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct InStratum {
    /// Which targets to count. The default is `list`.
    stratum: Option<Stratum>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Failure {
    code: String,
    /// The targets with at least one such finding.
    domains: u32,
    /// Null for a code that today's rules no longer have.
    severity: Option<Severity>,
}

/// The lists that are scanned
#[utoipa::path(get, path = "/api/v1/lists", tag = "Scans", params(Paging),
    responses((status = 200, description = "The list that the overview opens with comes first.", body = Page<List>)))]
pub(super) async fn list_lists(State(site): State<Site>, Query(paging): Query<Paging>) -> Result<Json<Page<List>>> {
    Ok(Json(Page::of(site.read.lists().await?, &paging.window()?)))
}

/// One facet's counts over a list's complete scans
#[utoipa::path(get, path = "/api/v1/lists/{name}/trends/{facet}", tag = "Scans",
    params(("name" = String, Path, description = "A list's name."), ("facet" = Facet, Path), Paging),
    responses((status = 200, description = "Newest first.", body = Page<TrendPoint>)))]
pub(super) async fn list_trend(
    State(site): State<Site>,
    Path((name, facet)): Path<(String, Facet)>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<TrendPoint>>> {
    if !site.read.lists().await?.iter().any(|list| list.name == name) {
        return Err(Problem::not_found("There is no such list."));
    }
    Ok(Json(site.read.trend(&name, i32::MAX, facet, &paging.window()?).await?))
}

/// Scans, with their figures
#[utoipa::path(get, path = "/api/v1/scans", tag = "Scans", params(ScanParams, Paging),
    responses((status = 200, description = "Newest first.", body = Page<Scan>)))]
pub(super) async fn list_scans(
    State(site): State<Site>,
    Query(params): Query<ScanParams>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Scan>>> {
    Ok(Json(site.read.scans(&params.filter(), &paging.window()?).await?))
}

/// One scan
#[utoipa::path(get, path = "/api/v1/scans/{id}", tag = "Scans", params(ScanId),
    responses((status = 200, description = "`counts` is current while it runs.", body = Scan)))]
pub(super) async fn get_scan(State(site): State<Site>, Path(ScanId { id }): Path<ScanId>) -> Result<Json<Scan>> {
    Ok(Json(find_scan(&site, &id).await?))
}

/// A scan's reports
///
/// A report must fit every filter given. While the scan runs, paging repeats no row and skips none that was stored
/// before the first page was asked for.
#[utoipa::path(get, path = "/api/v1/scans/{id}/results", tag = "Scans", params(ScanId, ResultParams, Paging),
    responses((status = 200, description = "In the order in which targets were first imported.", body = Page<Observation>)))]
pub(super) async fn list_results(
    State(site): State<Site>,
    Path(ScanId { id }): Path<ScanId>,
    Query(params): Query<ResultParams>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Observation>>> {
    let (filter, window) = (params.filter()?, paging.window()?);
    Ok(Json(site.read.reports(&find_scan(&site, &id).await?, &filter, &window).await?))
}

/// Finding codes, by the domains that have them
#[utoipa::path(get, path = "/api/v1/scans/{id}/failures", tag = "Scans", params(ScanId, InStratum, Paging),
    responses((status = 200, description = "The commonest first; by code while the scan runs.", body = Page<Failure>)))]
pub(super) async fn list_failures(
    site: State<Site>,
    Path(ScanId { id }): Path<ScanId>,
    stratum: Query<InStratum>,
    paging: Query<Paging>,
) -> Result<Json<Page<Failure>>> {
    let Json(counts) = list_counts(site, Path((id, Facet::Code)), stratum, paging).await?;
    Ok(Json(counts.map(|count| Failure {
        severity: rules::find(&count.value).map(|rule| rule.severity),
        code: count.value,
        domains: count.domains,
    })))
}

/// Domains for each value of a facet
///
/// Such as mismatches by `cause`, unknown `schema` and `type` values, or `platform`, `client` and `exposure`. Each
/// facet but `has` is also a filter on the scan's results.
#[utoipa::path(get, path = "/api/v1/scans/{id}/counts/{facet}", tag = "Scans",
    params(ScanId, ("facet" = Facet, Path), InStratum, Paging),
    responses((status = 200, description = "The commonest first; by value while the scan runs.", body = Page<Count>)))]
pub(super) async fn list_counts(
    State(site): State<Site>,
    Path((id, facet)): Path<(String, Facet)>,
    Query(InStratum { stratum }): Query<InStratum>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Count>>> {
    let (window, scan) = (paging.window()?, find_scan(&site, &id).await?);
    Ok(Json(site.read.counts(&scan, stratum.unwrap_or(Stratum::List), facet, &window).await?))
}

/// The funnel and adoption by top-level domain
#[utoipa::path(get, path = "/api/v1/scans/{id}/tlds", tag = "Scans", params(ScanId, Paging),
    responses((status = 200, description = "The largest first. Empty until the scan is complete.", body = Page<TldRow>)))]
pub(super) async fn list_tlds(
    State(site): State<Site>,
    Path(ScanId { id }): Path<ScanId>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<TldRow>>> {
    let (window, scan) = (paging.window()?, find_scan(&site, &id).await?);
    Ok(Json(site.read.tlds(scan.id, &window).await?))
}

/// What a scan found changed
///
/// Against each target's last conclusive result, so an outage is no change.
#[utoipa::path(get, path = "/api/v1/scans/{id}/changes", tag = "Scans", params(ScanId, ChangeParams, Paging),
    responses((status = 200, description = "Empty until the scan is complete.", body = Page<Change>)))]
pub(super) async fn list_scan_changes(
    State(site): State<Site>,
    Path(ScanId { id }): Path<ScanId>,
    Query(params): Query<ChangeParams>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Change>>> {
    let (window, scan) = (paging.window()?, find_scan(&site, &id).await?);
    Ok(Json(site.read.changes(&params.filter(Some(scan.id))?, &window).await?))
}

/// The rulesets under which a scan was judged again
#[utoipa::path(get, path = "/api/v1/scans/{id}/rejudged", tag = "Scans", params(ScanId, Paging),
    responses((status = 200, description = "Oldest first.", body = Page<Rejudgement>)))]
pub(super) async fn list_rejudgements(
    State(site): State<Site>,
    Path(ScanId { id }): Path<ScanId>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Rejudgement>>> {
    let (window, scan) = (paging.window()?, find_scan(&site, &id).await?);
    Ok(Json(Page::of(site.read.rejudgements(scan.id).await?, &window)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Differs {
    /// Whether the report differs from the original.
    differs: Option<bool>,
}

/// A scan's publishers under another ruleset, beside their original statuses
#[utoipa::path(get, path = "/api/v1/scans/{id}/rejudged/{ruleset}", tag = "Scans",
    params(ScanId, ("ruleset" = i32, Path, example = 1), Differs, Paging),
    responses((status = 200, description = "In the order of the results.", body = Page<Rejudged>)))]
pub(super) async fn list_rejudged(
    State(site): State<Site>,
    Path((id, ruleset)): Path<(String, i32)>,
    Query(Differs { differs }): Query<Differs>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Rejudged>>> {
    let (window, scan) = (paging.window()?, find_scan(&site, &id).await?);
    Ok(Json(site.read.rejudged(scan.id, ruleset, differs, &window).await?))
}
