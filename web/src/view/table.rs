//! Tables of figures, with their bars drawn in the cells. The same rows make the CSV.

use askama::Template;
use chrono::{DateTime, Utc};
use skillcensus_crawler::statistics::{Rate, Survival};

use super::chart::sparkline;
use super::links::Link;
use super::text;
use super::text::{Number, Time};
use super::words;

enum FigureCell {
    Tag(&'static str),
    Count(u32, Option<Link>),
    Change(i64),
    Share(u32, u32),
    Rate(Option<Rate>),
    Survival(Option<Survival>),
    /// An estimated length of time.
    Days(Option<u32>),
    /// The interval, drawn on the table's common scale.
    Whisker(Option<Rate>),
    Bar(f64, &'static str),
    Trend(Vec<Option<u32>>),
}

impl FigureCell {
    fn is_rate(&self) -> bool {
        matches!(self, Self::Share(..) | Self::Rate(_) | Self::Whisker(_) | Self::Survival(_) | Self::Days(_))
    }

    /// The cell's fields in the CSV. Each is a suffix for the column's name, such as `_low`, and a value.
    fn fields(&self) -> Vec<(&'static str, String)> {
        let of =
            |rate: &Option<Rate>, pick: fn(Rate) -> f64| rate.map(|rate| pick(rate).to_string()).unwrap_or_default();
        match self {
            Self::Tag(word) => vec![("", (*word).to_owned())],
            Self::Count(count, _) => vec![("", count.to_string())],
            Self::Change(change) => vec![("", change.to_string())],
            Self::Share(part, whole) => vec![("", of(&Rate::new(*part, *whole), |rate| rate.share))],
            Self::Rate(rate) => {
                vec![("", of(rate, |it| it.share)), ("_low", of(rate, |it| it.low)), ("_high", of(rate, |it| it.high))]
            }
            Self::Survival(it) => {
                let values = it.map(|it| [it.share, it.low, it.high].map(|value| value.to_string()));
                ["", "_low", "_high"].into_iter().zip(values.unwrap_or_default()).collect()
            }
            Self::Days(days) => vec![("", days.map(|days| days.to_string()).unwrap_or_default())],
            Self::Whisker(_) | Self::Bar(..) | Self::Trend(_) => Vec::new(),
        }
    }

    fn class(&self) -> &'static str {
        match self {
            Self::Tag(_) => "",
            Self::Bar(..) => "plot",
            Self::Whisker(_) => "plot roomy",
            Self::Trend(_) => "spark roomy",
            _ => "number",
        }
    }
}

/// A trend for those who cannot see its line.
fn spelled_out(values: &[Option<u32>]) -> String {
    Vec::from_iter(values.iter().flatten().map(u32::to_string)).join(", ")
}

/// The part of a table that a row stands in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RowGroup {
    /// The name of its column in the CSV.
    pub(crate) column: &'static str,
    pub(crate) value: &'static str,
    pub(crate) heading: &'static str,
}

#[derive(Default)]
pub(crate) struct FigureRow {
    group: Option<RowGroup>,
    /// Set if the row is about another scan than the table is.
    scan: Option<i32>,
    /// As the CSV has it.
    name: String,
    /// What the page shows in its place.
    label: Option<String>,
    warning: Option<String>,
    is_code: bool,
    href: Option<Link>,
    note: String,
    cells: Vec<(&'static str, FigureCell)>,
}

impl FigureRow {
    pub(crate) fn new(name: impl ToString) -> Self {
        Self { name: name.to_string(), ..Self::default() }
    }

    /// A row named by a value that a site wrote.
    pub(crate) fn quoting(name: &str) -> Self {
        Self { is_code: true, ..Self::new(name) }
    }

    /// A row about one of several scans, named by its day.
    pub(crate) fn of_scan(scan: i32, started_at: DateTime<Utc>) -> Self {
        Self { scan: Some(scan), ..Self::new(started_at.as_day()) }
    }

    pub(crate) fn within(self, group: RowGroup) -> Self {
        Self { group: Some(group), ..self }
    }

    pub(crate) fn linked(self, href: Link) -> Self {
        Self { href: Some(href), ..self }
    }

    pub(crate) fn noting(self, note: &str) -> Self {
        Self { note: note.to_owned(), ..self }
    }

    pub(crate) fn shown_as(self, label: String) -> Self {
        Self { label: Some(label), ..self }
    }

    /// For a row that is named by a code: the page shows what that means, and the code second.
    pub(crate) fn meaning(self, meaning: &str) -> Self {
        Self { note: self.name.clone(), label: Some(meaning.to_owned()), ..self }
    }

    pub(crate) fn warning(self, warning: String) -> Self {
        Self { warning: Some(warning), ..self }
    }

    fn with(mut self, heading: &'static str, cell: FigureCell) -> Self {
        self.cells.push((heading, cell));
        self
    }

    pub(crate) fn tag(self, heading: &'static str, word: &'static str) -> Self {
        self.with(heading, FigureCell::Tag(word))
    }

