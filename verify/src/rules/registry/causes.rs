//! The causes of `digest-mismatch`.

use crate::model::Cause;

/// What a mismatch's cause means, and how to mend it.
pub const fn explain_cause(cause: Cause) -> (&'static str, &'static str) {
    match cause {
        Cause::LineEndings => (
            "The digest fits the same text with the other line endings (LF or CRLF).",
            "Keep the line endings fixed, for example with `*.md text eol=lf` in .gitattributes.",
        ),
        Cause::TrailingNewline => (
            "The digest fits the same text with a final line break added or removed.",
            "Hash the file itself, not its trimmed or formatted text.",
        ),
        Cause::ByteOrderMark => (
            "The digest fits the same text with a byte order mark added or removed.",
            "Save the file as UTF-8 without a byte order mark.",
        ),
        Cause::EmptyFile => (
            "Either the digest is that of no bytes at all, or the file served is empty.",
            "Compute the digest after the build has written the file.",
        ),
        Cause::Placeholder => {
            ("The digest is a placeholder, not the hash of anything.", "Compute the digest as part of the build.")
        }
        Cause::HtmlPage => (
            "The URL answers with a web page instead of the artifact.",
            "Deploy the file, and exempt its path from app-shell, locale and sign-in rules. Leave the digest as it is.",
        ),
        Cause::ContentEncoding => (
            "The digest fits the bytes on the wire, but clients undo the Content-Encoding before they hash.",
            "Serve the file without a Content-Encoding header. Leave the digest as it is.",
        ),
        Cause::OtherEntry => {
            ("The digest belongs to another entry's artifact.", "Check that each entry's url and digest go together.")
        }
        Cause::VariesByRequest => (
            "The bytes differ from one request to the next, so no digest can stay right.",
            "Make the file once, in the build that computes its digest, and serve those bytes. An archive that is packed \
             on request gets a new timestamp each time. `skillcensus build` writes reproducible ones.",
        ),
        Cause::EarlierVersion => (
            "The digest fits bytes that an earlier scan saw here: the file changed, and the index did not.",
            "Compute the digest in the same build that publishes the file.",
        ),
        Cause::Unknown => (
            "The file served is not the one that was hashed.",
            "Compute the digest in the same build that publishes the file.",
        ),
    }
}
