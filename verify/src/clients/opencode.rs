//! OpenCode, which installs from a v0.1.0 index that its user names.

use super::install::{Instruction, Origin};
use super::model::*;
use crate::model::{Body, Format, Severity, Source};
use crate::rules::cache::FileCache;
use crate::rules::contents::SKILL_MD;
use crate::rules::frontmatter::{FrontmatterError, between_fences, fields_of, text_of};
use crate::rules::registry::{ARTIFACT_MISSING, REDIRECT_BASE};
use crate::rules::well_known::{Document, Entry, JudgedEntry};

pub(super) const MODEL: ClientModel = ClientModel {
    name: "OpenCode",
    version: "1.19.6",
    sources: &[Source::Skills],
    on_index,
    on_mcp: has_no_mcp,
    install,
};

fn install(origin: &Origin) -> Option<Instruction> {
    let settings = serde_json::json!({"skills": {"urls": [origin.index?.strip_suffix("index.json")?]}});
    Some(Instruction {
        lead: "Add this to opencode.json, which loads every skill of the index:",
        text: settings.to_string(),
    })
}

fn on_index(IndexInput { document, entries, cache, .. }: &IndexInput) -> Vec<Verdict> {
    let dropped = match document.entries.iter().position(|entry| !has_the_shape(entry)) {
        None => None,
        Some(_) if document.entries.iter().all(|entry| entry.paths().is_none()) => {
            Some(rejects("It reads only entries whose `files` lists paths, as in v0.1.0."))
        }
        Some(position) => Some(rejects(format!(
            "It drops the whole index, because entry {} does not have text for `name`, for each of `files` and for any `version`.",
            position + 1
        ))),
    };
    let outcome = |(entry, judged)| dropped.clone().unwrap_or_else(|| on_entry(document, entry, judged, cache));
    document.entries.iter().zip(*entries).map(outcome).collect()
}

fn has_the_shape(entry: &Entry) -> bool {
    entry.text("name").is_some()
        && entry.paths().is_some()
        && (entry.text("version").is_some() || !entry.has("version"))
}

fn on_entry(document: &Document, entry: &Entry, judged: &JudgedEntry, cache: &FileCache) -> Verdict {
    if !entry.paths().unwrap_or_default().iter().any(|path| path == SKILL_MD) {
        return rejects("It skips an entry whose `files` lacks \"SKILL.md\".");
    }
    if document.format != Format::Legacy || !lists_skill_md(judged) {
        return uncertain("It would read the paths in `files`, and we examined no SKILL.md among them.");
    }
    let examined = &judged.examined;
    if examined.finding_of(&REDIRECT_BASE).is_some() {
        return uncertain("The index's redirect gives its files two possible places.");
    }
    // It takes a skill that has a `version` whole or not at all. Of any other it needs only SKILL.md.
    let needs_all = entry.has("version");
    let first = judged.files[0].url.as_str();
    let mut about_needed =
        examined.findings.iter().filter(|finding| needs_all || finding.url.as_deref() == Some(first));
    if let Some(missing) = about_needed.clone().find(|finding| finding.is(&ARTIFACT_MISSING)) {
        return rejects(&missing.message);
    }
    if let Some(unobserved) = about_needed.find(|finding| finding.severity == Severity::Unobserved) {
        return uncertain(&unobserved.message);
    }
    let is_loadable = |body: &Body| cache.get(body.sha256, "opencode", || has_loadable_keys(&body.bytes));
    match &examined.frontmatter {
        None | Some(Err(FrontmatterError::Missing | FrontmatterError::Utf16)) => {
            rejects("It skips a SKILL.md with no frontmatter.")
        }
        Some(Err(FrontmatterError::Unclosed | FrontmatterError::Yaml { .. })) => {
            uncertain("It repairs some faults in frontmatter, such as a colon in a value that is not in quotes.")
        }
        Some(Err(FrontmatterError::Lacks(_))) if !examined.contents.skill_md.as_ref().is_some_and(is_loadable) => {
            rejects("It skips a SKILL.md whose `name`, or whose `description` if it has one, is not text.")
        }
        _ if !document.is_read_whole() => {
            uncertain("One bad entry makes it drop the index, and we did not read them all.")
        }
        _ if needs_all && !examined.contents.is_complete => {
            uncertain("It needs every file, and we did not see them all.")
        }
        _ => accepts("It downloads the listed files, and checks no digest."),
    }
}

fn has_loadable_keys(skill_md: &[u8]) -> bool {
    let text = text_of(skill_md);
    between_fences(&text).and_then(|(yaml, _)| fields_of(yaml)).is_ok_and(|fields| {
        fields.get("name").is_some_and(|name| name.is_string())
            && fields.get("description").is_none_or(|text| text.is_string())
    })
}
