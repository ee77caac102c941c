//! One index that was found, and the files that it lists.

use url::Url;

use super::document::{self, Document, Entry};
use super::listing::{ListedFile, locate};
use crate::model::{Body, Fetch, Finding, Limits, Response, Source};
use crate::rules::{Answer, answer};

pub(crate) struct FetchedIndex<'a> {
    pub(crate) source: Source,
    pub(crate) fetch: &'a Fetch,
    pub(crate) response: &'a Response,
    pub(super) body: &'a Body,
    /// The URL after redirects.
    pub(crate) base: Url,
    pub(crate) document: Result<Document<'a>, Box<Finding>>,
    pub(super) limits: Limits,
}

impl<'a> FetchedIndex<'a> {
    /// `None` unless the answer is recognisably meant as an index.
    pub(crate) fn read(fetch: &'a Fetch, source: Source, limits: Limits) -> Option<Self> {
        let Answer::Found(response @ Response { body: Some(body), .. }) = answer(fetch) else { return None };
        let document = document::read(&body.bytes, source, limits.entries)?;
        Some(Self { source, fetch, response, body, base: Url::parse(fetch.final_url()).ok()?, document, limits })
    }

    /// Each entry's files, and its first file as a client that ignores the index's redirects would locate it.
    /// Given a name, only of the entries that have it.
    pub(crate) fn listing(&self, only: Option<&str>) -> impl Iterator<Item = (Vec<ListedFile>, Option<ListedFile>)> {
        self.document.iter().flat_map(move |document| {
            let entries =
                document.entries.iter().filter(move |entry| only.is_none() || entry.text("name").as_deref() == only);
            entries.map(move |entry| {
                let located = locate(entry, document.format, &self.base, self.limits.archive_members);
                (located.files, self.file_by_other_base(document, entry))
            })
        })
    }

    pub(super) fn file_by_other_base(&self, document: &Document, entry: &Entry) -> Option<ListedFile> {
        let asked = Url::parse(&self.fetch.url).ok().filter(|asked| *asked != self.base)?;
        let first = |base| locate(entry, document.format, base, 1).files.into_iter().next();
        first(&asked).filter(|other| first(&self.base).is_some_and(|ours| ours.url != other.url))
    }
}
