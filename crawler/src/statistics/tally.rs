//! From a scan's cohorts to its funnels and rates.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use skillcensus_verify::model::{Channel, EndpointStatus, FailureKind, Plan, Status};

use super::cohorts::Cohort;
use super::facets::{Band, Facet, MemberNote, Stage, Stratum};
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
                bands.entry(*band).or_insert_with(Vec::new).push((cohort, cohort.targets));
            }
            if cohort.has(Facet::Mcp, "conclusive") {
                mcp.conclusive += cohort.targets;
                mcp.serving += if cohort.has(Facet::Mcp, EndpointStatus::ServesSkills) { cohort.targets } else { 0 };
            }
        }
        mcp.adoption = self.rate(mcp.serving, mcp.conclusive);
        let funnel = strata.remove(&Stratum::List).unwrap_or_default();
        let members = Vec::from_iter(self.all_members().map(|it| (it, it.targets)));
        mcp.refused = self.refused(&members, Channel::Mcp);
        let publishing_statuses = Status::ALL.iter().filter(|status| status.is_publishing());
        let publishing_at_root = publishing_statuses.clone().map(|status| self.count(Facet::Status, status)).sum();
        let best = publishing_statuses.map(|status| (*status, self.count(Facet::Best, status)));
        let with_note = |note| self.count(Facet::Member, note);
        Totals {
            funnel,
            adoption: self.adoption(funnel),
            publishing_at_root,
            adoption_at_root: self.rate(publishing_at_root, funnel.conclusive),
            aliases: with_note(MemberNote::Alias),
            with_unseen_place: with_note(MemberNote::UnseenPlace),
            publishing_with_unjudged_root: with_note(MemberNote::UnjudgedRoot),
            best_statuses: best.filter(|(_, members)| *members > 0).collect(),
            generated: publishers.generated(),
            adoption_without_platforms: self.rate(funnel.publishing - publishers.generated(), funnel.conclusive),
            distinct_indexes: publishers.indexes.len() as u32,
            refused: self.refused(&members, Channel::WellKnown),
            bands: self.slices(bands),
            strata,
            panel,
            mcp: self.plan.channels.contains(&Channel::Mcp).then_some(mcp),
            skills: publishers.skill_totals(),
        }
    }

    /// Takes rows of a top-level domain, a cohort's id, and how many targets are in both.
    pub(crate) fn by_tld(&self, rows: Vec<(String, i32, i32)>) -> BTreeMap<String, Slice> {
        let mut parts = BTreeMap::new();
        for (tld, cohort, targets) in rows {
            if let Some(cohort) = self.members(cohort) {
                parts.entry(tld).or_insert_with(Vec::new).push((cohort, targets as u32));
            }
        }
        self.slices(parts)
    }

    /// The ids of the members' cohorts that were conclusive on a channel, and of those that publish there, both sorted.
    pub(crate) fn cohorts_seen_on(&self, channel: Channel) -> (Vec<i32>, Vec<i32>) {
        let publishes = |cohort: &Cohort| match channel {
            Channel::Mcp => cohort.has(Facet::Mcp, EndpointStatus::ServesSkills),
            _ => cohort.has(Facet::Stage, Stage::Publishing),
        };
        let ids_where = |test: &dyn Fn(&Cohort) -> bool| {
            let mut ids = Vec::from_iter(self.cohorts.keys().copied().filter(|id| self.members(*id).is_some_and(test)));
            ids.sort_unstable();
            ids
        };
        (ids_where(&|cohort| publishes(cohort) || cohort.is_judged(channel)), ids_where(&publishes))
    }

    /// The id of a cohort of members that were seen not to publish on a channel.
    pub(crate) fn any_absent_cohort(&self, channel: Channel) -> Option<i32> {
        let (conclusive, publishing) = self.cohorts_seen_on(channel);
        conclusive.into_iter().find(|id| !publishing.contains(id))
    }

    /// The cohort with this id, if it consists of the list's own members.
    pub(crate) fn members(&self, id: i32) -> Option<&Cohort> {
        self.cohorts.get(&id).filter(|cohort| cohort.stratum == Stratum::List)
    }

    pub(super) fn all_members(&self) -> impl Iterator<Item = &Cohort> {
        self.cohorts.values().filter(|cohort| cohort.stratum == Stratum::List)
    }

    fn count(&self, facet: Facet, value: impl Display) -> u32 {
        self.all_members().filter(|cohort| cohort.has(facet, &value)).map(|cohort| cohort.targets).sum()
    }

    fn rate(&self, count: u32, denominator: u32) -> Option<Rate> {
        Rate::new(count, denominator).filter(|_| !self.curated)
    }

    fn adoption(&self, funnel: Funnel) -> Option<Rate> {
        self.rate(funnel.publishing, funnel.conclusive)
    }

    /// Takes cohorts, each with how many of its targets count. `None` if the scan did not probe the channel.
    fn refused(&self, part: &[(&Cohort, u32)], channel: Channel) -> Option<Rate> {
        let has_refused = |cohort: &Cohort| match channel {
            Channel::WellKnown => cohort.has(Facet::Status, "blocked"),
            Channel::Mcp => {
                let mut failures = Facet::Code.values_in(&cohort.facets).flat_map(str::parse);
                !cohort.has(Facet::Mcp, "conclusive") && failures.any(FailureKind::is_refusal)
            }
        };
        let refused = part.iter().filter(|(cohort, _)| has_refused(cohort)).map(|(_, targets)| targets).sum();
        self.rate(refused, part.iter().map(|(_, targets)| targets).sum())
            .filter(|_| self.plan.channels.contains(&channel))
    }

    fn slices<Key: Ord>(&self, parts: BTreeMap<Key, Vec<(&Cohort, u32)>>) -> BTreeMap<Key, Slice> {
        let slice = |part: &[(&Cohort, u32)]| {
            let mut funnel = Funnel::default();
            part.iter().for_each(|(cohort, targets)| cohort.count_into(&mut funnel, *targets));
            Slice { funnel, adoption: self.adoption(funnel), refused: self.refused(part, Channel::WellKnown) }
        };
        parts.into_iter().map(|(key, part)| (key, slice(&part))).collect()
    }
}
