//! A built site on disk, answering as a well-configured static host would.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue};
use percent_encoding::percent_decode_str;
use url::Url;

use super::context::{INDEXES, home_of};
use super::{Cap, FetchRequest, Fetcher, Route};
use crate::model::{Failure, FailureKind, Fetch, Limits, Report, Target};
use crate::rules::ArchiveFormat;
use crate::rules::well_known::FetchedIndex;

/// The host of a folder whose index names none.
const PLACEHOLDER_HOST: &str = "local.invalid";

/// Answers from a folder as if it were deployed, and leaves other origins to the fetcher `F`.
pub struct Folder<'a, F> {
    deployment: Deployment,
    pub target: Target,
    elsewhere: &'a mut F,
    /// Set once `elsewhere` has failed on its own side. It is not asked again.
    offline: Option<Failure>,
}

impl<'a, F: Fetcher> Folder<'a, F> {
    /// Without a `target`, the first full URL in the folder's index that looks like its own names one.
    pub fn new(root: &Path, target: Option<&Target>, limits: Limits, elsewhere: &'a mut F) -> Self {
        let target = target.cloned().unwrap_or_else(|| likely_target(root, limits));
        Self { deployment: Deployment::new(root, &target), target, elsewhere, offline: None }
    }
}

impl<F: Fetcher<Fault: Display>> Fetcher for Folder<'_, F> {
    type Fault = F::Fault;
    const IS_A_SERVER: bool = false;

    /// Without a network, what lies on other hosts goes unobserved, and the rest is still judged.
    async fn fetch(&mut self, request: FetchRequest) -> Result<Fetch, F::Fault> {
        if self.deployment.serves(&request.url) {
            let deployment = self.deployment.clone();
            return Ok(F::compute(usize::MAX, move || deployment.fetch(request)).await);
        }
        let failure = match self.offline.clone() {
            Some(failure) => failure,
            None => match self.elsewhere.fetch(request.clone()).await {
                Ok(fetch) => return Ok(fetch),
                Err(fault) => {
                    FailureKind::ConnectionFailed.because(format!("it is on another host, and {fault}")).by_our_limit()
                }
            },
        };
        self.offline = Some(failure.clone());
        Ok(Route::new(request, 0).end(Err(failure.unsent())))
    }

    fn note_dropped(&mut self, bytes: u64) {
        self.elsewhere.note_dropped(bytes);
    }

    fn take_robots_fetches(&mut self) -> Vec<Fetch> {
        self.elsewhere.take_robots_fetches()
    }
}

/// The file in `folder` that stands for `url`, given that the folder is deployed at `target`.
pub fn local_file(folder: &Path, target: &Target, url: &str) -> Option<PathBuf> {
    let deployment = Deployment::new(folder, target);
    let url = deployment.home.join(url).ok()?;
    deployment.file_of(&url).filter(|_| deployment.serves(&url))
}

/// Takes the made-up host out of the report on a `folder` whose own is unknown. Its URLs become paths from the site's
/// root, and its target the folder's path.
pub fn without_placeholder_host(report: Report, folder: &Path) -> Report {
    if report.target.as_str() != PLACEHOLDER_HOST {
        return report;
    }
    let json =
        serde_json::to_string(&report).expect("a report is JSON").replace(&format!("https://{PLACEHOLDER_HOST}"), "");
    let mut report: Report = serde_json::from_str(&json).expect("only the inside of strings has changed");
    for finding in &mut report.findings {
        finding.fix = finding.fix.replace(PLACEHOLDER_HOST, "YOUR-DOMAIN");
    }
    report.links.retain(|link| link.host() != PLACEHOLDER_HOST);
    Report { target: Target::from_stored(folder.display().to_string()), ..report }
}

/// The host of the first full URL in the index that lies under `/.well-known/`, or names a file in the folder.
fn likely_target(root: &Path, limits: Limits) -> Target {
    let placeholder = Target::parse(PLACEHOLDER_HOST).expect("a host name");
    let deployment = Deployment::new(root, &placeholder);
    let seems_own = |url: &Url| {
        let is_there = deployment.file_of(url).is_some_and(|file| file.is_file());
        !deployment.serves(url) && (url.path().starts_with("/.well-known/") || is_there)
    };
    let named = INDEXES.into_iter().find_map(|(path, source)| {
        let fetch = deployment.fetch(FetchRequest::get(deployment.home.join(path).ok()?, Cap::of_index(limits)));
        let index = FetchedIndex::read(&fetch, source, limits)?;
        let own = index.listing(None).flat_map(|(files, _)| files).find(|file| seems_own(&file.url))?;
        Target::parse(own.url.authority()).ok()
    });
    named.unwrap_or(placeholder)
}

#[derive(Clone)]
struct Deployment {
    root: PathBuf,
    home: Url,
}

impl Deployment {
    fn new(root: &Path, target: &Target) -> Self {
        Self { root: root.to_owned(), home: home_of(target) }
    }

    /// The same site answers over HTTP, and with or without `www.`.
    fn serves(&self, url: &Url) -> bool {
        let [asked, own] = [url, &self.home].map(|url| url.authority().trim_start_matches("www."));
        asked == own && url.path().starts_with(self.home.path())
    }

    /// `None` if the path could name something outside the folder.
    fn file_of(&self, url: &Url) -> Option<PathBuf> {
        let path = percent_decode_str(url.path().strip_prefix(self.home.path())?).decode_utf8().ok()?;
        let is_name = |segment: &&str| *segment != ".." && !segment.contains(['\\', ':', '\0']);
        path.split('/').try_fold(self.root.clone(), |file, segment| Some(file.join(Some(segment).filter(is_name)?)))
    }

    fn fetch(&self, request: FetchRequest) -> Fetch {
        let outcome = match self.read(&request.url, request.cap.map_or(0, |cap| cap.bytes)) {
            Ok(bytes) => request.answered_with(200, &ideal_headers(&request.url, &bytes), bytes.into()),
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::IsADirectory | ErrorKind::NotADirectory => {
                    request.answered_with(404, &HeaderMap::new(), Default::default())
                }
                _ => Err(FailureKind::AccessDenied.because(format!("the file cannot be read ({error})"))),
            },
        };
        Route::new(request, 0).end(outcome)
    }

    /// Stops just past `most` bytes.
    fn read(&self, url: &Url, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let file = File::open(self.file_of(url).ok_or(ErrorKind::NotFound)?)?;
        file.take(most.saturating_add(1)).read_to_end(&mut bytes).map(|_| bytes)
    }
}

/// Headers are the host's to set, so a folder is given the right ones.
pub(crate) fn ideal_headers(url: &Url, bytes: &[u8]) -> HeaderMap {
    let text_type = if url.path().ends_with("/index.json") { "application/json" } else { "text/markdown" };
    let media_type = ArchiveFormat::of(bytes).map_or(text_type, ArchiveFormat::media_type);
    let headers = [(CONTENT_TYPE, media_type), (CACHE_CONTROL, "no-cache"), (ACCESS_CONTROL_ALLOW_ORIGIN, "*")];
    headers.into_iter().map(|(name, value)| (name, HeaderValue::from_static(value))).collect()
}
