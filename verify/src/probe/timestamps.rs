//! Recognises an archive that is packed for each request. Two requests within a second may well get the same bytes.

use std::io::Read;
use std::time::UNIX_EPOCH;

use flate2::read::GzDecoder;

use crate::model::Response;
use crate::rules::ArchiveFormat;

/// A zip counts time in steps of two seconds.
const TOLERANCE_SECONDS: u64 = 3;
const DAY_SECONDS: u64 = 86_400;

/// Whether a timestamp in the archive is the moment of the response, by the server's own clock.
pub(super) fn is_packed_on_request(response: &Response) -> bool {
    let now = response.date.and_then(|date| date.duration_since(UNIX_EPOCH).ok());
    let (Some(now), Some(body)) = (now.map(|since| since.as_secs()), &response.body) else { return false };
    let bytes = &body.bytes[..];
    match ArchiveFormat::of(bytes) {
        Some(ArchiveFormat::TarGz) => {
            tar_gz_times(bytes).into_iter().flatten().any(|time| time.abs_diff(now) <= TOLERANCE_SECONDS)
        }
        // A zip has local time, which is UTC on most servers.
        Some(ArchiveFormat::Zip) => {
            zip_time_of_day(bytes).is_some_and(|time| time > 0 && time.abs_diff(now % DAY_SECONDS) <= TOLERANCE_SECONDS)
        }
        None => false,
    }
}

/// That of the gzip header, and that of the first member.
fn tar_gz_times(bytes: &[u8]) -> [Option<u64>; 2] {
    let (mut gzip, mut first) = (GzDecoder::new(bytes), [0; 512]);
    let member = gzip.read_exact(&mut first).and_then(|()| tar::Header::from_byte_slice(&first).mtime());
    [gzip.header().map(|header| header.mtime().into()), member.ok()]
}

fn zip_time_of_day(bytes: &[u8]) -> Option<u64> {
    let time = u64::from(u16::from_le_bytes(*bytes.get(10..)?.first_chunk()?));
    Some((time >> 11) * 3600 + (time >> 5 & 63) * 60 + (time & 31) * 2)
}
