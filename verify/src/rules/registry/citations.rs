//! The texts that rules cite.

use super::Citation;

/// A section of the discovery specification, at the commit that defines v0.2.0.
macro_rules! discovery {
    ($section:literal, $anchor:literal) => {
        Citation {
            title: concat!("Agent Skills Discovery v0.2.0, ", $section),
            url: concat!("https://github.com/cloudflare/agent-skills-discovery-rfc/blob/1bd1167/README.md#", $anchor),
        }
    };
}

pub(super) const VERSIONING: Citation = discovery!("Versioning", "versioning");
pub(super) const DISCOVERY_INDEX: Citation = discovery!("Discovery Index", "discovery-index");
pub(super) const INDEX_FORMAT: Citation = discovery!("Index Format", "index-format");
pub(super) const URL_RESOLUTION: Citation = discovery!("URL Resolution", "url-resolution");
pub(super) const COMPATIBILITY: Citation = discovery!("Backward Compatibility", "backward-compatibility");
pub(super) const INTEGRITY: Citation = discovery!("Integrity and Verification", "integrity-and-verification");
pub(super) const SKILL_CONTENTS: Citation = discovery!("Skill Directory Contents", "skill-directory-contents");
pub(super) const ARCHIVES: Citation = discovery!("Archive Distribution", "archive-distribution");
pub(super) const HTTP: Citation = discovery!("HTTP Considerations", "http-considerations");
pub(super) const SECURITY: Citation = discovery!("Security Considerations", "security-considerations");
pub(super) const LEGACY: Citation = Citation {
    title: "Agent Skills Discovery v0.1.0",
    url: "https://github.com/cloudflare/agent-skills-discovery-rfc/blob/d9532a1/README.md",
};
pub(super) const SKILL_FORMAT: Citation =
    Citation { title: "Agent Skills specification", url: "https://agentskills.io/specification" };
pub(super) const SKILLS_OVER_MCP: Citation = Citation {
    title: "MCP Skills extension (SEP-2640)",
    url: "https://github.com/modelcontextprotocol/ext-skills/blob/2905a4c/specification/stable/skills.mdx",
};
pub(super) const ROBOTS: Citation =
    Citation { title: "RFC 9309, Robots Exclusion Protocol", url: "https://www.rfc-editor.org/rfc/rfc9309" };
