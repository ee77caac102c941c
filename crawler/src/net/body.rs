//! Reads an answer within its deadline and its caps, and keeps of it what the rules need.

use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{CONTENT_LENGTH, TRANSFER_ENCODING};
use skillcensus_verify::model::{Failure, FailureKind, Limits, Response, Sha256};
use skillcensus_verify::probe::{Cap, EventStream, FetchRequest};
use skillcensus_verify::rules::PAGE_BYTES;
use tokio::time::{Instant, timeout, timeout_at};

use super::Net;
use super::decoding::{Decoded, decode};
use super::fault::{RequestError, diagnose};
use super::memory::{MemoryPermits, off_io_threads};
use super::transport::{OpenResponse, timed_out};

/// How much of a body with no cap is read. RFC 9309 asks for at least 500 KiB of robots.txt.
const PREVIEW_BYTES: u64 = 512 << 10;
/// A body that nobody needs is read only to keep the connection, and a new connection would take about this long.
const LONGEST_DRAIN: Duration = Duration::from_millis(500);

/// Reads bodies for one target.
pub(super) struct BodyReader {
    net: Net,
    pub(super) memory: MemoryPermits,
    /// Bytes of the bodies that were handed out and not given back.
    pub(super) held: u64,
    site_cap: Cap,
    /// An unneeded body has timed out, so the next unneeded one gets less time.
    is_slow: bool,
}

/// A body as it was sent.
#[derive(Default)]
struct Wire {
    bytes: Vec<u8>,
    /// With what was not kept.
    length: usize,
}

impl BodyReader {
    pub(super) fn new(net: &Net, limits: Limits) -> Self {
        Self {
            net: net.clone(),
            memory: MemoryPermits::default(),
            held: 0,
            site_cap: Cap::of_site(limits),
            is_slow: false,
        }
    }

    /// Reads a body that nobody needs, to keep the connection.
    pub(super) async fn discard(&mut self, mut sent: OpenResponse) {
        if sent.response.content_length().is_some_and(|left| left > PREVIEW_BYTES) {
            return;
        }
        let drain = async {
            let mut left = PREVIEW_BYTES;
            while let (Ok(Some(chunk)), 1..) = (sent.chunk().await, left) {
                left = left.saturating_sub(chunk.len() as u64);
            }
        };
        let patience = if self.is_slow { Duration::ZERO } else { LONGEST_DRAIN };
        self.is_slow |= timeout(patience, drain).await.is_err();
    }

    pub(super) async fn read(
        &mut self,
        mut sent: OpenResponse,
        request: &FetchRequest,
    ) -> Result<Response, RequestError> {
        let response = Response::new(sent.response.status().as_u16(), sent.response.headers());
        let is_wanted = request.wants_body(response.status);
        if !is_wanted && !response.needs_error_page() {
            self.discard(sent).await;
            return Ok(response);
        }
        if !is_wanted && self.is_slow {
            sent.deadline = sent.deadline.min(Instant::now() + LONGEST_DRAIN);
        }
        let cap = request.cap.filter(|_| is_wanted).map(|cap| self.within_site_cap(cap));
        let most = cap.map_or(PREVIEW_BYTES, |(bytes, _)| bytes);
        let too_large = || cap.map(|(_, cap)| cap.exceeded());
        let declared_too_large =
            sent.response.content_length().filter(|length| *length > most).and_then(|_| too_large());

        let mut events = request.event_stream(&response);
        let (mut wire, mut outcome) = (Wire::default(), Ok(()));
        if events.is_none() {
            outcome = self.read_wire(&mut sent, PAGE_BYTES as u64, None, &mut wire).await;
            if let Some(start) =
                start_of_long_body(&wire.bytes, &response).filter(|start| request.is_settled_by(&response, start))
            {
                self.discard(sent).await;
                return Ok(self.describe(response, start, None, is_wanted).await);
            }
        }
        if let Some(failure) = declared_too_large {
            return Err(failure.into());
        }
        if outcome.is_ok() {
            outcome = self.read_wire(&mut sent, most, events.as_mut(), &mut wire).await;
        }
        self.is_slow |= matches!(&outcome, Err(RequestError::Site(failure)) if failure.kind == FailureKind::Timeout);
        let mut may_be_cut = match outcome {
            // With no length and no chunks, hanging up is how a server ends a body, though it should close TLS first.
            Err(RequestError::Site(failure)) if failure.kind != FailureKind::Timeout && is_unframed(&sent) => true,
            Err(error) if is_wanted => return Err(error),
            // An error's status stands even if its page breaks off.
            _ => false,
        };

        let reply = events.and_then(EventStream::into_reply);
        let length = reply.as_ref().map_or(wire.length, Vec::len);
        let wire = Bytes::from(reply.unwrap_or(wire.bytes));
        let decoded = match self.decode(&wire, response.header("content-encoding"), most).await {
            Ok(decoded) => decoded,
            Err(failure) if is_wanted => return Err(failure.into()),
            Err(_) => None,
        };
        let was_encoded = decoded.is_some();
        may_be_cut = decoded.as_ref().map_or(may_be_cut, |decoded| !decoded.is_whole);
        let mut bytes = decoded.map_or_else(|| wire.clone(), |decoded| decoded.bytes.into());
        if length.max(bytes.len()) as u64 > most {
            too_large().map_or(Ok(()), Err)?;
            may_be_cut = true;
        }
        if may_be_cut && is_wanted {
            bytes = request.salvage(&response, bytes)?;
        }
        Ok(self.describe(response, bytes, was_encoded.then_some(wire), is_wanted).await)
    }

