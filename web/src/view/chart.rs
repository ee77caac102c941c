//! Time series as SVG. Everything is placed in percentages of the plot, with y running downwards.

use std::fmt::Write;

use askama::Template;
use chrono::{DateTime, TimeDelta, Utc};
use skillcensus_crawler::statistics::Rate;

use super::links::Link;
use super::text;
use super::text::{Number, Time};

/// Two scans further apart than this have a missed week between them, and no line joins them.
const GAP: TimeDelta = TimeDelta::hours(252);
/// The height of a line's label.
const LABEL_HEIGHT: f64 = 6.0;

/// One scan's place in a chart.
pub(crate) struct Moment {
    pub(crate) scan: i32,
    pub(crate) time: DateTime<Utc>,
    /// What changed in our list, rules or settings since the scan before.
    pub(crate) event: Option<String>,
    /// The share of the list that refused this scan.
    pub(crate) refused: Option<Rate>,
}

#[derive(Clone, Copy)]
pub(crate) enum DataPoint {
    Count(u32),
    Rate(Rate),
}

impl DataPoint {
    fn value(&self) -> f64 {
        match self {
            Self::Count(count) => f64::from(*count),
            Self::Rate(rate) => rate.share,
        }
    }

    fn interval(&self) -> Option<(f64, f64)> {
        if let Self::Rate(rate) = self { Some((rate.low, rate.high)) } else { None }
    }
}

pub(crate) struct Series {
    pub(crate) label: &'static str,
    /// The CSS class that colours it.
    pub(crate) tone: &'static str,
    /// One for each moment. It is `None` where that scan did not measure this.
    pub(crate) readings: Vec<Option<DataPoint>>,
    /// The list of exactly what it counts, once a scan is added to the address.
    pub(crate) rows: Option<Link>,
}

impl Series {
    pub(crate) fn opening(self, rows: Link) -> Self {
        Self { rows: Some(rows), ..self }
    }
}

#[derive(Template)]
#[template(path = "parts/chart.html")]
pub(crate) struct Chart {
    title: &'static str,
    shows_rates: bool,
    moments: Vec<Moment>,
    series: Vec<Series>,
    step: f64,
    top: f64,
}

impl askama::filters::HtmlSafe for Chart {}

impl Chart {
    /// `moments` are oldest first.
    pub(crate) fn new(title: &'static str, moments: Vec<Moment>, series: Vec<Series>) -> Self {
        let readings = || series.iter().flat_map(|series| series.readings.iter().flatten());
        let shows_rates = readings().any(|reading| reading.interval().is_some());
        let highest = readings().map(|reading| reading.interval().map_or(reading.value(), |(_, high)| high));
        let highest = highest.fold(0.0, f64::max);
        let step = round_step(if shows_rates { highest } else { highest.max(4.0) });
        Self { title, shows_rates, moments, series, step, top: (highest / step).ceil().max(1.0) * step }
    }

    /// A chart needs at least two scans to show a trend.
    fn is_drawn(&self) -> bool {
        self.moments.len() > 1
    }

    fn x(&self, at: usize) -> f64 {
        let since_first = |moment: &Moment| (moment.time - self.moments[0].time).as_seconds_f64();
        let span = self.moments.last().map_or(0.0, since_first).max(0.001);
        // A scan under a wrong clock stays within the plot.
        hundredths(100.0 * since_first(&self.moments[at]) / span).clamp(0.0, 100.0)
    }

    fn y(&self, value: f64) -> f64 {
        hundredths(100.0 - 100.0 * value / self.top)
    }

    fn ticks(&self) -> Vec<(f64, String)> {
        let label = |value: f64| match self.shows_rates {
            true => format!("{}%", (value * 1e8).round() / 1e6),
            false if self.step >= 1000.0 && value > 0.0 => format!("{}k", value / 1000.0),
            false => value.to_string(),
        };
        let values = (0..=(self.top / self.step).round() as u32).map(|tick| f64::from(tick) * self.step);
        values.map(|value| (self.y(value), label(value))).collect()
    }

