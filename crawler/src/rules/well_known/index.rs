//! One index that was found: what it lists, and what is wrong with it as a whole.

use std::collections::HashSet;

use url::Url;

use super::artifacts::Artifacts;
use super::document::{self, Document, Entry, Reading, SCHEMA};
use super::entry::{self, Judged};
use super::listing::{Listed, locate};
use crate::model::{
    Body, FailureKind, Fetch, Finding, Format, Index, Limits, Response, Severity, Source, Status, WellKnown,
};
use crate::rules::answer::media_type;
use crate::rules::budget::Budget;
use crate::rules::registry::*;
use crate::rules::wording::quote;
use crate::rules::{Answer, answer};

/// Each holds a whole URL, which the index spells out only once. It is far more than the probe fetches.
const MAX_FILES_LOCATED: usize = 20_000;

pub(crate) struct Published<'a> {
    pub(super) source: Source,
    pub(super) fetch: &'a Fetch,
    pub(super) response: &'a Response,
    body: &'a Body,
    /// The URL after redirects.
    pub(super) base: Url,
    pub(super) document: Result<Document<'a>, Box<Finding>>,
    limits: Limits,
}

/// An index with its verdict.
pub(super) struct Verdict<'a> {
    pub(super) index: Published<'a>,
    pub(super) findings: Vec<Finding>,
    pub(super) entries: Vec<Judged>,
}

impl<'a> Published<'a> {
    /// `None` unless the answer is recognisably meant as an index.
    pub(crate) fn read(fetch: &'a Fetch, source: Source, limits: Limits) -> Option<Self> {
        let Answer::Found(response @ Response { body: Some(body), .. }) = answer(fetch) else { return None };
        let document = match document::read(&body.bytes, source, limits.entries) {
            Reading::NoIndex => return None,
            Reading::Unreadable(finding) => Err(finding),
            Reading::Index(document) => Ok(document),
        };
        Some(Self { source, fetch, response, body, base: Url::parse(fetch.final_url()).ok()?, document, limits })
    }

    /// Each entry's files, and its first file as a client that ignores the index's redirects would locate it.
    /// Given a name, only of the entries that have it.
    pub(crate) fn listing(&self, only: Option<&str>) -> impl Iterator<Item = (Vec<Listed>, Option<Listed>)> {
        self.document.iter().flat_map(move |document| {
            let entries =
                document.entries.iter().filter(move |entry| only.is_none() || entry.text("name").as_deref() == only);
            entries.map(move |entry| {
                let located = locate(entry, document.format, &self.base, self.limits.archive_members);
                (located.files, self.file_by_other_base(document, entry))
            })
        })
    }

    pub(super) fn file_by_other_base(&self, document: &Document, entry: &Entry) -> Option<Listed> {
        let asked = Url::parse(&self.fetch.url).ok().filter(|asked| *asked != self.base)?;
        let first = |base| locate(entry, document.format, base, 1).files.into_iter().next();
        first(&asked).filter(|other| first(&self.base).is_some_and(|ours| ours.url != other.url))
    }

