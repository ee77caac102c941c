//! The `skills` command from npm, which most people install skills with.

use serde_json::Value;

use super::model::*;
use crate::model::{Acceptance, Format, Severity, Source};
use crate::rules::Container;
use crate::rules::contents::SKILL_MD;
use crate::rules::examined::ExaminedSkill;
use crate::rules::name::{MAX_DESCRIPTION, name_problem};
use crate::rules::registry::{ARTIFACT_MEDIA_TYPE, REDIRECT_BASE};
use crate::rules::well_known::{Entry, JudgedEntry, files_of};

pub(super) const MODEL: ClientModel = ClientModel {
    title: "npm skills 1.7.4",
    sources: &[Source::AgentSkills, Source::Skills],
    on_index,
    on_mcp: has_no_mcp,
};

const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 50 << 20;

fn on_index(Offer { document, entries, at_current_path }: &Offer) -> Vec<Ruling> {
    let dropped = match document.format {
        _ if document.has_known_schema() => None,
        _ if document.top.contains_key("$schema") => Some("It drops an index whose $schema it does not know."),
        Format::Legacy if !document.entries.iter().all(is_usable_legacy_entry) => {
            Some("It drops a whole v0.1.0 index that has one bad entry.")
        }
        Format::Legacy => None,
        _ => Some("It reads an index without $schema as v0.1.0, which this one is not."),
    };
    let ruling = |(entry, judged)| {
        let ruling = dropped.map_or_else(|| on_entry(entry, judged, document.format), rejects);
        // It turns to the old path only when the current one gives it nothing.
        match (ruling.0, at_current_path) {
            (Acceptance::Accepts, Acceptance::Accepts) => {
                rejects("It installs from the current index, and never reaches this one.")
            }
            (Acceptance::Accepts, Acceptance::Uncertain) => {
                uncertain("It reads this index only if the current one gives it nothing, which we could not tell.")
            }
            _ => ruling,
        }
    };
    document.entries.iter().zip(*entries).map(ruling).collect()
}

/// Its test is not the specification's: any length of description passes, and `..` fails even inside a name.
fn is_usable_legacy_entry(entry: &Entry) -> bool {
    let paths = files_of(entry);
    let is_safe =
        |path: &str| !path.is_empty() && !path.starts_with(['/', '\\']) && !path.contains("..") && !path.contains('\0');
    entry.text("name").is_some_and(|name| name_problem(&name).is_none())
        && entry.text("description").is_some_and(|description| !description.is_empty())
        && paths.iter().all(|file| file.as_ref().is_some_and(|(path, _)| is_safe(path)))
        && paths.iter().flatten().any(|(path, _)| path.eq_ignore_ascii_case(SKILL_MD))
}

fn on_entry(entry: &Entry, judged: &JudgedEntry, format: Format) -> Ruling {
    let examined = &judged.examined;
    if format == Format::Legacy && !lists_skill_md(judged) {
        return uncertain("It asks for SKILL.md however `files` spells it, and we did not.");
    }
    if format != Format::Legacy
        && entry.text("description").is_some_and(|text| text.encode_utf16().count() > MAX_DESCRIPTION)
    {
        return rejects("It counts a description in UTF-16 units, and this one has more than 1,024.");
    }
    if let Some(finding) = examined.finding_of(&REDIRECT_BASE) {
        return match first_that_matters(judged, format, Severity::Error) {
            None => rejects(format!("It resolves a url before the index's redirect. {}", finding.message)),
            Some(_) => {
                uncertain("It resolves a url before the index's redirect, and we did not examine the file there.")
            }
        };
    }
    if let Some(error) = first_that_matters(judged, format, Severity::Error) {
        return rejects(format!("It skips the skill without saying why. {}", error.message));
    }
    if let Some(reason) = archive_objection(examined) {
        return rejects(reason);
    }
    if let Some(unobserved) = first_that_matters(judged, format, Severity::Unobserved) {
        return uncertain(&unobserved.message);
    }
    let is_internal = examined.usable_frontmatter().and_then(|front| front.fields.get("metadata")?.get("internal"));
    match format {
        _ if is_internal == Some(&Value::Bool(true)) => rejects("It hides a skill with metadata.internal: true."),
        Format::Legacy => accepts("It installs the files, with no digest to verify them by."),
        _ => accepts("It verifies the digest, and installs the skill."),
    }
}

fn archive_objection(examined: &ExaminedSkill) -> Option<&'static str> {
    let packing = examined.contents.packing?;
    let is_tar = packing.container == Container::TarGz;
    let mut media_types = examined.findings.iter().filter(|finding| finding.is(&ARTIFACT_MEDIA_TYPE));
    let is_labelled_zip = media_types.any(|finding| finding.found.as_deref() == Some("application/zip"));
    let is_named_zip = examined.skill.url.as_ref().is_some_and(|url| url.to_lowercase().ends_with(".zip"));
    let objections = [
        (
            is_tar && (is_labelled_zip || is_named_zip),
            "It believes a zip's media type or ending, and cannot read this tar as one.",
        ),
        (is_tar && packing.has_dot_slash, "It refuses a tar whose paths start with ./ (pack * instead of .)."),
        (packing.has_links, "It refuses an archive that holds any link."),
        (packing.file_count > MAX_FILES, "It refuses an archive of more than 1,000 files."),
        (examined.contents.size() > MAX_BYTES, "It refuses an archive that unpacks to more than 50 MiB."),
    ];
    objections.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
}
