//! The findings, with repeats said once.

use std::io::{self, Write};

use skillcensus_verify::model::{Finding, Report, Severity, Source, Status};
use skillcensus_verify::rules;

use super::style::*;
use crate::terminal::{paragraphs, plain};

/// How many different findings of one code are spelled out without `--verbose`.
const FAULTS_SHOWN: usize = 8;
const NOTES_SHOWN: usize = 3;
const NAMES_SHOWN: usize = 8;

/// False where the finding only states a fact.
pub(crate) fn needs_fixing(finding: &Finding) -> bool {
    rules::find(&finding.code).is_none_or(|rule| rule.needs_fixing)
}

/// `location` gives a URL as the reader knows it.
pub(super) fn write(
    out: &mut impl Write,
    report: &Report,
    location: &dyn Fn(&str) -> String,
    is_verbose: bool,
) -> io::Result<()> {
    for findings in grouped(&report.findings, |finding| (&finding.code, finding.source)) {
        let first = findings[0];
        let (style, most) = match first.severity {
            Severity::Error => (RED, FAULTS_SHOWN),
            Severity::Warning => (YELLOW, FAULTS_SHOWN),
            Severity::Unobserved => (CYAN, NOTES_SHOWN),
            Severity::Info => (DIM, NOTES_SHOWN),
        };
        let place = match first.source {
            Source::Skills => " (old path)",
            Source::Mcp => " (MCP)",
            Source::AgentSkills | Source::Site => "",
        };
        writeln!(out, "\n{style}{}{style:#} {BOLD}{}{BOLD:#}{place}", first.severity, first.code)?;
        // Where there is no index, a fact about the site may be the reason.
        let shows_fix = needs_fixing(first) || report.status == Status::Absent && first.skill.is_none();
        let repeats = grouped(findings, |finding| {
            (&finding.message, &finding.fix, is_verbose.then_some((&finding.url, finding.line)))
        });
        let (shown, rest) = shortened(&repeats, most, is_verbose);
        for (position, same) in shown.iter().enumerate() {
            let finding = same[0];
            writeln!(out, "  {}{}", names(same, is_verbose), plain(&finding.message))?;
            if let Some(url) =
                finding.url.as_ref().filter(|_| finding.severity != Severity::Info || finding.line.is_some())
            {
                let line = finding.line.map(|line| format!(", line {line}")).unwrap_or_default();
                let others =
                    if same.len() > 1 { format!(", and {} more like it", same.len() - 1) } else { String::new() };
                writeln!(out, "    {DIM}at {}{line}{others}{DIM:#}", location(url))?;
            }
            if shows_fix && shown.get(position + 1).is_none_or(|next| next[0].fix != finding.fix) {
                writeln!(out, "    {GREEN}fix:{GREEN:#} {}", paragraphs(&finding.fix).replace('\n', "\n         "))?;
            }
        }
        if !rest.is_empty() {
            writeln!(out, "  {}", and_more(rest.iter().map(Vec::len).sum()))?;
        }
    }
    Ok(())
}

/// The skills that the findings are about, to stand before their message.
fn names(findings: &[&Finding], is_verbose: bool) -> String {
    let names = Vec::from_iter(findings.iter().filter_map(|finding| finding.skill.as_deref()));
    match shortened(&names, NAMES_SHOWN, is_verbose) {
        ([], _) => String::new(),
        (shown, []) => format!("{BOLD}{}{BOLD:#}: ", plain(&shown.join(", "))),
        (shown, rest) => format!("{BOLD}{}{BOLD:#} and {} more: ", plain(&shown.join(", ")), rest.len()),
    }
}
