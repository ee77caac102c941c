//! Which indexes and entries it takes.

use super::{archive, skill_md};
use crate::clients::install::{Instruction, quoted};
use crate::clients::model::*;
use crate::model::{Acceptance, Format, Severity, Sha256, Source};
use crate::rules::cache::FileCache;
use crate::rules::contents::SKILL_MD;
use crate::rules::name::{MAX_DESCRIPTION, name_problem};
use crate::rules::registry::{ARCHIVE_UNREADABLE, ARTIFACT_MISSING, DIGEST_MISMATCH, REDIRECT_BASE};
use crate::rules::well_known::{Document, Entry, JudgedEntry, files_of};
use crate::rules::wording::quote;

pub(in crate::clients) const MODEL: ClientModel = ClientModel {
    name: "npm skills",
    version: "1.7.4",
    sources: &[Source::AgentSkills, Source::Skills],
    on_index,
    on_mcp: has_no_mcp,
    install: |it| {
        let address = format!("https://{}", it.site.as_ref()?);
        Instruction::run(format!("npx skills add {} --skill {}", quoted(&address), it.name))
    },
};

fn on_index(index: &IndexInput) -> Vec<Verdict> {
    let IndexInput { document, entries, at_current_path, is_late, cache, .. } = index;
    let dropped = match index.is_at_a_well_known_path {
        true => why_dropped(document),
        false => Some(rejects("It asks only the two well-known paths, and reads no catalog.")),
    };
    let is_legacy = !document.has_known_schema();
    let outcome = |(entry, judged)| {
        let outcome = match &dropped {
            Some(dropped) => dropped.clone(),
            None if is_legacy => on_legacy_entry(document, judged, cache),
            None => on_entry(entry, judged, cache),
        };
        // It turns to the old path only when the current one gives it nothing.
        match (outcome.verdict, at_current_path) {
            (Acceptance::Accepts, Acceptance::Accepts) => {
                rejects("It installs from the current index, and never reaches this one.")
            }
            (Acceptance::Accepts, _) if *is_late => {
                uncertain("It gives up on the indexes after 10 seconds in all, and they took us longer than that.")
            }
            (Acceptance::Accepts, Acceptance::Uncertain) => {
                uncertain("It reads this index only if the current one gives it nothing, which we could not tell.")
            }
            (_, Acceptance::Accepts) => Verdict { fix: None, ..outcome },
            _ => outcome,
        }
    };
    document.entries.iter().zip(*entries).map(outcome).collect()
}

fn why_dropped(document: &Document) -> Option<Verdict> {
    let outcome = match document.format {
        _ if document.has_known_schema() => return None,
        _ if document.top.contains_key("$schema") => rejects("It drops an index whose $schema it does not know."),
        _ if document.has_null_schema => rejects("It drops an index whose $schema is null.")
            .with_fix("Remove `$schema`: a v0.1.0 index has no such key."),
        Format::Legacy => {
            let (entry, problem) = document.entries.iter().find_map(|entry| Some((entry, legacy_problem(entry)?)))?;
            let name = entry.text("name").map_or("one".to_owned(), |name| quote(&name));
            rejects(format!("It drops a whole v0.1.0 index for one bad entry, and {name} {problem}."))
                .with_fix("Rename the file so that its path has no two dots in a row.")
        }
        _ => rejects("It reads an index without $schema as v0.1.0, which this one is not."),
    };
    Some(Verdict { is_about_index: true, ..outcome })
}

fn has_valid_name(entry: &Entry) -> bool {
    entry.text("name").is_some_and(|name| name_problem(&name).is_none())
}

/// Its test is not the specification's: any length of description passes, and `..` fails even inside a name.
fn legacy_problem(entry: &Entry) -> Option<String> {
    let paths = files_of(entry);
    let is_unsafe =
        |path: &str| path.is_empty() || path.starts_with(['/', '\\']) || path.contains("..") || path.contains('\0');
    if !has_valid_name(entry) {
        Some("has no valid name".to_owned())
    } else if entry.text("description").is_none_or(|description| description.is_empty()) {
        Some("has no description".to_owned())
    } else if let Some((path, _)) = paths.iter().flatten().find(|(path, _)| is_unsafe(path)) {
        Some(format!("lists {}", quote(path)))
    } else {
        let lists_it = paths.iter().flatten().any(|(path, _)| path.eq_ignore_ascii_case(SKILL_MD));
        (!lists_it || paths.contains(&None)).then(|| "has no list of paths with SKILL.md in it".to_owned())
    }
}

