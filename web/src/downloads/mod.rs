//! Large downloads, which can be resumed. A slow reader holds no database connection.

mod cache;
mod version;

use std::ops::Range;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::header::{
    ACCEPT_ENCODING, ACCEPT_RANGES, CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_RANGE, CONTENT_TYPE,
    ETAG, IF_MATCH, IF_RANGE, RANGE, VARY,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::{TryStreamExt, stream};
use headers::{ETag, HeaderMapExt, IfMatch, IfNoneMatch};
use http_range::{HttpRange, HttpRangeParseError};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use self::cache::CachedFile;
pub(crate) use self::cache::DownloadCache;
use self::version::FileVersion;
pub(crate) use self::version::{Download, Exporter};
use crate::problem::{Problem, Result};

/// A file that takes longer to make is sent as it grows, without its length.
const WAIT_FOR_LENGTH: Duration = Duration::from_secs(2);
/// How soon a download under way ends when a site in it opts out.
const RECHECK_AFTER: Duration = Duration::from_secs(1);

/// `name` is what the file is to be saved as.
pub(crate) async fn respond(
    cache: &Arc<DownloadCache>,
    download: Download,
    name: &str,
    headers: &HeaderMap,
    permit: OwnedSemaphorePermit,
) -> Result<Response> {
    let version = negotiate_encoding(cache.exporter.current_version(download).await?, headers);
    let (tag, permit) = (version.etag(), Arc::new(permit));
    let mut response = Response::builder().header(ETAG, &tag).header(VARY, "accept-encoding");
    let typed_tag: ETag = tag.parse().map_err(Problem::internal)?;
    if headers.contains_key(IF_MATCH)
        && headers.typed_get::<IfMatch>().is_some_and(|condition| !condition.precondition_passes(&typed_tag))
    {
        return Err(Problem::new(StatusCode::PRECONDITION_FAILED, "The file has changed. Download it from the start."));
    }
    if headers.typed_get::<IfNoneMatch>().is_some_and(|condition| !condition.precondition_passes(&typed_tag)) {
        return response.status(StatusCode::NOT_MODIFIED).body(Body::empty()).map_err(Problem::internal);
    }

    let (file, reader) = cache.open(&version, &permit)?;
    let range = headers.get(RANGE).filter(|_| headers.get(IF_RANGE).is_none_or(|held| *held == tag));
    let length = match range {
        Some(_) => Some(file.length().await?),
        None => timeout(WAIT_FOR_LENGTH, file.length()).await.ok().transpose()?,
    };
    let mut part = 0..length.unwrap_or(u64::MAX);
    match range.map(|range| HttpRange::parse_bytes(range.as_bytes(), part.end)) {
        Some(Ok(ranges)) if ranges.len() == 1 && ranges[0].length > 0 => {
            let HttpRange { start, length } = ranges[0];
            let place = format!("bytes {start}-{}/{}", start + length - 1, part.end);
            response = response.status(StatusCode::PARTIAL_CONTENT).header(CONTENT_RANGE, place);
            part = start..start + length;
        }
        Some(Err(HttpRangeParseError::NoOverlap)) => {
            let problem = Problem::new(StatusCode::RANGE_NOT_SATISFIABLE, format!("The file has {} bytes.", part.end));
            return Ok(([(CONTENT_RANGE, format!("bytes */{}", part.end))], problem).into_response());
        }
        // RFC 9110 lets us send the whole file for several ranges, or for one that we cannot read.
        _ => {}
    }
    if length.is_some() {
        response = response.header(CONTENT_LENGTH, part.end - part.start);
    }
    if version.is_gzipped {
        response = response.header(CONTENT_ENCODING, "gzip");
    }
    response
        .header(ACCEPT_RANGES, "bytes")
        .header(CONTENT_TYPE, download.media_type())
        .header(CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))
        .body(body(cache.clone(), version, reader, part, permit))
        .map_err(Problem::internal)
}

/// Most clients decompress as they go, so their ranges count plain bytes. A range is served from the gzipped file only
/// if `If-Range` names that file.
fn negotiate_encoding(plain: FileVersion, headers: &HeaderMap) -> FileVersion {
    let lines = headers.get_all(ACCEPT_ENCODING).into_iter().filter_map(|line| line.to_str().ok());
    let takes_gzip = lines.flat_map(|line| line.split(',')).any(|item| {
        let (coding, weight) = item.split_once(';').unwrap_or((item, "q=1"));
        coding.trim().eq_ignore_ascii_case("gzip") && weight.contains(|digit| matches!(digit, '1'..='9'))
    });
    let gzipped = FileVersion { is_gzipped: true, ..plain.clone() };
    let fits = !headers.contains_key(RANGE) || headers.get(IF_RANGE).is_some_and(|held| *held == gzipped.etag());
    if plain.download.is_text() && takes_gzip && fits { gzipped } else { plain }
}

/// A body that cannot go on ends in an error, so that nobody mistakes it for the whole file.
fn body(
    cache: Arc<DownloadCache>,
    version: FileVersion,
    file: Weak<CachedFile>,
    part: Range<u64>,
    permit: Arc<OwnedSemaphorePermit>,
) -> Body {
    let chunks = stream::try_unfold((part.start, Instant::now()), move |(at, mut checked_at)| {
        let _held_until_the_body_ends = &permit;
        let (cache, version, file) = (cache.clone(), version.clone(), file.clone());
        async move {
            if at == part.end {
                return Ok(None);
            }
            let file = file.upgrade().ok_or_else(|| Problem::unavailable("The file is gone. Ask for it again."))?;
            let chunk = file.read(at, part.end).await?;
            if checked_at.elapsed() > RECHECK_AFTER {
                cache.exporter.ensure_current(&version).await?;
                checked_at = Instant::now();
            }
            let next = at + chunk.len() as u64;
            Ok((next > at).then_some((chunk, (next, checked_at))))
        }
    });
    Body::from_stream(chunks.map_err(|problem: Problem| problem.detail))
}
