//! Figures on the findings, and on how many domains have each.

use std::cmp::Reverse;

use skillcensus_crawler::statistics::Facet;
use skillcensus_crawler::store::read::{Count, Scan, TrendPoint, Window};
use skillcensus_verify::model::{Cause, Channel, Severity};
use skillcensus_verify::rules;
use skillcensus_verify::rules::Rule;

use super::draft::{FigureDraft, chart, count_of, counts, line, table};
use super::scope::Scope;
use crate::app::App;
use crate::problem::Result;
use crate::view::chart::{DataPoint, Series};
use crate::view::report::SILENT_FALLBACK;
use crate::view::table::{FigureRow, RowGroup};

/// How many scans the small trend line in a table's row covers. Thirteen weeks are a quarter of a year.
const TREND_SCANS: usize = 13;

/// One table of findings: a test of which rules belong in it, its title, and the sentence under the title.
pub(super) struct FindingClass(fn(&Rule) -> bool, &'static str, &'static str);

pub(super) const FAULTS: FindingClass = FindingClass(is_fault, "What goes wrong", "The commonest faults come first.");
pub(super) const UNOBSERVED: FindingClass = FindingClass(
    |rule| rule.severity == Severity::Unobserved,
    "What we could not see",
    "Why a request gave no usable answer, which never means that a site has no skills.",
);
pub(super) const NOTES: FindingClass =
    FindingClass(|rule| rule.severity == Severity::Info, "For information", "Facts that break no requirement.");
pub(super) const FALLBACK: FindingClass = FindingClass(
    |rule| rule.code == SILENT_FALLBACK,
    "Silent fallback",
    "Where a broken index stands beside an old one, installing seems to work, but no digest is checked.",
);
pub(super) const OVER_MCP: FindingClass = FindingClass(
    |rule| rule.code.starts_with("mcp-"),
    "Findings peculiar to MCP",
    "The faults that only an MCP server can have.",
);

/// Errors and warnings are counted on each channel apart.
pub(crate) fn is_fault(rule: &Rule) -> bool {
    matches!(rule.severity, Severity::Error | Severity::Warning)
}

/// Where a fault lies, for each channel that `scan` probed.
pub(crate) fn places(scan: &Scan) -> impl Iterator<Item = (Channel, &'static str)> {
    PLACES.into_iter().filter(|(channel, _)| scan.plan.channels.contains(channel))
}

const PLACES: [(Channel, &str); 2] = [(Channel::WellKnown, "In an index"), (Channel::Mcp, "Over MCP")];

/// How many domains had each value of `facet` in the last `scans` scans.
async fn trend(app: &App, scope: &Scope, facet: Facet, scans: usize) -> Result<Vec<TrendPoint>> {
    let window = Window::first(scans.min(scope.history.len()));
    Ok(app.read.trend(&scope.scan.list, scope.scan.id, facet, &window).await?.data)
}

fn domains_with(trend: &[TrendPoint], scan: &Scan, value: &str) -> Option<u32> {
    trend.iter().find(|point| point.scan == scan.id).map(|point| point.counts.get(value).copied().unwrap_or(0))
}

/// Adds a column for each channel, with the domains that have `fault` there.
fn by_channel(row: FigureRow, scope: &Scope, faults: &[Count], fault: &str) -> FigureRow {
    places(&scope.scan).fold(row, |row, (channel, heading)| {
        let value = format!("{channel}:{fault}");
        row.count(heading, count_of(faults, &value), scope.domains(Facet::Fault, value))
    })
}

fn group_of(severity: Severity) -> RowGroup {
    let heading = match severity {
        Severity::Error => "Errors, which stop an agent",
        _ => "Warnings, which leave it usable",
    };
    RowGroup { column: "severity", value: severity.as_str(), heading }
}

