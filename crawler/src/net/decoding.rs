//! Removes a `Content-Encoding`, as leniently as Node's `fetch` does.

use std::io::{self, ErrorKind, Read};

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const MAX_LAYERS: usize = 2;
/// Opens a brotli stream with a window of up to a gibibyte, which HTTP does not allow.
const BROTLI_LARGE_WINDOW: u8 = 0x11;
/// The largest window that HTTP allows zstd (RFC 9659).
const ZSTD_WINDOW: u64 = 8 << 20;

#[derive(Debug, PartialEq)]
pub(super) struct Decoded {
    pub(super) bytes: Vec<u8>,
    /// Whether the compressed stream came to its own end, which shows that nothing is missing.
    pub(super) is_whole: bool,
}

/// Stops just past `most` bytes. `None` if the header names no coding.
pub(super) fn decode(wire: &[u8], encoding: &str, most: u64) -> io::Result<Option<Decoded>> {
    let (mut decoded, mut layers): (Option<Decoded>, _) = (None, 0);
    for coding in encoding.rsplit(',').map(str::trim) {
        let (input, mut bytes) = (decoded.as_ref().map_or(wire, |outer| &outer.bytes), Vec::new());
        let outcome = match coding {
            "gzip" | "x-gzip" => gunzip(input, most, &mut bytes),
            "deflate" if has_zlib_header(input) => read(ZlibDecoder::new(input), most, &mut bytes),
            "deflate" => read(DeflateDecoder::new(input), most, &mut bytes),
            "br" if input.first() != Some(&BROTLI_LARGE_WINDOW) => {
                read(brotli_decompressor::Decompressor::new(input, 4096), most, &mut bytes)
            }
            "zstd" => unzstd(input, most, &mut bytes),
            // Their bytes must not be taken for the content.
            "br" | "compress" => Err(ErrorKind::Unsupported.into()),
            // Clients ignore what is no coding at all, such as `utf-8`.
            _ => continue,
        };
        layers += 1;
        let is_whole = match outcome {
            _ if layers > MAX_LAYERS => return Err(ErrorKind::Unsupported.into()),
            Ok(()) => true,
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => false,
            Err(error) => return Err(error),
        };
        if decoded.insert(Decoded { bytes, is_whole }).bytes.len() as u64 > most {
            break;
        }
    }
    Ok(decoded)
}

fn read(reader: impl Read, most: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    reader.take(most.saturating_add(1).saturating_sub(bytes.len() as u64)).read_to_end(bytes).map(drop)
}

/// Reads one member after another. What follows the last is ignored, and so is the lack of its trailer.
fn gunzip(mut rest: &[u8], most: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    loop {
        let (mut member, start) = (GzDecoder::new(rest), bytes.len());
        let stream = *member.get_ref();
        match read(&mut member, most, bytes) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof && member.header().is_some() => {
                bytes.truncate(start);
                return read(DeflateDecoder::new(stream), most, bytes);
            }
            outcome => outcome?,
        }
        rest = member.into_inner();
        if !rest.starts_with(&[0x1f, 0x8b]) || bytes.len() as u64 > most {
            return Ok(());
        }
    }
}

/// Reads one frame after another. A frame holds back a window's worth of its output until it ends, so one that
/// declares a larger window than HTTP allows is read only if it ends soon enough.
fn unzstd(mut rest: &[u8], most: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    while !rest.is_empty() && bytes.len() as u64 <= most {
        let mut frame = FrameDecoder::new();
        match frame.init(&mut rest) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                rest = rest.get(length as usize..).ok_or(ErrorKind::InvalidData)?;
                continue;
            }
            outcome => outcome.map_err(io::Error::other)?,
        }
        let enough = BlockDecodingStrategy::UptoBytes(most.saturating_add(ZSTD_WINDOW + 1) as usize);
        let has_ended = frame.decode_blocks(&mut rest, enough).map_err(io::Error::other)?;
        read(&mut frame, most, bytes)?;
        let is_intact = frame.get_checksum_from_data().is_none_or(|sum| Some(sum) == frame.get_calculated_checksum());
        if bytes.len() as u64 <= most && !(has_ended && is_intact) {
            return Err(ErrorKind::InvalidData.into());
        }
    }
    Ok(())
}

