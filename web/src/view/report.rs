//! A report, as the domain page and the check page both show it: what to fix first, then the evidence.

use askama::Template;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use skillcensus_crawler::store::read::KnownSkill;
use skillcensus_verify::model::{self, Finding, ListedSkill, Report, Severity, Source, Status, Target};
use skillcensus_verify::rules::{self, Rule};

use super::skill::SkillView;
use super::text::Number;
use super::words;
use super::{links, text};
use crate::problem::{Problem, Result};

/// An index may have thousands of entries. The page shows this many of anything, and links to the JSON for the rest.
const SHOWN: usize = 200;
/// Findings of one code that are shown before the rest are folded away.
const UNFOLDED: usize = 3;
/// This finding is only informational, but we show it prominently, because nothing else would tell the publisher.
pub(crate) const SILENT_FALLBACK: &str = "unverified-fallback";

#[derive(Template)]
#[template(path = "parts/report.html")]
pub(crate) struct ReportView<'a> {
    pub(crate) report: &'a Report,
    /// The target's skills that have a page.
    pub(crate) known: Vec<KnownSkill>,
    /// For a past result, its scan, so that a skill's page opens as it was then.
    pub(crate) past_scan: Option<i32>,
    pub(crate) json_href: String,
    pub(crate) correction_href: String,
}

impl askama::filters::HtmlSafe for ReportView<'_> {}

/// The findings of one code.
#[derive(Template)]
#[template(path = "parts/findings.html")]
struct FindingGroup<'a> {
    rule: Option<&'static Rule>,
    findings: Vec<&'a Finding>,
    past_scan: Option<i32>,
    is_shut_out: bool,
}

impl askama::filters::HtmlSafe for FindingGroup<'_> {}

impl FindingGroup<'_> {
    fn needs_fixing(&self) -> bool {
        self.rule.is_some_and(|rule| rule.needs_fixing)
    }
}

pub(crate) fn place(source: &Source) -> &'static str {
    match source {
        Source::AgentSkills => "current path",
        Source::Skills => "old path",
        Source::Mcp => "MCP",
        Source::Site => "whole site",
    }
}

impl<'a> ReportView<'a> {
    fn groups(&self, are_notes: bool) -> Vec<FindingGroup<'_>> {
        let mut groups: Vec<FindingGroup> = Vec::new();
        for finding in self.report.findings.iter().filter(|one| (one.severity == Severity::Info) == are_notes) {
            match groups.iter_mut().find(|group| group.findings[0].code == finding.code) {
                Some(group) => group.findings.push(finding),
                None => groups.push(FindingGroup {
                    rule: rules::find(&finding.code),
                    findings: vec![finding],
                    past_scan: self.past_scan,
                    is_shut_out: self.is_shut_out(),
                }),
            }
        }
        groups
    }

    fn silent_fallback(&self) -> Option<&Finding> {
        self.report.findings.iter().find(|finding| finding.code == SILENT_FALLBACK)
    }

    /// What a look near the well-known paths showed, and the other target that has the index, if one has.
    fn index_elsewhere(&self) -> Option<(&Finding, Option<Target>)> {
        let finding =
            self.report.findings.iter().find(|it| ["index-elsewhere", "index-not-found"].contains(&&*it.code))?;
        let url =
            finding.url.as_deref().filter(|url| url.ends_with("skills/index.json") && url.contains("/.well-known/"));
        Some((finding, url.and_then(|url| Target::parse(url).ok()).filter(|target| *target != self.report.target)))
    }

    fn count(&self, severity: Severity) -> usize {
        self.report.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Whether the site turned us away, which is how its owner opts out.
    fn is_shut_out(&self) -> bool {
        let codes = ["robots-disallowed", "access-denied", "opted-out"];
        self.report.status == Status::Blocked && self.report.findings.iter().any(|it| codes.contains(&&*it.code))
    }

    fn skills(&self) -> Vec<SkillView<'_>> {
        let view = |listed: ListedSkill<'a>| {
            let first = listed.copies[0];
            let known =
                self.known.iter().find(|known| known.name == first.name && known.channel == first.source.channel());
            SkillView::new(listed, known.map(|known| known.id), self.past_scan)
        };
        self.report.listed_skills().take(SHOWN + 1).map(view).collect()
    }
}

/// The corrected index is sent as an attachment, because it holds text that the site wrote.
pub(crate) fn download_correction(report: Option<Report>) -> Result<Response> {
    let correction = report.and_then(|report| report.correction);
    let correction = correction.ok_or_else(|| Problem::not_found("This report has no corrected index."))?;
    let headers = [(CONTENT_TYPE, "application/json"), (CONTENT_DISPOSITION, "attachment; filename=\"index.json\"")];
    Ok((headers, model::displayable_json(&correction.index_json)).into_response())
}
