//! A built site on disk, answering as a well-configured static host would.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use tokio::io::AsyncReadExt;
use url::Url;

use super::{INDEXES, home_of};
use crate::model::{Body, FailureKind, Fetch, Limits, Response, Target};
use crate::net::{Ask, Cap};
use crate::rules::read_page;
use crate::rules::well_known::Published;

pub(super) struct Folder {
    root: PathBuf,
    home: Url,
}

/// The file in `folder` that stands for `url`, given that the folder is deployed at `target`.
pub fn local_file(folder: &Path, target: &Target, url: &str) -> Option<PathBuf> {
    let (folder, url) = (Folder::new(folder, target), Url::parse(url).ok()?);
    folder.file_of(&url).filter(|_| folder.serves(&url))
}

/// Where the folder will be deployed, going by the first full URL in its index that looks like its own.
pub(super) async fn likely_target(root: &Path, limits: Limits) -> Target {
    let stand_in = Target::parse("local.invalid").expect("a host name");
    let folder = Folder::new(root, &stand_in);
    let seems_own = |url: &Url| {
        !folder.serves(url)
            && (url.path().starts_with("/.well-known/") || folder.file_of(url).is_some_and(|file| file.is_file()))
    };
    for (path, source) in INDEXES {
        let cap = Cap::of_index(limits);
        let fetch = folder.fetch(Ask::get(folder.home.join(path).expect("a relative path"), cap)).await;
        let Some(index) = Published::read(&fetch, source, limits) else { continue };
        let own = index.listing(None).flat_map(|(files, _)| files).find(|file| seems_own(&file.url));
        if let Some(target) = own.and_then(|file| Target::parse(file.url.authority()).ok()) {
            return target;
        }
    }
    stand_in
}

impl Folder {
    pub(super) fn new(root: &Path, target: &Target) -> Self {
        Self { root: root.to_owned(), home: home_of(target) }
    }

    /// The same site answers over HTTP, and with or without `www.`.
    pub(super) fn serves(&self, url: &Url) -> bool {
        let [asked, own] = [url, &self.home].map(|url| url.authority().trim_start_matches("www."));
        asked == own && url.path().starts_with(self.home.path())
    }

    /// `None` if the path could name something outside the folder.
    fn file_of(&self, url: &Url) -> Option<PathBuf> {
        let path = percent_decode_str(url.path().strip_prefix(self.home.path())?).decode_utf8().ok()?;
        let is_name = |segment: &&str| *segment != ".." && !segment.contains(['\\', ':', '\0']);
        path.split('/').try_fold(self.root.clone(), |file, segment| Some(file.join(Some(segment).filter(is_name)?)))
    }

    pub(super) async fn fetch(&self, ask: Ask) -> Fetch {
        let most = ask.cap.map_or(0, |cap| cap.bytes);
        let mut response =
            Response { status: 404, headers: BTreeMap::new(), body: None, wire_sha256: None, page: None };
        let outcome = match (self.read(&ask.url, most).await, ask.cap) {
            (Ok(bytes), Some(cap)) if bytes.len() as u64 > most => Err(cap.exceeded()),
            (Ok(bytes), _) => {
                let headers = [
                    ("content-type", media_type(&ask.url, &bytes)),
                    ("cache-control", ""),
                    ("access-control-allow-origin", ""),
                ];
                response.headers = headers.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
                response.page = read_page(&bytes, &response);
                Ok(Response { status: 200, body: Some(Body::new(bytes)), ..response })
            }
            (Err(error), _) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::IsADirectory | ErrorKind::NotADirectory => Ok(response),
                _ => Err(FailureKind::AccessDenied.because(format!("the file cannot be read ({error})"))),
            },
        };
        Fetch { method: ask.method.to_string(), url: ask.url.into(), redirects: Vec::new(), outcome }
    }

    async fn read(&self, url: &Url, most: u64) -> io::Result<Vec<u8>> {
        let file = tokio::fs::File::open(self.file_of(url).ok_or(ErrorKind::NotFound)?).await?;
        let mut bytes = Vec::new();
        file.take(most.saturating_add(1)).read_to_end(&mut bytes).await?;
        Ok(bytes)
    }
}

/// Headers are the host's to set, so a folder is given the right ones.
fn media_type(url: &Url, bytes: &[u8]) -> &'static str {
    let other = if url.path().ends_with("/index.json") { "application/json" } else { "text/markdown" };
    crate::rules::Container::of(bytes).map_or(other, |container| container.media_type())
}
