//! Derives the `index.json` that a publisher should serve, and lists what no index can mend.

use std::collections::HashSet;

use serde_json::Value;
use url::{Position, Url};

use super::document::Entry;
use super::entry::JudgedEntry;
use super::fields::declared_loosely;
use super::index::JudgedIndex;
use super::json::Object;
use super::listing::{Role, resolve};
use super::recognition::SCHEMA;
use crate::model::{Correction, Fetch, Finding, Format, Severity, Sha256, Source};
use crate::rules::registry::*;
use crate::rules::wording::{clip, quote};

const FIELDS: [&str; 5] = ["name", "type", "description", "url", "digest"];
/// Findings that go away when the corrected file is served at the current path.
const MENDED_BY_THE_FILE: [Rule; 7] =
    [SCHEMA_MISSING, SCHEMA_UNKNOWN, DRAFT_FORMAT, LEGACY_FORMAT, INDEX_WRONG_PATH, BYTE_ORDER_MARK, INDEX_SHAPE];

/// An object's keys, each with its value as JSON text. The publisher's own values stay as they were written.
type Members = Vec<(String, String)>;

struct Draft<'a> {
    format: Format,
    /// Where the index is now, and where the correction goes.
    base: &'a Url,
    home: Url,
    changes: Vec<String>,
    needs_a_person: Vec<String>,
}