    pub(super) fn judge(self, seen: &WellKnown, budget: &mut Budget) -> Verdict<'a> {
        let mut findings = self.check_serving();
        let mut entries = Vec::new();
        match &self.document {
            Err(unreadable) => findings.push((**unreadable).clone()),
            Ok(document) => {
                findings.extend(self.check_document(document));
                let artifacts = self.artifacts(document, seen);
                let mut names = HashSet::new();
                let mut files_left = MAX_FILES_LOCATED;
                for entry in &document.entries {
                    let most = files_left.min(self.limits.archive_members).max(1);
                    let located = locate(entry, document.format, &self.base, most);
                    files_left = files_left.saturating_sub(located.files.len());
                    let mut judged = entry::judge(&self, document, entry, located, &artifacts, budget);
                    if let Some(name) = entry.text("name").filter(|name| !names.insert(name.clone())) {
                        let finding =
                            NAME_DUPLICATE.finding(format!("An earlier entry is named {} too.", quote(&name)));
                        judged.examined.report(finding.at(self.base.as_str()).on_line(document.line_of(entry.json)));
                    }
                    entries.push(judged);
                }
            }
        }
        let mut verdict = Verdict { index: self, findings: Vec::new(), entries };
        findings.into_iter().for_each(|finding| verdict.report(finding));
        verdict
    }

    fn artifacts<'s>(&self, document: &Document, seen: &'s WellKnown) -> Artifacts<'s> {
        let mut other_looks = seen.superseded.iter().filter(|fetch| fetch.url == self.fetch.url);
        let unconfirmed = other_looks.find_map(|fetch| match answer(fetch) {
            Answer::Found(_) => None,
            Answer::Missing(status) => Some(FailureKind::ServerError.because(format!("it then answered {status}"))),
            Answer::Unobserved(failure) => Some(failure),
        });
        let names = document.entries.iter().filter_map(|entry| entry.text("name")).collect();
        let mut artifacts = Artifacts { fetched: &seen.artifacts, sibling_digests: HashSet::new(), names, unconfirmed };
        // Only an entry with a digest can be mistaken for its sibling, so a long legacy index is spared this.
        if document.format != Format::Legacy {
            let bodies = self.listing(None).filter_map(|(files, _)| artifacts.body_of(files.first()?));
            artifacts.sibling_digests = bodies.map(|body| body.sha256).collect();
        }
        artifacts
    }

    fn check_serving(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        let found = media_type(self.response);
        if found.as_deref() != Some("application/json") {
            let sent = found.as_deref().map_or("no media type".to_owned(), quote);
            let finding = INDEX_MEDIA_TYPE
                .finding(format!("The index must be served as application/json, but comes with {sent}."));
            findings.push(finding.expecting("application/json").but_found(&found.unwrap_or_default()));
        }
        if self.body.bytes.starts_with(b"\xef\xbb\xbf") {
            findings.push(BYTE_ORDER_MARK.finding("The index starts with a byte order mark.").on_line(1));
        }
        if self.fetch.redirects.iter().any(|redirect| redirect.to.starts_with("http:")) {
            let finding =
                URL_INSECURE.finding("The index is redirected through plain HTTP, where its digests can be replaced.");
            findings.push(finding.with_fix("Redirect to an https:// URL only."));
        }
        for (header, rule) in [("access-control-allow-origin", CORS_MISSING), ("cache-control", CACHE_CONTROL_MISSING)]
        {
            findings.extend(self.response.header(header).is_none().then(|| rule.finding(rule.summary)));
        }
        findings
    }

    fn check_document(&self, document: &Document) -> Vec<Finding> {
        let mut findings = Vec::new();
        match (document.top.get("$schema"), document.format) {
            _ if document.has_known_schema() => {}
            (Some(schema), _) => {
                let finding =
                    SCHEMA_UNKNOWN.finding(format!("Agents do not know the $schema {}.", quote(&schema.shown())));
                let finding = finding.expecting(SCHEMA).but_found(&schema.shown()).on_line(document.line_of(*schema));
                findings.push(match document.format {
                    Format::Legacy => {
                        finding.with_fix("Remove `$schema`: these are v0.1.0 entries, and that format has none.")
                    }
                    _ => finding,
                });
            }
            (None, Format::Current) => {
                findings.push(SCHEMA_MISSING.finding(SCHEMA_MISSING.summary).expecting(SCHEMA).on_line(1))
            }
            (None, Format::FebruaryDraft) => findings.push(DRAFT_FORMAT.finding(DRAFT_FORMAT.summary).on_line(1)),
            (None, _) => {}
        }
        if document.listed > document.entries.len() {
            let detail =
                format!("it lists {}, over our limit of {} (--max-entries)", document.listed, self.limits.entries);
            findings.push(FailureKind::TooLarge.because(detail).finding("all of the index's entries"));
        }
        findings
    }
}

impl Verdict<'_> {
    pub(super) fn report(&mut self, finding: Finding) {
        self.findings.push(finding.within(self.index.source).at(self.index.base.as_str()));
    }

    pub(super) fn format(&self) -> Option<Format> {
        Some(self.index.document.as_ref().ok()?.format)
    }

    pub(super) fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(self.entries.iter().flat_map(|entry| &entry.examined.findings))
    }

    pub(super) fn status(&self) -> Status {
        let has = |severity| self.all_findings().any(|finding| finding.severity == severity);
        match self.format() {
            _ if has(Severity::Error) => Status::Broken,
            _ if self.entries.is_empty() && !has(Severity::Unobserved) => Status::Empty,
            Some(Format::Legacy) => Status::Legacy,
            _ if has(Severity::Unobserved) => Status::Unverified,
            _ => Status::Valid,
        }
    }

    pub(super) fn summary(&self, decides_status: bool) -> Index {
        Index {
            source: self.index.source,
            url: self.index.base.to_string(),
            format: self.format(),
            sha256: self.index.body.sha256,
            entries: self.index.document.as_ref().map_or(0, |document| document.listed),
            decides_status,
        }
    }
}
