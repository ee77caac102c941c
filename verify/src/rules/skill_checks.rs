//! The rules on what is inside a skill, which are the same on every channel.

use super::cache::{FileCache, ITEM_BYTES};
use super::contents::SKILL_MD;
use super::encoding::{self, EncodingFault};
use super::examined::ExaminedSkill;
use super::frontmatter::{FrontmatterError, between_fences, broken_rules, finish_fixes, misread_values, text_of};
use super::registry::NOT_UTF8;
use super::{portability, references, secrets};
use crate::model::Snapshot;
use crate::model::{Body, Finding};

/// `url` is where SKILL.md came from. `how_to_ship` says how to add a file to a skill that is published this way.
pub(super) fn check(examined: &mut ExaminedSkill, url: &str, how_to_ship: &str, cache: &FileCache) {
    for finding in findings(examined, how_to_ship, cache) {
        examined.report(finding.at(url));
    }
}

fn findings(examined: &ExaminedSkill, how_to_ship: &str, cache: &FileCache) -> Vec<Finding> {
    let contents = &examined.contents;
    let side_files = Vec::from_iter(contents.damaged.iter().filter(|(path, _)| path != SKILL_MD).cloned());
    let mut findings = encoding::findings(&side_files);
    findings.extend(secrets::finding(&contents.files));
    findings.extend(portability::check_files(&contents.files));
    let Some(Body { sha256, bytes: skill_md }) =
        contents.skill_md.as_ref().filter(|_| !matches!(examined.frontmatter, Some(Err(FrontmatterError::Utf16))))
    else {
        return findings;
    };
    if let Some(EncodingFault::NotUtf8(line)) = encoding::damage(SKILL_MD, skill_md, skill_md.len() as u64) {
        findings.insert(0, NOT_UTF8.finding(format!("SKILL.md is not UTF-8, first on line {line}.")).on_line(line));
    }
    let text = text_of(skill_md);
    let (yaml, body) = between_fences(&text).unwrap_or(("", &text));
    if let Some(frontmatter) = examined.usable_frontmatter() {
        let mut in_fields = broken_rules(frontmatter, yaml, &examined.skill.name);
        in_fields.extend(misread_values(yaml, examined.skill.description.as_deref().unwrap_or_default()));
        finish_fixes(&mut in_fields);
        findings.extend(in_fields);
    }
    findings.extend(portability::assumed_install_path(&text, &examined.skill.name, &contents.files));
    // A file that is listed, but was not seen, has a finding of its own.
    if contents.is_complete {
        let mentions = || cache.get_large(*sha256, "", || references::mentions(body), |all| all.len() * ITEM_BYTES);
        let check = || references::check(&text, body, &mentions(), contents, how_to_ship);
        let shipped = format!("{} {} {how_to_ship}", Snapshot::new(contents.files.clone()).id, contents.is_archive);
        findings.extend(cache.get(*sha256, &shipped, check));
    }
    findings
}