    /// Adds the decoded `bytes` to the response. `wire` is what was sent, if that was encoded.
    async fn describe(
        &mut self,
        mut response: Response,
        bytes: Bytes,
        wire: Option<Bytes>,
        is_wanted: bool,
    ) -> Response {
        self.held += if is_wanted { bytes.len() as u64 } else { 0 };
        let size = bytes.len();
        let work = move || {
            response.wire_sha256 = wire.filter(|_| is_wanted).map(Sha256::of);
            response.with_body(bytes, is_wanted)
        };
        off_io_threads(size, work).await
    }

    /// How many bytes may be read, and the limit to name if there are more.
    fn within_site_cap(&self, cap: Cap) -> (u64, Cap) {
        let left = self.site_cap.bytes.saturating_sub(self.held);
        if left < cap.bytes { (left, self.site_cap) } else { (cap.bytes, cap) }
    }

    /// Reads to the end, to the reply in a stream of events, or to just past `most` bytes.
    async fn read_wire(
        &mut self,
        sent: &mut OpenResponse,
        most: u64,
        mut events: Option<&mut EventStream>,
        wire: &mut Wire,
    ) -> Result<(), RequestError> {
        while wire.length as u64 <= most {
            let chunk = timeout_at(sent.deadline, sent.chunk()).await.map_err(|_| timed_out(&self.net))?;
            let Some(chunk) = chunk.map_err(|error| diagnose(&error, sent.address, false))? else { break };
            let needed =
                self.held + (wire.bytes.len() + events.as_deref().map_or(0, EventStream::size) + chunk.len()) as u64;
            if !self.memory.covers(needed) {
                let began = Instant::now();
                self.memory.grow(&self.net.0.memory, needed).await;
                sent.deadline += began.elapsed();
            }
            wire.length += chunk.len();
            // A stream may never end, and its reader keeps the one event that matters.
            if wire.bytes.len() < PAGE_BYTES || !events.as_deref().is_some_and(EventStream::has_events) {
                wire.bytes.extend_from_slice(&chunk);
            }
            if events.as_mut().is_some_and(|events| events.feed(&chunk)) {
                // Most servers end the stream now, and the connection can then serve the next message.
                let _ = timeout(Duration::from_millis(50), sent.chunk()).await;
                break;
            }
        }
        Ok(())
    }

    /// Removes a `Content-Encoding`, stopping just past `most` bytes. `None` if there is nothing to remove.
    async fn decode(&mut self, wire: &Bytes, encoding: Option<&str>, most: u64) -> Result<Option<Decoded>, Failure> {
        let Some(encoding) = encoding.filter(|_| !wire.is_empty()).map(str::to_ascii_lowercase) else {
            return Ok(None);
        };
        // A few bytes can unpack to many, so memory is claimed only once a preview shows that they do.
        let mut decoded = decode(wire, &encoding, most.min(PREVIEW_BYTES));
        if most > PREVIEW_BYTES && matches!(&decoded, Ok(Some(start)) if start.bytes.len() as u64 > PREVIEW_BYTES) {
            self.memory.grow(&self.net.0.memory, self.held + most).await;
            let (wire, encoding) = (wire.clone(), encoding.clone());
            decoded = off_io_threads(usize::MAX, move || decode(&wire, &encoding, most)).await;
        }
        let failure =
            |_| FailureKind::ServerError.because(format!("its Content-Encoding, {encoding}, cannot be undone"));
        decoded.map_err(failure)
    }
}

/// The first [`PAGE_BYTES`] of the decoded body, if there are more.
fn start_of_long_body(wire: &[u8], response: &Response) -> Option<Bytes> {
    let encoding = response.header("content-encoding").unwrap_or_default().to_ascii_lowercase();
    let decoded = decode(wire, &encoding, PAGE_BYTES as u64).ok()?;
    let bytes = decoded.as_ref().map_or(wire, |decoded| &decoded.bytes);
    (bytes.len() > PAGE_BYTES).then(|| Bytes::copy_from_slice(&bytes[..PAGE_BYTES]))
}

fn is_unframed(sent: &OpenResponse) -> bool {
    ![CONTENT_LENGTH, TRANSFER_ENCODING].iter().any(|name| sent.response.headers().contains_key(name))
}
