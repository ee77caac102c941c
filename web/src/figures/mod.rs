//! The site's charts and tables. A figure is built from its name, by the same code for a page and for a CSV file.

mod adoption;
mod clients;
mod draft;
mod failures;
mod headline;
mod scope;
mod skills;
mod study;
pub(crate) mod tiles;

use askama::Template;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use draft::{FigureBody, FigureDraft, MAX_ROWS};
use skillcensus_crawler::export::spreadsheet_safe;
use skillcensus_crawler::statistics::Facet;
use skillcensus_crawler::store::read::Window;
use skillcensus_verify::model::Channel;

use crate::app::App;
use crate::http::Path;
use crate::lookup::find_rule;
use crate::problem::{Problem, Result};
use crate::view::chart::ChartTable;
use crate::view::links::Link;
use crate::view::text;
use crate::view::text::Time;
pub(crate) use draft::counts;
pub(crate) use failures::{is_fault, places};
pub(crate) use headline::Headline;
pub(crate) use scope::{Choice, ChoiceOfScan, Scope};

/// The tables that only the well-known channel fills.
const TABLES_OF_INDEXES: [&str; 7] = ["fallback", "schemas", "types", "bands", "tlds", "strata", "platforms"];

/// Each part of docs/methodology.md, and how the names of the figures that it explains begin.
const METHODS: [(&str, &[&str]); 9] = [
    ("statuses", &["statuses"]),
    ("the-funnel", &["funnel", "installable", "digests"]),
    ("places-and-platforms", &["places", "strata", "platforms", "hosts", "indexes"]),
    ("growth", &["panel", "long-panel"]),
    ("faults", &["failures", "unobserved", "notes", "fallback", "causes", "schemas", "types", "code-", "fields"]),
    ("how-long-faults-last", &["lifetime"]),
    ("clients", &["client-", "rejections"]),
    ("exposures", &["exposures"]),
    ("skills-over-mcp", &["mcp", "endpoints"]),
];

