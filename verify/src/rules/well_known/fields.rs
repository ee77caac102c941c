//! Checks an entry's fields, and writes the exact JSON that would mend each.

use serde_json::Value;
use url::Url;

use super::document::{Document, Entry};
use super::listing::{digest_in, files_of, path_problem, repeated_folder, resolve};
use crate::model::{Finding, Format, Sha256};
use crate::rules::contents::SKILL_MD;
use crate::rules::mismatch::fix_for_wrong_file;
use crate::rules::name::{description_problem, name_problem};
use crate::rules::registry::*;
use crate::rules::wording::{quote, some_of};

/// The right value of each field, as far as the artifact shows it.
pub(super) struct CorrectFields {
    pub(super) name: Option<String>,
    pub(super) kind: Option<&'static str>,
    pub(super) description: Option<String>,
    pub(super) digest: Option<Sha256>,
    /// What the artifact is, if it is plainly not this skill. Nothing is then taken from it.
    pub(super) wrong_file: Option<String>,
}

impl CorrectFields {
    pub(super) fn value(&self, key: &str) -> Option<String> {
        match key {
            "name" => self.name.clone(),
            "type" => self.kind.map(str::to_owned),
            "description" => self.description.clone(),
            "digest" => self.digest.map(|digest| digest.to_string()),
            _ => None,
        }
    }
}

pub(super) fn check(document: &Document, entry: &Entry, base: &Url, correct: &CorrectFields) -> Vec<Finding> {
    if !entry.json.source().starts_with('{') {
        let message = format!("An entry of `skills` must be an object, but is {}.", entry.json.kind());
        return vec![INDEX_SHAPE.finding(message).on_line(document.line_of(entry.json))];
    }
    let required: &[_] = match document.format {
        Format::Current => &["name", "type", "description", "url", "digest"],
        _ => &["name", "description", "files"],
    };
    let finding_for = |key: &&str| {
        let json = entry.fields.get(*key);
        let finding = match json {
            None => missing(entry, key),
            Some(_) if *key == "files" => files_problem(entry)?,
            Some(json) => {
                let problem = problem(key, json.text().as_deref(), base)?;
                let message = match *key {
                    "description" => format!("The description {problem}."),
                    _ => format!("The {key} {} {problem}.", quote(&json.shown())),
                };
                rule_for(key).finding(message).but_found(&json.shown())
            }
        };
        let mut finding = finding.on_line(document.line_of(*json.unwrap_or(&entry.json)));
        if let Some(wrong_file) = correct.wrong_file.as_ref().filter(|_| matches!(*key, "type" | "digest")) {
            return Some(finding.with_fix(fix_for_wrong_file(wrong_file)));
        }
        if *key == "digest"
            && declared_loosely(entry).zip(correct.digest).is_some_and(|(meant, served)| meant != served)
        {
            finding.message += " The hash given there is not that of the file served, either.";
        }
        let Some(right) = correct.value(key) else { return Some(finding) };
        let caution = match *key {
            "digest" if declared_loosely(entry) != correct.digest => {
                " That is the digest of the file served now: confirm that it is the intended one."
            }
            "name" => " Use the same name in the frontmatter of SKILL.md.",
            _ => "",
        };
        Some(finding.with_fix(format!("Write \"{key}\": {}.{caution}", Value::from(&*right))).expecting(&right))
    };
    required.iter().filter_map(finding_for).collect()
}

fn missing(entry: &Entry, key: &str) -> Finding {
    let hint = entry.misspelling(key).map(|wrong| format!(" Agents do not read {} instead.", quote(wrong)));
    FIELD_MISSING.finding(format!("The entry has no `{key}`.{}", hint.unwrap_or_default())).with_fix(match key {
        "files" if entry.fields.contains_key("url") => {
            "This is a v0.2.0 entry. Give the index its `$schema`, and serve it at /.well-known/agent-skills/index.json."
                .to_owned()
        }
        "files" => {
            "Add \"files\": [\"SKILL.md\"], followed by the skill's other files, or publish v0.2.0 instead.".to_owned()
        }
        _ => format!("Add `{key}`. {}", rule_for(key).fix),
    })
}

fn rule_for(key: &str) -> &'static Rule {
    match key {
        "name" => &NAME_INVALID,
        "type" => &TYPE_UNKNOWN,
        "description" => &DESCRIPTION_INVALID,
        "url" => &URL_INVALID,
        _ => &DIGEST_MALFORMED,
    }
}

