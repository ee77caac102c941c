//! Whole scans as files. These are the only requests whose cost grows with a list, so only a few run at once.

use std::pin::pin;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use skillcensus_crawler::export::{self, ExportError, Format, Manifest, Table};
use tokio::sync::{OwnedSemaphorePermit, mpsc};

use super::scans::ScanId;
use crate::app::App;
use crate::http::{self, Path};
use crate::lookup::find_scan;
use crate::problem::{Problem, Result};
use crate::requester::Requester;

/// A download is cut off if the client reads nothing for this long, so that someone else can have its turn.
const STALL: Duration = Duration::from_secs(60);
/// The study holds a thread and a connection to the database throughout, so it counts as several downloads.
const TURNS_OF_A_STUDY: u32 = 3;

impl From<ExportError> for Problem {
    fn from(error: ExportError) -> Self {
        match error {
            ExportError::Store(error) => error.into(),
            ExportError::Incomplete(_) => Self::new(StatusCode::CONFLICT, "Only a complete scan can be downloaded."),
            error => Self::internal(error),
        }
    }
}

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
/// The same bytes as `skillcensus export` writes.
#[utoipa::path(get, path = "/api/v1/scans/{id}/downloads/{file}", tag = "Downloads",
    params(ScanId, ("file" = String, Path, pattern = r"^(domains|skills|findings)\.(jsonl|csv|parquet)$",
        description = "`domains`, `skills` or `findings`, then `.jsonl`, `.csv` or `.parquet`.", example = "domains.csv")),
    responses(
        (status = 200, description = "Streamed.",
            content(("application/jsonl"), ("text/csv"), ("application/vnd.apache.parquet"))),
        (status = 409, description = "The scan is not complete."),
    ))]
pub(super) async fn download(
    app: App,
    requester: Requester,
    Path((id, file)): Path<(String, String)>,
) -> Result<impl IntoResponse> {
    let kind = file.split_once('.').and_then(|(table, format)| Some((table.parse().ok()?, format.parse().ok()?)));
    let (table, format): (Table, Format) = kind.ok_or_else(|| {
        Problem::not_found("A download is named domains, skills or findings, with .jsonl, .csv or .parquet.")
    })?;
    let scan = find_scan(&app, &id).await?.id;
    let turns = take_turns(&app, requester, 1, Duration::from_secs(9)).await?;
    let chunks = export::stream(&app.store, scan, table, format).await?;
    let disposition = format!("attachment; filename=\"{}\"", export::file_name(scan, table, format));
    Ok(([(CONTENT_TYPE, format.media_type().to_owned()), (CONTENT_DISPOSITION, disposition)], relay(chunks, turns)))
}

/// Download the whole study
///
/// A zip file of the folder that `skillcensus export --all` writes: every complete scan as Parquet tables, with a
/// manifest, a data dictionary and DuckDB queries.
#[utoipa::path(get, path = "/api/v1/study.zip", tag = "Downloads",
    responses((status = 200, description = "Streamed.", content(("application/zip")))))]
pub(super) async fn download_study(app: App, requester: Requester) -> Result<impl IntoResponse> {
    app.store.newest_complete_scan(None).await?.ok_or_else(|| Problem::not_found("There is no complete scan yet."))?;
    let turns = take_turns(&app, requester, TURNS_OF_A_STUDY, Duration::from_secs(59)).await?;
    let chunks = export::study_archive(&app.store, app.settings.data_licence.as_deref());
    let headers = [(CONTENT_TYPE, http::ZIP), (CONTENT_DISPOSITION, "attachment; filename=\"study.zip\"")];
    Ok((headers, relay(chunks, turns)))
}

/// One of the client's own turns, and `count` of those that all clients share. A refusal asks it to `wait`.
async fn take_turns(app: &App, requester: Requester, count: u32, wait: Duration) -> Result<[OwnedSemaphorePermit; 2]> {
    let own = app.limits.download_turns.take(requester).await?;
    let shared = app.download_turns.clone().try_acquire_many_owned(count);
    Ok([own, shared.map_err(|_| Problem::too_many("Many downloads are under way.", wait))?])
}

/// If the download is cut short, its body ends in an error, so that the client cannot mistake it for the whole file.
fn relay(
    chunks: impl Stream<Item = Result<Bytes, ExportError>> + Send + 'static,
    turns: [OwnedSemaphorePermit; 2],
) -> Body {
    let (sender, receiver) = mpsc::channel::<Option<Bytes>>(2);
    tokio::spawn(async move {
        let (mut chunks, _turns) = (pin!(chunks), turns);
        loop {
            let next =
                chunks.next().await.transpose().inspect_err(|error| tracing::error!(%error, "a download failed"));
            let Ok(chunk) = next else { break };
            let is_end = chunk.is_none();
            if sender.send_timeout(chunk, STALL).await.is_err() || is_end {
                break;
            }
        }
    });
    Body::from_stream(stream::try_unfold(receiver, |mut receiver| async {
        let chunk = receiver.recv().await.ok_or("the download was cut short")?;
        Ok::<_, &str>(chunk.map(|chunk| (chunk, receiver)))
    }))
}
