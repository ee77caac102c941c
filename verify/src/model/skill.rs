//! One listed skill, and the files that it turned out to hold.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Client, Sha256, Source, words};

words! {
    pub enum DigestVerdict {
        Verified = "verified",
        Mismatch = "mismatch",
        /// No well-formed digest is declared.
        None = "none",
        Unchecked = "unchecked",
    }
}

words! {
    pub enum Acceptance {
        Accepts = "accepts",
        Rejects = "rejects",
        Uncertain = "uncertain",
    }
}

words! {
    /// A fact that a user may want to know before installing. Each is also a finding code. The set may grow.
    pub enum ExposureKind {
        Scripts = "scripts",
        AllowedTools = "allowed-tools",
        CrossOrigin = "cross-origin",
        MovingBranch = "moving-branch",
        HiddenUnicode = "hidden-unicode",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Exposure {
    pub kind: ExposureKind,
    /// The files, tools, origins, branch or code points concerned.
    pub detail: String,
}

/// One entry of an index or listing, usable or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Skill {
    /// As listed, so it may be invalid or repeated. At most 200 characters, with no NUL; empty if there is none.
    pub name: String,
    pub source: Source,
    pub digest: DigestVerdict,
    /// As listed, cut at 2,000 characters, with no NUL.
    pub description: Option<String>,
    /// The entry's `type`, as listed.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// Where the artifact is: a resolved URL, or an MCP resource's URI.
    pub url: Option<String>,
    /// The MCP endpoint that lists it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<String>,
    /// As listed, well-formed or not.
    pub declared_digest: Option<String>,
    /// Of the bytes served: the artifact, or SKILL.md where a skill is served file by file.
    pub actual_digest: Option<Sha256>,
    /// Identifies the skill's files, however they were packed. Null unless all were seen and none failed a digest.
    pub content: Option<Sha256>,
    pub exposes: Vec<Exposure>,
    pub clients: BTreeMap<Client, Acceptance>,
    pub client_reasons: BTreeMap<Client, String>,
}

/// All the files of one version of a skill.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Snapshot {
    /// Equal to the `content` of the skills that it belongs to.
    pub content: Sha256,
    /// Sorted by path.
    pub files: Vec<SkillFile>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SkillFile {
    /// Relative to the skill's root, with no NUL.
    pub path: String,
    pub sha256: Sha256,
    pub size: u64,
    pub executable: bool,
    /// The content, if it is UTF-8 and small enough to keep for reading and comparing.
    pub text: Option<Bytes>,
}

impl Snapshot {
    pub(crate) fn new(mut files: Vec<SkillFile>) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let manifest: String = files.iter().map(|file| format!("{}\0{}\n", file.path, file.sha256.hex())).collect();
        Self { content: Sha256::of(manifest), files }
    }
}
