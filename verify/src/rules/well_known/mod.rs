//! The verdict on the two well-known paths.

mod artifacts;
mod correction;
mod document;
mod entry;
mod fetched;
mod fields;
mod hosting;
mod index;
mod json;
mod listing;
pub(crate) mod misplaced;
mod platform;
mod recognition;
mod syntax;

pub(crate) use document::{Document, Entry};
pub(crate) use entry::JudgedEntry;
pub(crate) use fetched::FetchedIndex;
pub(crate) use hosting::{KEEP_DOT_FOLDERS, gained_a_slash};
pub(crate) use index::JudgedIndex;
pub(crate) use listing::{ListedFile, Role, files_of};
pub(crate) use platform::hosting_platform;
pub(crate) use recognition::SCHEMA;

use super::answer::wall;
use super::budget::Budget;
use super::examined::ExaminedSkill;
use super::registry::*;
use super::{Answer, ServedDigest, answer};
use crate::model::{Failure, Fetch, Finding, Format, Report, Source, Status, WellKnown};

pub(crate) struct JudgedIndexes<'a> {
    pub(crate) current: Option<JudgedIndex<'a>>,
    pub(crate) old: Option<JudgedIndex<'a>>,
    /// The current path could not be observed, so neither index decides the status.
    pub(crate) is_current_unobserved: bool,
}

/// Fills in the status, platform, correction and site-wide findings.
pub(super) fn judge<'a>(
    seen: &'a WellKnown,
    robots: Option<&Fetch>,
    earlier: &[ServedDigest],
    budget: &mut Budget,
    report: &mut Report,
) -> JudgedIndexes<'a> {
    let [mut current, mut old] = [(&seen.current, Source::AgentSkills), (&seen.old, Source::Skills)]
        .map(|(fetch, source)| Some(FetchedIndex::read(fetch, source, budget.limits)?.judge(seen, earlier, budget)));
    let [current_failure, old_failure] = [&seen.current, &seen.old].map(failure_of);
    report.findings.extend(explain_absences(seen, robots, [current.is_some(), old.is_some()]));

    let is_current_unobserved = current_failure.is_some();
    let deciding = current.as_mut().or(old.as_mut().filter(|_| !is_current_unobserved));
    report.status = match (deciding, current_failure.or(old_failure)) {
        (Some(judged), _) => {
            check_as_deciding(judged, seen);
            report.platform = platform::of(judged).map(str::to_owned);
            report.correction = correction::derive(judged, seen, budget);
            judged.status()
        }
        (None, Some(failure)) if failure.kind.is_refusal() => Status::Blocked,
        (None, Some(_)) => Status::Unreachable,
        (None, None) => Status::Absent,
    };
    JudgedIndexes { current, old, is_current_unobserved }
}

/// The index that an AI catalog names. It decides no status.
pub(super) fn judge_cataloged<'a>(
    seen: &'a WellKnown,
    earlier: &[ServedDigest],
    budget: &mut Budget,
    report: &mut Report,
) -> JudgedIndexes<'a> {
    let current = seen.cataloged.as_ref().and_then(|fetch| {
        let published = FetchedIndex::read(fetch, Source::AgentSkills, budget.limits);
        let what = match (&published, answer(fetch)) {
            (Some(_), _) => "which agents that ask the well-known path do not find".to_owned(),
            (None, Answer::Unobserved(failure)) => format!("which we could not observe: {}", failure.detail),
            (None, _) => "but there is none at that address".to_owned(),
        };
        let message = format!("The AI catalog names an index at {}, {what}.", fetch.url);
        report.findings.push(INDEX_IN_CATALOG.finding(message).at(&fetch.url));
        Some(published?.judge(seen, earlier, budget))
    });
    JudgedIndexes { current, old: None, is_current_unobserved: true }
}

impl JudgedIndexes<'_> {
    /// Adds the indexes and their own findings to the report, and returns their entries.
    pub(super) fn finish(self, report: &mut Report) -> Vec<ExaminedSkill> {
        let mut entries = Vec::new();
        for judged in self.current.into_iter().chain(self.old) {
            report.indexes.push(judged.summary(report.indexes.is_empty() && !self.is_current_unobserved));
            report.findings.extend(judged.findings);
            entries.extend(judged.entries.into_iter().map(|entry| entry.examined));
        }
        entries
    }
}

