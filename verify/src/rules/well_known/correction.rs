//! Derives the `index.json` that a publisher should serve, and lists what no index can mend.

use std::collections::{HashMap, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use url::{Position, Url};

use super::document::{Entry, OTHER_DIGEST_KEYS};
use super::entry::JudgedEntry;
use super::fetched::FetchedIndex;
use super::fields::declared_loosely;
use super::index::JudgedIndex;
use super::json::Object;
use super::listing::{Role, resolve};
use super::recognition::SCHEMA;
use crate::model::displayable_json;
use crate::model::{Body, Correction, Fetch, Finding, Format, Response, Severity, Sha256, Source, WellKnown};
use crate::rules::budget::Budget;
use crate::rules::name::name_problem;
use crate::rules::registry::*;
use crate::rules::secrets::redact_text;
use crate::rules::wording::{clip, quote};

const FIELDS: [&str; 5] = ["name", "type", "description", "url", "digest"];
/// Findings that go away when the corrected file is served at the current path.
const MENDED_BY_THE_FILE: [Rule; 7] =
    [SCHEMA_MISSING, SCHEMA_UNKNOWN, DRAFT_FORMAT, LEGACY_FORMAT, INDEX_WRONG_PATH, BYTE_ORDER_MARK, INDEX_SHAPE];

/// An object's keys, each with its value as JSON text. The publisher's own values stay as they were written.
type Members = Vec<(String, String)>;

struct CorrectionBuilder<'a> {
    format: Format,
    /// Where the index is now, and where the correction goes.
    base: &'a Url,
    home: Url,
    /// Each name that is in use, with the URL of the skill that has it.
    names: HashMap<String, Option<Url>>,
    changes: Vec<String>,
    needs_a_person: Vec<String>,
}

/// `None` if there is nothing to change, or the index was not read in full.
pub(super) fn derive(judged_index: &JudgedIndex, seen: &WellKnown, budget: &Budget) -> Option<Correction> {
    let document = judged_index.index.document.as_ref().ok().filter(|document| document.is_read_whole())?;
    if judged_index.entries.iter().any(|entry| entry.is_cut_short) {
        return None;
    }
    let base = &judged_index.index.base;
    let home = if judged_index.index.source == Source::AgentSkills {
        base.clone()
    } else {
        Url::parse(&seen.current.url).ok()?
    };
    let mut draft = CorrectionBuilder {
        format: document.format,
        base,
        home,
        names: HashMap::new(),
        changes: Vec::new(),
        needs_a_person: Vec::new(),
    };
    match document.format {
        _ if document.has_known_schema() => {}
        Format::Current => draft.changes.push("Set `$schema` to the v0.2.0 value.".to_owned()),
        format => draft.changes.push(format!("Converted the index from {format} to v0.2.0.")),
    }
    if draft.home != *base {
        draft.changes.push(format!("Moved the index to {}.", draft.home));
    }
    if document.format == Format::Legacy && draft.home == *base && seen.old.body().is_none() {
        let note = "This file replaces the v0.1.0 index. For clients that read nothing else, first copy that index and \
            its skills' folders to /.well-known/skills/.";
        draft.needs_a_person.push(note.to_owned());
    }
    for finding in judged_index.findings.iter().filter(|finding| is_fault(finding)) {
        if finding.is(&BYTE_ORDER_MARK) {
            draft.changes.push("Left out the byte order mark.".to_owned());
        } else if !MENDED_BY_THE_FILE.iter().any(|rule| finding.is(rule)) {
            draft.needs_a_person.push(format!("{} {}", finding.message, finding.fix));
        }
    }

    let (mut entries, mut texts) = (Vec::new(), HashSet::new());
    for (entry, judged) in document.entries.iter().zip(&judged_index.entries) {
        if entry.fields.is_empty() {
            let (line, written) = (document.line_of(entry.json), clip(entry.json.source(), 100));
            draft.changes.push(format!("Removed {written} on line {line}, which is no entry."));
            if entry.json.text().is_some() {
                draft.needs_a_person.push(format!("{written}: write an entry for it, with all five fields."));
            }
            continue;
        }
        let members = draft.entry(entry, judged);
        let name = members.iter().find(|(key, _)| key == "name").map(|(_, name)| name.clone());
        let text = object_text(&members, "    ");
        if !texts.insert(Sha256::of(&text)) {
            draft.changes.push(format!("Removed a repeat of {}.", name.unwrap_or_else(|| "an entry".to_owned())));
            continue;
        }
        entries.push(text);
    }
    let skills = if entries.is_empty() { "[]".to_owned() } else { format!("[\n    {}\n  ]", entries.join(",\n    ")) };
    let mut index = vec![("$schema".to_owned(), Value::from(SCHEMA).to_string()), ("skills".to_owned(), skills)];
    let replaced: &[_] = match document.format {
        Format::FebruaryDraft => &["$schema", "skills", "version"],
        _ => &["$schema", "skills"],
    };
    index.extend(others(&document.top, replaced));
    let CorrectionBuilder { home, changes, mut needs_a_person, .. } = draft;
    (!changes.is_empty()).then(|| {
        let index_json = displayable_json(&(object_text(&index, "") + "\n"));
        needs_a_person.extend(what_is_left(&index_json, &home, &judged_index.index, seen, budget));
        needs_a_person.iter_mut().for_each(redact_text);
        Correction { url: home.into(), index_json, changes, needs_a_person }
    })
}

