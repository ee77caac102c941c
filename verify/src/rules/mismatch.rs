//! Explains why bytes do not match their digest.

use super::ArchiveFormat;
use super::cache::FileCache;
use super::frontmatter::{self, FrontmatterError};
use super::registry::{DIGEST_MISMATCH, explain_cause};
use crate::model::{Body, Cause, Finding, Report, Response, Sha256};

const BOM: &str = "\u{feff}";
const FIX_FOR_LOST_FRONTMATTER: &str = "The file served does not start with frontmatter, so a new digest would not make \
    it a skill. Serve SKILL.md unchanged, as a static file: a site generator strips the frontmatter from Markdown that \
    it renders, and so does a route for *.md. If your own file has none either, add it, and only then update the digest.";
pub(super) const FIX_FOR_SHADOWED: &str = "A route for addresses that end in .md, such as one that serves pages as Markdown, \
    answers before the file does. Exempt /.well-known/, and any other folder of skills, from that route.";
const FIX_FOR_CACHED: &str = "The file came from a cache, which may hold an old copy. Purge it and the index from the cache or \
    CDN, now and with each deploy, and check again. Take a new digest only from your own file, never from this copy.";

/// What is known of how a file reached us.
#[derive(Default)]
pub(super) struct Delivery {
    pub(super) varies: bool,
    pub(super) is_cached: bool,
    pub(super) is_index_cached: bool,
    /// The site has a route that answers for any `.md` address.
    pub(super) is_shadowed: bool,
}

pub(super) struct Mismatch<'a> {
    pub(super) declared: Sha256,
    pub(super) body: &'a Body,
    /// `None` over MCP, where a file has no HTTP answer of its own.
    pub(super) response: Option<&'a Response>,
    /// Whether the declared digest fits another entry's artifact.
    pub(super) is_siblings: bool,
    /// Whether it fits bytes that an earlier scan saw for this skill.
    pub(super) was_served_earlier: bool,
    /// What the bytes are, if they are plainly not this skill.
    pub(super) wrong_file: Option<String>,
    pub(super) is_skill_md: bool,
    pub(super) delivery: Delivery,
    pub(super) cache: &'a FileCache,
}

impl Mismatch<'_> {
    pub(super) fn finding(&self, what: &str) -> Finding {
        let (declared, actual) = (self.declared.to_string(), self.body.sha256.to_string());
        let message = format!("The digest of {what} is declared as {declared}, but the bytes served give {actual}.");
        let cause = self.cause();
        let (meaning, advice) = explain_cause(cause);
        let fix = self.fix_without_digest(cause).unwrap_or_else(|| {
            let purge = match self.delivery.is_index_cached {
                true => "The index came from a cache: if it is out of date, purge it, now and with each deploy. ",
                false => "",
            };
            format!("{purge}If the file served is the intended one, write \"digest\": \"{actual}\". {advice}")
        });
        let finding = DIGEST_MISMATCH.finding(format!("{message} {meaning}")).expecting(&declared).but_found(&actual);
        Finding { cause: Some(cause), ..finding.with_fix(fix) }
    }

    /// Whether the served file may be the intended one, so that the fix is to publish its digest.
    pub(super) fn is_mended_by_new_digest(&self) -> bool {
        self.fix_without_digest(self.cause()).is_none()
    }

    /// The fix, if the digest of these bytes would be a wrong one to publish.
    fn fix_without_digest(&self, cause: Cause) -> Option<String> {
        let is_garbled = matches!(cause, Cause::HtmlPage | Cause::ContentEncoding) || self.body.bytes.is_empty();
        // Any other cause already explains the mismatch.
        let is_unexplained = matches!(cause, Cause::Unknown | Cause::EarlierVersion | Cause::VariesByRequest);
        let may_be_rewritten = is_unexplained && self.is_skill_md && ArchiveFormat::of(&self.body.bytes).is_none();
        let fault = may_be_rewritten
            .then(|| frontmatter::read_cached(self.body, self.cache).as_ref().as_ref().err().copied())
            .flatten();
        Some(match (&self.wrong_file, fault) {
            _ if is_garbled => explain_cause(cause).1.to_owned(),
            (Some(wrong_file), _) => fix_for_wrong_file(wrong_file),
            (_, Some(FrontmatterError::Missing | FrontmatterError::Lacks(_))) if self.delivery.is_shadowed => {
                FIX_FOR_SHADOWED.to_owned()
            }
            (_, Some(FrontmatterError::Missing)) => FIX_FOR_LOST_FRONTMATTER.to_owned(),
            _ if cause == Cause::VariesByRequest => explain_cause(cause).1.to_owned(),
            _ if is_unexplained && self.delivery.is_cached => FIX_FOR_CACHED.to_owned(),
            _ => return None,
        })
    }

    fn cause(&self) -> Cause {
        let near = self.cache.get(self.body.sha256, "", || near_misses(&self.body.bytes));
        if let Some((_, cause)) = near.into_iter().find(|(digest, _)| *digest == self.declared) {
            return cause;
        }
        match () {
            () if self.declared == Sha256::of("") || self.body.bytes.is_empty() => Cause::EmptyFile,
            () if is_placeholder(self.declared) => Cause::Placeholder,
            () if self.response.is_some_and(|response| response.page.is_some()) => Cause::HtmlPage,
            () if self.response.and_then(|response| response.wire_sha256) == Some(self.declared) => {
                Cause::ContentEncoding
            }
            () if self.is_siblings => Cause::OtherEntry,
            () if self.delivery.varies => Cause::VariesByRequest,
            () if self.was_served_earlier => Cause::EarlierVersion,
            () => Cause::Unknown,
        }
    }
}