fn failure_of(fetch: &Fetch) -> Option<Failure> {
    if let Answer::Unobserved(failure) = answer(fetch) { Some(failure) } else { None }
}

fn robots_rule(fetch: &Fetch) -> Option<&str> {
    fetch.failure()?.robots_rule.as_deref()
}

/// Why a path gave no index, unless it plainly has none. One cause for both paths is reported once.
fn explain_absences(seen: &WellKnown, robots: Option<&Fetch>, is_index: [bool; 2]) -> Vec<Finding> {
    let is_index_nowhere = is_index == [false; 2];
    let explain = |fetch: &Fetch, what: &str, is_index: bool| match answer(fetch) {
        Answer::Unobserved(failure) => Some(failure.finding(what).at(&fetch.url)),
        Answer::Found(response) if !is_index => {
            let body = if response.page.is_some() { "a web page" } else { "something else" };
            Some(
                SOFT_404
                    .finding(format!("Asked for {what}, the site answers {} with {body}.", response.status))
                    .at(&fetch.url),
            )
        }
        Answer::Missing(status) if gained_a_slash(fetch) && is_index_nowhere => {
            Some(INDEX_NOT_FOUND.finding(format!("Asked for {what}, the site answers {status}.")).at(&fetch.url))
        }
        _ => None,
    };
    let explain =
        |fetch, what, is_index| explain(fetch, what, is_index).map(|finding| hosting::explain(finding, fetch));
    match (explain(&seen.current, "the index", is_index[0]), explain(&seen.old, "the legacy index", is_index[1])) {
        (Some(current), Some(old))
            if current.code == old.code && robots_rule(&seen.current) == robots_rule(&seen.old) =>
        {
            vec![hosting::explain_refusal(current, &seen.current, robots)]
        }
        (current, old) => {
            let current = current.map(|finding| finding.within(Source::AgentSkills));
            current.into_iter().chain(old.map(|finding| finding.within(Source::Skills))).collect()
        }
    }
}

/// What matters only for the index that decides the status.
fn check_as_deciding(judged: &mut JudgedIndex, seen: &WellKnown) {
    match (judged.format(), judged.index.source) {
        (Some(Format::Legacy), Source::AgentSkills) => {
            let finding =
                LEGACY_FORMAT.finding("The index is v0.1.0, which has no digests, but it is at the path of v0.2.0.");
            judged.report(finding.with_fix(
                "Move it, with a copy of its skills' folders, to /.well-known/skills/, where v0.1.0 clients look. Then \
                 serve a v0.2.0 index in its place.",
            ));
        }
        (Some(Format::Legacy), _) => judged.report(LEGACY_FORMAT.finding("The index is v0.1.0, which has no digests.")),
        (Some(Format::Current), Source::Skills) => {
            let finding = INDEX_WRONG_PATH.finding(INDEX_WRONG_PATH.summary).but_found(&seen.old.url);
            judged.report(finding.expecting(&seen.current.url).with_fix(format!("Serve it at {}.", seen.current.url)));
        }
        _ => {}
    }
    if let Some((head, status)) =
        seen.heads.iter().find_map(|head| Some((head, settled_status(head).filter(|s| *s >= 400)?)))
    {
        let finding = HEAD_UNSUPPORTED.finding(format!("HEAD is answered with {status} where GET succeeds."));
        judged.report(finding.expecting("200").but_found(&status.to_string()).at(&head.url));
    }
    if let Some(made_up) = &seen.made_up
        && let Some(status) = settled_status(made_up).filter(|status| !matches!(status, 404 | 410))
    {
        let finding = MISSING_404.finding(format!("A skill that does not exist is answered with {status}."));
        judged.report(finding.expecting("404").but_found(&status.to_string()).at(&made_up.url));
    }
}

/// The status of a trial, if it shows how the server is set up rather than a wall or a bad moment.
fn settled_status(trial: &Fetch) -> Option<u16> {
    let status = trial.response().filter(|_| wall(trial).is_none())?.status;
    (!matches!(status, 202 | 408 | 429 | 500 | 502..)).then_some(status)
}
