//! Finds all of a skill's bytes in the evidence again. A snapshot keeps only its small texts.

use std::collections::HashMap;

use super::mcp::reply;
use super::{ArchiveFormat, unpack};
use crate::model::{
    Body, Evidence, Files, Limits, Report, Sha256, Skill, Snapshot, as_skills_cli_writes, computed_hash, legacy_digest,
};

/// npm `skills` refuses an archive that unpacks to more.
const MAX_INSTALLED_BYTES: u64 = 50 << 20;

pub enum SkillBytes {
    Archive(Body),
    Files(Vec<(String, Body)>),
}

impl SkillBytes {
    /// The `computedHash` and the legacy `wellKnownDigest` that npm `skills` would record for these files.
    pub fn lock_hashes(&self) -> Option<[Sha256; 2]> {
        let limits = Limits { unpacked_bytes: MAX_INSTALLED_BYTES, ..Limits::default() };
        let files = as_skills_cli_writes(self.files(limits).ok()?);
        Some([computed_hash(&files), legacy_digest(&files)])
    }

    /// The error says why they cannot be had.
    pub(super) fn files(&self, limits: Limits) -> Result<Files, String> {
        match self {
            Self::Archive(body) => unpack(&body.bytes, limits),
            Self::Files(files) => Ok(files.iter().map(|(path, body)| (path.clone(), body.bytes.clone())).collect()),
        }
    }
}

/// The bytes behind each of these snapshots of `report`.
pub fn snapshot_bytes<'a>(
    evidence: &Evidence,
    report: &Report,
    snapshots: &[&'a Snapshot],
) -> Vec<(&'a Snapshot, SkillBytes)> {
    if snapshots.is_empty() {
        return Vec::new();
    }
    let bodies = bodies_of(evidence);
    let skills: HashMap<_, _> = report.skills.iter().filter_map(|skill| Some((skill.snapshot?, skill))).collect();
    let with_bytes =
        |&snapshot: &&'a Snapshot| Some((snapshot, bytes_of(&bodies, skills.get(&snapshot.id)?, snapshot)?));
    snapshots.iter().filter_map(with_bytes).collect()
}

/// By digest, with the files that were read over MCP.
pub(super) fn bodies_of(evidence: &Evidence) -> HashMap<Sha256, Body> {
    let calls = evidence.mcp.iter().flat_map(|mcp| &mcp.conversations).flat_map(|talk| talk.calls_of("resources/read"));
    let read_over_mcp = calls.filter_map(|call| reply(&call.fetch).content(call.uri.as_ref()?));
    evidence.bodies().cloned().chain(read_over_mcp).map(|body| (body.sha256, body)).collect()
}

/// Finds the bytes by their digests, so that they are the ones that were verified.
pub(super) fn bytes_of(bodies: &HashMap<Sha256, Body>, skill: &Skill, snapshot: &Snapshot) -> Option<SkillBytes> {
    let artifact = bodies.get(&skill.actual_digest?)?;
    if ArchiveFormat::of(&artifact.bytes).is_some() {
        return Some(SkillBytes::Archive(artifact.clone()));
    }
    let files = snapshot.files.iter().map(|file| Some((file.path.clone(), bodies.get(&file.sha256)?.clone())));
    files.collect::<Option<_>>().map(SkillBytes::Files)
}
