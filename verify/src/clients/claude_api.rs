//! An upload to the Claude Skills API, by its documented rules.

use super::install::{Instruction, Origin};
use super::model::{ClientModel, Verdict, accepts, rejects, uncertain};
use crate::model::Source;
use crate::rules::contents::SKILL_MD;
use crate::rules::examined::ExaminedSkill;
use crate::rules::frontmatter::{Frontmatter, FrontmatterError};
use crate::rules::name::{MAX_DESCRIPTION, name_problem};
use crate::rules::registry::{ARCHIVE_UNREADABLE, ARTIFACT_MISSING, BYTE_ORDER_MARK};
use crate::rules::wording::some_of;

pub(super) const MODEL: ClientModel = ClientModel {
    name: "Claude Skills API",
    version: "(as documented on 2026-08-22)",
    sources: &[Source::AgentSkills, Source::Skills, Source::Mcp],
    on_index: |offer| offer.entries.iter().map(|entry| upload(&entry.examined)).collect(),
    on_mcp: upload,
    install,
};

fn install(Origin { name, pull, .. }: &Origin) -> Option<Instruction> {
    Instruction::run(format!(
        "{} &&\ncurl https://api.anthropic.com/v1/skills -H \"x-api-key: $ANTHROPIC_API_KEY\" \
         -H 'anthropic-version: 2023-06-01' -F 'files[]=@{name}.zip'",
        pull.as_ref()?
    ))
}

const UPLOAD_KEYS: [&str; 6] = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
/// The documentation says "30 MB", which is one of these.
const UPLOAD_BYTES_DECIMAL: u64 = 30_000_000;
const UPLOAD_BYTES_BINARY: u64 = 30 << 20;

fn upload(examined: &ExaminedSkill) -> Verdict {
    let has_nothing = examined.finding_of(&ARTIFACT_MISSING).or(examined.finding_of(&ARCHIVE_UNREADABLE)).is_some();
    match &examined.frontmatter {
        None if has_nothing => rejects("There is no SKILL.md to upload."),
        None => uncertain("Its SKILL.md was not examined."),
        Some(Err(FrontmatterError::Missing | FrontmatterError::Unclosed)) => {
            rejects("Would be refused: SKILL.md has no frontmatter.")
        }
        Some(Err(FrontmatterError::Lacks(key))) => {
            rejects(format!("Would be refused: the frontmatter has no `{key}`."))
        }
        Some(Err(FrontmatterError::Yaml { .. })) => {
            uncertain("Its YAML is invalid, and whether uploads are repaired is undocumented.")
        }
        Some(Err(FrontmatterError::Utf16)) => {
            uncertain("SKILL.md is UTF-16, and which encodings are taken is undocumented.")
        }
        Some(Ok(frontmatter)) => match (refusal(frontmatter, examined), doubt(frontmatter, examined)) {
            (Some(reason), _) => rejects(format!("Would be refused: {reason}.")),
            (None, Some(reason)) => uncertain(format!("The documented rules do not settle it: {reason}.")),
            (None, None) => accepts("Meets the documented rules."),
        },
    }
}

fn first_that_applies<const N: usize>(reasons: [(bool, &str); N]) -> Option<String> {
    reasons.into_iter().find_map(|(applies, reason)| applies.then(|| reason.to_owned()))
}

fn refusal(Frontmatter { name, description, fields }: &Frontmatter, examined: &ExaminedSkill) -> Option<String> {
    let is_plain = name.len() <= 64 && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    let other_keys = Vec::from_iter(fields.keys().filter(|key| !UPLOAD_KEYS.contains(&key.as_str())));
    first_that_applies([
        (!is_plain, "a name has at most 64 lower-case letters, digits and hyphens"),
        (name.contains("anthropic") || name.contains("claude"), "a name may hold neither \"anthropic\" nor \"claude\""),
        (description.trim().chars().count() > MAX_DESCRIPTION, "the description has more than 1,024 characters"),
        (has_xml_tag(description), "the description holds an XML tag"),
        (!other_keys.is_empty(), &format!("the frontmatter may not have the key(s) {}", some_of(&other_keys))),
        (examined.contents.size() >= UPLOAD_BYTES_BINARY, "its files come to more than 30 MB"),
    ])
}

fn doubt(Frontmatter { name, description, fields }: &Frontmatter, examined: &ExaminedSkill) -> Option<String> {
    let files = &examined.contents.files;
    let is_short_text = |value: &serde_json::Value| value.as_str().is_some_and(|text| text.chars().count() <= 500);
    let is_text_map =
        |value: &serde_json::Value| value.as_object().is_some_and(|map| map.values().all(|v| v.is_string()));
    let is_usual = |byte: u8| byte.is_ascii_alphanumeric() || b"/._- ".contains(&byte);
    first_that_applies([
        (!examined.contents.is_complete, "not all of its files were seen"),
        (description.contains(['<', '>']), "the description holds < or >, which may count as an XML tag"),
        (name_problem(name).is_some(), "the name has a hyphen first, last or doubled"),
        (examined.contents.size() >= UPLOAD_BYTES_DECIMAL, "its files come to between 30 MB and 30 MiB"),
        (
            fields.get("compatibility").is_some_and(|value| !is_short_text(value)),
            "`compatibility` is no text of up to 500 characters",
        ),
        (fields.get("metadata").is_some_and(|value| !is_text_map(value)), "`metadata` is no map of text to text"),
        (examined.finding_of(&BYTE_ORDER_MARK).is_some(), "SKILL.md starts with a byte order mark"),
        (examined.contents.has_links, "it holds links"),
        (files.len() > 200, "it has more than 200 files"),
        (files.iter().any(|file| file.path.ends_with(&format!("/{SKILL_MD}"))), "it has more than one SKILL.md"),
        (files.iter().any(|file| !file.path.bytes().all(is_usual)), "a path has unusual characters"),
    ])
}

fn has_xml_tag(text: &str) -> bool {
    let opens_tag = |rest: &str| rest.strip_prefix('/').unwrap_or(rest).starts_with(|c: char| c.is_ascii_alphabetic());
    text.split('<').skip(1).any(|rest| opens_tag(rest) && rest.contains('>'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_needs_a_letter_and_both_brackets() {
        assert_eq!(
            ["use `<Form>`", "</a b>", "a < b > c", "<3 >", "x <y"].map(has_xml_tag),
            [true, true, false, false, false]
        );
    }
}
