//! Takes one skill out of the evidence, if its bytes can be trusted to be the declared ones.

use std::collections::HashMap;
use std::io::{Seek, Write};

use super::ArchiveFormat;
use super::archive::{SkillBytes, repack};
use super::contents::SKILL_MD;
use super::frontmatter;
use super::mcp::reply;
use super::name::name_problem;
use super::wording::{quote, some_of};
use crate::model::{DigestVerdict, Evidence, Report, Severity, Sha256, Skill, Snapshot};

#[derive(Debug, thiserror::Error)]
pub enum PullError {
    #[error("it lists no skill of that name; it has {0}")]
    NotListed(String),
    #[error("we could not tell whether it has one. {0}")]
    Unobserved(String),
    #[error("it declares no digest, so its bytes cannot be verified; --unverified takes them as they are")]
    NoDigest,
    #[error("{0}")]
    Refused(String),
    #[error("it is not the version that was reviewed. The digest of what is served is {0}")]
    OtherVersion(Sha256),
    #[error(
        "that digest covers only part of it: SKILL.md alone, or its files but not which are executable. \
         Once you have reviewed all that is served, pass {0}"
    )]
    PartlyCovered(Sha256),
}

/// Passes if `reviewed` is the skill's `snapshot`, or the digest of an artifact that is the whole skill.
pub fn confirm_version(skill: &Skill, reviewed: Sha256) -> Result<(), PullError> {
    let snapshot = skill.snapshot.ok_or_else(|| PullError::Refused("not all of its files could be read".to_owned()))?;
    let is_artifact = skill.actual_digest == Some(reviewed);
    match () {
        () if snapshot == reviewed || is_artifact && skill.supporting_files.is_none() => Ok(()),
        () if is_artifact || skill.content == Some(reviewed) => Err(PullError::PartlyCovered(snapshot)),
        () => Err(PullError::OtherVersion(snapshot)),
    }
}

/// Writes the first skill listed under `name` as a zip with one enclosing folder, and returns its entry.
/// A later entry of that name, such as the legacy one, never stands in for one that fails.
pub fn pull<'a>(
    evidence: &Evidence,
    report: &'a Report,
    snapshots: &[Snapshot],
    name: &str,
    needs_digest: bool,
    output: impl Write + Seek,
) -> Result<&'a Skill, PullError> {
    let names = Vec::from_iter(report.skills.iter().map(|skill| &skill.name));
    let listed = || if names.is_empty() { format!("none, and is {}", report.status) } else { some_of(&names) };
    let skill = report.skills.iter().find(|skill| skill.name == name).ok_or_else(|| {
        let unobserved = report.findings.iter().find(|f| f.severity == Severity::Unobserved && f.skill.is_none());
        unobserved.map_or_else(|| PullError::NotListed(listed()), |f| PullError::Unobserved(f.message.clone()))
    })?;
    let refusal = || {
        let mut findings =
            report.findings.iter().filter(|f| f.source == skill.source && f.skill.as_deref() == Some(name));
        let reason =
            findings.clone().find(|f| f.cause.is_some()).or_else(|| findings.find(|f| f.severity != Severity::Warning));
        PullError::Refused(reason.map_or("not all of its files could be read".to_owned(), |f| f.message.clone()))
    };
    let snapshot = snapshots.iter().find(|snapshot| Some(snapshot.id) == skill.snapshot);
    let snapshot = snapshot.filter(|_| skill.content.is_some()).ok_or_else(refusal)?;
    match skill.digest {
        DigestVerdict::Verified => {}
        DigestVerdict::None if !needs_digest => {}
        DigestVerdict::None => return Err(PullError::NoDigest),
        _ => return Err(refusal()),
    }
    let skill_md = snapshot.files.iter().find(|file| file.path == SKILL_MD).and_then(|file| file.text.as_ref());
    let folder = skill_md.and_then(|text| frontmatter::read(text).ok()).ok_or_else(refusal)?.name;
    if let Some(problem) = name_problem(&folder) {
        return Err(PullError::Refused(format!("its name {} {problem}", quote(&folder))));
    }
    repack(&bytes_of(evidence, skill, snapshot).ok_or_else(refusal)?, &folder, output).map_err(PullError::Refused)?;
    Ok(skill)
}

/// Finds the bytes by their digests, so that nothing but what was verified can be written.
fn bytes_of(evidence: &Evidence, skill: &Skill, snapshot: &Snapshot) -> Option<SkillBytes> {
    let calls = evidence.mcp.iter().flat_map(|mcp| &mcp.conversations).flat_map(|talk| talk.calls_of("resources/read"));
    let read_over_mcp = calls.filter_map(|call| reply(&call.fetch).content(call.uri.as_ref()?));
    let bodies: HashMap<_, _> =
        evidence.bodies().cloned().chain(read_over_mcp).map(|body| (body.sha256, body)).collect();
    let artifact = bodies.get(&skill.actual_digest?)?;
    if ArchiveFormat::of(&artifact.bytes).is_some() {
        return Some(SkillBytes::Archive(artifact.clone()));
    }
    let files = snapshot.files.iter().map(|file| Some((file.path.clone(), bodies.get(&file.sha256)?.clone())));
    files.collect::<Option<_>>().map(SkillBytes::Files)
}
