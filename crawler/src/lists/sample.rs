//! Works out from a table's first rows how it is separated, and where its header is.

use std::iter::from_fn;

use skillcensus_verify::model::Target;

use super::records::{Separator, TableReader, TableRow};
use super::{Result, cells, unusable};

const SAMPLE_ROWS: usize = 500;
/// If several separators read a file equally well, the earliest in this list is chosen.
const SEPARATORS: [Separator; 6] = [
    Separator::None,
    Separator::Byte(b'\t'),
    Separator::Byte(b';'),
    Separator::Byte(b','),
    Separator::Byte(b'|'),
    Separator::Spaces,
];

/// The first rows, split one way.
pub(super) struct TableSample {
    pub(super) separator: Separator,
    pub(super) rows: Vec<TableRow>,
    /// What each cell of each row names.
    targets: Vec<Vec<Option<Target>>>,
    /// For each column, how many of its cells name a target.
    pub(super) counts: Vec<usize>,
}

impl TableSample {
    /// Tries each separator, and keeps the sample with the best [`Self::fitness`].
    pub(super) fn best(start: &[u8]) -> Result<Self> {
        let samples = SEPARATORS.into_iter().rev().map(|separator| Self::new(start, separator));
        if let Some(best) = samples.max_by_key(Self::fitness).filter(|sample| sample.fitness().0 > 0) {
            return Ok(best);
        }
        // If a row could not be read at all, that is the better explanation.
        for separator in SEPARATORS {
            let mut records = TableReader::new(start, separator);
            (0..SAMPLE_ROWS).try_for_each(|_| records.read().map(drop))?;
        }
        unusable("no domain was found in its first rows: give one a line, or a table saved as CSV (UTF-8)")
    }

    fn new(start: &[u8], separator: Separator) -> Self {
        let mut records = TableReader::new(start, separator);
        // The sample may end inside a quote. Real faults are met again when the whole file is read.
        let rows: Vec<_> = from_fn(|| records.read().ok().flatten()).take(SAMPLE_ROWS).collect();
        let named = |row: &TableRow| row.cells.iter().map(|cell| cells::target(cell).ok()).collect::<Vec<_>>();
        let targets: Vec<_> = rows.iter().map(named).collect();
        let mut counts = vec![0; targets.iter().map(Vec::len).max().unwrap_or(0)];
        for row in &targets {
            counts.iter_mut().zip(row).for_each(|(count, target)| *count += usize::from(target.is_some()));
        }
        Self { separator, rows, targets, counts }
    }

    pub(super) fn target(&self, row: usize, column: usize) -> Option<&Target> {
        self.targets[row].get(column)?.as_ref()
    }

    pub(super) fn has_target(&self, row: usize) -> bool {
        self.targets[row].iter().any(Option::is_some)
    }

    /// How well this separator reads the file. What counts first is the largest number of targets in one column. Ties
    /// go to a separator that really splits the rows, because a whole unsplit row can also parse as a URL.
    fn fitness(&self) -> (usize, bool) {
        let most = self.counts.iter().copied().max().unwrap_or(0);
        let split = (0..self.rows.len()).filter(|&row| self.has_target(row) && self.rows[row].cells.len() > 1).count();
        let is_mostly_split = 2 * split > most;
        if self.separator == Separator::Spaces {
            // Spaces count only if they split most rows. Otherwise half of a name with a stray space would be a target.
            return (if is_mostly_split { most } else { 0 }, false);
        }
        (
            most,
            is_mostly_split || self.named_header(cells::heads_targets).is_some_and(|row| self.rows[row].filled() > 1),
        )
    }

    pub(super) fn header(&self, wanted: Option<&str>) -> Option<usize> {
        let is_wanted =
            |cell: &str| wanted.is_some_and(|w| w.parse::<usize>().is_err() && cells::same_heading(cell, w));
        self.named_header(is_wanted).or_else(|| self.named_header(cells::heads_targets)).or_else(|| self.other_header())
    }

    /// Finds the row that has a matching heading above a column of targets. A title above the table may match too, so
    /// the row with the most filled cells is chosen.
    fn named_header(&self, is_heading: impl Fn(&str) -> bool) -> Option<usize> {
        let mut above = vec![0; self.counts.len()];
        let mut best: Option<usize> = None;
        for (row, record) in self.rows.iter().enumerate() {
            if self.has_target(row) {
                if best.is_some() {
                    break;
                }
                above.iter_mut().zip(&self.targets[row]).for_each(|(n, target)| *n += usize::from(target.is_some()));
                continue;
            }
            // One target may stand above a header of several cells, as in "Source: example.org". Two would be data.
            let heads = |(column, cell): (usize, &String)| {
                let allowed = usize::from(record.filled() > 1);
                above[column] <= allowed && above[column] < self.counts[column] && is_heading(cell)
            };
            let is_fullest = best.is_none_or(|best| self.rows[best].filled() <= record.filled());
            if is_fullest && is_wordy(record) && record.cells.iter().enumerate().any(heads) {
                best = Some(row);
            }
        }
        let best = best?;
        // A title such as "Sites to survey" may stand above headings that we do not know.
        let fuller =
            self.other_header().filter(|&row| row > best && self.rows[row].filled() > self.rows[best].filled());
        fuller.or(Some(best))
    }

    /// When no heading is one that we know, the header is the last row of words above the first target.
    fn other_header(&self) -> Option<usize> {
        let first = (0..self.rows.len()).find(|&row| self.has_target(row))?;
        let column = self.targets[first].iter().position(Option::is_some)?;
        let is_like_a_name = |cell: &str| cell.contains('.') && !cell.contains(' ');
        let cell = |row: usize| self.rows[row].cell(column);
        let mut above = (0..first).rev().filter(|&row| is_wordy(&self.rows[row]) && !is_like_a_name(cell(row)));
        above.clone().find(|&row| !cell(row).is_empty()).or_else(|| above.next())
    }
}

/// A row that starts with a number is data, however odd.
fn is_wordy(record: &TableRow) -> bool {
    cells::rank(record.cell(0)).is_none()
}
