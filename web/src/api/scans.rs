//! Lists, scans, and what each scan found.

use axum::Json;
use axum::response::{IntoResponse, Response};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use skillcensus_crawler::statistics::{Facet, Quality, Stratum};
use skillcensus_crawler::store::read::{
    Change, Count, List, Observation, Page, Rejudged, Rejudgement, Scan, TldRow, TrendPoint, Window,
};
use skillcensus_verify::model::Severity;
use skillcensus_verify::rules;
use utoipa::{IntoParams, ToSchema};

use super::paged_scan::PagedScan;
use crate::app::App;
use crate::http::{JsonPage, Path, Query};
use crate::lookup::{find_changes, find_rejudgement, find_scan, refuse_unknown_list};
use crate::params::{ChangeParams, Differs, Paging, ResultParams, ScanParams};
use crate::problem::{Problem, Result};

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
#[schema(as = Failure)]
pub(super) struct FailureCount {
    code: String,
    /// The targets with at least one such finding.
    domains: u32,
    /// Null for a code that today's rules no longer have.
    severity: Option<Severity>,
}

/// The lists that are scanned
#[utoipa::path(get, path = "/api/v1/lists", tag = "Scans", params(Paging),
    responses((status = 200, description = "The list that the overview opens with comes first.", body = Page<List>)))]
pub(super) async fn list_lists(app: App, window: Window) -> JsonPage<List> {
    Ok(Json(Page::of(app.read.lists().await?, &window)))
}

/// One facet's counts over a list's complete scans
#[utoipa::path(get, path = "/api/v1/lists/{name}/trends/{facet}", tag = "Scans",
    params(("name" = String, Path, description = "A list's name."), ("facet" = Facet, Path), Paging),
    responses((status = 200, description = "Newest first.", body = Page<TrendPoint>)))]
pub(super) async fn list_trend(
    app: App,
    Path((name, facet)): Path<(String, Facet)>,
    window: Window,
) -> JsonPage<TrendPoint> {
    refuse_unknown_list(&app.read.lists().await?, Some(&name))?;
    Ok(Json(app.read.trend(&name, i32::MAX, facet, &window).await?))
}

/// Scans, with their figures
#[utoipa::path(get, path = "/api/v1/scans", tag = "Scans", params(ScanParams, Paging),
    responses((status = 200, description = "Newest first.", body = Page<Scan>)))]
pub(super) async fn list_scans(app: App, Query(params): Query<ScanParams>, window: Window) -> JsonPage<Scan> {
    Ok(Json(app.read.scans(&params.filter(), &window).await?))
}

/// One scan
#[utoipa::path(get, path = "/api/v1/scans/{id}", tag = "Scans", params(ScanId),
    responses((status = 200, description = "`counts` is current while it runs.", body = Scan)))]
pub(super) async fn get_scan(app: App, Path(ScanId { id }): Path<ScanId>) -> Result<Json<Scan>> {
    Ok(Json(find_scan(&app, &id).await?))
}

/// How much of its list a scan could judge
#[utoipa::path(get, path = "/api/v1/scans/{id}/quality", tag = "Scans", params(ScanId),
    responses((status = 200, description = "Current while the scan runs.", body = Quality)))]
pub(super) async fn get_quality(app: App, Path(ScanId { id }): Path<ScanId>) -> Result<Json<Quality>> {
    Ok(Json(app.read.quality(&find_scan(&app, &id).await?).await?.0))
}

#[derive(Serialize, ToSchema)]
pub(super) struct ResultPage {
    #[serde(flatten)]
    page: Page<Observation>,
    /// Given only if the scan was pruned. It then lists only the targets that had published by that time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pruned_at: Option<DateTime<Utc>>,
}

/// A scan's reports
///
/// A report must fit every filter given. While the scan runs, paging repeats no row and skips none that was stored
/// before the first page was asked for.
#[utoipa::path(get, path = "/api/v1/scans/{id}/results", tag = "Scans", params(ScanId, ResultParams, Paging),
    responses((status = 200, description = "In the order in which targets were first imported.", body = ResultPage)))]
