//! Reads installers' lock files. All that they hold is untrusted.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use url::{Position, Url};

use crate::model::{Sha256, Source, Target, decode_text, words};
use crate::rules::is_fetchable;
use crate::rules::wording::{clip, quote};

words! {
    pub enum Installer {
        SkillsCli = "skills-cli",
        Hermes = "hermes",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LockKind {
    /// `skills-lock.json` of npm `skills`.
    Project,
    /// `.skill-lock.json` of npm `skills`.
    Global,
    /// `.hub/lock.json` in Hermes's skills folder.
    Hermes,
}

#[derive(Debug, thiserror::Error)]
pub enum LockError {
    #[error("it is empty")]
    Empty,
    #[error("line {0} starts a merge conflict that was never resolved")]
    MergeConflict(usize),
    #[error("it is not the JSON of a lock file: {0}")]
    Json(#[from] serde_json::Error),
    #[error("it has no `{0}`, which should list the skills")]
    NoList(&'static str),
    #[error("the entry {name} on line {line} is not an object whose sources and hashes are strings")]
    Entry { name: String, line: usize },
}

/// Where an installer looks for an index.
#[derive(Clone, Debug, PartialEq)]
pub struct IndexLocation {
    pub url: Url,
    pub(super) source: Source,
    /// The lock does not say that the skill came from here.
    pub(super) is_guess: bool,
}

#[derive(Clone, Debug)]
pub struct LockEntry {
    pub name: String,
    /// From 1.
    pub line: usize,
    pub installer: Installer,
    /// Its folder below a skills folder. `None` if the lock gives a path that leads elsewhere.
    pub folder: Option<String>,
    /// The site or repository, for people.
    pub source: String,
    /// In the installer's order. `None` if it came from no site, and empty if the lock names none that can be asked.
    pub indexes: Option<Vec<IndexLocation>>,
    pub(super) hashes: LockedHashes,
}

#[derive(Clone, Debug, Default)]
pub(super) struct LockedHashes {
    /// Of the installed folder for a skill from a site, and of the source's folder for any other.
    pub(super) computed: Option<Sha256>,
    /// The index's digest, or that of a legacy skill's files.
    pub(super) well_known: Option<Sha256>,
    /// Whether `well_known` is known to be of files, and not of an archive that the installer did not keep.
    pub(super) is_of_files: bool,
    /// Of the source's folder, in hex.
    pub(super) git_tree: Option<String>,
    /// The first hex digits.
    pub(super) hermes: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct RawLock<'a> {
    #[serde(borrow)]
    skills: Option<BTreeMap<String, &'a RawValue>>,
    #[serde(borrow)]
    installed: Option<BTreeMap<String, &'a RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SkillsCliEntry {
    source: Option<String>,
    source_type: Option<String>,
    source_url: Option<String>,
    source_base_url: Option<String>,
    computed_hash: Option<String>,
    skill_folder_hash: Option<String>,
    well_known_digest: Option<String>,
}

#[derive(Deserialize)]
struct HermesEntry {
    source: Option<String>,
    identifier: Option<String>,
    content_hash: Option<String>,
    install_path: Option<String>,
}

/// The entries, by name.
pub fn read_lock(bytes: &[u8], kind: LockKind) -> Result<Vec<LockEntry>, LockError> {
    let text = decode_text(bytes);
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(LockError::Empty);
    }
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return Err(LockError::MergeConflict(index + 1));
    }
    let lock: RawLock = serde_json::from_str(text)?;
    let entries = match kind {
        LockKind::Hermes => lock.installed.ok_or(LockError::NoList("installed"))?,
        _ => lock.skills.ok_or(LockError::NoList("skills"))?,
    };
    let line_breaks = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
    let read = |(name, raw): (String, &RawValue)| {
        let offset = raw.get().as_ptr().addr() - text.as_ptr().addr();
        let line = line_breaks.partition_point(|at| *at < offset) + 1;
        let entry = match kind {
            LockKind::Hermes => serde_json::from_str(raw.get()).map(|it: HermesEntry| it.into_entry(&name, line)),
            _ => serde_json::from_str(raw.get()).map(|it: SkillsCliEntry| it.into_entry(&name, line, kind)),
        };
        entry.map_err(|_| LockError::Entry { name: quote(&name), line })
    };
    entries.into_iter().map(read).collect()
}

impl SkillsCliEntry {
    fn into_entry(self, name: &str, line: usize, kind: LockKind) -> LockEntry {
        let source = self.source.unwrap_or_default();
        // The global lock has the artifact's address where the project's has the site's.
        let (base, artifact) = match kind {
            LockKind::Global => (self.source_base_url, self.source_url),
            _ => (self.source_url, None),
        };
        let indexes = (self.source_type.as_deref() == Some("well-known")).then(|| {
            let base = base.or(artifact.clone().filter(|url| url.contains("/.well-known/")));
            base.map_or_else(|| guessed_indexes(&source), |base| indexes_below(&base))
        });
        let folder_hash = self.skill_folder_hash.unwrap_or_default();
        let hashes = LockedHashes {
            computed: Sha256::from_hex(self.computed_hash.as_ref().unwrap_or(&folder_hash)),
            well_known: self.well_known_digest.as_deref().and_then(Sha256::parse),
            is_of_files: artifact.is_some_and(|url| url.to_ascii_lowercase().ends_with(".md")),
            git_tree: Some(folder_hash).filter(|hash| hash.len() == 40),
            hermes: None,
        };
        let (folder, source) = (Some(folder_name(name)), shown_source(indexes.as_deref(), &source));
        LockEntry { name: name.to_owned(), line, installer: Installer::SkillsCli, folder, source, indexes, hashes }
    }
}

impl HermesEntry {
    fn into_entry(self, name: &str, line: usize) -> LockEntry {
        let identifier = self.identifier.unwrap_or_default();
        let indexes = (self.source.as_deref() == Some("well-known")).then(|| {
            let skill = web_address(identifier.trim_start_matches("well-known:"));
            let url = skill.and_then(|skill| skill.join("index.json").ok());
            Vec::from_iter(url.map(|url| IndexLocation { url, source: Source::Skills, is_guess: false }))
        });
        let path = self.install_path.unwrap_or_else(|| name.to_owned()).replace('\\', "/");
        let is_inside = path.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.contains([':', '\0']));
        let hash = self.content_hash.as_deref().and_then(|hash| hash.strip_prefix("sha256:"));
        let hermes = hash.filter(|hex| hex.len() >= 16).map(str::to_owned);
        LockEntry {
            name: name.to_owned(),
            line,
            installer: Installer::Hermes,
            folder: is_inside.then_some(path),
            source: shown_source(indexes.as_deref(), &identifier),
            indexes,
            hashes: LockedHashes { hermes, ..LockedHashes::default() },
        }
    }
}

/// The folder that npm `skills` gives a skill of this name. It can hold no slash, and starts with no dot.
fn folder_name(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|it| !matches!(it, 'a'..='z' | '0'..='9' | '.' | '_')).filter(|word| !word.is_empty());
    match Vec::from_iter(words).join("-").trim_matches(['.', '-']) {
        "" => "unnamed-skill".to_owned(),
        name => name[..name.len().min(255)].to_owned(),
    }
}

