//! Answers for large files, which can be resumed. A slow reader holds nothing but its connection and one of its own turns.

mod edition;
mod kept;

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::header::{
    ACCEPT_ENCODING, ACCEPT_RANGES, CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_RANGE, CONTENT_TYPE,
    ETAG, IF_MATCH, IF_NONE_MATCH, IF_RANGE, RANGE, VARY,
};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::{TryStreamExt, stream};
use http_range::{HttpRange, HttpRangeParseError};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use self::edition::Edition;
pub(crate) use self::edition::{Content, Source};
pub(crate) use self::kept::KeptFiles;
use crate::problem::{Problem, Result};

/// A file that takes longer to make is sent as it grows, without its length.
const WAIT_FOR_THE_LENGTH: Duration = Duration::from_secs(2);
/// How soon a download under way ends when a site in it opts out.
const RECHECK_AFTER: Duration = Duration::from_secs(1);

/// `name` is what the file is to be saved as.
pub(crate) async fn answer(
    kept: &Arc<KeptFiles>,
    content: Content,
    name: &str,
    asked: &HeaderMap,
    turn: OwnedSemaphorePermit,
) -> Result<Response> {
    let edition = with_encoding_asked_for(kept.source.current_edition(content).await?, asked);
    let (tag, turn) = (edition.etag(), Arc::new(turn));
    let mut response = Response::builder().header(ETAG, &tag).header(VARY, "accept-encoding");
    if asked.contains_key(IF_MATCH) && !items(asked, IF_MATCH).any(|held| held == tag || held == "*") {
        return Err(Problem::new(StatusCode::PRECONDITION_FAILED, "The file has changed. Download it from the start."));
    }
    if items(asked, IF_NONE_MATCH).any(|held| held.trim_start_matches("W/") == tag || held == "*") {
        return response.status(StatusCode::NOT_MODIFIED).body(Body::empty()).map_err(Problem::internal);
    }

    let file = kept.get(&edition, &turn)?;
    let range = asked.get(RANGE).filter(|_| asked.get(IF_RANGE).is_none_or(|held| *held == tag));
    let length = match range {
        Some(_) => Some(file.length().await?),
        None => timeout(WAIT_FOR_THE_LENGTH, file.length()).await.ok().transpose()?,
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
    if edition.is_gzipped {
        response = response.header(CONTENT_ENCODING, "gzip");
    }
    response
        .header(ACCEPT_RANGES, "bytes")
        .header(CONTENT_TYPE, content.media_type())
        .header(CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))
        .body(body(kept.clone(), edition, part, turn))
        .map_err(Problem::internal)
}

/// Most clients unzip as they go, and so count a range in plain bytes. It is of the gzipped file only if they name that.
fn with_encoding_asked_for(plain: Edition, asked: &HeaderMap) -> Edition {
    let takes_gzip = items(asked, ACCEPT_ENCODING).any(|item| {
        let (coding, weight) = item.split_once(';').unwrap_or((item, "q=1"));
        coding.trim().eq_ignore_ascii_case("gzip") && weight.contains(|digit| matches!(digit, '1'..='9'))
    });
    let gzipped = plain.gzipped();
    let fits = !asked.contains_key(RANGE) || asked.get(IF_RANGE).is_some_and(|held| *held == gzipped.etag());
    if plain.content.is_text() && takes_gzip && fits { gzipped } else { plain }
}

fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    headers.get_all(name).into_iter().flat_map(|line| line.to_str().unwrap_or_default().split(',')).map(str::trim)
}

/// It asks for the file anew for each chunk, so a stalled reader keeps no file on disk, and one whose file has had to make
/// room is not cut off. A body that cannot go on ends in an error, so that nobody mistakes it for the whole file.
fn body(kept: Arc<KeptFiles>, edition: Edition, part: Range<u64>, turn: Arc<OwnedSemaphorePermit>) -> Body {
    let chunks = stream::try_unfold((part.start, Instant::now()), move |(at, mut checked_at)| {
        let (kept, edition, turn) = (kept.clone(), edition.clone(), turn.clone());
        async move {
            if at == part.end {
                return Ok(None);
            }
            let chunk = kept.get(&edition, &turn)?.read(at, part.end).await?;
            if checked_at.elapsed() > RECHECK_AFTER {
                kept.source.ensure_current(&edition).await?;
                checked_at = Instant::now();
            }
            let next = at + chunk.len() as u64;
            Ok((next > at).then_some((chunk, (next, checked_at))))
        }
    });
    Body::from_stream(chunks.map_err(|problem: Problem| problem.detail))
}