/// Many servers send `deflate` without the zlib wrapper that HTTP asks for.
fn has_zlib_header(input: &[u8]) -> bool {
    matches!(input, [method, flags, ..] if method & 0x0f == 8 && u16::from_be_bytes([*method, *flags]) % 31 == 0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use testweb::archive::{brotli, gzip, zlib};

    use super::*;

    const TEXT: &[u8] = b"High water at six, and low water at noon.";

    fn zstd(bytes: &[u8]) -> Vec<u8> {
        ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
    }

    /// A frame of `blocks` times 128 KiB of zeros, which declares a window of 2 to the power of `window_log` bytes.
    fn zstd_zeros(window_log: u8, blocks: usize) -> Vec<u8> {
        let header = vec![0x28, 0xb5, 0x2f, 0xfd, 0, (window_log - 10) << 3];
        [header, [2, 0, 16, 0].repeat(blocks - 1), vec![3, 0, 16, 0]].concat()
    }

    #[test]
    fn a_zstd_bomb_is_stopped_whatever_window_it_declares() {
        let length = |window_log, blocks, most| {
            decode(&zstd_zeros(window_log, blocks), "zstd", most).ok().flatten().map(|decoded| decoded.bytes.len())
        };
        assert_eq!(length(23, 100_000, 5000), Some(5001));
        assert_eq!(length(27, 100_000, 5000), None);
        assert_eq!(length(27, 2, 1 << 20), Some(256 << 10));
    }

    #[test]
    fn what_ordinary_clients_read_is_read_whole() {
        let (gzipped, wrapped) = (gzip(TEXT), zlib(TEXT));
        for (encoding, wire) in [
            ("gzip", gzipped[..gzipped.len() - 8].to_vec()),
            ("gzip", gzipped[..gzipped.len() - 3].to_vec()),
            ("gzip", [&gzipped[..], b"\r\n<!-- cached -->"].concat()),
            ("gzip", [gzip(&TEXT[..9]), gzip(&TEXT[9..])].concat()),
            ("deflate", wrapped[2..wrapped.len() - 4].to_vec()),
            ("deflate", wrapped),
            ("br", brotli(TEXT)),
            ("zstd", zstd(TEXT)),
            // Two frames, with one between them that is to be skipped.
            ("zstd", [zstd(&TEXT[..9]), vec![0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 7], zstd(&TEXT[9..])].concat()),
            ("br, identity, x-gzip", gzip(&brotli(TEXT))),
        ] {
            assert_eq!(
                decode(&wire, encoding, 99).unwrap(),
                Some(Decoded { bytes: TEXT.into(), is_whole: true }),
                "{encoding}"
            );
        }
    }

    #[test]
    fn what_they_refuse_is_refused() {
        let mut wrong_checksum = gzip(TEXT);
        *wrong_checksum.iter_mut().nth_back(5).unwrap() ^= 1;
        let mut wrong_zstd_checksum = zstd(TEXT);
        *wrong_zstd_checksum.last_mut().unwrap() ^= 1;
        let thrice = gzip(&gzip(&gzip(TEXT)));
        for (encoding, wire) in [
            ("gzip", TEXT),
            ("gzip", &wrong_checksum),
            ("gzip, gzip, gzip", &thrice),
            ("zstd", TEXT),
            ("zstd", &wrong_zstd_checksum),
        ] {
            assert!(decode(wire, encoding, 999).is_err(), "{encoding}");
        }
    }

    #[test]
    fn decoding_stops_just_past_the_cap() {
        assert_eq!(decode(&gzip(&gzip(&[0; 99_999])), "gzip, gzip", 5000).unwrap().unwrap().bytes.len(), 5001);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_cut_stream_never_passes_for_other_bytes(text in "[a-d ]{1,300}", cut in 1..200_usize, coding in 0..4_usize) {
            let (encoding, encode) = [("gzip", gzip as fn(&[u8]) -> _), ("deflate", zlib), ("br", brotli), ("zstd", zstd)][coding];
            let wire = encode(text.as_bytes());
            if let Ok(Some(decoded)) = decode(&wire[..cut.min(wire.len())], encoding, 999) {
                prop_assert!(!decoded.is_whole || decoded.bytes == text.as_bytes());
            }
        }
    }
}
