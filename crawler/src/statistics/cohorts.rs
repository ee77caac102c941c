//! Results that have the same facets are counted together, so that a million of them become a few thousand rows.

use std::collections::HashMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};
use skillcensus_verify::model::Channel;

use super::facets::{Band, Facet, Stage, Stratum};
use super::totals::Funnel;

/// The results of a scan that have the same stratum and facets.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cohort {
    pub(crate) stratum: Stratum,
    pub(crate) facets: Vec<String>,
    pub(crate) targets: u32,
}

impl Cohort {
    pub(crate) fn has(&self, facet: Facet, value: impl Display) -> bool {
        self.facets.contains(&facet.of(value))
    }

    /// Whether we could tell if they publish on `channel`.
    pub(crate) fn is_judged(&self, channel: Channel) -> bool {
        self.has(if channel == Channel::Mcp { Facet::Mcp } else { Facet::Stage }, Stage::Conclusive)
    }

    /// Adds `targets` to each stage of the funnel that this cohort reached.
    pub(super) fn count_into(&self, funnel: &mut Funnel, targets: u32) {
        for (stage, count) in [
            (Stage::Listed, &mut funnel.listed),
            (Stage::Conclusive, &mut funnel.conclusive),
            (Stage::Publishing, &mut funnel.publishing),
            (Stage::WellFormed, &mut funnel.well_formed),
            (Stage::Verified, &mut funnel.verified),
            (Stage::Installable, &mut funnel.installable),
        ] {
            *count += if self.has(Facet::Stage, stage) { targets } else { 0 };
        }
    }
}

/// Takes each result's stratum, rank and facets. Gives the cohorts, and for each result the position of its cohort.
pub(crate) fn group_into_cohorts<'a>(
    results: impl IntoIterator<Item = (Stratum, Option<i32>, &'a [String])>,
) -> (Vec<Cohort>, Vec<usize>) {
    let (mut cohorts, mut positions, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
    for (stratum, rank, facets) in results {
        let band = rank.map(Band::of);
        let position = *seen.entry((stratum, band, facets)).or_insert_with(|| {
            let facets = facets.iter().cloned().chain(band.map(|band| Facet::Band.of(band))).collect();
            cohorts.push(Cohort { stratum, facets, targets: 0 });
            cohorts.len() - 1
        });
        cohorts[position].targets += 1;
        positions.push(position);
    }
    (cohorts, positions)
}