pub(super) async fn list_results(app: App, Query(params): Query<ResultParams>, paged: PagedScan) -> Result<Response> {
    let page = paged.pin(app.read.reports(&paged.scan, &params.filter()?, &paged.window).await?);
    let page = ResultPage { page, pruned_at: paged.scan.pruned_at };
    // Megabytes of reports would hold up every other request on this thread.
    tokio::task::spawn_blocking(|| Json(page).into_response()).await.map_err(Problem::internal)
}

/// Finding codes, by the domains that have them
#[utoipa::path(get, path = "/api/v1/scans/{id}/failures", tag = "Scans", params(ScanId, InStratum, Paging),
    responses((status = 200, description = "The commonest first; by code while the scan runs.", body = Page<FailureCount>)))]
pub(super) async fn list_failures(
    app: App,
    Query(InStratum { stratum }): Query<InStratum>,
    paged: PagedScan,
) -> JsonPage<FailureCount> {
    let counts = app.read.counts(&paged.scan, stratum.unwrap_or_default(), Facet::Code, &paged.window).await?;
    paged.json(counts.map(|count| FailureCount {
        severity: rules::find(&count.value).map(|rule| rule.severity),
        code: count.value,
        domains: count.domains,
    }))
}

/// Domains for each value of a facet
///
/// Such as mismatches by `cause`, unknown `schema` and `type` values, or `platform`, `client` and `exposure`. Each
/// facet but `has` is also a filter on the scan's results.
#[utoipa::path(get, path = "/api/v1/scans/{id}/counts/{facet}", tag = "Scans",
    params(ScanId, ("facet" = Facet, Path), InStratum, Paging),
    responses((status = 200, description = "The commonest first; by value while the scan runs.", body = Page<Count>)))]
pub(super) async fn list_counts(
    app: App,
    Path((_, facet)): Path<(String, Facet)>,
    Query(InStratum { stratum }): Query<InStratum>,
    paged: PagedScan,
) -> JsonPage<Count> {
    paged.json(app.read.counts(&paged.scan, stratum.unwrap_or_default(), facet, &paged.window).await?)
}

/// The funnel and adoption by top-level domain
#[utoipa::path(get, path = "/api/v1/scans/{id}/tlds", tag = "Scans", params(ScanId, Paging),
    responses((status = 200, description = "The largest first. Empty until the scan is complete.", body = Page<TldRow>)))]
pub(super) async fn list_tlds(app: App, paged: PagedScan) -> JsonPage<TldRow> {
    paged.json(app.read.tlds(paged.scan.id, &paged.window).await?)
}

/// What a scan found changed
///
/// Against each target's last conclusive result, so an outage is no change. The notices `out-of-sight` and
/// `back-in-sight` are given only if `kind` asks for them.
#[utoipa::path(get, path = "/api/v1/scans/{id}/changes", tag = "Scans", params(ScanId, ChangeParams, Paging),
    responses((status = 200, description = "Empty until the scan is complete.", body = Page<Change>)))]
pub(super) async fn list_scan_changes(
    app: App,
    Query(params): Query<ChangeParams>,
    paged: PagedScan,
) -> JsonPage<Change> {
    paged.json(find_changes(&app, &params.filter(Some(paged.scan.id))?, &paged.window).await?)
}

/// The rulesets under which a scan was judged again
#[utoipa::path(get, path = "/api/v1/scans/{id}/rejudged", tag = "Scans", params(ScanId, Paging),
    responses((status = 200, description = "Oldest first.", body = Page<Rejudgement>)))]
pub(super) async fn list_rejudgements(app: App, paged: PagedScan) -> JsonPage<Rejudgement> {
    paged.json(Page::of(app.read.rejudgements(paged.scan.id).await?, &paged.window))
}

/// A scan's publishers under another ruleset, beside their original statuses
#[utoipa::path(get, path = "/api/v1/scans/{id}/rejudged/{ruleset}", tag = "Scans",
    params(ScanId, ("ruleset" = i32, Path, example = 1), Differs, Paging),
    responses((status = 200, description = "In the order of the results.", body = Page<Rejudged>)))]
pub(super) async fn list_rejudged(
    app: App,
    Path((_, ruleset)): Path<(String, i32)>,
    Query(Differs { differs }): Query<Differs>,
    paged: PagedScan,
) -> JsonPage<Rejudged> {
    find_rejudgement(&app, paged.scan.id, ruleset).await?;
    paged.json(app.read.rejudged(paged.scan.id, ruleset, differs, &paged.window).await?)
}