fn problem(key: &str, text: Option<&str>, base: &Url) -> Option<String> {
    match (key, text) {
        (_, None) => Some("is not a string".to_owned()),
        ("name", Some(name)) => name_problem(name),
        ("type", Some("skill-md" | "archive")) => None,
        ("type", _) => Some("is neither \"skill-md\" nor \"archive\"".to_owned()),
        ("description", Some(description)) => description_problem(description),
        ("url", Some(url)) => resolve(url, base).err(),
        (_, Some(digest)) => {
            Sha256::parse(digest).is_none().then(|| "is not sha256: and 64 lower-case hex digits".into())
        }
    }
}

fn files_problem(entry: &Entry) -> Option<Finding> {
    let files = files_of(entry);
    let describe = |file: &Option<(String, _)>| match file {
        Some((path, _)) => Some(format!("{} {}", quote(path), path_problem(path)?)),
        None => Some("an item is no path".to_owned()),
    };
    let lacks_skill_md = !files.iter().flatten().any(|(path, _)| path == SKILL_MD);
    let as_a_whole = match repeated_folder(entry) {
        Some(folder) if path_problem(&format!("{folder}{SKILL_MD}")).is_none() => Some(format!(
            "its paths start with {}, but clients put the skill's folder before each path themselves",
            quote(&folder)
        )),
        None if lacks_skill_md => Some(match in_other_case(entry) {
            Some(path) => format!("it lists {}, and letter case matters: the name is \"SKILL.md\"", quote(&path)),
            None => "it is not an array that includes \"SKILL.md\"".to_owned(),
        }),
        _ => None,
    };
    let problems = Vec::from_iter(as_a_whole.into_iter().chain(files.iter().filter_map(describe)));
    let finding = FILES_INVALID.finding(format!("`files` cannot be used: {}.", some_of(&problems)));
    (!problems.is_empty()).then(|| match mended_files(entry) {
        Some(fix) => finding.with_fix(fix),
        None => finding,
    })
}

/// How `files` spells SKILL.md, if only in another letter case.
fn in_other_case(entry: &Entry) -> Option<String> {
    let paths = entry.paths().filter(|paths| paths.iter().all(|path| path != SKILL_MD))?;
    paths.into_iter().find(|path| path.eq_ignore_ascii_case(SKILL_MD))
}

/// The list to write instead, if each path can be traced to one inside the skill's folder.
fn mended_files(entry: &Entry) -> Option<String> {
    let (folder, listed) = (format!("/{}/", entry.text("name")?), entry.paths().filter(|paths| paths.len() <= 50)?);
    let is_repeated = repeated_folder(entry).is_some();
    let (mut paths, mut folders) = (vec![SKILL_MD.to_owned()], Vec::new());
    for path in &listed {
        let rooted = format!("/{}", path.replace('\\', "/"));
        let is_too_long = is_repeated || path.starts_with('/') || path.contains("://");
        let inside = rooted.split_once(&folder).filter(|_| is_too_long).map_or(&rooted[1..], |(_, inside)| inside);
        let inside = inside.trim_start_matches("./").trim_start_matches('/');
        match inside {
            _ if inside.is_empty() || inside.ends_with('/') => folders.push(quote(path)),
            _ if path_problem(inside).is_some() || inside.len() > 200 => return None,
            _ if inside.eq_ignore_ascii_case(SKILL_MD) => {}
            _ => paths.push(inside.to_owned()),
        }
    }
    let each_file =
        if folders.is_empty() { String::new() } else { format!(" Then add each file in {}.", some_of(&folders)) };
    let rename =
        in_other_case(entry).map(|path| format!(" If the file itself is named {path}, rename it to SKILL.md."));
    let rename = rename.unwrap_or_default();
    Some(format!(
        "Write \"files\": {}. Each path is relative to the skill's own folder.{rename}{each_file}",
        Value::from(paths)
    ))
}

/// The hash that the publisher meant to declare, under whatever name and spelling.
pub(super) fn declared_loosely(entry: &Entry) -> Option<Sha256> {
    digest_in(entry.fields.get("digest"))
        .or_else(|| Sha256::from_hex(entry.text_meant_as("digest")?.trim().rsplit([':', '-', '=']).next()?))
}
