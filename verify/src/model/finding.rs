//! One thing that we noticed about a site.

use serde::{Deserialize, Serialize};

use super::Channel;
use super::words;

words! {
    pub enum Severity {
        /// A conforming agent cannot use the index or the skill.
        Error = "error",
        /// It breaks a rule or a known client, but stays usable.
        Warning = "warning",
        /// Something that we could not see.
        Unobserved = "unobserved",
        Info = "info",
    }
}

words! {
    /// Where a skill or a finding was met.
    #[derive(Default)]
    pub enum Source {
        /// The index at `/.well-known/agent-skills/`.
        AgentSkills = "agent-skills",
        /// The index at the old path, `/.well-known/skills/`.
        Skills = "skills",
        Mcp = "mcp",
        /// The site as a whole. Only findings have this source.
        #[default]
        Site = "site",
    }
}

impl Source {
    pub fn channel(self) -> Channel {
        if self == Self::Mcp { Channel::Mcp } else { Channel::WellKnown }
    }
}

words! {
    /// Why a digest does not match, in the order in which explanations are tried. The set may grow.
    pub enum Cause {
        LineEndings = "line-endings",
        TrailingNewline = "trailing-newline",
        ByteOrderMark = "byte-order-mark",
        EmptyFile = "empty-file",
        Placeholder = "placeholder",
        HtmlPage = "html-page",
        ContentEncoding = "content-encoding",
        OtherEntry = "other-entry",
        VariesByRequest = "varies-by-request",
        EarlierVersion = "earlier-version",
        Unknown = "unknown",
    }
}

/// Every text in a finding may quote the site, and is untrusted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Finding {
    /// A code from the rule registry. The set may grow.
    pub code: String,
    pub severity: Severity,
    pub source: Source,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    pub message: String,
    pub fix: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// The offending value alone: for `schema-unknown` the `$schema`, for `type-unknown` the `type`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found: Option<String>,
    /// The document at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The line in that document, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}
