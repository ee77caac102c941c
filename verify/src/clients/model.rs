//! What the model of a client must give, and the helpers that models share.

use crate::model::{Acceptance, Finding, Format, Severity, Source};
use crate::rules::examined::ExaminedSkill;
use crate::rules::well_known::{Document, JudgedEntry, Listed};

pub(super) struct ClientModel {
    pub(super) title: &'static str,
    /// Where it looks for skills in a format that it reads.
    pub(super) sources: &'static [Source],
    /// A ruling for each entry of one index.
    pub(super) on_index: fn(&Offer) -> Vec<Ruling>,
    pub(super) on_mcp: fn(&ExaminedSkill) -> Ruling,
}

/// One index, as a client meets it.
pub(super) struct Offer<'a> {
    pub(super) document: &'a Document<'a>,
    /// In the order of the document's entries.
    pub(super) entries: &'a [JudgedEntry],
    /// For the old path, the best that this client made of the current one. For the current path it is `Rejects`.
    pub(super) at_current_path: Acceptance,
}

/// A verdict on one skill, with its reason.
#[derive(Clone)]
pub(super) struct Ruling(pub(super) Acceptance, pub(super) String);

pub(super) fn accepts(reason: impl Into<String>) -> Ruling {
    Ruling(Acceptance::Accepts, reason.into())
}

pub(super) fn rejects(reason: impl Into<String>) -> Ruling {
    Ruling(Acceptance::Rejects, reason.into())
}

pub(super) fn uncertain(reason: impl Into<String>) -> Ruling {
    Ruling(Acceptance::Uncertain, reason.into())
}

pub(super) fn has_no_mcp(_: &ExaminedSkill) -> Ruling {
    rejects("It does not read skills over MCP.")
}

/// The first finding of `severity` that would stop a client. Legacy clients need only SKILL.md.
pub(super) fn first_that_matters(judged: &JudgedEntry, format: Format, severity: Severity) -> Option<&Finding> {
    let is_about_skill_md =
        |finding: &Finding| finding.url.as_deref() == judged.files.first().map(|file| file.url.as_str());
    let mut findings = judged.examined.findings.iter();
    findings.find(|finding| finding.severity == severity && (format != Format::Legacy || is_about_skill_md(finding)))
}

pub(super) fn lists_skill_md(judged: &JudgedEntry) -> bool {
    judged.files.first().is_some_and(Listed::is_skill_md)
}