fn web_address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(is_fetchable)
}

fn both_paths(base: &str, is_guess: bool) -> impl Iterator<Item = IndexLocation> {
    [Source::AgentSkills, Source::Skills].into_iter().filter_map(move |source| {
        Some(IndexLocation { url: web_address(&format!("{base}/.well-known/{source}/index.json"))?, source, is_guess })
    })
}

fn base_of(url: &Url) -> &str {
    url[..Position::AfterPath].split("/.well-known/").next().unwrap_or_default().trim_end_matches('/')
}

/// Earlier versions of the installer turned to the site's root when the typed path had no index.
fn indexes_below(typed: &str) -> Vec<IndexLocation> {
    let Some(url) = web_address(typed) else { return Vec::new() };
    let (base, root) = (base_of(&url), &url[..Position::BeforePath]);
    both_paths(base, false).chain(both_paths(root, true).filter(|_| root != base)).collect()
}

/// An old entry has only the host, without its `www.`, port or path.
fn guessed_indexes(source: &str) -> Vec<IndexLocation> {
    let Ok(host) = Target::parse(source.trim_start_matches("wellknown/")) else { return Vec::new() };
    let bases = [host.www(), Some(host)].into_iter().rev().flatten().map(|host| format!("https://{host}"));
    bases.flat_map(|base| Vec::from_iter(both_paths(&base, true))).collect()
}

