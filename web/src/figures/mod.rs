//! The site's charts and tables. Each is built once by name, for its card on a page and for its CSV alike.

mod adoption;
mod failures;
mod scope;
mod skills;
pub(crate) mod tiles;

use askama::Template;
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
pub(crate) use scope::{Choice, Scope};
use skillcensus_crawler::store::read::{Count, Scan, Window};
use skillcensus_crawler::store::{Facet, Rate, Stratum, Totals};

use crate::http::Path;
use crate::lookup::find_rule;
use crate::problem::{Problem, Result};
use crate::site::Site;
use crate::view::chart::{Chart, Reading, Series};
use crate::view::links::Link;
use crate::view::table::Table;
use crate::view::text::{self, Time};

/// More than there are top-level domains.
const MAX_ROWS: usize = 2000;

enum Body {
    Chart(Chart),
    Table(Table),
}

#[derive(Template)]
#[template(path = "parts/figure.html")]
pub(crate) struct Figure {
    name: String,
    title: &'static str,
    about: &'static str,
    body: Body,
    csv: Link,
    source: String,
    more: Option<(&'static str, Link)>,
}

impl askama::filters::HtmlSafe for Figure {}

/// A figure before it is given its name and source.
struct Draft(&'static str, &'static str, Body);

impl Figure {
    /// None if the scope has no such figure, as a curated list has no rate.
    pub(crate) async fn named(name: &str, site: &Site, scope: &Scope) -> Result<Option<Self>> {
        let counts = |facet| counts(site, scope, facet);
        let draft = match name {
            "statuses" => Some(adoption::statuses(scope)),
            "failures" => Some(failures::classes(site, scope, failures::FAULTS).await?),
            "unobserved" => Some(failures::classes(site, scope, failures::UNOBSERVED).await?),
            "notes" => Some(failures::classes(site, scope, failures::NOTES).await?),
            "fallback" => Some(failures::classes(site, scope, failures::FALLBACK).await?),
            "mcp-findings" if scope.totals.mcp.is_some() => {
                Some(failures::classes(site, scope, failures::OVER_MCP).await?)
            }
            "causes" => Some(failures::causes(scope, &counts(Facet::Cause).await?)),
            "schemas" => Some(failures::schemas(scope, &counts(Facet::Schema).await?)),
            "types" => Some(failures::types(scope, &counts(Facet::Type).await?)),
            _ if !scope.is_complete() => None,
            "funnel" => Some(adoption::funnel(scope)),
            "formats" => Some(adoption::formats(scope)),
            "adoption" => Some(adoption::with_and_without_platforms(scope)),
            "indexes" => Some(adoption::indexes(scope)),
            "panel" => adoption::panel(scope),
            "bands" => adoption::bands(scope),
            "tlds" => Some(adoption::tlds(scope, &site.read.tlds(scope.scan.id, &Window::first(MAX_ROWS)).await?.data)),
            "strata" => adoption::strata(scope),
            "platforms" => Some(adoption::platforms(scope, &counts(Facet::Platform).await?)),
            "client-skills" => Some(skills::verdicts_on_skills(scope)),
            "client-domains" => Some(skills::verdicts_on_domains(scope, &counts(Facet::Client).await?)),
            "installable" => Some(skills::installable(scope)),
            "digests" => Some(skills::digests(scope)),
            "exposures" => Some(skills::exposures(scope, &counts(Facet::Exposure).await?)),
            "mcp" => scope.totals.mcp.map(|_| skills::mcp(scope)),
            "endpoints" if scope.totals.mcp.is_some() => Some(skills::endpoints(scope, &counts(Facet::Mcp).await?)),
            _ => match name.strip_prefix("code-") {
                Some(code) => Some(failures::over_time(site, scope, find_rule(code)?).await?),
                None => None,
            },
        };
        Ok(draft.map(|Draft(title, about, mut body)| {
            if let (Body::Table(table), false) = (&mut body, scope.has_rates()) {
                table.drop_rates();
            }
            let csv = scope.link.at(&format!("/figures/{name}.csv")).without("list").with("scan", scope.scan.id);
            let source = format!("{}, scan {}, {}", scope.scan.list, scope.scan.id, scope.scan.started_at.as_day());
            Self { name: name.to_owned(), title, about, body, csv, source, more: None }
        }))
    }

    /// Keeps a table's first rows. Its CSV still has them all.
    pub(crate) fn top(mut self, rows: usize) -> Self {
        if let Body::Table(table) = &mut self.body {
            table.truncate(rows);
        }
        self
    }

    /// As [`Self::top`], narrow enough for half a page, with a link to the whole.
    pub(crate) fn brief(mut self, rows: usize, more: (&'static str, Link)) -> Self {
        if let Body::Table(table) = &mut self.body {
            table.drop_details();
        }
        Self { more: Some(more), ..self.top(rows) }
    }
}

pub(crate) async fn counts(site: &Site, scope: &Scope, facet: Facet) -> Result<Vec<Count>> {
    let mut counts = site.read.counts(&scope.scan, Stratum::List, facet, &Window::first(MAX_ROWS)).await?.data;
    counts.sort_by_key(|count| std::cmp::Reverse(count.domains));
    Ok(counts)
}

pub(crate) fn count_of(counts: &[Count], value: &str) -> u32 {
    counts.iter().find(|count| count.value == value).map_or(0, |count| count.domains)
}

/// A line, with a reading from each scan that has one.
fn line(scope: &Scope, label: &'static str, tone: &'static str, read: impl Fn(&Scan) -> Option<Reading>) -> Series {
    Series { label, tone, readings: scope.history.iter().map(read).collect() }
}

fn rate_or_count(scope: &Scope, count: u32, denominator: u32) -> Option<Reading> {
    let rate = Rate::new(count, denominator)?;
    Some(if scope.was_ever_curated() { Reading::Count(count) } else { Reading::Rate(rate) })
}

fn count_of_indexes(scan: &Scan, count: impl Fn(&Totals) -> u32) -> Option<Reading> {
    scan.totals.as_ref().filter(|totals| totals.saw_indexes()).map(|totals| Reading::Count(count(totals)))
}

fn chart(scope: &Scope, title: &'static str, about: &'static str, lines: Vec<Series>) -> Draft {
    Draft(title, about, Body::Chart(Chart::new(title, scope.moments(), lines)))
}

pub(crate) async fn csv(
    State(site): State<Site>,
    Path(file): Path<String>,
    choice: Choice,
) -> Result<impl IntoResponse> {
    let missing = || Problem::not_found("There is no such figure for this scan.");
    let (name, scope) = file.strip_suffix(".csv").zip(choice.scope).ok_or_else(missing)?;
    let records = match Figure::named(name, &site, &scope).await?.ok_or_else(missing)?.body {
        Body::Chart(chart) => chart.records(),
        Body::Table(table) => table.records(scope.scan.id),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    records.iter().try_for_each(|record| writer.write_record(record)).map_err(Problem::internal)?;
    let disposition = format!("attachment; filename=\"scan-{}-{name}.csv\"", scope.scan.id);
    let headers = [(CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()), (CONTENT_DISPOSITION, disposition)];
    Ok((headers, writer.into_inner().map_err(Problem::internal)?))
}
