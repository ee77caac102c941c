//! Figures for a long study.

use axum::Json;
use serde::Deserialize;
use skillcensus_crawler::statistics::{Facet, FaultLifetime, PanelPoint, Stratum};
use skillcensus_crawler::store::queue::ScanState;
use skillcensus_crawler::store::read::{Count, Page, Window};
use utoipa::IntoParams;

use super::paged_scan::PagedScan;
use super::scans::ScanId;
use crate::app::App;
use crate::http::{JsonPage, Path, Query};
use crate::lookup::refuse_unknown_list;
use crate::params::Paging;
use crate::problem::{Problem, Result};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ScanRange {
    /// The id of the first scan. The default is the list's oldest.
    #[param(minimum = 1)]
    from: Option<i32>,
    /// The id of the last scan. The default is the list's newest.
    #[param(minimum = 1)]
    to: Option<i32>,
}

/// A fixed panel over a range of scans
///
/// The publishers in each of the list's complete scans from `from` to `to`, among the members that were conclusive in
/// every one of them. A scan that did not look for indexes is left out.
#[utoipa::path(get, path = "/api/v1/lists/{name}/panel", tag = "Scans",
    params(("name" = String, Path, description = "A list's name."), ScanRange, Paging),
    responses((status = 200, description = "Oldest first.", body = Page<PanelPoint>)))]
pub(super) async fn list_panel(
    app: App,
    Path(name): Path<String>,
    Query(range): Query<ScanRange>,
    window: Window,
) -> JsonPage<PanelPoint> {
    refuse_unknown_list(&app.read.lists().await?, Some(&name))?;
    let first = end_of_range(&app, &name, "from", range.from).await?.unwrap_or(0);
    let last = end_of_range(&app, &name, "to", range.to).await?.unwrap_or(i32::MAX);
    if first > last {
        return Err(Problem::bad_request("`from` must not be a later scan than `to`."));
    }
    Ok(Json(Page::of(app.read.panel(&name, first, last).await?, &window)))
}

async fn end_of_range(app: &App, list: &str, parameter: &str, id: Option<i32>) -> Result<Option<i32>> {
    let Some(id) = id else { return Ok(None) };
    match app.read.scan(id).await? {
        Some(scan) if scan.list == list && scan.state == ScanState::Complete => Ok(Some(id)),
        _ => Err(Problem::bad_request(format!("`{parameter}` must be the id of a complete scan of this list."))),
    }
}

/// How long faults last until they are fixed
///
/// A Kaplan-Meier curve for each code and channel, from all the list's complete scans up to this one.
#[utoipa::path(get, path = "/api/v1/scans/{id}/lifetimes", tag = "Scans", params(ScanId, Paging),
    responses((status = 200, description = "The commonest first. Empty unless the scan is complete.", body = Page<FaultLifetime>)))]
pub(super) async fn list_lifetimes(app: App, paged: PagedScan) -> JsonPage<FaultLifetime> {
    paged.json(Page::of(app.read.fault_lifetimes(paged.scan.id).await?, &paged.window))
}

/// Fields that no specification defines, by the domains that use them
///
/// Each `value` is `index:NAME`, `entry:NAME` or `frontmatter:NAME`, and is also a `field` filter on the scan's results.
#[utoipa::path(get, path = "/api/v1/scans/{id}/fields", tag = "Scans", params(ScanId, Paging),
    responses((status = 200, description = "The commonest first. Empty for a scan of ruleset 1.", body = Page<Count>)))]
pub(super) async fn list_fields(app: App, paged: PagedScan) -> JsonPage<Count> {
    paged.json(app.read.counts(&paged.scan, Stratum::List, Facet::Field, &paged.window).await?)
}