fn shown_source(indexes: Option<&[IndexLocation]>, source: &str) -> String {
    match indexes.and_then(<[_]>::first) {
        Some(index) => clip(base_of(&index.url).trim_start_matches("https://"), 200),
        // The address of a private repository can have a token before its host.
        None => {
            clip(source.split_once("://").and_then(|(_, rest)| rest.split_once('@')).map_or(source, |it| it.1), 200)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_damaged_lock_says_why() {
        for (text, cause) in [
            ("\u{feff}\n", "it is empty"),
            ("{\n<<<<<<< HEAD\n}", "line 2 starts a merge conflict"),
            ("{\"skills\": {\n\"a\": {", "at line 2"),
            ("{\"skills\": []}", "expected a map"),
            ("{\"version\": 1}", "it has no `skills`"),
            ("{\"skills\": {\n\"a\": {\"computedHash\": 7}}}", "the entry \"a\" on line 2"),
        ] {
            let error = read_lock(text.as_bytes(), LockKind::Project).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn an_entry_names_the_indexes_that_its_installer_would_ask() {
        let asked = |kind, fields: &str| {
            let text = format!(r#"{{"skills": {{"a": {{"sourceType": "well-known", {fields}}}}}}}"#);
            let indexes = read_lock(text.as_bytes(), kind).unwrap().remove(0).indexes.unwrap();
            let shown = |it: &IndexLocation| format!("{}{}", base_of(&it.url), if it.is_guess { "?" } else { "" });
            Vec::from_iter(indexes.iter().step_by(2).map(shown)).join(" ")
        };
        for (kind, fields, expected) in [
            (LockKind::Project, r#""sourceUrl": "http://a.test:8080/""#, "http://a.test:8080"),
            (LockKind::Project, r#""sourceUrl": "https://a.test/docs/?x#y""#, "https://a.test/docs https://a.test?"),
            (LockKind::Project, r#""source": "a.test""#, "https://a.test? https://www.a.test?"),
            (LockKind::Project, r#""sourceUrl": "file:///etc/passwd""#, ""),
            (LockKind::Project, r#""sourceUrl": "https://me:secret@a.test""#, ""),
            (LockKind::Global, r#""sourceUrl": "https://a.test/.well-known/skills/a/SKILL.md""#, "https://a.test"),
            (
                LockKind::Global,
                r#""sourceUrl": "https://b.test/a", "sourceBaseUrl": "https://a.test""#,
                "https://a.test",
            ),
        ] {
            assert_eq!(asked(kind, fields), expected, "{fields}");
        }
    }

    #[test]
    fn a_name_becomes_the_installers_folder() {
        assert_eq!(["Tide -- Tables", "../../a", "海"].map(folder_name), ["tide-tables", "a", "unnamed-skill"]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn no_entry_leads_out_of_the_skills_folder(path in r"[a./\\:é-]{0,8}", gap in 0..4usize) {
            let entries = serde_json::json!({&path: {"install_path": path}});
            for (key, kind) in [("skills", LockKind::Project), ("installed", LockKind::Hermes)] {
                let text = format!("{{{}\"{key}\": {entries}}}", "\r\n".repeat(gap));
                let entry = read_lock(text.as_bytes(), kind).unwrap().remove(0);
                prop_assert_eq!(entry.line, gap + 1);
                let parts = entry.folder.iter().flat_map(|folder| std::path::Path::new(folder).components());
                prop_assert!(parts.into_iter().all(|part| matches!(part, std::path::Component::Normal(_))));
            }
        }
    }
}
