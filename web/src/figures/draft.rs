//! What the charts and tables are built from.

use skillcensus_crawler::statistics::{Facet, Rate, Stratum, Totals};
use skillcensus_crawler::store::read::{Count, Scan, Window};
use skillcensus_verify::model::Channel;

use super::scope::Scope;
use crate::app::App;
use crate::problem::Result;
use crate::view::chart::{Chart, DataPoint, Series};
use crate::view::table::{FigureRow, FigureTable};

/// The most rows in a table. It is more than the number of top-level domains, so that their table is whole.
pub(super) const MAX_ROWS: usize = 2000;

pub(super) enum FigureBody {
    Chart(Chart),
    Table(FigureTable),
    /// The scan did not probe for it, so an empty table would be wrong.
    NotMeasured,
}

/// A figure before it is given its name and source.
pub(super) struct FigureDraft {
    pub(super) title: &'static str,
    pub(super) about: &'static str,
    pub(super) body: FigureBody,
}

pub(crate) async fn counts(app: &App, scope: &Scope, facet: Facet) -> Result<Vec<Count>> {
    let mut counts = app.read.counts(&scope.scan, Stratum::List, facet, &Window::first(MAX_ROWS)).await?.data;
    counts.sort_by_key(|count| std::cmp::Reverse(count.domains));
    Ok(counts)
}

pub(super) fn count_of(counts: &[Count], value: &str) -> u32 {
    counts.iter().find(|count| count.value == value).map_or(0, |count| count.domains)
}

/// One line of a chart, with a point for each scan for which `read` gives one.
pub(super) fn line(
    scope: &Scope,
    label: &'static str,
    tone: &'static str,
    read: impl Fn(&Scan) -> Option<DataPoint>,
) -> Series {
    Series { label, tone, readings: scope.history.iter().map(read).collect(), rows: None }
}

pub(super) fn rate_or_count(scope: &Scope, count: u32, denominator: u32) -> Option<DataPoint> {
    let rate = Rate::new(count, denominator)?;
    Some(if scope.was_ever_curated() { DataPoint::Count(count) } else { DataPoint::Rate(rate) })
}

pub(super) fn count_of_indexes(scan: &Scan, count: impl Fn(&Totals) -> u32) -> Option<DataPoint> {
    scan.totals.as_ref().filter(|totals| totals.saw_indexes()).map(|totals| DataPoint::Count(count(totals)))
}

pub(super) fn chart(scope: &Scope, title: &'static str, about: &'static str, lines: Vec<Series>) -> FigureDraft {
    chart_of(Channel::WellKnown, scope, title, about, lines)
}

pub(super) fn chart_of(
    channel: Channel,
    scope: &Scope,
    title: &'static str,
    about: &'static str,
    lines: Vec<Series>,
) -> FigureDraft {
    FigureDraft { title, about, body: FigureBody::Chart(Chart::new(title, scope.moments(channel), lines)) }
}

/// `heading` is that of the first column, which names the rows.
pub(super) fn table(
    title: &'static str,
    about: &'static str,
    heading: &'static str,
    rows: impl Iterator<Item = FigureRow>,
) -> FigureDraft {
    FigureDraft { title, about, body: FigureBody::Table(FigureTable::new(heading, rows)) }
}
