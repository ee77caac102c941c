//! What the rules say of a skill's files that come with no index, as an installed copy does.

use super::archive::is_macos_by_product;
use super::budget::Budget;
use super::contents::Contents;
use super::examined::ExaminedSkill;
use super::secrets::redact;
use crate::model::{Body, Exposure, Files, Limits, Sha256, SkillFile, Snapshot};

pub(crate) fn exposures_of(files: &Files) -> Vec<Exposure> {
    let (mut contents, mut budget) = (Contents::default(), Budget::new(Limits::default()));
    files.iter().for_each(|(path, bytes)| contents.add(path, &Body::new(bytes.clone()), &budget.cache));
    let mut examined = ExaminedSkill::default();
    examined.take(contents, "", &mut budget);
    redact(&mut examined.skill, &mut []);
    examined.skill.exposes
}

/// The `content` that a report gives a skill with these files.
pub(crate) fn content_digest(files: &Files) -> Sha256 {
    let files = files.iter().filter(|(path, bytes)| !is_macos_by_product(path, false, bytes));
    let files = files.map(|(path, bytes)| SkillFile {
        path: path.clone(),
        sha256: Sha256::of(bytes),
        size: bytes.len() as u64,
        executable: false,
        text: None,
        secret: None,
    });
    Snapshot::new(files.collect()).content
}