/// The digests that the text would have if an editor or a checkout had treated it otherwise.
fn near_misses(bytes: &[u8]) -> Vec<(Sha256, Cause)> {
    let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.is_empty()) else { return Vec::new() };
    let unix = text.replace("\r\n", "\n");
    let bare = text.trim_end_matches(['\r', '\n']);
    let one_less = text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text);
    vec![
        (Sha256::of(unix.replace('\n', "\r\n")), Cause::LineEndings),
        (Sha256::of(unix), Cause::LineEndings),
        (Sha256::of(bare), Cause::TrailingNewline),
        (Sha256::of(one_less), Cause::TrailingNewline),
        (Sha256::of([bare, "\n"].concat()), Cause::TrailingNewline),
        (Sha256::of([text, "\n"].concat()), Cause::TrailingNewline),
        (Sha256::of([text, "\r\n"].concat()), Cause::TrailingNewline),
        (text.strip_prefix(BOM).map_or_else(|| Sha256::of([BOM, text].concat()), Sha256::of), Cause::ByteOrderMark),
    ]
}

/// Whether a person typed it. A real hash has one of these shapes about once in a billion.
fn is_placeholder(digest: Sha256) -> bool {
    let hex = digest.hex();
    (1..=32).any(|period| hex[period..] == hex[..hex.len() - period])
        || ["00000000", "01234567", "12345678", "a1b2c3d4", "abcdef01", "deadbeef"]
            .iter()
            .any(|start| hex.starts_with(start))
}

pub(super) fn fix_for_wrong_file(wrong_file: &str) -> String {
    format!(
        "The url leads to {wrong_file}. Serve this skill's own file there, point the url at it, or remove the entry."
    )
}

/// A digest that the bytes served for a skill had.
pub type ServedDigest = (String, Sha256);

/// Each skill and declared digest whose mismatch only history could explain. [`super::judge`] takes those of them
/// that an earlier scan saw served.
pub fn unexplained_digests(report: &Report) -> Vec<ServedDigest> {
    let unexplained = report.findings.iter().filter(|finding| finding.cause == Some(Cause::Unknown));
    unexplained
        .filter_map(|finding| Some((finding.skill.clone()?, Sha256::parse(finding.expected.as_ref()?)?)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(declared: Sha256, served: &'static str) -> Finding {
        Mismatch {
            declared,
            body: &Body::new(served),
            cache: &FileCache::default(),
            response: None,
            is_siblings: false,
            was_served_earlier: false,
            wrong_file: None,
            is_skill_md: false,
            delivery: Delivery::default(),
        }
        .finding("it")
    }

    #[test]
    fn the_first_cause_that_fits_is_given() {
        for (hashed, served, cause) in [
            ("a\nb\n", "a\r\nb\r\n", Cause::LineEndings),
            ("a\r\nb\r\n", "a\nb\n", Cause::LineEndings),
            ("a", "a\n\n", Cause::TrailingNewline),
            ("a\n\n", "a\n", Cause::TrailingNewline),
            ("\u{feff}a", "a", Cause::ByteOrderMark),
            ("", "a", Cause::EmptyFile),
            ("a", "", Cause::EmptyFile),
            ("a", "b", Cause::Unknown),
        ] {
            assert_eq!(finding(Sha256::of(hashed), served).cause, Some(cause), "{hashed:?} {served:?}");
        }
        assert_eq!(finding(Sha256::from_hex(&"c0ffee".repeat(11)[..64]).unwrap(), "a").cause, Some(Cause::Placeholder));
    }
}
