//! An audit as text for people, and as lines for a chat.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use skillcensus_verify::rules::clip;

use super::report::{AuditReport, ShownDifference, SkillReport, sentences};
use crate::commands::check::outcome::Outcome;
use crate::commands::check::text::style::{BOLD, DIM, GREEN, RED, YELLOW};
use crate::terminal::plain;

/// Without `--verbose`: how many lines of one skill's diff are shown, and how much of each.
const DIFF_LINES: usize = 200;
const LINE_LENGTH: usize = 500;

pub(super) fn write(out: &mut impl Write, report: &AuditReport, is_verbose: bool) -> io::Result<()> {
    report.locks.iter().try_for_each(|lock| writeln!(out, "{DIM}Lock file:{DIM:#} {}", plain(lock)))?;
    let mut skills = Vec::from_iter(&report.skills);
    let exposes = |skill: &SkillReport| skill.update.iter().chain(&skill.edits).any(|it| !it.exposures.is_empty());
    skills.sort_by_key(|skill| std::cmp::Reverse((skill.outcome(), exposes(skill))));
    if let Some(width) = skills.iter().map(|skill| plain(&skill.name).chars().count().clamp(5, 40)).max() {
        writeln!(out, "\n{BOLD}{:width$}  {:11}{:13}source{BOLD:#}", "skill", "installed", "published")?;
        for skill in &skills {
            let [first, second] = [skill.installed_outcome(), skill.published_outcome()].map(colour);
            let verdicts = format!("{first}{:11}{first:#}{second}{:13}{second:#}", skill.installed, skill.published);
            writeln!(out, "{:width$}  {verdicts}{}", plain(&skill.name), plain(&skill.source))?;
        }
    }
    skills.iter().try_for_each(|skill| write_details(out, skill, is_verbose))?;
    if !report.unlocked.is_empty() {
        writeln!(out, "\n{BOLD}Installed, but in no lock file{BOLD:#}")?;
        report.unlocked.iter().try_for_each(|skill| writeln!(out, "  {}", plain(&skill.path)))?;
    }
    writeln!(out, "\n{}", report.summary())
}

fn colour(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Passed => GREEN,
        Outcome::CouldNotTell => YELLOW,
        Outcome::FellShort => RED,
    }
}

fn write_details(out: &mut impl Write, skill: &SkillReport, is_verbose: bool) -> io::Result<()> {
    if skill.installed_detail.is_none() && skill.published_detail.is_none() && skill.census.is_none() && !is_verbose {
        return Ok(());
    }
    writeln!(out, "\n{BOLD}{}{BOLD:#} {DIM}{}:{}{DIM:#}", plain(&skill.name), plain(&skill.lock), skill.line)?;
    for (detail, difference) in [(&skill.published_detail, &skill.update), (&skill.installed_detail, &skill.edits)] {
        detail.iter().try_for_each(|detail| writeln!(out, "  {}", plain(detail)))?;
        difference.iter().try_for_each(|difference| write_difference(out, difference, is_verbose))?;
    }
    for sentence in skill.census.iter().flat_map(|answer| answer.sentences()) {
        writeln!(out, "  {}", plain(&sentence))?;
    }
    match skill.content.filter(|_| is_verbose || skill.census.is_some()) {
        Some(content) => writeln!(out, "  {DIM}Content digest of the installed copy: {content}{DIM:#}"),
        None => Ok(()),
    }
}

fn write_difference(out: &mut impl Write, difference: &ShownDifference, is_verbose: bool) -> io::Result<()> {
    for exposure in &difference.exposures {
        writeln!(out, "  {RED}New:{RED:#} {}", plain(&exposure.message))?;
    }
    let (mut room, length) = if is_verbose { (usize::MAX, usize::MAX - 1) } else { (DIFF_LINES, LINE_LENGTH) };
    for file in &difference.files {
        let unshown =
            if file.diff.is_none() { "; not shown, as it is binary, very large or may hold a credential" } else { "" };
        writeln!(out, "  {BOLD}{}{BOLD:#} ({}{unshown})", plain(&file.path), file.change)?;
        let lines = Vec::from_iter(file.diff.iter().flat_map(|diff| diff.split_terminator('\n')));
        let (shown, rest) = lines.split_at(lines.len().min(room));
        room -= shown.len();
        for line in shown {
            let style = match line.as_bytes().first() {
                Some(b'+') => AnsiColor::Green.on_default(),
                Some(b'-') => AnsiColor::Red.on_default(),
                _ => DIM,
            };
            writeln!(out, "    {style}{}{style:#}", plain(&clip(line, length)))?;
        }
        if !rest.is_empty() {
            writeln!(out, "    {DIM}and {} more lines; audit --verbose shows them{DIM:#}", rest.len())?;
        }
    }
    Ok(())
}

/// The summary, and then the lines of each skill that did not pass.
pub(super) fn chat_items(report: &AuditReport) -> Vec<Vec<String>> {
    let item = |skill: &SkillReport| {
        let SkillReport { name, source, installed, published, .. } = skill;
        let reasons =
            [sentences(&skill.published_detail, &skill.update), sentences(&skill.installed_detail, &skill.edits)];
        let heading = format!("{name}, from {source}: installed {installed}, published {published}");
        [heading].into_iter().chain(reasons.concat().into_iter().map(|reason| format!("  {reason}"))).collect()
    };
    let failing = report.skills.iter().filter(|skill| skill.outcome() != Outcome::Passed);
    let summary = format!("skillcensus audit of {}. {}", report.locks.join(", "), report.summary());
    [vec![summary]].into_iter().chain(failing.map(item)).collect()
}