fn on_legacy_entry(document: &Document, judged: &JudgedEntry, cache: &FileCache) -> Verdict {
    if !lists_skill_md(judged) {
        return uncertain("It asks for SKILL.md however `files` spells it, and we did not.");
    }
    if let Some(outcome) = download_trouble(judged) {
        return outcome;
    }
    match judged.artifact.as_ref().and_then(|body| skill_md::objection(body, cache)) {
        Some(outcome) => outcome,
        None if !document.is_read_whole() => {
            uncertain("One bad entry makes it drop the index, and we did not read them all.")
        }
        None => accepts("It installs the files, with no digest to verify them by."),
    }
}

fn on_entry(entry: &Entry, judged: &JudgedEntry, cache: &FileCache) -> Verdict {
    let text = |key| entry.text(key).unwrap_or_default();
    let fields = [
        ("name", has_valid_name(entry)),
        ("description", !text("description").is_empty()),
        ("type", matches!(&*text("type"), "skill-md" | "archive")),
        ("url", !text("url").is_empty()),
        ("digest", Sha256::parse(&text("digest")).is_some()),
    ];
    if let Some((key, _)) = fields.iter().find(|(_, is_valid)| !is_valid) {
        return rejects(format!("It skips an entry with no valid `{key}`, and does not say why."));
    }
    if text("description").encode_utf16().count() > MAX_DESCRIPTION {
        return rejects("It counts a description in UTF-16 units, and this one has more than 1,024.")
            .with_fix("Shorten the description, in the index and in SKILL.md. Most emoji count as two units.");
    }
    if judged.files.is_empty() {
        return match text("url").trim_start().get(..5).is_some_and(|start| start.eq_ignore_ascii_case("data:")) {
            true => uncertain("It reads a data: URL, and we did not."),
            false => rejects("It cannot fetch the url."),
        };
    }
    if let Some(outcome) = download_trouble(judged) {
        return outcome;
    }
    let installed = accepts("It verifies the digest, and installs the skill.");
    match (&judged.artifact, judged.examined.finding_of(&ARCHIVE_UNREADABLE)) {
        (None, _) => uncertain("Its artifact was not examined."),
        (Some(body), _) if text("type") == "skill-md" => skill_md::objection(body, cache).unwrap_or(installed),
        (_, Some(unreadable)) => rejects(&unreadable.message),
        (Some(body), None) => archive::objection(body, &judged.examined, cache).unwrap_or(installed),
    }
}

/// What stops it, or us, from getting SKILL.md or the archive. It goes on without a legacy skill's other files.
fn download_trouble(judged: &JudgedEntry) -> Option<Verdict> {
    let url = judged.files.first()?.url.as_str();
    let about_it = || judged.examined.findings.iter().filter(|finding| finding.url.as_deref() == Some(url));
    let failure = about_it().find(|finding| finding.is(&ARTIFACT_MISSING) || finding.is(&DIGEST_MISMATCH));
    let unobserved = about_it().find(|finding| finding.severity == Severity::Unobserved);
    match (judged.examined.finding_of(&REDIRECT_BASE), failure) {
        (Some(finding), None) => {
            Some(rejects(format!("It resolves a url before the index's redirect. {}", finding.message)))
        }
        (Some(_), Some(_)) => {
            Some(uncertain("It resolves a url before the index's redirect, and we did not examine the file there."))
        }
        (None, Some(failure)) if failure.is(&DIGEST_MISMATCH) => {
            Some(rejects("It skips a skill that fails its digest, and does not say why."))
        }
        (None, Some(_)) => Some(rejects("It skips a skill whose file is not there, and does not say why.")),
        (None, None) => unobserved.map(|finding| uncertain(&finding.message)),
    }
}