pub(super) async fn classes(
    app: &App,
    scope: &Scope,
    FindingClass(belongs, title, about): FindingClass,
) -> Result<FigureDraft> {
    let trend =
        if scope.previous().is_some() { trend(app, scope, Facet::Code, TREND_SCANS).await? } else { Vec::new() };
    let recent = &scope.history[scope.history.len().saturating_sub(trend.len())..];
    let (codes, faults) = (counts(app, scope, Facet::Code).await?, counts(app, scope, Facet::Fault).await?);
    let ruled = codes.iter().filter_map(|count| Some((rules::find(&count.value)?, count.domains)));
    let mut ruled: Vec<_> = ruled.filter(|(rule, _)| belongs(rule)).collect();
    let (most, are_faults) = (ruled.first().map_or(0, |first| first.1), ruled.iter().all(|(rule, _)| is_fault(rule)));
    ruled.sort_by_key(|(rule, domains)| (rule.severity, Reverse(*domains)));
    let rows = ruled.iter().map(|&(rule, domains)| {
        let row =
            FigureRow::new(rule.code).linked(scope.link.at(&format!("/failures/{}", rule.code))).meaning(rule.summary);
        let row =
            if are_faults { row.within(group_of(rule.severity)) } else { row.tag("Severity", rule.severity.as_str()) };
        let row = row.bar(domains, most, rule.severity.as_str());
        let row = row.count("Domains", domains, scope.domains(Facet::Code, rule.code));
        let row = if are_faults { by_channel(row, scope, &faults, rule.code) } else { row };
        let comparable =
            |scan: &Scan| domains_with(&trend, scan, rule.code).filter(|_| channels(scan) == channels(&scope.scan));
        let history: Vec<_> = recent.iter().map(comparable).collect();
        let before = history.iter().flatten().rev().nth(1).copied();
        match before {
            Some(before) => row.change(before, domains).trend(history),
            None => row,
        }
    });
    Ok(table(title, about, "Code", rows))
}

/// Whether it probed for indexes, and whether for MCP.
fn channels(scan: &Scan) -> [bool; 2] {
    PLACES.map(|(channel, _)| scan.plan.channels.contains(&channel))
}

pub(super) async fn over_time(app: &App, scope: &Scope, rule: &Rule) -> Result<FigureDraft> {
    let facet = if is_fault(rule) { Facet::Fault } else { Facet::Code };
    let trend = trend(app, scope, facet, usize::MAX).await?;
    let measured = |label, tone, value: &str, is_measured: &dyn Fn(&Scan) -> bool| {
        line(scope, label, tone, |scan| {
            domains_with(&trend, scan, value).filter(|_| is_measured(scan)).map(DataPoint::Count)
        })
        .opening(scope.domains(facet, value))
    };
    let tone = rule.severity.as_str();
    let mut lines = if is_fault(rule) {
        Vec::from(PLACES.map(|(channel, label)| {
            let tone = if channel == Channel::Mcp { "mcp" } else { tone };
            measured(label, tone, &format!("{channel}:{}", rule.code), &|scan| scan.plan.channels.contains(&channel))
        }))
    } else {
        // Other findings are not counted by channel, so only scans of the same channels share a line.
        let kinds = [
            ("Domains", tone, [true, true]),
            ("Indexes alone", "accent", [true, false]),
            ("MCP alone", "valid", [false, true]),
        ];
        Vec::from(kinds.map(|(label, tone, probed)| measured(label, tone, rule.code, &|scan| channels(scan) == probed)))
    };
    let rises = |line: &Series| line.readings.iter().any(|reading| matches!(reading, Some(DataPoint::Count(1..))));
    let has_any = lines.iter().any(rises);
    lines.retain(|line| if has_any { rises(line) } else { line.readings.iter().any(Option::is_some) });
    if let (false, [only]) = (is_fault(rule), &mut lines[..]) {
        only.label = "Domains";
    }
    Ok(chart(scope, "Domains affected", "Domains of the list with at least one such finding.", lines))
}

fn ranked(
    scope: &Scope,
    facet: Facet,
    counts: &[Count],
    row: fn(&str) -> FigureRow,
) -> impl Iterator<Item = FigureRow> {
    counts.iter().map(move |Count { value, domains, .. }| {
        row(value).bar(*domains, counts[0].domains, "error").count("Domains", *domains, scope.domains(facet, value))
    })
}

pub(super) fn causes(scope: &Scope, counts: &[Count], faults: &[Count]) -> FigureDraft {
    let row = |value: &str| {
        FigureRow::new(value).meaning(value.parse::<Cause>().map_or("", |cause| rules::explain_cause(cause).0))
    };
    let rows = ranked(scope, Facet::Cause, counts, row).zip(counts);
    let rows = rows.map(|(row, cause)| by_channel(row, scope, faults, &format!("digest-mismatch:{}", cause.value)));
    let about = "For each mismatch we try the usual accidents, and report the first that explains it.";
    table("Why digests do not match", about, "Cause", rows)
}

pub(super) fn schemas(scope: &Scope, counts: &[Count]) -> FigureDraft {
    let about = "Agents drop an index whose `$schema` is not exactly the specification's.";
    table("Unknown $schema values", about, "Value", ranked(scope, Facet::Schema, counts, FigureRow::quoting))
}

pub(super) fn types(scope: &Scope, counts: &[Count]) -> FigureDraft {
    let about = "Agents skip an entry whose `type` is neither `skill-md` nor `archive`.";
    table("Unknown type values", about, "Value", ranked(scope, Facet::Type, counts, FigureRow::quoting))
}
