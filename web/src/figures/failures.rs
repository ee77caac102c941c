//! What goes wrong.

use skillcensus_crawler::model::{Cause, Severity};
use skillcensus_crawler::rules::{self, Rule};
use skillcensus_crawler::store::Facet;
use skillcensus_crawler::store::read::{Count, TrendPoint, Window};

use super::{Body, Draft, Scope, chart, counts, line};
use crate::problem::Result;
use crate::site::Site;
use crate::view::chart::Reading;
use crate::view::report::SILENT_FALLBACK;
use crate::view::table::{Row, Table};

/// The scans that a small trend line covers: a quarter of a year.
const TREND_SCANS: usize = 13;

/// Findings that belong in one table: which they are, its title and its definition.
pub(super) struct Class(fn(&Rule) -> bool, &'static str, &'static str);

pub(super) const FAULTS: Class = Class(
    |rule| matches!(rule.severity, Severity::Error | Severity::Warning),
    "What goes wrong",
    "Ranked by domains affected, so that one large publisher cannot dominate.",
);
pub(super) const UNOBSERVED: Class = Class(
    |rule| rule.severity == Severity::Unobserved,
    "What we could not see",
    "Why a request gave no usable answer. None of these says that a site has no skills.",
);
pub(super) const NOTES: Class =
    Class(|rule| rule.severity == Severity::Info, "For information", "Facts that break no requirement.");
pub(super) const FALLBACK: Class = Class(
    |rule| rule.code == SILENT_FALLBACK,
    "Silent fallback",
    "Where a broken v0.2.0 index stands beside a legacy one, installing seems to work, and no digest is checked.",
);
pub(super) const OVER_MCP: Class = Class(
    |rule| rule.code.starts_with("mcp-"),
    "Findings peculiar to MCP",
    "Those that both channels can have, such as a digest mismatch, are under Failures.",
);

/// Oldest first.
async fn trend(site: &Site, scope: &Scope, scans: usize) -> Result<Vec<TrendPoint>> {
    let window = Window::first(scans.min(scope.history.len()));
    Ok(site.read.trend(&scope.scan.list, scope.scan.id, Facet::Code, &window).await?.data.into_iter().rev().collect())
}

fn domains_with(point: &TrendPoint, code: &str) -> u32 {
    point.counts.get(code).copied().unwrap_or(0)
}

pub(super) async fn classes(site: &Site, scope: &Scope, Class(belongs, title, about): Class) -> Result<Draft> {
    let trend = if scope.previous().is_some() { trend(site, scope, TREND_SCANS).await? } else { Vec::new() };
    let counts = counts(site, scope, Facet::Code).await?;
    let ruled = counts.iter().filter_map(|count| Some((rules::find(&count.value)?, count.domains)));
    let ruled: Vec<_> = ruled.filter(|(rule, _)| belongs(rule)).collect();
    let rows = ruled.iter().map(|&(rule, domains)| {
        let row = Row::new(rule.code).linked(scope.link.at(&format!("/failures/{}", rule.code))).noting(rule.summary);
        let row = row.tag("Severity", rule.severity.as_str()).bar(domains, ruled[0].1, rule.severity.as_str());
        let row = row.count("Domains", domains, scope.domains(Facet::Code, rule.code));
        let history: Vec<_> = trend.iter().map(|point| domains_with(point, rule.code)).collect();
        match history[..] {
            [.., before, _] => row.change(before, domains).trend(history),
            _ => row,
        }
    });
    Ok(Draft(title, about, Body::Table(Table::new("Code", rows))))
}

pub(super) async fn over_time(site: &Site, scope: &Scope, rule: &Rule) -> Result<Draft> {
    let trend = trend(site, scope, usize::MAX).await?;
    let domains = line(scope, "Domains", rule.severity.as_str(), |scan| {
        trend.iter().find(|point| point.scan == scan.id).map(|point| Reading::Count(domains_with(point, rule.code)))
    });
    Ok(chart(scope, "Domains affected", "Domains of the list with at least one such finding.", vec![domains]))
}

fn ranked(scope: &Scope, facet: Facet, heading: &'static str, counts: &[Count], row: fn(&str) -> Row) -> Body {
    let rows = counts.iter().map(|Count { value, domains, .. }| {
        row(value).bar(*domains, counts[0].domains, "error").count("Domains", *domains, scope.domains(facet, value))
    });
    Body::Table(Table::new(heading, rows))
}

pub(super) fn causes(scope: &Scope, counts: &[Count]) -> Draft {
    let row =
        |value: &str| Row::new(value).noting(value.parse::<Cause>().map_or("", |cause| rules::explain_cause(cause).0));
    let about = "For each mismatch we try the usual accidents, and report the first that explains it.";
    Draft("Why digests do not match", about, ranked(scope, Facet::Cause, "Cause", counts, row))
}

pub(super) fn schemas(scope: &Scope, counts: &[Count]) -> Draft {
    let about = "Agents drop an index whose `$schema` is not exactly the specification's. The commonest are here.";
    Draft("Unknown $schema values", about, ranked(scope, Facet::Schema, "Value", counts, Row::quoting))
}

pub(super) fn types(scope: &Scope, counts: &[Count]) -> Draft {
    let about = "Agents skip an entry whose `type` is neither `skill-md` nor `archive`. The commonest are here.";
    Draft("Unknown type values", about, ranked(scope, Facet::Type, "Value", counts, Row::quoting))
}