/// `None` if there is nothing to change, or the index was not read in full.
pub(super) fn derive(judged_index: &JudgedIndex, current: &Fetch) -> Option<Correction> {
    let document =
        judged_index.index.document.as_ref().ok().filter(|document| document.listed == document.entries.len())?;
    if judged_index.entries.iter().any(|entry| entry.is_cut_short) {
        return None;
    }
    let base = &judged_index.index.base;
    let home =
        if judged_index.index.source == Source::AgentSkills { base.clone() } else { Url::parse(&current.url).ok()? };
    let mut draft = Draft { format: document.format, base, home, changes: Vec::new(), needs_a_person: Vec::new() };
    match document.format {
        _ if document.has_known_schema() => {}
        Format::Current => draft.changes.push("Set `$schema` to the v0.2.0 value.".to_owned()),
        format => draft.changes.push(format!("Converted the index from {format} to v0.2.0.")),
    }
    if draft.home != *base {
        draft.changes.push(format!("Moved the index to {}.", draft.home));
    }
    for finding in judged_index.findings.iter().filter(|finding| is_fault(finding)) {
        if finding.is(&BYTE_ORDER_MARK) {
            draft.changes.push("Left out the byte order mark.".to_owned());
        } else if !MENDED_BY_THE_FILE.iter().any(|rule| finding.is(rule)) {
            draft.needs_a_person.push(format!("{} {}", finding.message, finding.fix));
        }
    }

    let (mut entries, mut texts, mut names) = (Vec::new(), HashSet::new(), HashSet::new());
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
        if let Some(name) = name.filter(|name| !names.insert(name.clone())) {
            draft.needs_a_person.push(format!("Two skills are named {name}. Rename one."));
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
    let Draft { home, changes, needs_a_person, .. } = draft;
    (!changes.is_empty()).then(|| Correction {
        url: home.into(),
        index_json: object_text(&index, "") + "\n",
        changes,
        needs_a_person,
    })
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

impl Draft<'_> {
    fn entry(&mut self, entry: &Entry, judged: &JudgedEntry) -> Members {
        let findings = &judged.examined.findings;
        let label = quote(&judged.remedy.name.clone().unwrap_or_else(|| judged.examined.skill.name.clone()));
        let keeps_digest = judged.examined.serves_wrong_file;
        let mut fields = Members::new();
        let mut replaced = if self.format == Format::Current { Vec::new() } else { vec!["files", "package"] };
        for key in FIELDS {
            let listed = entry.text(key);
            let right = match key {
                "url" => self.url(entry, judged),
                "digest" | "type" if keeps_digest => None,
                "digest" => judged.remedy.value(key).or(declared_loosely(entry).map(|digest| digest.to_string())),
                "description" => {
                    judged.remedy.value(key).filter(|right| listed.as_deref().map(str::trim) != Some(right))
                }
                _ => judged.remedy.value(key),
            };
            if right.is_some() && right != listed && self.format == Format::Current {
                self.changes.push(format!("{label}: set `{key}`."));
            }
            replaced.extend(entry.misspelling(key).filter(|_| listed.is_none() && right.is_some()));
            match right.or(listed) {
                Some(value) => fields.push((key.to_owned(), Value::from(value).to_string())),
                None => self.needs_a_person.push(format!("{label}: add `{key}`, which we could not work out.")),
            }
        }

        let mut notes = Vec::new();
        let declared = judged.files.first().and_then(|file| file.digest).or(declared_loosely(entry));
        if !keeps_digest && judged.remedy.digest.is_some() && judged.remedy.digest != declared {
            notes.push(
                "The digest was computed from the file served now. Confirm that it is the intended file.".to_owned(),
            );
        }
        let side_files = judged.files.iter().skip(1).filter(|file| file.role != Role::Archive).count();
        if side_files > 0 {
            notes.push(format!(
                "The entry covers SKILL.md alone. To include the other {side_files} file(s), pack the folder with \
                 `tar -czf ../NAME.tar.gz *` and list that with \"type\": \"archive\"."
            ));
        }
        let remaining = findings.iter().filter(|finding| is_fault(finding) && !is_mended(finding, entry, judged));
        notes.extend(remaining.map(|finding| format!("{} {}", finding.message, finding.fix)));
        self.needs_a_person.extend(notes.iter().map(|note| format!("{label}: {}", clip(note, 1500))));

        fields.extend(others(&entry.fields, &[&FIELDS[..], &replaced].concat()));
        fields
    }

    /// A reference that means the same wherever the correction is served, and to every client.
    fn url(&self, entry: &Entry, judged: &JudgedEntry) -> Option<String> {
        let written = entry.text_meant_as("url");
        let resolved = written.as_ref().and_then(|written| resolve(written, self.base).ok());
        let url = judged.files.first().map(|file| file.url.clone()).or(resolved)?;
        if judged.examined.finding_of(&REDIRECT_BASE).is_some() {
            return Some(url.into());
        }
        let still_works = written.filter(|written| resolve(written, &self.home).is_ok_and(|resolved| resolved == url));
        let start = if url.origin() == self.home.origin() { Position::BeforePath } else { Position::BeforeScheme };
        Some(still_works.unwrap_or_else(|| url[start..].to_owned()))
    }
}

fn is_mended(finding: &Finding, entry: &Entry, judged: &JudgedEntry) -> bool {
    let (remedy, frontmatter) = (&judged.remedy, judged.examined.usable_frontmatter());
    match &*finding.code {
        code if code == DIGEST_MISMATCH.code => !judged.examined.serves_wrong_file,
        code if code == NAME_INVALID.code || code == NAME_DIFFERS.code => {
            frontmatter.is_some_and(|front| Some(&front.name) == remedy.name.as_ref())
        }
        code if code == DESCRIPTION_INVALID.code || code == DESCRIPTION_DIFFERS.code => {
            remedy.description.is_some()
                && frontmatter.is_none_or(|front| Some(front.description.trim()) == remedy.description.as_deref())
        }
        code if code == TYPE_UNKNOWN.code => remedy.kind.is_some(),
        code if code == DIGEST_MALFORMED.code => remedy.digest.or(declared_loosely(entry)).is_some(),
        // These two are mended where the only fault was that `type` named the other kind.
        code if code == ARCHIVE_UNREADABLE.code || code == FRONTMATTER_MISSING.code => {
            let is_archive = judged.files.first().is_some_and(|file| file.role == Role::Archive);
            remedy.kind == Some(if is_archive { "skill-md" } else { "archive" })
        }
        // A missing field that cannot be derived, and a repeated name, get notes of their own.
        code => [FIELD_MISSING, FILES_INVALID, REDIRECT_BASE, NAME_DUPLICATE].iter().any(|rule| rule.code == code),
    }
}
