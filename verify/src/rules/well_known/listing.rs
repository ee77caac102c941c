//! Which files an entry points at. The probe fetches exactly what the rules then look for.

use std::collections::HashSet;

use url::Url;

use super::document::Entry;
use super::json::Json;
use crate::model::{Format, Sha256};
use crate::rules::contents::SKILL_MD;
use crate::rules::is_fetchable;

const MAX_URL_BYTES: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Role {
    Archive,
    /// One file of the skill, with its path there.
    File(String),
}

#[derive(Clone, Debug)]
pub(crate) struct ListedFile {
    pub(crate) url: Url,
    pub(crate) role: Role,
    pub(crate) digest: Option<Sha256>,
    /// Whether the entry's `type` is missing or unknown.
    pub(super) is_role_guessed: bool,
    /// Whether the entry gives its `url`, as opposed to a path in `files`.
    pub(super) has_own_url: bool,
}

impl ListedFile {
    pub(crate) fn is_skill_md(&self) -> bool {
        matches!(&self.role, Role::File(path) if path == SKILL_MD)
    }
}

/// The files of one entry that we look at.
#[derive(Default)]
pub(super) struct EntryFiles {
    /// SKILL.md, or the one artifact, comes first.
    pub(super) files: Vec<ListedFile>,
    /// The entry lists more, by a path that is not valid.
    pub(super) has_invalid_path: bool,
    /// The entry lists more, past our limits on their number or on the length of a URL.
    pub(super) is_cut_short: bool,
}

/// At most `most` of a list of `files` are located.
pub(super) fn locate(entry: &Entry, format: Format, base: &Url, most: usize) -> EntryFiles {
    // A v0.2.0 entry in an index without `$schema` is still examined.
    if format == Format::Current || !entry.fields.contains_key("files") {
        let url = entry.text_meant_as("url").and_then(|url| resolve(&url, base).ok());
        let is_role_guessed = !matches!(entry.text("type").as_deref(), Some("skill-md" | "archive"));
        let digest = digest_in(entry.fields.get("digest"));
        let files = Vec::from_iter(url.map(|url| ListedFile {
            role: role(entry, &url),
            digest,
            url,
            is_role_guessed,
            has_own_url: true,
        }));
        return EntryFiles { files, ..EntryFiles::default() };
    }
    let Some(folder) = entry.text("name").and_then(|name| folder_of(&name, base)) else { return EntryFiles::default() };
    let listed = files_of(entry);
    let count = listed.len();
    let mut valid = Vec::from_iter(listed.into_iter().flatten().filter(|(path, _)| path_problem(path).is_none()));
    // If every path repeats the skill's folder, `files-invalid` says so, and none is fetched.
    if repeated_folder(entry).is_some() {
        valid.clear();
    }
    let rank = |path: &String| (path != SKILL_MD, !path.eq_ignore_ascii_case(SKILL_MD));
    valid.sort_by(|(a, _), (b, _)| (rank(a), a).cmp(&(rank(b), b)));
    let valid_count = valid.len();
    let in_folder = |(path, digest): (String, _)| {
        let mut url = folder.clone();
        url.path_segments_mut().ok()?.extend(path.split('/'));
        let is_short = url.as_str().len() <= MAX_URL_BYTES;
        is_short.then_some(ListedFile {
            url,
            role: Role::File(path),
            digest,
            is_role_guessed: false,
            has_own_url: false,
        })
    };
    let mut files = Vec::from_iter(valid.into_iter().take(most).filter_map(in_folder));
    let (has_invalid_path, is_cut_short) = (valid_count < count, files.len() < valid_count);
    let mut urls = HashSet::new();
    files.retain(|file| urls.insert(file.url.clone()));
    let package =
        entry.fields.get("package").filter(|_| format == Format::FebruaryDraft).and_then(|json| json.object());
    files.extend(package.and_then(|package| {
        let url = resolve(&package.get("url")?.text()?, base).ok()?;
        Some(ListedFile {
            url,
            role: Role::Archive,
            digest: digest_in(package.get("digest")),
            is_role_guessed: false,
            has_own_url: true,
        })
    }));
    EntryFiles { files, has_invalid_path, is_cut_short }
}

/// Where the files of the skill `name` lie, beside the index. Any name too long for that is invalid anyway.
fn folder_of(name: &str, base: &Url) -> Option<Url> {
    let mut url = base.join(".").ok().filter(|_| !matches!(name, "" | "." | "..") && name.len() <= MAX_URL_BYTES)?;
    url.path_segments_mut().ok()?.pop_if_empty().push(name);
    Some(url)
}

/// Each item of `files` as a path, with its digest in the February draft; `None` for one that is neither.
pub(crate) fn files_of(entry: &Entry) -> Vec<Option<(String, Option<Sha256>)>> {
    let items = entry.fields.get("files").and_then(|files| files.array()).unwrap_or_default();
    let file = |item: Json| match item.object() {
        Some(file) => Some((file.get("path")?.text()?, digest_in(file.get("digest")))),
        None => Some((item.text()?, None)),
    };
    items.into_iter().map(file).collect()
}

/// The folder that `files` puts before SKILL.md, where that ends in the skill's own name.
pub(super) fn repeated_folder(entry: &Entry) -> Option<String> {
    let (name, paths) = (entry.text("name")?, entry.paths().filter(|paths| paths.iter().all(|path| path != SKILL_MD))?);
    let mut folders = paths.iter().filter_map(|path| path.strip_suffix(SKILL_MD));
    folders
        .find(|folder| folder.strip_suffix('/').and_then(|folder| folder.rsplit('/').next()) == Some(&name))
        .map(str::to_owned)
}

pub(super) fn digest_in(json: Option<&Json>) -> Option<Sha256> {
    Sha256::parse(&json?.text()?)
}

/// The error completes "The url".
pub(super) fn resolve(reference: &str, base: &Url) -> Result<Url, String> {
    if reference.trim().is_empty() {
        return Err("is empty".to_owned());
    }
    let mut url = base.join(reference).map_err(|_| "has no valid host or port".to_owned())?;
    url.set_fragment(None);
    if is_fetchable(&url) { Ok(url) } else { Err("is not a plain HTTP or HTTPS address".to_owned()) }
}

/// An unknown type is read by the URL's ending, so that the artifact is still examined.
fn role(entry: &Entry, url: &Url) -> Role {
    let has_archive_ending = [".gz", ".tgz", ".zip", ".skill"].iter().any(|ending| url.path().ends_with(ending));
    match entry.text("type").as_deref() {
        Some("archive") => Role::Archive,
        kind if kind != Some("skill-md") && has_archive_ending => Role::Archive,
        _ => Role::File(SKILL_MD.to_owned()),
    }
}

pub(super) fn path_problem(path: &str) -> Option<&'static str> {
    if path.contains("://") {
        Some("is a URL, not a relative path")
    } else if path.is_empty() || path.starts_with('/') {
        Some("is not a relative path")
    } else if path.ends_with('/') {
        Some("is a folder, not a file")
    } else if path.split('/').any(|segment| segment == "..") {
        Some("has a .. segment")
    } else {
        let is_allowed = |byte| matches!(byte, b' '..=b'~') && !b"\\?#[]".contains(&byte);
        (!path.bytes().all(is_allowed)).then_some("has a character that is not allowed")
    }
}
