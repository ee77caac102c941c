//! Whole scans as files.

use axum::Json;
use axum::http::HeaderMap;
use axum::response::Response;
use skillcensus_crawler::export::{self, Format, Manifest, Table};

use super::scans::ScanId;
use crate::app::App;
use crate::downloads::{self, Download};
use crate::http::Path;
use crate::lookup::find_scan;
use crate::problem::{Problem, Result};
use crate::requester::Requester;

/// A scan's manifest
///
/// The list's hash, the ruleset, the counts, each download's checksum, and the data's licence. The first request for
/// a large scan starts the checksums, and may get a 503 until they are ready.
#[utoipa::path(get, path = "/api/v1/scans/{id}/manifest", tag = "Downloads", params(ScanId), responses(
    (status = 200, description = "Keep it with the files.", body = Manifest),
    (status = 409, description = "The scan is not complete."),
))]
pub(super) async fn get_manifest(app: App, Path(ScanId { id }): Path<ScanId>) -> Result<Json<Manifest>> {
    let scan = find_scan(&app, &id).await?.id;
    Ok(Json(export::manifest(&app.store, scan, app.settings.data_licence.as_deref()).await?))
}

/// Download a whole scan
///
/// The same bytes as `skillcensus export` writes. To resume, send `Range`, with the file's `ETag` in `If-Range`.
#[utoipa::path(get, path = "/api/v1/scans/{id}/downloads/{file}", tag = "Downloads",
    params(ScanId, ("file" = String, Path, pattern = r"^(domains|skills|findings)\.(jsonl|csv|parquet)$",
        description = "`domains`, `skills` or `findings`, then `.jsonl`, `.csv` or `.parquet`.", example = "domains.csv")),
    responses(
        (status = 200, description = "Streamed.",
            content(("application/jsonl"), ("text/csv"), ("application/vnd.apache.parquet"))),
        (status = 206, description = "The range that was asked for."),
        (status = 409, description = "The scan is not complete."),
    ))]
pub(super) async fn download(
    app: App,
    requester: Requester,
    Path((id, file)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<Response> {
    let kind = file.split_once('.').and_then(|(table, format)| Some((table.parse().ok()?, format.parse().ok()?)));
    let (table, format): (Table, Format) = kind.ok_or_else(|| {
        Problem::not_found("A download is named domains, skills or findings, with .jsonl, .csv or .parquet.")
    })?;
    let (scan, permit) = (find_scan(&app, &id).await?, app.limits.concurrent_downloads.acquire(requester).await?);
    let (content, name) =
        (Download::Table { scan: scan.id, table, format }, export::file_name_for(&scan, table, format));
    downloads::respond(&app.downloads, content, &name, &headers, permit).await
}

/// Download the whole study
///
/// A zip file of the folder that `skillcensus export --all` writes: every complete scan as Parquet tables, with a
/// manifest, a data dictionary and DuckDB queries. It can be resumed as a scan's download can.
#[utoipa::path(get, path = "/api/v1/study.zip", tag = "Downloads", responses(
    (status = 200, description = "Streamed.", content(("application/zip"))),
    (status = 206, description = "The range that was asked for."),
))]
pub(super) async fn download_study(app: App, requester: Requester, headers: HeaderMap) -> Result<Response> {
    app.store.newest_complete_scan(None).await?.ok_or_else(|| Problem::not_found("There is no complete scan yet."))?;
    let permit = app.limits.concurrent_downloads.acquire(requester).await?;
    downloads::respond(&app.downloads, Download::Study, "study.zip", &headers, permit).await
}
