//! One listed skill, and the files that it turned out to hold.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Client, Sha256, Source, words};

words! {
    #[derive(Default)]
    pub enum DigestVerdict {
        Verified = "verified",
        Mismatch = "mismatch",
        /// No well-formed digest is declared.
        #[default]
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

impl Acceptance {
    /// The best is the least.
    pub fn rank(self) -> impl Ord {
        (self != Self::Accepts, self == Self::Rejects)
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
        DownloadToShell = "download-to-shell",
        NetworkHosts = "network-hosts",
        CredentialPaths = "credential-paths",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Exposure {
    pub kind: ExposureKind,
    /// The first few of the files, tools, origins, code points, commands, hosts or paths concerned.
    pub detail: String,
    /// Each of them, sorted, and where it first stands. A very long list is cut short.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<ExposedItem>,
    /// How many there are in all. A report of ruleset 1 has neither this nor `items`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ExposedItem {
    pub value: String,
    /// The skill's file that holds it, unless it comes from the index or listing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// From 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

impl std::fmt::Display for ExposedItem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.file.as_ref().zip(self.line) {
            Some((file, line)) => write!(f, "{} ({file}:{line})", self.value),
            None => f.write_str(&self.value),
        }
    }
}

/// One entry of an index or listing, usable or not.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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
    /// The digest to pin and to compare. It identifies the skill's files, however they were packed or installed. Null
    /// unless all were seen and none failed a digest.
    pub content: Option<Sha256>,
    /// Identifies the files as they were served, and which are executable, even if they fail a digest or some are
    /// missing. Absent if any could not be observed. Equal to `content` for a sound skill with no executable file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Sha256>,
    /// As `snapshot`, but without SKILL.md. Only for a skill that is served as several files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supporting_files: Option<Sha256>,
    pub exposes: Vec<Exposure>,
    pub clients: BTreeMap<Client, Acceptance>,
    pub client_reasons: BTreeMap<Client, String>,
}

/// All the files of one version of a skill.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// Equal to the `snapshot` of the skills that it belongs to.
    pub id: Sha256,
    /// Equal to the `content` of the skills that it belongs to, if they have one.
    pub content: Sha256,
    /// Sorted by path.
    pub files: Vec<SkillFile>,
}

#[derive(Clone, Debug)]
pub struct SkillFile {
    /// Relative to the skill's root, with no NUL.
    pub path: String,
    pub sha256: Sha256,
    pub size: u64,
    pub executable: bool,
    /// The content, if it is a text that is small enough to keep.
    pub(crate) text: Option<Bytes>,
    pub(crate) secret: Option<Secret>,
}

/// What makes a file private. It never holds the value itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Secret {
    /// Such as "a private key".
    pub(crate) kind: &'static str,
    /// `None` if the file is private as a whole.
    pub(crate) line: Option<u32>,
}

impl SkillFile {
    /// The content to store, search and show, unless it is private. [`decode_text`](super::decode_text) reads it.
    pub fn kept_bytes(&self) -> Option<&Bytes> {
        self.text.as_ref().filter(|_| self.secret.is_none())
    }
}

impl Snapshot {
    pub(crate) fn new(mut files: Vec<SkillFile>) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self { id: manifest_digest(&files, true), content: manifest_digest(&files, false), files }
    }

    /// Identifies its files other than the one at `path`.
    pub(crate) fn id_without(&self, path: &str) -> Sha256 {
        manifest_digest(self.files.iter().filter(|file| file.path != path), true)
    }
}

fn manifest_digest<'a>(files: impl IntoIterator<Item = &'a SkillFile>, with_modes: bool) -> Sha256 {
    let line = |file: &SkillFile| {
        format!("{}\0{}{}\n", file.path, file.sha256.hex(), if with_modes && file.executable { " x" } else { "" })
    };
    Sha256::of(String::from_iter(files.into_iter().map(line)))
}
