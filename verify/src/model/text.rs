//! Telling a text from other bytes, and reading one whatever its encoding.

use std::borrow::Cow;

/// Whether it is UTF-8, or UTF-16 with its mark, or else has too few control characters to be anything but a text.
pub(crate) fn is_text(bytes: &[u8]) -> bool {
    let controls = || bytes.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    str::from_utf8(bytes).is_ok()
        || matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
        || controls() * 25 <= bytes.len()
}

/// Reads UTF-16 if it starts with its mark, and else UTF-8, in which each byte that does not fit is taken as Latin-1.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&Vec::from_iter(rest.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]))))
    };
    match (str::from_utf8(bytes), bytes) {
        (Ok(text), _) => text.into(),
        (_, [0xff, 0xfe, rest @ ..]) if rest.contains(&0) => utf16(rest, u16::from_le_bytes).into(),
        (_, [0xfe, 0xff, rest @ ..]) if rest.contains(&0) => utf16(rest, u16::from_be_bytes).into(),
        _ => (bytes.utf8_chunks())
            .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().copied().map(char::from)))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_byte_spoils_no_other_character() {
        for (bytes, text) in [(&b"caf\xe9 \xe2\x80\x8b"[..], "café \u{200b}"), (b"\xff\xfeh\0i\0", "hi"), (b"ok", "ok")]
        {
            assert!(is_text(bytes));
            assert_eq!(decode_text(bytes), text);
        }
        assert!(!is_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"));
    }
}
