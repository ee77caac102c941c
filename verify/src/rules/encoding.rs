//! Files that were saved, or copied, in the wrong encoding.

use super::registry::{BINARY_AS_TEXT, NOT_UTF8};
use super::wording::some_of;
use crate::model::Finding;

/// Formats that agents and their tools read as UTF-8. Windows scripts and CSV files are often something else on purpose.
const TEXT_ENDINGS: [&str; 14] =
    ["md", "mdx", "markdown", "txt", "json", "yaml", "yml", "toml", "sh", "bash", "py", "js", "mjs", "ts"];
const BINARY_ENDINGS: [&str; 16] = [
    "png", "jpg", "jpeg", "gif", "webp", "ico", "pdf", "zip", "gz", "docx", "xlsx", "pptx", "ttf", "otf", "woff",
    "woff2",
];
/// How PNG and JPEG start when each byte is taken for a character, when line ends are changed, and as Base64.
const MANGLED_STARTS: [&str; 8] = ["\u{89}PNG", "‰PNG", "?PNG", "ÿØÿ", "iVBORw0KGgo", "/9j/", "R0lGOD", "data:"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EncodingFault {
    /// With the line of the first bad byte.
    NotUtf8(u32),
    BinaryAsText,
    LfsPointer,
}

/// `start` is the whole file, or its first part.
pub(super) fn damage(path: &str, start: &[u8], size: u64) -> Option<EncodingFault> {
    let ending = path.rsplit_once('.')?.1.to_ascii_lowercase();
    let (is_text, is_binary) = (TEXT_ENDINGS.contains(&&*ending), BINARY_ENDINGS.contains(&&*ending));
    // A part may end in the middle of a character.
    let is_cut = |error: &std::str::Utf8Error| error.error_len().is_none() && (start.len() as u64) < size;
    match str::from_utf8(start).err().filter(|error| !is_cut(error)) {
        Some(error) if is_text => {
            let lines = start[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
            Some(EncodingFault::NotUtf8(lines as u32 + 1))
        }
        Some(_) => {
            let has_other_line_ends = start.starts_with(b"\x89PNG") && !start.starts_with(b"\x89PNG\r\n\x1a\n");
            (has_other_line_ends && start.len() > 8 && start[..9].contains(&0x1a))
                .then_some(EncodingFault::BinaryAsText)
        }
        None if !is_binary => None,
        None if start.starts_with(b"version https://git-lfs") => Some(EncodingFault::LfsPointer),
        None => {
            let has_replacement = start.windows(3).any(|three| three == "\u{fffd}".as_bytes());
            let is_mangled = MANGLED_STARTS.iter().any(|mangled| start.starts_with(mangled.as_bytes()));
            (has_replacement || is_mangled).then_some(EncodingFault::BinaryAsText)
        }
    }
}

/// At most one finding for each kind of damage.
pub(super) fn findings(damaged: &[(String, EncodingFault)]) -> Vec<Finding> {
    let (mut texts, mut binaries, mut pointers) = (Vec::new(), Vec::new(), Vec::new());
    for (path, damage) in damaged {
        match damage {
            EncodingFault::NotUtf8(line) => texts.push(format!("{path} (line {line})")),
            EncodingFault::BinaryAsText => binaries.push(path.clone()),
            EncodingFault::LfsPointer => pointers.push(path.clone()),
        }
    }
    let some = |paths: Vec<String>| (!paths.is_empty()).then(|| some_of(&paths));
    let findings = [
        some(texts).map(|paths| NOT_UTF8.finding(format!("The text of {paths} is not UTF-8."))),
        some(binaries).map(|paths| {
            BINARY_AS_TEXT.finding(format!(
                "The bytes of {paths} were packed as text, which damaged the image or other binary data."
            ))
        }),
        some(pointers).map(|paths| {
            let finding = BINARY_AS_TEXT.finding(format!("A Git LFS pointer stands in place of {paths}."));
            finding.with_fix("Run `git lfs pull` before packing.")
        }),
    ];
    findings.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_is_told_from_a_file_that_is_as_it_should_be() {
        let png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
        for (path, bytes, expected) in [
            ("a.md", &b"ok\ncaf\xe9"[..], Some(EncodingFault::NotUtf8(2))),
            ("a.csv", b"caf\xe9", None),
            ("a.png", png, None),
            ("a.png", String::from_utf8_lossy(png).as_bytes(), Some(EncodingFault::BinaryAsText)),
            ("a.png", b"\x89PNG\n\x1a\n\0\0\0", Some(EncodingFault::BinaryAsText)),
            ("a.JPG", "ÿØÿà".as_bytes(), Some(EncodingFault::BinaryAsText)),
            ("a.png", b"version https://git-lfs.github.com/spec/v1", Some(EncodingFault::LfsPointer)),
            ("a.pdf", b"%PDF-1.1\nall ASCII", None),
            ("a.md", "\u{fffd}".as_bytes(), None),
        ] {
            assert_eq!(damage(path, bytes, bytes.len() as u64), expected, "{path} {bytes:?}");
        }
        assert_eq!(damage("long.md", &"é".as_bytes()[..1], 1 << 20), None);
    }
}