    /// Each date label's position and two lines, and whether a narrow chart hides it. The newest scan always gets one.
    fn dates(&self) -> Vec<(f64, [String; 2], bool)> {
        let is_short = self.moments[self.moments.len() - 1].time - self.moments[0].time < TimeDelta::days(2);
        let mut dates: Vec<(f64, [String; 2], bool)> = Vec::new();
        for (at, moment) in self.moments.iter().enumerate().rev() {
            if dates.last().is_none_or(|(x, ..)| x - self.x(at) >= 13.0) {
                let lines = if is_short { ["%H:%M", "%-d %b %Y"] } else { ["%-d %b", "%Y"] };
                dates.push((self.x(at), lines.map(|line| moment.time.format(line).to_string()), dates.len() % 2 == 1));
            }
        }
        dates
    }

    fn follows_gap(&self, at: usize) -> bool {
        at > 0 && self.moments[at].time - self.moments[at - 1].time > GAP
    }

    /// Splits a series at its gaps, into runs of points that a line may join. Each point comes with its x position.
    fn runs(&self, series: &Series) -> Vec<Vec<(f64, DataPoint)>> {
        let mut runs: Vec<Vec<_>> = Vec::new();
        for (at, reading) in series.readings.iter().enumerate() {
            let Some(reading) = reading else { continue };
            match runs.last_mut() {
                Some(run) if !self.follows_gap(at) && series.readings[at - 1].is_some() => {
                    run.push((self.x(at), *reading));
                }
                _ => runs.push(vec![(self.x(at), *reading)]),
            }
        }
        runs
    }

    fn line(&self, run: &[(f64, DataPoint)]) -> String {
        path(run.iter().map(|(x, reading)| (*x, self.y(reading.value()))))
    }

    fn band(&self, run: &[(f64, DataPoint)]) -> String {
        let bounds = || run.iter().filter_map(|(x, reading)| Some((*x, reading.interval()?)));
        let upper = bounds().map(|(x, (_, high))| (x, self.y(high)));
        path(upper.chain(bounds().rev().map(|(x, (low, _))| (x, self.y(low)))))
    }

    /// Each line's name at its end, moved up where two would overlap.
    fn labels(&self) -> Vec<(f64, &Series)> {
        let last = |series: &Series| series.readings.iter().flatten().last().map(|reading| self.y(reading.value()));
        let mut labels: Vec<_> = self.series.iter().filter_map(|series| Some((last(series)?, series))).collect();
        labels.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut ceiling = f64::MAX;
        for (y, _) in &mut labels {
            *y = y.min(ceiling);
            ceiling = *y - LABEL_HEIGHT;
        }
        labels
    }

    /// The left edge and width of the strip that stands for a scan.
    fn column(&self, at: usize) -> (f64, f64) {
        let left = self.x(at.saturating_sub(1)).midpoint(self.x(at));
        (left, hundredths(self.x(at).midpoint(self.x((at + 1).min(self.moments.len() - 1))) - left))
    }

    fn cell(&self, series: &Series, at: usize) -> String {
        match series.readings[at] {
            None => "not measured".to_owned(),
            Some(DataPoint::Count(count)) => count.grouped(),
            Some(DataPoint::Rate(rate)) => {
                let (count, denominator) = (rate.count.grouped(), rate.denominator.grouped());
                format!("{count} of {denominator}: {} ({})", text::percent(rate.share), text::interval(&rate))
            }
        }
    }

    /// The list that a cell's count opens, that count, and the rest of the cell.
    fn linked_cell(&self, series: &Series, at: usize) -> Option<(Link, String, String)> {
        let (DataPoint::Count(count) | DataPoint::Rate(Rate { count, .. })) = series.readings[at]?;
        let rows = series.rows.as_ref().filter(|_| count > 0)?.with("scan", self.moments[at].scan);
        Some((rows, count.grouped(), self.cell(series, at).split_off(count.grouped().len())))
    }

