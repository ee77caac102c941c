//! The verdict on one target. It holds no time and nothing volatile, so an unchanged site gives an equal report.

use serde::{Deserialize, Serialize};

use super::{Acceptance, Client, Finding, OtherPlace, Severity, Sha256, Skill, Source, Target, UndefinedField, words};

words! {
    /// The verdict on the well-known channel. The set may grow.
    #[derive(Default)]
    pub enum Status {
        Valid = "valid",
        Unverified = "unverified",
        Broken = "broken",
        Legacy = "legacy",
        Empty = "empty",
        Absent = "absent",
        Blocked = "blocked",
        Unreachable = "unreachable",
        #[default]
        NotProbed = "not-probed",
    }
}

impl Status {
    /// Whether we could tell if an index is published.
    pub const fn is_conclusive(self) -> bool {
        self.is_publishing() || matches!(self, Self::Absent)
    }

    pub const fn is_publishing(self) -> bool {
        self.is_well_formed() || matches!(self, Self::Broken)
    }

    /// Whether an index is published and has no error.
    pub const fn is_well_formed(self) -> bool {
        matches!(self, Self::Valid | Self::Unverified | Self::Legacy | Self::Empty)
    }

    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Valid => "The index has no error, and every skill matches its digest.",
            Self::Unverified => "The index has no error, but we could not fetch some of its files.",
            Self::Broken => "An index is published, and has an error.",
            Self::Legacy => "The index has no error, but is in the old v0.1.0 format, which has no digests.",
            Self::Empty => "A well-formed index that lists no skills.",
            Self::Absent => "The site answered, and has no index.",
            Self::Blocked => "We were not allowed to look, so we could not tell.",
            Self::Unreachable => "We got no usable answer, so we could not tell.",
            Self::NotProbed => "We looked only for skills over MCP, and not for an index.",
        }
    }
}

words! {
    /// The format in which an index was read.
    pub enum Format {
        Current = "v0.2.0",
        Legacy = "v0.1.0",
        FebruaryDraft = "february-draft",
    }
}

words! {
    pub enum EndpointStatus {
        ServesSkills = "serves-skills",
        /// It answered, and listed none.
        NoSkills = "no-skills",
        /// It wants a sign-in, so its skills are unknown.
        AuthRequired = "auth-required",
        Unreachable = "unreachable",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Report {
    pub target: Target,
    pub status: Status,
    /// The most severe first.
    pub findings: Vec<Finding>,
    pub skills: Vec<Skill>,
    /// The indexes found, the current path's first.
    pub indexes: Vec<Index>,
    pub mcp: Vec<Endpoint>,
    /// Whether we could tell if the target serves skills over MCP; null if we did not look.
    pub mcp_conclusive: Option<bool>,
    /// The platform that generated the index, where it left a reliable mark.
    pub platform: Option<String>,
    /// The documentation platform that serves the index, by its CNAME. The site's owner may have written the index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hosted_on: Option<String>,
    /// Other targets whose indexes the site links to.
    pub links: Vec<Target>,
    /// The organisation's other places that have an index. A scan adds these when it ends.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elsewhere: Vec<OtherPlace>,
    /// The guessed places of which we could not tell whether they have an index.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unseen_places: Vec<Target>,
    /// The fields of its indexes and frontmatter that no specification defines, by place and name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undefined_fields: Vec<UndefinedField>,
    pub correction: Option<Correction>,
    pub requests: Vec<Request>,
}

impl Report {
    /// The index that decided the status.
    pub fn deciding_index(&self) -> Option<&Index> {
        self.indexes.iter().find(|index| index.decides_status)
    }

    /// Whether the site publishes an index, and the `skills` command can install at least one skill from it.
    pub fn is_installable(&self) -> bool {
        self.status.is_publishing()
            && self.skills.iter().any(|skill| skill.clients.get(&Client::SkillsCli) == Some(&Acceptance::Accepts))
    }

    pub fn serves_mcp_skills(&self) -> bool {
        self.mcp.iter().any(|endpoint| endpoint.status == EndpointStatus::ServesSkills)
    }

    pub fn has_mcp_error(&self) -> bool {
        self.findings.iter().any(|finding| finding.source == Source::Mcp && finding.severity == Severity::Error)
    }

    /// Whether it offers skills on any channel. Only such targets' evidence is worth keeping.
    pub fn is_publisher(&self) -> bool {
        !self.indexes.is_empty() || self.serves_mcp_skills()
    }

    /// Takes over what `earlier` says of other places, which no evidence of this one can tell.
    pub fn keep_places_of(&mut self, earlier: &Self) {
        (self.elsewhere, self.unseen_places) = (earlier.elsewhere.clone(), earlier.unseen_places.clone());
    }

    pub fn has(&self, severity: Severity) -> bool {
        self.findings.iter().any(|finding| finding.severity == severity)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Index {
    pub source: Source,
    /// After redirects.
    pub url: String,
    /// Null if it could not be read at all.
    pub format: Option<Format>,
    pub sha256: Sha256,
    pub entries: usize,
    pub decides_status: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Endpoint {
    pub endpoint: String,
    pub status: EndpointStatus,
    /// The protocol version spoken.
    pub protocol: Option<String>,
    /// How it serves skills: `sep-2640`, `experimental`, `fastmcp-manifest`, `draft` or `plain-resources`. The set may grow.
    pub dialect: Option<String>,
    /// The card or catalog that named it.
    pub found_in: Option<String>,
}

/// An `index.json` to serve in place of the one we found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Correction {
    /// Where to serve it.
    pub url: String,
    /// The whole file.
    pub index_json: String,
    /// What was changed.
    pub changes: Vec<String>,
    /// What the file cannot mend, and what to confirm before serving it.
    pub needs_a_person: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Request {
    pub method: String,
    pub url: String,
    /// The JSON-RPC method, for a message to an MCP endpoint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rpc: Option<String>,
    pub redirects: Vec<Redirect>,
    /// Of the last answer; null if none came.
    pub status: Option<u16>,
    pub content_type: Option<String>,
    /// The finding code that says why no usable answer came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Redirect {
    pub status: u16,
    pub to: String,
}
