//! From a scan's cohorts to its funnels and rates.

use std::collections::{BTreeMap, HashMap};

use skillcensus_verify::model::{Channel, EndpointStatus, Plan};

use super::cohorts::Cohort;
use super::facets::{Band, Facet, Stage, Stratum};
use super::publishers::PublisherTally;
use super::totals::{Funnel, McpTotals, Panel, Rate, Slice, Totals};

/// A cohort's id in an earlier scan, a cohort's id in this one, and how many targets are in both.
pub(crate) type CohortPair = (Option<i32>, i32, i32);

#[derive(serde::Deserialize)]
pub(crate) struct ScanTally {
    pub(crate) scan: i32,
    /// A curated list is no sample of anything, so it gets counts but no rates.
    pub(crate) curated: bool,
    pub(crate) plan: Plan,
    /// By id.
    pub(crate) cohorts: HashMap<i32, Cohort>,
}

impl ScanTally {
    pub(crate) fn totals(&self, publishers: &PublisherTally, panel: Option<Panel>) -> Totals {
        let (mut strata, mut bands) = (BTreeMap::new(), BTreeMap::new());
        let mut mcp = McpTotals::default();
        for cohort in self.cohorts.values() {
            cohort.count_into(strata.entry(cohort.stratum).or_default(), cohort.targets);
            if cohort.stratum != Stratum::List {
                continue;
            }
            if let Some(band) = Band::ALL.iter().find(|band| cohort.has(Facet::Band, band)) {
                cohort.count_into(bands.entry(*band).or_default(), cohort.targets);
            }
            if cohort.has(Facet::Mcp, "conclusive") {
                mcp.conclusive += cohort.targets;
                mcp.serving += if cohort.has(Facet::Mcp, EndpointStatus::ServesSkills) { cohort.targets } else { 0 };
            }
        }
        mcp.adoption = self.rate(mcp.serving, mcp.conclusive);
        let funnel = strata.remove(&Stratum::List).unwrap_or_default();
        Totals {
            funnel,
            adoption: self.adoption(funnel),
            generated: publishers.generated,
            adoption_without_platforms: self.rate(funnel.publishing - publishers.generated, funnel.conclusive),
            distinct_indexes: publishers.indexes.len() as u32,
            bands: self.slices(bands),
            strata,
            panel,
            mcp: self.plan.channels.contains(&Channel::Mcp).then_some(mcp),
            skills: publishers.skill_totals(),
        }
    }

    /// Takes rows of a top-level domain, a cohort's id, and how many targets are in both.
    pub(crate) fn by_tld(&self, rows: Vec<(String, i32, i32)>) -> BTreeMap<String, Slice> {
        let mut funnels = BTreeMap::new();
        for (tld, cohort, targets) in rows {
            if let Some(cohort) = self.members(cohort) {
                cohort.count_into(funnels.entry(tld).or_default(), targets as u32);
            }
        }
        self.slices(funnels)
    }

    pub(crate) fn panel(&self, previous: &Self, rows: &[CohortPair]) -> Panel {
        let (mut before, mut now) = (Funnel::default(), Funnel::default());
        for &(old, new, targets) in rows {
            if let (Some(old), Some(new)) = (old.and_then(|old| previous.members(old)), self.members(new))
                && [old, new].iter().all(|cohort| cohort.has(Facet::Stage, Stage::Conclusive))
            {
                old.count_into(&mut before, targets as u32);
                new.count_into(&mut now, targets as u32);
            }
        }
        Panel {
            previous_scan: previous.scan,
            size: now.conclusive,
            publishing_before: before.publishing,
            publishing_now: now.publishing,
            adoption_before: self.adoption(before),
            adoption_now: self.adoption(now),
        }
    }

    /// The ids of the members' cohorts that were conclusive on a channel, and of those that publish there, both sorted.
    pub(crate) fn cohorts_seen_on(&self, channel: Channel) -> (Vec<i32>, Vec<i32>) {
        let publishes = |cohort: &Cohort| match channel {
            Channel::Mcp => cohort.has(Facet::Mcp, EndpointStatus::ServesSkills),
            _ => cohort.has(Facet::Stage, Stage::Publishing),
        };
        let kind = if channel == Channel::Mcp { Facet::Mcp } else { Facet::Stage };
        let ids_where = |test: &dyn Fn(&Cohort) -> bool| {
            let mut ids = Vec::from_iter(self.cohorts.keys().copied().filter(|id| self.members(*id).is_some_and(test)));
            ids.sort_unstable();
            ids
        };
        (ids_where(&|cohort| publishes(cohort) || cohort.has(kind, Stage::Conclusive)), ids_where(&publishes))
    }

    /// The id of a cohort of members that were seen not to publish on a channel.
    pub(crate) fn any_absent_cohort(&self, channel: Channel) -> Option<i32> {
        let (conclusive, publishing) = self.cohorts_seen_on(channel);
        conclusive.into_iter().find(|id| !publishing.contains(id))
    }

    /// The cohort with this id, if it consists of the list's own members.
    pub(super) fn members(&self, id: i32) -> Option<&Cohort> {
        self.cohorts.get(&id).filter(|cohort| cohort.stratum == Stratum::List)
    }

    fn rate(&self, count: u32, denominator: u32) -> Option<Rate> {
        Rate::new(count, denominator).filter(|_| !self.curated)
    }

    fn adoption(&self, funnel: Funnel) -> Option<Rate> {
        self.rate(funnel.publishing, funnel.conclusive)
    }

    fn slices<Key: Ord>(&self, funnels: BTreeMap<Key, Funnel>) -> BTreeMap<Key, Slice> {
        funnels.into_iter().map(|(key, funnel)| (key, Slice { funnel, adoption: self.adoption(funnel) })).collect()
    }
}