    /// A heading, then one record for each reading.
    pub(crate) fn records(&self) -> Vec<Vec<String>> {
        let heading =
            ["scan", "started_at", "series", "domains", "denominator", "share", "low", "high", "event", "refused"];
        let mut records = vec![heading.map(str::to_owned).to_vec()];
        for (at, moment) in self.moments.iter().enumerate() {
            for series in &self.series {
                let mut record = vec![moment.scan.to_string(), moment.time.to_rfc3339(), series.label.to_owned()];
                match series.readings[at] {
                    None => continue,
                    Some(DataPoint::Count(count)) => record.push(count.to_string()),
                    Some(DataPoint::Rate(Rate { count, denominator, share, low, high, .. })) => {
                        record.extend([count.into(), denominator.into(), share, low, high].map(|one| one.to_string()));
                    }
                }
                record.resize(heading.len() - 2, String::new());
                record.push(moment.event.clone().unwrap_or_default());
                record.push(moment.refused.map(|refused| refused.share.to_string()).unwrap_or_default());
                records.push(record);
            }
        }
        records
    }

    fn has_gap(&self) -> bool {
        (0..self.moments.len()).any(|at| self.follows_gap(at))
            || self.series.iter().any(|series| series.readings.iter().any(Option::is_none))
    }
}

#[derive(Template)]
#[template(path = "parts/chart_table.html")]
pub(crate) struct ChartTable<'a>(pub(crate) &'a Chart);

impl askama::filters::HtmlSafe for ChartTable<'_> {}

/// The path of a small line that starts from zero, in a box of 100 by 100.
pub(crate) fn sparkline(values: &[Option<u32>]) -> String {
    let (top, last) = (values.iter().flatten().copied().max().unwrap_or(0), values.len().saturating_sub(1) as u32);
    let place = |part, whole| hundredths(100.0 * text::fraction(part, whole));
    let point = |(at, value): (u32, &Option<u32>)| value.map(|value| (place(at, last), 100.0 - place(value, top)));
    let points = Vec::from_iter((0..).zip(values).map(point));
    points.split(Option::is_none).map(|run| path(run.iter().flatten().copied())).collect()
}

fn path(points: impl Iterator<Item = (f64, f64)>) -> String {
    points.fold(String::new(), |mut path, (x, y)| {
        let _ = write!(path, "{}{x} {y}", if path.is_empty() { 'M' } else { 'L' });
        path
    })
}

/// The step between grid lines. It is 1, 2 or 5 times a power of ten, and reaches `highest` in at most five steps.
fn round_step(highest: f64) -> f64 {
    let power = 10_f64.powf((highest / 5.0).log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|step| step * 5.0 >= highest).unwrap_or(10.0 * power)
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weekly(values: &[(i64, u32)]) -> Chart {
        let moment =
            |week| Moment { time: DateTime::UNIX_EPOCH + TimeDelta::weeks(week), scan: 1, event: None, refused: None };
        let readings = values.iter().map(|(_, value)| Some(DataPoint::Count(*value))).collect();
        let series = vec![Series { label: "Valid", tone: "valid", readings, rows: None }];
        Chart::new("Sites", values.iter().map(|(week, _)| moment(*week)).collect(), series)
    }

    #[test]
    fn a_missed_week_breaks_the_line() {
        let chart = weekly(&[(0, 0), (1, 5), (3, 10), (4, 10)]);
        let lines: Vec<_> = chart.runs(&chart.series[0]).iter().map(|run| chart.line(run)).collect();
        assert_eq!(lines, ["M0 100L25 50", "M75 0L100 0"]);
    }

    #[test]
    fn the_axis_starts_at_zero_and_counts_in_round_steps() {
        let labels = |high| weekly(&[(0, high), (1, high)]).ticks().into_iter().map(|tick| tick.1).collect::<Vec<_>>();
        assert_eq!(labels(93), ["0", "20", "40", "60", "80", "100"]);
        assert_eq!(labels(0), ["0", "1"]);
        assert_eq!(labels(5200), ["0", "2k", "4k", "6k"]);
    }

    #[test]
    fn a_small_line_breaks_where_a_scan_did_not_measure() {
        assert_eq!(sparkline(&[Some(2), Some(1), None, Some(2), Some(0)]), "M0 0L25 50M75 0L100 100");
    }

    #[test]
    fn one_scan_draws_no_trend() {
        assert!(!weekly(&[(0, 3)]).to_string().contains("<svg"));
        assert!(weekly(&[(0, 3), (1, 4)]).to_string().contains("<svg"));
    }
}
