//! Fetches a skill as its installer would: the index, then that one entry's files, and nothing else.

use std::collections::HashMap;

use bytes::Bytes;
use http::HeaderValue;
use http::header::USER_AGENT;
use url::Url;

use super::lock::{IndexLocation, Installer, LockEntry};
use super::published::version_matches;
use crate::model::{Body, FailureKind, Files, Limits, Sha256, as_skills_cli_writes};
use crate::probe::{Cap, FetchRequest, Fetcher};
use crate::rules::contents::SKILL_MD;
use crate::rules::well_known::{Entry, FetchedIndex};
use crate::rules::wording::{clip, quote};
use crate::rules::{Answer, answer, is_fetchable, unpack};

/// What a site has under a skill's name.
#[derive(Debug)]
pub enum Publication {
    Served(ServedVersion),
    /// With the reason, as a sentence.
    Withdrawn(String),
    Unknown(String),
}

#[derive(Debug)]
pub struct ServedVersion {
    /// As the installer would write them.
    pub(super) files: Files,
    /// Of the one artifact that holds them, if the skill has one.
    pub(super) artifact: Option<Sha256>,
    pub(super) fails_digest: bool,
}

/// An index's entry, cut down to what is needed to fetch it.
#[derive(Clone)]
enum ListedDownload {
    Artifact { url: String, digest: Option<Sha256>, is_archive: bool },
    Files(Vec<String>),
}

enum IndexAnswer {
    Entries { by_name: HashMap<String, ListedDownload>, is_whole: bool },
    Absent,
    Unknown { why: String, is_lasting: bool },
}

/// Asks one site for skills. Each of its indexes is fetched once.
pub struct Supplier<F> {
    fetcher: F,
    limits: Limits,
    indexes: HashMap<(Url, Installer), IndexAnswer>,
    /// Of the bodies that the fetcher counts as still held.
    held_bytes: u64,
}

impl<F: Fetcher> Supplier<F> {
    pub fn new(fetcher: F, limits: Limits) -> Self {
        Self { fetcher, limits, indexes: HashMap::new(), held_bytes: 0 }
    }

    /// `None` for a skill that came from no site. Drop one publication before asking for the next.
    pub async fn publication(&mut self, entry: &LockEntry) -> Result<Option<Publication>, F::Fault> {
        self.fetcher.note_dropped(std::mem::take(&mut self.held_bytes));
        let Some(locations) = &entry.indexes else { return Ok(None) };
        let is_site_known = locations.iter().any(|location| !location.is_guess);
        let (mut doubt, mut is_in_doubt, mut has_index, mut from_guess) = (None, false, false, None);
        for location in locations {
            if location.is_guess && is_site_known && (has_index || doubt.is_some()) {
                break;
            }
            let download = match self.index(location, entry.installer).await? {
                IndexAnswer::Entries { by_name, is_whole } => {
                    has_index |= !location.is_guess;
                    let download = by_name.get(&entry.name).cloned();
                    if download.is_none() && !is_whole {
                        doubt.get_or_insert("The index has more entries than our limit (--max-entries).".to_owned());
                    }
                    download
                }
                IndexAnswer::Absent => None,
                IndexAnswer::Unknown { .. } if location.is_guess && is_site_known => None,
                IndexAnswer::Unknown { why, is_lasting } => {
                    // After a lasting failure the installer too takes the next index. An outage may hide the right one.
                    is_in_doubt |= !is_lasting;
                    doubt.get_or_insert_with(|| why.clone());
                    None
                }
            };
            let Some(download) = download else { continue };
            let found = self.download(location, entry, download).await?;
            match found {
                Publication::Served(ref version) if version_matches(entry, version) == Some(true) => {
                    return Ok(Some(found));
                }
                _ if is_in_doubt => break,
                _ if !location.is_guess => return Ok(Some(found)),
                Publication::Served(_) | Publication::Unknown(_) if !is_site_known => {
                    from_guess.get_or_insert(found);
                }
                _ => {}
            }
        }
        Ok(from_guess.or(doubt.map(Publication::Unknown)).or_else(|| {
            Some(match () {
                () if locations.is_empty() => Publication::Unknown("The lock names no site that can be asked.".into()),
                () if !is_site_known => Publication::Unknown(
                    "This old entry names only the host, whose root does not list it. Install it again to record the \
                     full address."
                        .into(),
                ),
                () if has_index => Publication::Withdrawn("The site's index no longer lists it.".into()),
                () => Publication::Withdrawn("The site no longer has an index.".into()),
            })
        }))
    }

    async fn index(&mut self, location: &IndexLocation, installer: Installer) -> Result<&IndexAnswer, F::Fault> {
        let key = (location.url.clone(), installer);
        if !self.indexes.contains_key(&key) {
            let ask = FetchRequest::get(location.url.clone(), Cap::of_index(self.limits));
            let fetch = self.fetcher.fetch(as_installer(ask, installer)).await?;
            self.held_bytes += fetch.bytes().len() as u64;
            let unknown = |why: &str, is_lasting| IndexAnswer::Unknown {
                why: format!("We could not read {}: {why}.", location.url),
                is_lasting,
            };
            let read = match (FetchedIndex::read(&fetch, location.source, self.limits), answer(&fetch)) {
                (Some(FetchedIndex { document: Ok(document), .. }), _) => {
                    let mut downloads = Vec::from_iter(document.entries.iter().filter_map(|entry| {
                        Some((entry.text("name")?, download_of(entry, installer, document.has_known_schema())))
                    }));
                    // Of the entries that share a name, Hermes takes the first, and npm `skills` writes the last
                    // valid one over the others.
                    match installer {
                        Installer::Hermes => downloads.reverse(),
                        _ => downloads
                            .sort_by_key(|(_, it)| !matches!(it, ListedDownload::Artifact { digest: None, .. })),
                    }
                    IndexAnswer::Entries {
                        by_name: downloads.into_iter().collect(),
                        is_whole: document.is_read_whole(),
                    }
                }
                (_, Answer::Missing(_)) => IndexAnswer::Absent,
                (None, Answer::Found(response)) if response.says_nothing_is_here() => IndexAnswer::Absent,
                (_, Answer::Found(_)) => unknown("it is not a readable index", true),
                (_, Answer::Unobserved(failure)) => unknown(
                    &failure.detail,
                    matches!(failure.kind, FailureKind::AccessDenied | FailureKind::DnsNotFound),
                ),
            };
            self.indexes.insert(key.clone(), read);
        }
        Ok(&self.indexes[&key])
    }

