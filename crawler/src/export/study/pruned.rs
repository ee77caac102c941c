//! The results that pruning has dropped, as far as a scan's cohorts and member sets still tell of them.

use std::collections::HashMap;
use std::iter::repeat_n;

use crate::statistics::{Cohort, Facet, IdSet, ScanTally, Stage, Stratum};
use crate::store::read::study::StudiedResult;

pub(super) struct PrunedRows<'a> {
    tally: &'a ScanTally,
    /// How many rows each cohort still has, by its id.
    kept: HashMap<i32, u32>,
    without_index: IdSet,
    without_mcp: IdSet,
}

impl<'a> PrunedRows<'a> {
    /// Takes the members that the scan saw not to publish, on each channel.
    pub(super) fn new(tally: &'a ScanTally, without_index: IdSet, without_mcp: IdSet) -> Self {
        Self { tally, kept: HashMap::new(), without_index, without_mcp }
    }

    pub(super) fn except(&mut self, kept: &StudiedResult) {
        *self.kept.entry(kept.cohort_id).or_default() += 1;
        self.without_index.remove(kept.target_id);
    }

    /// Each dropped result's cohort, and for a conclusive member an id. That may be another member's, but only one whose
    /// unnamed row differs in nothing but its run of conclusive scans, so the rows as a whole are exact.
    pub(super) fn into_rows(self) -> impl Iterator<Item = (&'a Cohort, Option<i32>)> {
        let (mut seen_over_mcp, mut others): (Vec<_>, Vec<_>) =
            self.without_index.ids().partition(|id| self.without_mcp.contains(*id));
        let dropped = move |(id, cohort): (&i32, &'a Cohort)| {
            repeat_n(cohort, cohort.targets.saturating_sub(self.kept.get(id).copied().unwrap_or(0)) as usize)
        };
        self.tally.cohorts.iter().flat_map(dropped).map(move |cohort| {
            let is_in_the_set = cohort.stratum == Stratum::List && cohort.has(Facet::Stage, Stage::Conclusive);
            let ids = if cohort.has(Facet::Mcp, "conclusive") { &mut seen_over_mcp } else { &mut others };
            (cohort, ids.pop_if(|_| is_in_the_set))
        })
    }
}