/// Judges the corrected index against the files that were fetched, and gives each fault that its entries still have.
fn what_is_left(
    index_json: &str,
    home: &Url,
    original: &FetchedIndex,
    seen: &WellKnown,
    budget: &Budget,
) -> Vec<String> {
    let response = Response { body: Some(Body::new(index_json.to_owned())), ..original.response.clone() };
    let fetch = Fetch { url: home.to_string(), redirects: Vec::new(), outcome: Ok(response), ..original.fetch.clone() };
    let Some(corrected) = FetchedIndex::read(&fetch, Source::AgentSkills, original.limits) else { return Vec::new() };
    let entries = corrected.judge(seen, &[], &mut budget.renewed()).entries;
    if entries.is_empty() {
        return vec!["The index lists no skill. Add an entry.".to_owned()];
    }
    let note = |finding: &Finding| {
        let label = finding.skill.as_deref().map_or("An entry with no name".to_owned(), quote);
        format!("{label}: {}", clip(&format!("{} {}", finding.message, finding.fix), 1500))
    };
    let findings = entries.iter().flat_map(|entry| &entry.examined.findings);
    findings.filter(|finding| finding.severity != Severity::Info).map(note).collect()
}

/// Whether `key` holds a SHA-256, in hex or in Base64, that is not `digest`.
fn contradicts(entry: &Entry, key: &str, digest: Option<Sha256>) -> bool {
    let (Some(text), Some(digest)) = (entry.text(key), digest) else { return false };
    let hash = text.trim().trim_start_matches("sha256").trim_start_matches([':', '-', '=']);
    match Sha256::from_hex(hash) {
        Some(given) => given != digest,
        None if key == "sha256" || text.starts_with("sha256") => BASE64_STANDARD.encode(digest.as_bytes()) != hash,
        None => false,
    }
}

fn is_fault(finding: &Finding) -> bool {
    matches!(finding.severity, Severity::Error | Severity::Warning)
}

/// The publisher's own fields, which agents ignore and we keep.
fn others(object: &Object, replaced: &[&str]) -> Members {
    let kept = object.iter().filter(|(key, _)| !replaced.contains(&key.as_str()));
    kept.map(|(key, json)| (key.clone(), json.source().to_owned())).collect()
}

fn object_text(members: &Members, indent: &str) -> String {
    let lines = members.iter().map(|(key, json)| format!("{indent}  {}: {json}", Value::from(key.as_str())));
    format!("{{\n{}\n{indent}}}", Vec::from_iter(lines).join(",\n"))
}