    async fn download(
        &mut self,
        index: &IndexLocation,
        entry: &LockEntry,
        download: ListedDownload,
    ) -> Result<Publication, F::Fault> {
        let (limits, installer) = (self.limits, entry.installer);
        let skill_cap = Cap { bytes: limits.skill_bytes, flag: "--max-skill-size" };
        let mut version = ServedVersion { files: Files::new(), artifact: None, fails_digest: false };
        // Both installers resolve against the address that they asked, wherever it redirected.
        match download {
            ListedDownload::Artifact { url, digest, is_archive } => {
                let archive_cap = Cap { bytes: limits.archive_bytes, flag: "--max-archive-size" };
                let cap = if is_archive { archive_cap } else { skill_cap };
                let body = match self.file(&index.url, &url, cap, digest, installer).await? {
                    Ok(body) => body,
                    Err(otherwise) => return Ok(otherwise),
                };
                version.artifact = Some(body.sha256);
                version.fails_digest = digest.is_some_and(|declared| declared != body.sha256);
                version.files = match is_archive {
                    false => Files::from([(SKILL_MD.to_owned(), body.bytes)]),
                    true => match F::compute(usize::MAX, move || unpack(&body.bytes, limits)).await {
                        Ok(files) => files,
                        Err(why) => {
                            return Ok(Publication::Unknown(format!("We could not unpack its archive: {why}.")));
                        }
                    },
                };
            }
            ListedDownload::Files(paths) if paths.len() > limits.archive_members => {
                return Ok(Publication::Unknown("It lists more files than our limit (--max-members).".into()));
            }
            ListedDownload::Files(paths) => {
                for path in paths {
                    let reference = format!("./{}/{path}", entry.name);
                    match self.file(&index.url, &reference, skill_cap, None, installer).await? {
                        Ok(body) => drop(version.files.insert(path, body.bytes)),
                        // npm `skills` goes on without a file that is missing.
                        Err(Publication::Withdrawn(_)) if path != SKILL_MD => {}
                        Err(otherwise) => return Ok(otherwise),
                    }
                }
            }
        }
        match installer {
            Installer::SkillsCli => version.files = as_skills_cli_writes(version.files),
            // It saves every file as text.
            Installer::Hermes => {
                for bytes in version.files.values_mut() {
                    *bytes = String::from_utf8_lossy(bytes).into_owned().into();
                }
            }
        }
        Ok(Publication::Served(version))
    }

    /// The error is what the publication amounts to without this file.
    async fn file(
        &mut self,
        index: &Url,
        reference: &str,
        cap: Cap,
        digest: Option<Sha256>,
        installer: Installer,
    ) -> Result<Result<Body, Publication>, F::Fault> {
        let Some(url) = index.join(reference).ok().filter(is_fetchable) else {
            return Ok(Err(Publication::Unknown(format!("Its address {} cannot be fetched.", quote(reference)))));
        };
        let shown = clip(url.as_str(), 300);
        let fetch = self.fetcher.fetch(as_installer(FetchRequest::get(url, cap).listed(digest), installer)).await?;
        self.held_bytes += fetch.bytes().len() as u64;
        Ok(match answer(&fetch) {
            Answer::Found(response) => Ok(response.body.clone().unwrap_or_else(|| Body::new(Bytes::new()))),
            Answer::Missing(status) => {
                Err(Publication::Withdrawn(format!("It is listed, but {shown} answers {status}.")))
            }
            Answer::Unobserved(failure) => {
                Err(Publication::Unknown(format!("We could not read {shown}: {}.", failure.detail)))
            }
        })
    }
}

/// A site can serve a checker the old bytes and an installer the new, so the request carries the installer's name.
fn as_installer(mut ask: FetchRequest, installer: Installer) -> FetchRequest {
    let name = if installer == Installer::Hermes { "python-httpx/0.28.1" } else { "node" };
    ask.headers.insert(USER_AGENT, HeaderValue::from_static(name));
    ask
}

fn download_of(entry: &Entry, installer: Installer, is_current_format: bool) -> ListedDownload {
    if installer == Installer::SkillsCli && (is_current_format || !entry.has("files") && entry.has("url")) {
        return ListedDownload::Artifact {
            url: entry.text("url").unwrap_or_default(),
            digest: entry.text("digest").as_deref().and_then(Sha256::parse),
            is_archive: entry.text("type").as_deref() == Some("archive"),
        };
    }
    let others = entry.paths().into_iter().flatten().filter(|path| !path.eq_ignore_ascii_case(SKILL_MD));
    let on_disk = |path: String| Vec::from_iter(path.split('/').filter(|it| !matches!(*it, "" | "."))).join("/");
    let others = others.filter(|path| path.split(['/', '\\']).all(|segment| segment != "..")).map(on_disk);
    ListedDownload::Files([SKILL_MD.to_owned()].into_iter().chain(others).collect())
}
