//! How many rows a whole list has.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct RowCount {
    pub shown: i64,
    /// Whether we stopped counting at `shown`, because no total is stored for such a filter.
    pub has_more: bool,
    /// Rows that a published figure counts, and that are not shown because their sites have opted out.
    pub withheld: i64,
}

impl RowCount {
    /// For a figure's `total`, of which some rows are not shown.
    pub(super) fn without(total: i64, withheld: i64) -> Self {
        Self { shown: total - withheld, has_more: false, withheld }
    }

    /// For a count that stopped as soon as it passed `most`.
    pub(super) fn up_to(most: i64, counted: i64) -> Self {
        Self { shown: counted.min(most), has_more: counted > most, withheld: 0 }
    }
}