impl CorrectionBuilder<'_> {
    fn entry(&mut self, entry: &Entry, judged: &JudgedEntry) -> Members {
        let label = quote(&judged.correct.name.clone().unwrap_or_else(|| judged.examined.skill.name.clone()));
        let keeps_digest = judged.examined.serves_wrong_file;
        let mut fields = Members::new();
        let mut replaced = if self.format == Format::Current { Vec::new() } else { vec!["files", "package"] };
        for key in FIELDS {
            let listed = entry.text(key);
            let right = match key {
                "url" => self.url(entry, judged),
                "digest" | "type" if keeps_digest => None,
                "digest" => judged.correct.value(key).or(declared_loosely(entry).map(|digest| digest.to_string())),
                "description" => {
                    judged.correct.value(key).filter(|right| listed.as_deref().map(str::trim) != Some(right))
                }
                "name" => self.name(entry, judged),
                _ => judged.correct.value(key),
            };
            if right.is_some() && right != listed && self.format == Format::Current {
                self.changes.push(format!("{label}: set `{key}`."));
            }
            replaced.extend(entry.misspelling(key).filter(|_| listed.is_none() && right.is_some()));
            fields.extend(right.or(listed).map(|value| (key.to_owned(), Value::from(value).to_string())));
        }
        for key in
            OTHER_DIGEST_KEYS.into_iter().filter(|key| !keeps_digest && contradicts(entry, key, judged.correct.digest))
        {
            if !replaced.contains(&key) {
                self.changes.push(format!("{label}: removed `{key}`, which is not the hash of the file."));
                replaced.push(key);
            }
        }

        let mut notes = Vec::new();
        let declared = judged.files.first().and_then(|file| file.digest).or(declared_loosely(entry));
        if !keeps_digest && judged.correct.digest.is_some() && judged.correct.digest != declared {
            notes.push(
                "The digest was computed from the file served now. Confirm that it is the intended file.".to_owned(),
            );
        }
        let side_files = judged.files.iter().skip(1).filter(|file| file.role != Role::Archive).count();
        if side_files > 0 {
            notes.push(format!(
                "The entry covers SKILL.md alone. To include the other {side_files} file(s), publish the folder as an \
                 archive, as `skillcensus build` does."
            ));
        }
        self.needs_a_person.extend(notes.iter().map(|note| format!("{label}: {}", clip(note, 1500))));

        fields.extend(others(&entry.fields, &[&FIELDS[..], &replaced].concat()));
        fields
    }

    /// The right name, unless that would give two skills the same one.
    fn name(&mut self, entry: &Entry, judged: &JudgedEntry) -> Option<String> {
        let url = judged.files.first().map(|file| file.url.clone());
        let listed = entry.text("name").filter(|name| name_problem(name).is_none());
        let right = judged.correct.name.clone();
        let numbered = right.iter().flat_map(|right| {
            (2..).map(|number| format!("{}-{number}", right[..right.len().min(58)].trim_end_matches('-')))
        });
        let is_free = |name: &String| self.names.get(name).is_none_or(|owner| *owner == url);
        let name = right.clone().into_iter().chain(listed).chain(numbered).find(is_free)?;
        self.names.insert(name.clone(), url);
        Some(name)
    }

    /// A reference that means the same wherever the correction is served, and to every client.
    fn url(&self, entry: &Entry, judged: &JudgedEntry) -> Option<String> {
        let written = entry.text_meant_as("url");
        let resolved = written.as_ref().and_then(|written| resolve(written, self.base).ok());
        let url = judged.relocated.as_ref().or(judged.files.first()).map(|file| file.url.clone()).or(resolved)?;
        if judged.examined.finding_of(&REDIRECT_BASE).is_some() {
            return Some(url.into());
        }
        let still_works = written.filter(|written| resolve(written, &self.home).is_ok_and(|resolved| resolved == url));
        let start = if url.origin() == self.home.origin() { Position::BeforePath } else { Position::BeforeScheme };
        Some(still_works.unwrap_or_else(|| url[start..].to_owned()))
    }
}
