//! The verdict on one index: what is wrong with it as a whole, and with each entry.

use std::collections::HashSet;

use super::artifacts::Artifacts;
use super::document::Document;
use super::entry::{self, JudgedEntry};
use super::fetched::FetchedIndex;
use super::listing::locate;
use super::recognition::SCHEMA;
use crate::model::{FailureKind, Finding, Format, Index, Severity, Status, WellKnown};
use crate::rules::answer::media_type;
use crate::rules::budget::Budget;
use crate::rules::cache::FileCache;
use crate::rules::registry::*;
use crate::rules::wording::quote;
use crate::rules::{Answer, ServedDigest, answer};

/// A bound on memory: a short path in `files` becomes a whole URL here. The probe fetches far fewer files than this.
const MAX_FILES_LOCATED: usize = 20_000;

pub(crate) struct JudgedIndex<'a> {
    pub(crate) index: FetchedIndex<'a>,
    pub(super) findings: Vec<Finding>,
    pub(crate) entries: Vec<JudgedEntry>,
}

impl<'a> FetchedIndex<'a> {
    pub(super) fn judge(self, seen: &WellKnown, earlier: &[ServedDigest], budget: &mut Budget) -> JudgedIndex<'a> {
        let mut findings = self.check_serving(seen);
        let mut entries = Vec::new();
        match &self.document {
            Err(unreadable) => findings.push((**unreadable).clone()),
            Ok(document) => {
                findings.extend(self.check_document(document));
                let artifacts = self.artifacts(document, seen, earlier, budget.cache.clone());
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
        let mut judged = JudgedIndex { index: self, findings: Vec::new(), entries };
        findings.into_iter().for_each(|finding| judged.report(finding));
        judged
    }

    fn artifacts<'s>(
        &self,
        document: &Document,
        seen: &'s WellKnown,
        earlier: &'s [ServedDigest],
        cache: FileCache,
    ) -> Artifacts<'s> {
        let mut other_looks = seen.superseded.iter().filter(|fetch| fetch.url == self.fetch.url);
        let unconfirmed = other_looks.find_map(|fetch| match answer(fetch) {
            Answer::Found(_) => None,
            Answer::Missing(status) => Some(FailureKind::ServerError.because(format!("it then answered {status}"))),
            Answer::Unobserved(failure) => Some(failure),
        });
        let names = document.entries.iter().filter_map(|entry| entry.text("name")).collect();
        let mut artifacts = Artifacts {
            fetched: &seen.artifacts,
            seen,
            is_index_cached: seen.clues.cached.contains(&self.fetch.url),
            sibling_digests: HashSet::new(),
            earlier,
            names,
            cache,
            unconfirmed,
        };
        // Only an entry with a digest can be mistaken for its sibling, so a long legacy index is spared this.
        if document.format != Format::Legacy {
            let bodies = self.listing(None).filter_map(|(files, _)| artifacts.body_of(files.first()?));
            artifacts.sibling_digests = bodies.map(|body| body.sha256).collect();
        }
        artifacts
    }

    fn check_serving(&self, seen: &WellKnown) -> Vec<Finding> {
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
        // A trial that was not answered leaves it open whether the header would have come.
        let trial = seen.cors_trials.iter().find(|trial| trial.url == self.fetch.url);
        let cors_answer = trial.map_or(Some(self.response), |trial| trial.response().filter(|it| it.status < 429));
        for (response, header, rule) in [
            (cors_answer, "access-control-allow-origin", CORS_MISSING),
            (Some(self.response), "cache-control", CACHE_CONTROL_MISSING),
        ] {
            findings.extend(response.filter(|it| it.header(header).is_none()).map(|_| rule.finding(rule.summary)));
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

impl JudgedIndex<'_> {
    pub(crate) fn report(&mut self, finding: Finding) {
        self.findings.push(finding.within(self.index.source).at(self.index.base.as_str()));
    }

    pub(crate) fn format(&self) -> Option<Format> {
        Some(self.index.document.as_ref().ok()?.format)
    }

    /// Whether the finding is about the index's own text, and not about a file that it lists.
    pub(crate) fn is_at_fault_in(&self, finding: &Finding) -> bool {
        finding.url.as_deref() == Some(self.index.base.as_str())
    }

    pub(crate) fn all_findings(&self) -> impl Iterator<Item = &Finding> {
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
