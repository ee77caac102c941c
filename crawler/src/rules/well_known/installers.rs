//! What the programs that install from an index would do with each entry. docs/clients.md lists what is modelled.

use serde_json::Value;

use super::document::{Document, Entry};
use super::entry::Judged;
use super::index::Verdict;
use super::listing::{Listed, files_of};
use crate::model::{Acceptance, Client, Finding, Format, Severity};
use crate::rules::archive::Container;
use crate::rules::clients::{Ruling, accepts, rejects, uncertain};
use crate::rules::contents::{Examined, SKILL_MD};
use crate::rules::name::{MAX_DESCRIPTION, name_problem};
use crate::rules::registry::*;

const SKILLS_CLI_MAX_FILES: usize = 1000;
const SKILLS_CLI_MAX_BYTES: u64 = 50 << 20;

pub(super) fn judge(mut current: Option<&mut Verdict>, mut old: Option<&mut Verdict>, is_current_unobserved: bool) {
    current.iter_mut().for_each(|verdict| judge_index(verdict));
    old.iter_mut().for_each(|verdict| judge_index(verdict));
    let any_is = |verdict: &Verdict, acceptance| {
        verdict.entries.iter().any(|entry| entry.examined.skill.clients[&Client::SkillsCli] == acceptance)
    };
    // `skills` turns to the old path only when the current one gives it nothing.
    let Some(old) = old.filter(|old| any_is(old, Acceptance::Accepts)) else { return };
    let ruling = match current {
        Some(current) if any_is(current, Acceptance::Accepts) => {
            rejects("It installs from the current index, and never reaches this one.")
        }
        Some(current) if !any_is(current, Acceptance::Uncertain) => {
            if old.format() == Some(Format::Legacy) && current.format() != Some(Format::Legacy) {
                let message =
                    "No skill here can be installed, so `skills` silently installs the unverified legacy files.";
                current.report(UNVERIFIED_FALLBACK.finding(message));
            }
            return;
        }
        None if !is_current_unobserved => return,
        _ => uncertain("It reads this index only if the current one gives it nothing, which we could not tell."),
    };
    for entry in &mut old.entries {
        if entry.examined.skill.clients[&Client::SkillsCli] == Acceptance::Accepts {
            entry.examined.rule(Client::SkillsCli, ruling.clone());
        }
    }
}

fn judge_index(verdict: &mut Verdict) {
    let Ok(document) = &verdict.index.document else { return };
    let dropped = match document.format {
        _ if document.has_known_schema() => None,
        _ if document.top.contains_key("$schema") => Some("It drops an index whose $schema it does not know."),
        Format::Legacy if !document.entries.iter().all(suits_skills_cli_as_legacy) => {
            Some("It drops a whole v0.1.0 index that has one bad entry.")
        }
        Format::Legacy => None,
        _ => Some("It reads an index without $schema as v0.1.0, which this one is not."),
    };
    for (entry, judged) in document.entries.iter().zip(&mut verdict.entries) {
        let by_skills_cli = dropped.map_or_else(|| skills_cli(entry, judged, document.format), rejects);
        let by_opencode = opencode(document, entry, judged);
        judged.examined.rule(Client::SkillsCli, by_skills_cli);
        judged.examined.rule(Client::OpenCode, by_opencode);
    }
}

/// Its test is not the specification's: any length of description passes, and `..` fails even inside a name.
fn suits_skills_cli_as_legacy(entry: &Entry) -> bool {
    let paths = files_of(entry);
    let is_safe =
        |path: &str| !path.is_empty() && !path.starts_with(['/', '\\']) && !path.contains("..") && !path.contains('\0');
    entry.text("name").is_some_and(|name| name_problem(&name).is_none())
        && entry.text("description").is_some_and(|description| !description.is_empty())
        && paths.iter().all(|file| file.as_ref().is_some_and(|(path, _)| is_safe(path)))
        && paths.iter().flatten().any(|(path, _)| path.eq_ignore_ascii_case(SKILL_MD))
}

/// The first finding of `severity` that would stop a client. Legacy clients need only SKILL.md.
fn first_that_matters(judged: &Judged, format: Format, severity: Severity) -> Option<&Finding> {
    let is_about_skill_md =
        |finding: &Finding| finding.url.as_deref() == judged.files.first().map(|file| file.url.as_str());
    let mut findings = judged.examined.findings.iter();
    findings.find(|finding| finding.severity == severity && (format != Format::Legacy || is_about_skill_md(finding)))
}

fn lists_skill_md(judged: &Judged) -> bool {
    judged.files.first().is_some_and(Listed::is_skill_md)
}

fn skills_cli(entry: &Entry, judged: &Judged, format: Format) -> Ruling {
    let examined = &judged.examined;
    if format == Format::Legacy && !lists_skill_md(judged) {
        return uncertain("It asks for SKILL.md however `files` spells it, and we did not.");
    }
    if format != Format::Legacy
        && entry.text("description").is_some_and(|text| text.encode_utf16().count() > MAX_DESCRIPTION)
    {
        return rejects("It counts a description in UTF-16 units, and this one has more than 1,024.");
    }
    if let Some(finding) = examined.findings.iter().find(|finding| finding.is(&REDIRECT_BASE)) {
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

fn archive_objection(examined: &Examined) -> Option<&'static str> {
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
        (packing.file_count > SKILLS_CLI_MAX_FILES, "It refuses an archive of more than 1,000 files."),
        (examined.contents.size() > SKILLS_CLI_MAX_BYTES, "It refuses an archive that unpacks to more than 50 MiB."),
    ];
    objections.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
}

fn opencode(document: &Document, entry: &Entry, judged: &Judged) -> Ruling {
    if !entry.fields.contains_key("files") || document.format == Format::FebruaryDraft {
        return rejects("It reads only entries whose `files` lists paths, as in v0.1.0.");
    }
    let format = document.format;
    if format != Format::Legacy || !lists_skill_md(judged) {
        return uncertain("It would read the paths in `files`, and we examined no SKILL.md among them.");
    }
    match first_that_matters(judged, format, Severity::Error).or(first_that_matters(
        judged,
        format,
        Severity::Unobserved,
    )) {
        Some(finding) if finding.is(&ARTIFACT_MISSING) || finding.is(&FRONTMATTER_MISSING) => rejects(&finding.message),
        Some(finding) => uncertain(&finding.message),
        None if judged.examined.findings.iter().any(|finding| finding.is(&REDIRECT_BASE)) => {
            uncertain("The index's redirect gives its files two possible places.")
        }
        None => accepts("It downloads the listed files, and checks no digest."),
    }
}
