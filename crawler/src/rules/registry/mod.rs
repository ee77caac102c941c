//! Every finding code, declared once. The command line, the site and docs/rules.md all read this.

mod artifact;
mod entry;
mod exposure;
mod index;
mod mcp;
mod network;

use std::fmt;

pub(crate) use self::{artifact::*, entry::*, exposure::*, index::*, mcp::*, network::*};
use crate::model::{Cause, Severity};

#[derive(Debug)]
#[non_exhaustive]
pub struct Rule {
    pub code: &'static str,
    pub severity: Severity,
    pub level: Level,
    pub citation: Citation,
    /// One sentence.
    pub summary: &'static str,
    pub explanation: &'static str,
    /// General advice. A finding's own `fix` is more exact where it can be.
    pub fix: &'static str,
}

/// How strongly the cited text asks for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    Must,
    Should,
    /// No rule is broken: the citation gives the background.
    None,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Must => "MUST",
            Self::Should => "SHOULD",
            Self::None => "none",
        })
    }
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Citation {
    pub title: &'static str,
    pub url: &'static str,
}

/// A section of the discovery specification, at the commit that defines v0.2.0.
macro_rules! discovery {
    ($section:literal, $anchor:literal) => {
        Citation {
            title: concat!("Agent Skills Discovery v0.2.0, ", $section),
            url: concat!("https://github.com/cloudflare/agent-skills-discovery-rfc/blob/1bd1167/README.md#", $anchor),
        }
    };
}

const VERSIONING: Citation = discovery!("Versioning", "versioning");
const DISCOVERY_INDEX: Citation = discovery!("Discovery Index", "discovery-index");
const INDEX_FORMAT: Citation = discovery!("Index Format", "index-format");
const URL_RESOLUTION: Citation = discovery!("URL Resolution", "url-resolution");
const COMPATIBILITY: Citation = discovery!("Backward Compatibility", "backward-compatibility");
const INTEGRITY: Citation = discovery!("Integrity and Verification", "integrity-and-verification");
const SKILL_CONTENTS: Citation = discovery!("Skill Directory Contents", "skill-directory-contents");
const ARCHIVES: Citation = discovery!("Archive Distribution", "archive-distribution");
const HTTP: Citation = discovery!("HTTP Considerations", "http-considerations");
const SECURITY: Citation = discovery!("Security Considerations", "security-considerations");
const LEGACY: Citation = Citation {
    title: "Agent Skills Discovery v0.1.0",
    url: "https://github.com/cloudflare/agent-skills-discovery-rfc/blob/d9532a1/README.md",
};
const SKILL_FORMAT: Citation =
    Citation { title: "Agent Skills specification", url: "https://agentskills.io/specification" };
const SKILLS_OVER_MCP: Citation = Citation {
    title: "MCP Skills extension (SEP-2640)",
    url: "https://github.com/modelcontextprotocol/ext-skills/blob/2905a4c/specification/stable/skills.mdx",
};
const ROBOTS: Citation =
    Citation { title: "RFC 9309, Robots Exclusion Protocol", url: "https://www.rfc-editor.org/rfc/rfc9309" };

pub const RULES: &[Rule] = &[
    INDEX_NOT_JSON,
    INDEX_SHAPE,
    INDEX_WRONG_PATH,
    SCHEMA_MISSING,
    SCHEMA_UNKNOWN,
    DRAFT_FORMAT,
    FIELD_MISSING,
    NAME_INVALID,
    TYPE_UNKNOWN,
    DESCRIPTION_INVALID,
    URL_INVALID,
    DIGEST_MALFORMED,
    FILES_INVALID,
    ARTIFACT_MISSING,
    DIGEST_MISMATCH,
    FRONTMATTER_MISSING,
    FRONTMATTER_INVALID,
    ARCHIVE_UNREADABLE,
    ARCHIVE_NO_SKILL_MD,
    ARCHIVE_UNSAFE,
    MCP_ENTRY_INVALID,
    MCP_SIZE_MISMATCH,
    MCP_FRONTMATTER_DIFFERS,
    MCP_METHOD_MISSING,
    LEGACY_FORMAT,
    INDEX_MEDIA_TYPE,
    ARTIFACT_MEDIA_TYPE,
    HEAD_UNSUPPORTED,
    MISSING_404,
    BYTE_ORDER_MARK,
    NAME_DUPLICATE,
    NAME_DIFFERS,
    DESCRIPTION_DIFFERS,
    URL_INSECURE,
    REDIRECT_BASE,
    MCP_OVER_LIMIT,
    MCP_PROTOCOL,
    MCP_FILE_UNLISTED,
    ROBOTS_DISALLOWED,
    BOT_CHALLENGE,
    ACCESS_DENIED,
    RATE_LIMITED,
    ADDRESS_REFUSED,
    OPTED_OUT,
    DNS_NOT_FOUND,
    DNS_FAILED,
    CONNECTION_FAILED,
    TLS_FAILED,
    TIMEOUT,
    SERVER_ERROR,
    REDIRECT_FAILED,
    TOO_LARGE,
    NOT_EXAMINED,
    SOFT_404,
    CORS_MISSING,
    CACHE_CONTROL_MISSING,
    UNVERIFIED_FALLBACK,
    CROSS_ORIGIN,
    SCRIPTS,
    ALLOWED_TOOLS,
    MOVING_BRANCH,
    HIDDEN_UNICODE,
    MCP_DYNAMIC,
    MCP_OLDER_DIALECT,
    MCP_FRONTMATTER_TYPE,
];

pub fn find(code: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.code == code)
}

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
