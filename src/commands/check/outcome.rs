//! What a report means for the exit status.

use std::process::ExitCode;

use skillcensus_verify::model::{Format, Report, Severity, Source, Status};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum FailOn {
    Error,
    Warning,
}

/// The worst over all targets decides the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Passed,
    CouldNotTell,
    FellShort,
}

impl Outcome {
    /// `report` no longer has the findings that are ignored.
    pub(super) fn of(report: &Report, fail_on: FailOn) -> Self {
        match report.status {
            _ if fail_on == FailOn::Warning && (report.has(Severity::Warning) || report.has(Severity::Error)) => {
                Self::FellShort
            }
            Status::Valid => Self::Passed,
            Status::Broken | Status::Legacy | Status::Unverified => Self::of_what_remains(report),
            Status::Absent | Status::NotProbed if report.has_mcp_error() => Self::FellShort,
            Status::Absent | Status::NotProbed if report.serves_mcp_skills() => Self::Passed,
            Status::Absent if report.mcp_conclusive == Some(false) => Self::CouldNotTell,
            Status::NotProbed if report.mcp_conclusive == Some(true) => Self::FellShort,
            Status::Absent | Status::Empty => Self::FellShort,
            Status::Blocked | Status::Unreachable | Status::NotProbed => Self::CouldNotTell,
        }
    }

    /// The status was set before `--ignore` removed findings, so this judges by those that remain.
    fn of_what_remains(report: &Report) -> Self {
        let index = report.deciding_index();
        let source = index.map_or(Source::AgentSkills, |index| index.source);
        let findings = || report.findings.iter().filter(|finding| finding.source == source);
        let has = |severity| findings().any(|finding| finding.severity == severity);
        let is_legacy = index.is_some_and(|index| index.format == Some(Format::Legacy));
        if has(Severity::Error) || is_legacy && findings().any(|finding| finding.code == "legacy-format") {
            Self::FellShort
        } else if has(Severity::Unobserved) {
            Self::CouldNotTell
        } else if report.skills.is_empty() {
            Self::FellShort
        } else {
            Self::Passed
        }
    }
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(match outcome {
            Outcome::Passed => 0,
            Outcome::FellShort => 1,
            Outcome::CouldNotTell => 3,
        })
    }
}
