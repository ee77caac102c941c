//! Telling a text from other bytes, and reading one.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// Whether it is UTF-8, or has too few control characters to be anything but a text.
pub fn is_text(bytes: &[u8]) -> bool {
    let controls =
        || decode_text(bytes).chars().filter(|it| it.is_ascii_control() && !it.is_ascii_whitespace()).count();
    str::from_utf8(bytes).is_ok() || controls() * 25 <= bytes.len()
}

/// Reads UTF-8, or what a byte order mark names. The mark stays, so that UTF-8 comes back exactly as it was.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    Encoding::for_bom(bytes).map_or(UTF_8, |(marked, _)| marked).decode_without_bom_handling(bytes).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_byte_spoils_no_other_character() {
        for (bytes, text) in
            [(&b"caf\xe9 \xe2\x80\x8b"[..], "caf\u{fffd} \u{200b}"), (b"\xff\xfeh\0i\0", "\u{feff}hi"), (b"ok", "ok")]
        {
            assert!(is_text(bytes));
            assert_eq!(decode_text(bytes), text);
        }
        assert!(!is_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"));
    }
}
