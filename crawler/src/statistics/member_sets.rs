//! Who was seen in a scan, in a form small enough to compare a year of scans at once.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use skillcensus_verify::model::ROOT;
use utoipa::ToSchema;

use super::symptoms::Symptoms;
use super::totals::Rate;

/// A set of targets or skills, as one bit for each id. The bits are numbered as PostgreSQL's `get_bit` numbers them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct IdSet(pub(crate) Vec<u8>);

impl IdSet {
    pub(crate) fn insert(&mut self, id: i32) {
        let at = id as usize / 8;
        self.0.resize(self.0.len().max(at + 1), 0);
        self.0[at] |= 1 << (id % 8);
    }

    pub(crate) fn remove(&mut self, id: i32) {
        if let Some(byte) = self.0.get_mut(id as usize / 8) {
            *byte &= !(1 << (id % 8));
        }
    }

    pub(crate) fn contains(&self, id: i32) -> bool {
        self.0.get(id as usize / 8).is_some_and(|byte| byte & (1 << (id % 8)) != 0)
    }

    pub(crate) fn intersect(&mut self, other: &Self) {
        self.0.truncate(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
    }

    pub(super) fn unite(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    /// In ascending order.
    pub(crate) fn ids(&self) -> impl Iterator<Item = i32> {
        (0..self.0.len() as i32 * 8).filter(|id| self.contains(*id))
    }

    pub(crate) fn len(&self) -> u32 {
        self.count_shared(self)
    }

    fn count_shared(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(own, other)| (own & other).count_ones()).sum()
    }
}

impl FromIterator<i32> for IdSet {
    fn from_iter<Ids: IntoIterator<Item = i32>>(ids: Ids) -> Self {
        let mut set = Self::default();
        ids.into_iter().for_each(|id| set.insert(id));
        set
    }
}

/// The members of a list that one scan saw on one channel.
#[derive(Clone, Debug, Default)]
pub(crate) struct MemberSets {
    pub(crate) conclusive: IdSet,
    pub(crate) publishing: IdSet,
    /// Of the publishers that have any, by id.
    pub(crate) symptoms: BTreeMap<i32, Symptoms>,
    pub(crate) places: MemberPlaces,
}

/// Where a scan looked, and who publishes there. With it, two scans are compared on what both looked for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct MemberPlaces {
    /// The labels of the places that it looked at, beside the root.
    pub(crate) looked_at: BTreeSet<String>,
    /// For each member that publishes at any of those, the labels of all its places that do.
    pub(crate) by_member: BTreeMap<i32, BTreeSet<String>>,
}

impl MemberPlaces {
    /// The members that publish at a place which is not among `labels`.
    pub(super) fn beyond<'a>(&'a self, labels: &'a BTreeSet<String>) -> impl Iterator<Item = i32> {
        let is_beyond = |label: &String| label != ROOT && !labels.contains(label);
        self.by_member.iter().filter(move |(_, own)| own.iter().any(is_beyond)).map(|(member, _)| *member)
    }
}

impl MemberSets {
    /// The members that publish at the root, or at a place with one of these labels.
    pub(crate) fn publishing_at(&self, labels: &BTreeSet<String>) -> IdSet {
        let mut publishing = self.publishing.clone();
        let is_beyond = |own: &BTreeSet<String>| !own.contains(ROOT) && own.is_disjoint(labels);
        self.places
            .by_member
            .iter()
            .filter(|(_, own)| is_beyond(own))
            .for_each(|(member, _)| publishing.remove(*member));
        publishing
    }
}

/// What the figures over many scans need to know of each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScanInfo {
    pub(crate) id: i32,
    pub(crate) started_at: DateTime<Utc>,
    pub(crate) ruleset: i32,
    pub(crate) curated: bool,
}

/// One scan's publishers among the members that were conclusive in every scan of a range.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct PanelPoint {
    pub scan: i32,
    pub started_at: DateTime<Utc>,
    /// The members in the panel, which is the same for the whole range.
    pub size: u32,
    pub publishing: u32,
    /// Null if the list was curated in any scan of the range, or if the panel is empty.
    pub adoption: Option<Rate>,
    /// The members that refused this scan, of all that it listed.
    pub refused: Option<Rate>,
}