    pub(crate) fn count(self, heading: &'static str, count: u32, href: Link) -> Self {
        self.with(heading, FigureCell::Count(count, (count > 0).then_some(href)))
    }

    pub(crate) fn change(self, before: u32, now: u32) -> Self {
        self.with("Change", FigureCell::Change(i64::from(now) - i64::from(before)))
    }

    /// The heading names the denominator.
    pub(crate) fn share(self, heading: &'static str, part: u32, whole: u32) -> Self {
        self.with(heading, FigureCell::Share(part, whole))
    }

    pub(crate) fn rate(self, heading: &'static str, rate: Option<Rate>) -> Self {
        self.with(heading, FigureCell::Rate(rate))
    }

    pub(crate) fn survival(self, heading: &'static str, estimate: Option<Survival>) -> Self {
        self.with(heading, FigureCell::Survival(estimate))
    }

    pub(crate) fn days(self, heading: &'static str, days: Option<u32>) -> Self {
        self.with(heading, FigureCell::Days(days))
    }

    pub(crate) fn whisker(self, rate: Option<Rate>) -> Self {
        self.with("", FigureCell::Whisker(rate))
    }

    pub(crate) fn bar(self, part: u32, whole: u32, tone: &'static str) -> Self {
        // A bar is at least 1% wide, so that a small count does not look like zero.
        let width = if part == 0 { 0.0 } else { (1000.0 * text::fraction(part, whole)).round().max(10.0) / 10.0 };
        self.with("", FigureCell::Bar(width, tone))
    }

    pub(crate) fn trend(self, values: Vec<Option<u32>>) -> Self {
        self.with("Trend", FigureCell::Trend(values))
    }
}

#[derive(Template)]
#[template(path = "parts/table.html")]
pub(crate) struct FigureTable {
    heading: &'static str,
    rows: Vec<FigureRow>,
}

impl askama::filters::HtmlSafe for FigureTable {}

impl FigureTable {
    /// Every row has the same columns, and the rows of a group stand together.
    pub(crate) fn new(heading: &'static str, rows: impl Iterator<Item = FigureRow>) -> Self {
        Self { heading, rows: rows.collect() }
    }

    pub(crate) fn drop_rates(&mut self) {
        self.rows.iter_mut().for_each(|row| row.cells.retain(|(_, cell)| !cell.is_rate()));
    }

    pub(crate) fn drop_details(&mut self) {
        for row in &mut self.rows {
            row.cells.retain(|(_, cell)| !matches!(cell, FigureCell::Trend(_) | FigureCell::Change(_)));
        }
    }

    /// Keeps the first rows of each group.
    pub(crate) fn truncate(&mut self, rows: usize) {
        let (mut group, mut place) = (None, 0);
        self.rows.retain(|row| {
            place = if std::mem::replace(&mut group, row.group) == row.group { place + 1 } else { 1 };
            place <= rows
        });
    }

    /// Whether a phone has no room for its columns, and so shows each row as a block.
    fn folds(&self) -> bool {
        self.rows.first().is_some_and(|row| row.cells.iter().filter(|(_, cell)| !cell.fields().is_empty()).count() > 2)
    }

    fn groups(&self) -> impl Iterator<Item = &[FigureRow]> {
        self.rows.chunk_by(|one, next| one.group == next.group)
    }

    /// Where to draw a rate's low end, share and high end, each as a percentage of the highest high end in the table.
    fn whisker(&self, rate: &Rate) -> (f64, f64, f64) {
        let cells = self.rows.iter().flat_map(|row| &row.cells);
        let highs = cells
            .filter_map(|(_, cell)| if let FigureCell::Whisker(Some(rate)) = cell { Some(rate.high) } else { None });
        let top = highs.fold(f64::MIN_POSITIVE, f64::max);
        [rate.low, rate.share, rate.high].map(|value| (1000.0 * value / top).round() / 10.0).into()
    }

    /// A heading, then a record for each row.
    pub(crate) fn records(&self, scan: i32) -> Vec<Vec<String>> {
        let name = |heading: &str| heading.to_lowercase().replace([' ', '-'], "_");
        let mut records = vec![vec!["scan".to_owned(), name(self.heading)]];
        records[0].extend(self.rows.first().and_then(|row| row.group).map(|group| group.column.to_owned()));
        for (heading, cell) in self.rows.iter().take(1).flat_map(|row| &row.cells) {
            records[0].extend(cell.fields().into_iter().map(|(suffix, _)| name(heading) + suffix));
        }
        records.extend(self.rows.iter().map(|row| {
            let values = row.cells.iter().flat_map(|(_, cell)| cell.fields()).map(|(_, value)| value);
            let name = skillcensus_crawler::export::spreadsheet_safe(&row.name).into_owned();
            [row.scan.unwrap_or(scan).to_string(), name]
                .into_iter()
                .chain(row.group.map(|group| group.value.to_owned()))
                .chain(values)
                .collect()
        }));
        records
    }
}
