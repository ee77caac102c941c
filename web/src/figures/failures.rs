//! Figures on the findings, and on how many domains have each.

use skillcensus_crawler::model::{Cause, Severity};
use skillcensus_crawler::rules::{self, Rule};
use skillcensus_crawler::store::Facet;
use skillcensus_crawler::store::read::{Count, TrendPoint, Window};

use super::draft::{FigureDraft, chart, counts, line, table};
use super::scope::Scope;
use crate::app::App;
use crate::problem::Result;
use crate::view::chart::DataPoint;
use crate::view::report::SILENT_FALLBACK;
use crate::view::table::FigureRow;

/// How many scans the small trend line in a table's row covers. Thirteen weeks are a quarter of a year.
const TREND_SCANS: usize = 13;

/// One table of findings: a test of which rules belong in it, its title, and the sentence under the title.
pub(super) struct FindingClass(fn(&Rule) -> bool, &'static str, &'static str);

pub(super) const FAULTS: FindingClass = FindingClass(
    |rule| matches!(rule.severity, Severity::Error | Severity::Warning),
    "What goes wrong",
    "Ranked by domains affected, so that one large publisher cannot dominate.",
);
pub(super) const UNOBSERVED: FindingClass = FindingClass(
    |rule| rule.severity == Severity::Unobserved,
    "What we could not see",
    "Why a request gave no usable answer. None of these says that a site has no skills.",
);
pub(super) const NOTES: FindingClass =
    FindingClass(|rule| rule.severity == Severity::Info, "For information", "Facts that break no requirement.");
pub(super) const FALLBACK: FindingClass = FindingClass(
    |rule| rule.code == SILENT_FALLBACK,
    "Silent fallback",
    "Where a broken v0.2.0 index stands beside a legacy one, installing seems to work, and no digest is checked.",
);
pub(super) const OVER_MCP: FindingClass = FindingClass(
    |rule| rule.code.starts_with("mcp-"),
    "Findings peculiar to MCP",
    "Those that both channels can have, such as a digest mismatch, are under Failures.",
);

/// How many domains had each finding in the last `scans` scans, oldest first.
async fn trend(app: &App, scope: &Scope, scans: usize) -> Result<Vec<TrendPoint>> {
    let window = Window::first(scans.min(scope.history.len()));
    Ok(app.read.trend(&scope.scan.list, scope.scan.id, Facet::Code, &window).await?.data.into_iter().rev().collect())
}

fn domains_with(point: &TrendPoint, code: &str) -> u32 {
    point.counts.get(code).copied().unwrap_or(0)
}

pub(super) async fn classes(
    app: &App,
    scope: &Scope,
    FindingClass(belongs, title, about): FindingClass,
) -> Result<FigureDraft> {
    let trend = if scope.previous().is_some() { trend(app, scope, TREND_SCANS).await? } else { Vec::new() };
    let counts = counts(app, scope, Facet::Code).await?;
    let ruled = counts.iter().filter_map(|count| Some((rules::find(&count.value)?, count.domains)));
    let ruled: Vec<_> = ruled.filter(|(rule, _)| belongs(rule)).collect();
    let rows = ruled.iter().map(|&(rule, domains)| {
        let row =
            FigureRow::new(rule.code).linked(scope.link.at(&format!("/failures/{}", rule.code))).noting(rule.summary);
        let row = row.tag("Severity", rule.severity.as_str()).bar(domains, ruled[0].1, rule.severity.as_str());
        let row = row.count("Domains", domains, scope.domains(Facet::Code, rule.code));
        let history: Vec<_> = trend.iter().map(|point| domains_with(point, rule.code)).collect();
        match history[..] {
            [.., before, _] => row.change(before, domains).trend(history),
            _ => row,
        }
    });
    Ok(table(title, about, "Code", rows))
}

pub(super) async fn over_time(app: &App, scope: &Scope, rule: &Rule) -> Result<FigureDraft> {
    let trend = trend(app, scope, usize::MAX).await?;
    let domains = line(scope, "Domains", rule.severity.as_str(), |scan| {
        trend.iter().find(|point| point.scan == scan.id).map(|point| DataPoint::Count(domains_with(point, rule.code)))
    });
    Ok(chart(scope, "Domains affected", "Domains of the list with at least one such finding.", vec![domains]))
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

pub(super) fn causes(scope: &Scope, counts: &[Count]) -> FigureDraft {
    let row = |value: &str| {
        FigureRow::new(value).noting(value.parse::<Cause>().map_or("", |cause| rules::explain_cause(cause).0))
    };
    let about = "For each mismatch we try the usual accidents, and report the first that explains it.";
    table("Why digests do not match", about, "Cause", ranked(scope, Facet::Cause, counts, row))
}

pub(super) fn schemas(scope: &Scope, counts: &[Count]) -> FigureDraft {
    let about = "Agents drop an index whose `$schema` is not exactly the specification's. The commonest are here.";
    table("Unknown $schema values", about, "Value", ranked(scope, Facet::Schema, counts, FigureRow::quoting))
}

pub(super) fn types(scope: &Scope, counts: &[Count]) -> FigureDraft {
    let about = "Agents skip an entry whose `type` is neither `skill-md` nor `archive`. The commonest are here.";
    table("Unknown type values", about, "Value", ranked(scope, Facet::Type, counts, FigureRow::quoting))
}