#[derive(Template)]
#[template(path = "parts/figure.html")]
pub(crate) struct Figure {
    name: String,
    title: &'static str,
    about: &'static str,
    body: FigureBody,
    csv: Link,
    method: String,
    source: String,
    more: Option<(&'static str, Link)>,
}

impl askama::filters::HtmlSafe for Figure {}

impl Figure {
    /// Gives `None` if this scan has no such figure. For example, an unranked list has no figure by rank.
    pub(crate) async fn named(name: &str, app: &App, scope: &Scope) -> Result<Option<Self>> {
        let counts = |facet| counts(app, scope, facet);
        let draft = match name {
            "statuses" => Some(adoption::statuses(scope)),
            "failures" => Some(failures::classes(app, scope, failures::FAULTS).await?),
            "unobserved" => Some(failures::classes(app, scope, failures::UNOBSERVED).await?),
            "notes" => Some(failures::classes(app, scope, failures::NOTES).await?),
            "fallback" => Some(failures::classes(app, scope, failures::FALLBACK).await?),
            "mcp-findings" if scope.totals.mcp.is_some() => {
                Some(failures::classes(app, scope, failures::OVER_MCP).await?)
            }
            "causes" => Some(failures::causes(scope, &counts(Facet::Cause).await?, &counts(Facet::Fault).await?)),
            "schemas" => Some(failures::schemas(scope, &counts(Facet::Schema).await?)),
            "types" => Some(failures::types(scope, &counts(Facet::Type).await?)),
            _ if !scope.is_complete() => None,
            "funnel" => Some(adoption::funnel(scope)),
            "formats" => Some(adoption::formats(scope)),
            "adoption" => Some(adoption::with_and_without_platforms(scope)),
            "indexes" => Some(adoption::indexes(scope)),
            "panel" => adoption::panel(scope),
            "long-panel" => study::long_panel(app, scope).await?,
            "lifetimes" => Some(study::lifetimes(app, scope).await?),
            "fields" => study::fields(app, scope).await?,
            _ if let Some(code) = name.strip_prefix("lifetime-") => study::lifetime(app, scope, code).await?,
            "bands" => adoption::bands(scope),
            "tlds" => Some(adoption::tlds(scope, &app.read.tlds(scope.scan.id, &Window::first(MAX_ROWS)).await?.data)),
            "strata" => adoption::strata(scope),
            "platforms" => Some(adoption::platforms(scope, &counts(Facet::Platform).await?)),
            "hosts" => adoption::hosts(scope, &counts(Facet::HostedOn).await?),
            "places" => adoption::places(scope, &counts(Facet::Place).await?),
            "client-skills" => Some(clients::verdicts_on_skills(scope)),
            "client-domains" => Some(clients::verdicts_on_domains(scope, &counts(Facet::Client).await?)),
            "rejections" => Some(clients::rejections(app, scope).await?),
            "installable" => Some(skills::installable(scope)),
            "digests" => Some(skills::digests(scope)),
            "exposures" => Some(skills::exposures(scope, &counts(Facet::Exposure).await?)),
            "mcp" => scope.totals.mcp.map(|_| skills::mcp(scope)),
            "endpoints" if scope.totals.mcp.is_some() => Some(skills::endpoints(scope, &counts(Facet::Mcp).await?)),
            _ => match name.strip_prefix("code-") {
                Some(code) => Some(failures::over_time(app, scope, find_rule(code)?).await?),
                None => None,
            },
        };
        Ok(draft.map(|FigureDraft { title, about, mut body }| {
            if let (FigureBody::Table(table), false) = (&mut body, scope.has_rates()) {
                table.drop_rates();
            }
            if TABLES_OF_INDEXES.contains(&name) && !scope.scan.plan.channels.contains(&Channel::WellKnown) {
                body = FigureBody::NotMeasured;
            }
            let csv = scope.link.at(&format!("/figures/{name}.csv")).without("list").with("scan", scope.scan.id);
            let part = METHODS.iter().find(|(_, names)| names.iter().any(|start| name.starts_with(start)));
            let method = format!("{}#{}", scope.link.at("/methodology"), part.map_or("rates", |(part, _)| part));
            let source = format!("{}, scan {}, {}", scope.scan.list, scope.scan.id, scope.scan.started_at.as_day());
            Self { name: name.to_owned(), title, about, body, csv, method, source, more: None }
        }))
    }

    /// Keeps a table's first rows. Its CSV still has them all.
    pub(crate) fn top(mut self, rows: usize) -> Self {
        if let FigureBody::Table(table) = &mut self.body {
            table.truncate(rows);
        }
        self
    }

    /// Keeps a table's first rows, narrows it to fit half a page, and adds a link to the whole table.
    pub(crate) fn brief(mut self, rows: usize, more: (&'static str, Link)) -> Self {
        if let FigureBody::Table(table) = &mut self.body {
            table.drop_details();
        }
        Self { more: Some(more), ..self.top(rows) }
    }
}

pub(crate) async fn csv(app: App, Path(file): Path<String>, choice: Choice) -> Result<impl IntoResponse> {
    let missing = || Problem::not_found("There is no such figure for this scan.");
    let (name, scope) = file.strip_suffix(".csv").zip(choice.scope).ok_or_else(missing)?;
    let mut records = match Figure::named(name, &app, &scope).await?.ok_or_else(missing)?.body {
        FigureBody::Chart(chart) => chart.records(),
        FigureBody::Table(table) => table.records(scope.scan.id),
        FigureBody::NotMeasured => return Err(missing()),
    };
    // A row that is copied out of the file still says where it came from.
    let origin = [spreadsheet_safe(&scope.scan.list).into_owned(), app.is_simulated.to_string()];
    records[0].extend(["list", "simulated"].map(str::to_owned));
    records[1..].iter_mut().for_each(|record| record.extend(origin.clone()));
    let mut writer = csv::Writer::from_writer(Vec::new());
    records.iter().try_for_each(|record| writer.write_record(record)).map_err(Problem::internal)?;
    let disposition = format!("attachment; filename=\"scan-{}-{name}.csv\"", scope.scan.id);
    let headers = [(CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()), (CONTENT_DISPOSITION, disposition)];
    Ok((headers, writer.into_inner().map_err(Problem::internal)?))
}