/// The members that were conclusive in every one of these scans.
pub(crate) fn panel_of(scans: &[(ScanInfo, MemberSets)]) -> IdSet {
    let mut panel = scans.first().map(|(_, first)| first.conclusive.clone()).unwrap_or_default();
    scans.iter().for_each(|(_, sets)| panel.intersect(&sets.conclusive));
    panel
}

/// The labels of the places that every one of these scans looked at.
pub(crate) fn shared_places(scans: &[(ScanInfo, MemberSets)]) -> BTreeSet<String> {
    let labels = scans.iter().map(|(_, sets)| sets.places.looked_at.clone());
    labels.reduce(|shared, own| &shared & &own).unwrap_or_default()
}

pub(crate) fn panel_over(scans: &[(ScanInfo, MemberSets)]) -> Vec<PanelPoint> {
    let (panel, places) = (panel_of(scans), shared_places(scans));
    let (size, is_curated) = (panel.len(), scans.iter().any(|(scan, _)| scan.curated));
    let point = |(scan, sets): &(ScanInfo, MemberSets)| {
        let publishing = panel.count_shared(&sets.publishing_at(&places));
        let adoption = Rate::new(publishing, size).filter(|_| !is_curated);
        PanelPoint { scan: scan.id, started_at: scan.started_at, size, publishing, adoption, refused: None }
    };
    scans.iter().map(point).collect()
}

/// The first and last of the unbroken run of scans around `scans[at]` in which the target was conclusive.
pub(crate) fn conclusive_run(scans: &[(i32, IdSet)], at: usize, target: i32) -> Option<(i32, i32)> {
    let holds = |(_, conclusive): &&(i32, IdSet)| conclusive.contains(target);
    Some((scans[..=at].iter().rev().take_while(holds).last()?.0, scans[at..].iter().take_while(holds).last()?.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(ids: &[i32]) -> IdSet {
        ids.iter().copied().collect()
    }

    fn week(curated: bool, conclusive: &[i32], publishing: &[i32]) -> (ScanInfo, MemberSets) {
        let scan = ScanInfo { id: 0, started_at: DateTime::UNIX_EPOCH, ruleset: 1, curated };
        (scan, MemberSets { conclusive: set(conclusive), publishing: set(publishing), ..MemberSets::default() })
    }

    #[test]
    fn a_member_that_any_scan_missed_is_out_of_the_panel() {
        let weeks =
            [week(false, &[1, 8, 9, 99], &[9, 99]), week(false, &[1, 8, 9], &[9]), week(true, &[1, 8, 99], &[1, 99])];
        let counts = |weeks| Vec::from_iter(panel_over(weeks).iter().map(|point| (point.publishing, point.size)));
        assert_eq!(counts(&weeks[..2]), [(1, 3), (1, 3)]);
        assert_eq!(counts(&weeks), [(0, 2), (0, 2), (1, 2)]);
        assert!(panel_over(&weeks[..2])[0].adoption.is_some() && panel_over(&weeks)[0].adoption.is_none());
        assert!(panel_over(&[]).is_empty());
    }

    #[test]
    fn a_panel_counts_only_the_places_that_all_its_scans_looked_at() {
        let labels = |labels: &str| BTreeSet::from_iter(labels.split(' ').map(str::to_owned));
        let mut wide = week(false, &[1, 2, 3], &[1, 2, 3]);
        let by_member = [(1, labels("root docs.")), (2, labels("docs.")), (3, labels("/docs"))].into();
        wide.1.places = MemberPlaces { looked_at: labels("docs. /docs"), by_member };
        let mut hosts_only = week(false, &[1, 2, 3], &[1]);
        hosts_only.1.places.looked_at = labels("docs.");
        for (before, expected) in [(week(false, &[1, 2, 3], &[1]), 1), (hosts_only, 2), (wide.clone(), 3)] {
            assert_eq!(panel_over(&[before, wide.clone()])[1].publishing, expected);
        }
    }

    #[test]
    fn a_run_ends_at_a_scan_that_could_not_tell() {
        let scans = [(2, set(&[7])), (3, set(&[7])), (5, set(&[])), (8, set(&[7]))];
        let runs = [0, 1, 2, 3].map(|at| conclusive_run(&scans, at, 7));
        assert_eq!(runs, [Some((2, 3)), Some((2, 3)), None, Some((8, 8))]);
    }
}
