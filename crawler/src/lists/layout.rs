//! Works out from a table's first rows which columns matter.

use std::fmt;

use skillcensus_verify::model::Target;

use super::records::{Separator, TableRow};
use super::sample::TableSample;
use super::{ListError, ListOptions, Result, cells, unusable};

#[derive(Debug)]
pub(super) struct ListLayout {
    pub(super) separator: Separator,
    /// Lines up to this one are titles and headings. Zero if there are none.
    pub(super) header_line: u64,
    pub(super) targets: ListColumn,
    pub(super) ranks: Option<ListColumn>,
}

#[derive(Debug)]
pub(super) struct ListColumn {
    pub(super) index: usize,
    heading: String,
}

impl ListLayout {
    pub(super) fn detect(start: &[u8], options: &ListOptions) -> Result<Self> {
        let sample = TableSample::best(start)?;
        let header = sample.header(options.column.as_deref());
        let table = SampleWithHeader {
            sample: &sample,
            header: header.map(|row| &sample.rows[row]),
            first: header.map_or(0, |row| row + 1),
        };
        let targets = match &options.column {
            Some(wanted) => table.find(wanted)?,
            None => table.target_column()?,
        };
        let ranks = match options.rank_column.as_deref() {
            Some(wanted) if wanted.eq_ignore_ascii_case("none") => None,
            Some(wanted) => Some(table.find(wanted)?),
            None => table.rank_column()?,
        };
        Ok(Self {
            separator: sample.separator,
            header_line: table.header.map_or(0, |header| header.line),
            targets: table.column(targets),
            ranks: ranks.map(|index| table.column(index)),
        })
    }
}

impl fmt::Display for ListLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.header_line > 0 {
            write!(f, "header on line {}, ", self.header_line)?;
        }
        match &self.ranks {
            Some(ranks) => write!(f, "targets in {}, ranks in {ranks}", self.targets),
            None => write!(f, "targets in {}, no ranks", self.targets),
        }
    }
}

impl fmt::Display for ListColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "column {}", self.index + 1)?;
        if self.heading.is_empty() { Ok(()) } else { write!(f, " ({:.40})", self.heading) }
    }
}

/// A sample whose header is known.
struct SampleWithHeader<'a> {
    sample: &'a TableSample,
    header: Option<&'a TableRow>,
    /// The first row of data.
    first: usize,
}

impl SampleWithHeader<'_> {
    fn heading(&self, column: usize) -> &str {
        self.header.map_or("", |header| header.cell(column))
    }

    fn column(&self, index: usize) -> ListColumn {
        ListColumn { index, heading: self.heading(index).to_owned() }
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        0..self.sample.counts.len()
    }

    fn describe(&self, columns: impl IntoIterator<Item = usize>) -> String {
        columns.into_iter().take(12).map(|index| self.column(index).to_string()).collect::<Vec<_>>().join(", ")
    }

    fn targets(&self, column: usize) -> impl Iterator<Item = Option<&Target>> {
        (self.first..self.sample.rows.len()).map(move |row| self.sample.target(row, column))
    }

    fn find(&self, wanted: &str) -> Result<usize> {
        let numbered = wanted.parse::<usize>().ok();
        let is_wanted = |&column: &usize| match numbered {
            Some(number) => number == column + 1,
            None => cells::same_heading(self.heading(column), wanted),
        };
        let missing = || format!("it has no column {wanted:?}, only {}", self.describe(self.columns()));
        self.columns().find(is_wanted).ok_or_else(|| ListError::Unusable(missing()))
    }

    fn target_column(&self) -> Result<usize> {
        // A column of host names is preferred to one of IP addresses, because tables often have both.
        let names = |column| self.targets(column).flatten().filter(|target| !target.is_address()).count();
        let mut counts: Vec<_> = self.columns().map(names).collect();
        if counts.iter().all(|&count| count == 0) {
            counts.clone_from(&self.sample.counts);
        }
        let most = counts.iter().copied().max().unwrap_or(0);
        let mut candidates: Vec<_> =
            self.columns().filter(|&column| counts[column] > 0 && cells::heads_targets(self.heading(column))).collect();
        if candidates.is_empty() {
            candidates = self.columns().filter(|&column| 2 * counts[column] >= most).collect();
        }
        let first = candidates[0];
        if candidates.iter().all(|&other| self.targets(other).eq(self.targets(first))) {
            return Ok(first);
        }
        unusable(format!(
            "several columns hold domains: {}. Choose one with --column, or give one domain a line",
            self.describe(candidates)
        ))
    }

    fn rank_column(&self) -> Result<Option<usize>> {
        let rows = || (self.first..self.sample.rows.len()).filter(|&row| self.sample.has_target(row));
        let ranks =
            |column| rows().filter_map(|row| cells::rank(self.sample.rows[row].cell(column))).collect::<Vec<_>>();
        let is_numeric = |&column: &usize| 2 * ranks(column).len() > rows().count();
        if self.header.is_none_or(|header| header.filled() < 2) {
            // With no heading, numbers are ranks if they come first or never decrease. Visits and scores do neither.
            let leading =
                self.columns().find(|&column| rows().any(|row| !self.sample.rows[row].cell(column).is_empty()));
            let is_rank = |&column: &usize| Some(column) == leading || ranks(column).is_sorted();
            return Ok(self.columns().filter(is_numeric).find(is_rank));
        }
        if let Some(column) = self.columns().find(|&column| cells::heads_ranks(self.heading(column))) {
            if ranks(column).is_empty() && rows().any(|row| !self.sample.rows[row].cell(column).is_empty()) {
                let column = self.column(column);
                return unusable(format!(
                    "{column} holds no whole numbers: name another with --rank-column, or `none`"
                ));
            }
            return Ok(Some(column).filter(|&column| !ranks(column).is_empty()));
        }
        let mentions = |&column: &usize| cells::mentions_rank(self.heading(column));
        match self.columns().filter(mentions).filter(is_numeric).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [column] => Ok(Some(column)),
            ref several => {
                let several = self.describe(several.iter().copied());
                unusable(format!("several columns hold ranks: {several}. Choose one with --rank-column"))
            }
        }
    }
}
