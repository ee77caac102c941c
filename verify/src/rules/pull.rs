//! Takes one skill out of the evidence, if its bytes can be trusted to be the declared ones.

use std::io::{Seek, Write};

use super::archive::repack;
use super::contents::SKILL_MD;
use super::frontmatter;
use super::name::name_problem;
use super::skill_bytes::{bodies_of, bytes_of};
use super::wording::{quote, some_of};
use crate::model::{
    DigestVerdict, Evidence, Files, Report, Severity, Sha256, Skill, Snapshot, Source, as_skills_cli_writes,
    computed_hash, legacy_digest,
};

#[derive(Debug, thiserror::Error)]
pub enum PullError {
    #[error("it lists no skill of that name; it has {0}")]
    NotListed(String),
    #[error("we could not tell. {0}")]
    Unobserved(String),
    #[error("it declares no digest, so its bytes cannot be verified; --unverified takes them as they are")]
    NoDigest,
    #[error("{0}")]
    Refused(String),
    #[error("it is not the version that was reviewed. The content digest of what is served is {0}")]
    OtherVersion(Sha256),
    #[error("that digest covers only part of it. Once you have reviewed all that is served, pass {0}")]
    PartlyCovered(Sha256),
}

/// What vouches for a skill's bytes. A digest that the site declares must be met in every case.
#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    DeclaredDigest,
    /// A digest that the user gave, of all the skill's files.
    Reviewed(Sha256),
    Nothing,
}

fn confirm_version(skill: &Skill, snapshot: &Snapshot, files: Files, reviewed: Sha256) -> Result<(), PullError> {
    let (is_artifact, files) = (skill.actual_digest == Some(reviewed), as_skills_cli_writes(files));
    match () {
        () if [snapshot.content, snapshot.id, legacy_digest(&files)].contains(&reviewed) => Ok(()),
        () if is_artifact && skill.supporting_files.is_none() => Ok(()),
        // A lock's `computedHash` skips some folders, and does not say where one file ends and the next begins.
        () if is_artifact || computed_hash(&files) == reviewed => Err(PullError::PartlyCovered(snapshot.content)),
        () => Err(PullError::OtherVersion(snapshot.content)),
    }
}

/// Writes the first skill listed under `name` as a zip with one enclosing folder, and returns its entry.
/// A later entry of that name, such as the legacy one, never stands in for one that fails.
pub fn pull<'a>(
    evidence: &Evidence,
    report: &'a Report,
    snapshots: &[Snapshot],
    name: &str,
    trust: Trust,
    output: impl Write + Seek,
) -> Result<&'a Skill, PullError> {
    let names = Vec::from_iter(report.skills.iter().map(|skill| &skill.name));
    let listed = || if names.is_empty() { format!("none, and is {}", report.status) } else { some_of(&names) };
    let unseen = report.findings.iter().find(|f| f.severity == Severity::Unobserved && f.skill.is_none());
    let unseen = unseen.map(|f| PullError::Unobserved(f.message.clone()));
    let Some(skill) = report.skills.iter().find(|skill| skill.name == name) else {
        return Err(unseen.unwrap_or_else(|| PullError::NotListed(listed())));
    };
    let refusal = || {
        let mut findings =
            report.findings.iter().filter(|f| f.source == skill.source && f.skill.as_deref() == Some(name));
        let reason =
            findings.clone().find(|f| f.cause.is_some()).or_else(|| findings.find(|f| f.severity != Severity::Warning));
        match reason {
            Some(f) if f.severity == Severity::Unobserved => PullError::Unobserved(f.message.clone()),
            _ => PullError::Refused(
                reason.map_or("not all of its files could be read".to_owned(), |f| f.message.clone()),
            ),
        }
    };
    let snapshot = snapshots.iter().find(|snapshot| Some(snapshot.id) == skill.snapshot);
    let snapshot = snapshot.filter(|_| skill.content.is_some()).ok_or_else(refusal)?;
    match skill.digest {
        DigestVerdict::Verified => {}
        DigestVerdict::None if trust != Trust::DeclaredDigest => {}
        DigestVerdict::None => return Err(PullError::NoDigest),
        _ => return Err(refusal()),
    }
    let skill_md = snapshot.files.iter().find(|file| file.path == SKILL_MD).and_then(|file| file.text.as_ref());
    let folder = skill_md.and_then(|text| frontmatter::read(text).ok()).ok_or_else(refusal)?.name;
    if let Some(problem) = name_problem(&folder) {
        return Err(PullError::Refused(format!("its name {} {problem}", quote(&folder))));
    }
    let bytes = bytes_of(&bodies_of(evidence), skill, snapshot).ok_or_else(refusal)?;
    if let Trust::Reviewed(reviewed) = trust {
        let files = bytes.files(evidence.limits).map_err(PullError::Refused)?;
        // The old path may lag behind a current index that we could not read.
        let doubt = unseen.filter(|_| skill.source == Source::Skills && !report.status.is_conclusive());
        confirm_version(skill, snapshot, files, reviewed).map_err(|error| doubt.unwrap_or(error))?;
    }
    repack(&bytes, &folder, output).map_err(PullError::Refused)?;
    Ok(skill)
}
