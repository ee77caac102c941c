//! What to probe for, and how much to read.

use serde::{Deserialize, Serialize};

use super::words;

const MIB: u64 = 1 << 20;

words! {
    pub enum Channel {
        WellKnown = "well-known",
        Mcp = "mcp",
    }
}

/// What a probe does. A scan stores its plan, so that every worker probes alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Plan {
    pub channels: Vec<Channel>,
    /// The labels tried in front of an organisation's domain, such as `docs`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subdomains: Vec<String>,
    /// The base paths tried at its root, such as `/docs`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    pub limits: Limits,
    pub obey_robots: bool,
    /// Whether to look near the well-known paths when they have no index. It costs a dozen requests, so no scan does.
    #[serde(skip)]
    pub looks_nearby: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            channels: Channel::ALL.to_vec(),
            subdomains: Vec::new(),
            paths: Vec::new(),
            limits: Limits::default(),
            obey_robots: true,
            looks_nearby: false,
        }
    }
}

impl Plan {
    /// The same plan for a check that a stranger asked for, which must not be a way to flood a third party.
    pub fn for_stranger(mut self) -> Self {
        self.limits.foreign_requests = Some(50);
        self.obey_robots = true;
        self
    }
}

/// Our own limits. Meeting one is never the site's error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Limits {
    pub index_bytes: u64,
    pub skill_bytes: u64,
    pub archive_bytes: u64,
    pub unpacked_bytes: u64,
    pub archive_members: usize,
    pub entries: usize,
    pub redirects: usize,
    /// All the bodies kept from one target.
    pub site_bytes: u64,
    /// Files read from one MCP server.
    pub mcp_reads: usize,
    /// Artifacts and MCP messages asked of origins other than the target's.
    pub foreign_requests: Option<usize>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            index_bytes: 8 * MIB,
            skill_bytes: 4 * MIB,
            archive_bytes: 64 * MIB,
            unpacked_bytes: 256 * MIB,
            archive_members: 10_000,
            entries: 2_000,
            redirects: 10,
            site_bytes: 256 * MIB,
            mcp_reads: 200,
            foreign_requests: None,
        }
    }
}
