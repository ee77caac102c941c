//! Which earlier reports a new one is compared with, and the comparison itself.

use serde::{Deserialize, Serialize};

use super::change::DetectedChange;
use super::site::{is_broken, publishes, site_changes};
use super::skills::{SkillState, SkillStates, skill_changes};
use crate::model::{Channel, Report, Status};

/// The changes on `channel` from one report to the next. There are none if either is inconclusive.
pub fn between(before: &Report, now: &Report, channel: Channel) -> Vec<DetectedChange> {
    let mut baseline = Baseline::new(channel, skill_changes(&SkillStates::new(), before, channel).0);
    baseline.add_earlier(before.clone());
    baseline.compare(now).changes
}

/// What was known of one channel of a target before a new report.
#[derive(Clone, Debug)]
pub struct Baseline {
    channel: Channel,
    skills: SkillStates,
    last_conclusive: Option<Report>,
    was_broken: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    pub changes: Vec<DetectedChange>,
    /// The skills whose state is new or different. The next baseline takes these in place of the old ones.
    pub skills: Vec<SkillUpdate>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SkillUpdate {
    pub name: String,
    #[serde(flatten)]
    pub state: SkillState,
    /// Whether its files differ from the last that could be read, or are the first.
    pub is_new_version: bool,
}

impl Baseline {
    pub fn new(channel: Channel, skills: SkillStates) -> Self {
        Self { channel, skills, last_conclusive: None, was_broken: None }
    }

    /// Takes earlier reports, the newest first. Returns true once older ones cannot matter, which is when one has shown
    /// whether the channel had an error.
    pub fn add_earlier(&mut self, report: Report) -> bool {
        if is_conclusive(report.status, report.mcp_conclusive == Some(true), self.channel) {
            self.was_broken = self.was_broken.or(is_broken(&report, self.channel));
            self.last_conclusive.get_or_insert(report);
        }
        self.was_broken.is_some()
    }

    /// With no earlier report, the skills are updated but nothing counts as a change.
    pub fn compare(&self, now: &Report) -> Comparison {
        if !is_conclusive(now.status, now.mcp_conclusive == Some(true), self.channel) {
            return Comparison::default();
        }
        let (after, of_skills) = skill_changes(&self.skills, now, self.channel);
        let updated = after.into_iter().filter(|(name, state)| self.skills.get(name) != Some(state));
        let skills = updated.map(|(name, state)| {
            let is_new_version = state.content != self.skills.get(&name).and_then(|old| old.content);
            SkillUpdate { name, state, is_new_version }
        });
        let mut changes = Vec::new();
        if let Some(before) = &self.last_conclusive {
            changes = site_changes(before, self.was_broken == Some(true), now, self.channel);
            // A site that adopts or withdraws gets that one change, and not one more for each skill.
            if publishes(before, self.channel) && publishes(now, self.channel) {
                changes.extend(of_skills);
            }
        }
        Comparison { changes, skills: skills.collect() }
    }
}

/// Enough of another report of the same target to tell whether it is worth loading.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct OtherResult<Key> {
    /// Whatever the caller finds the report by.
    pub key: Key,
    pub status: Status,
    pub mcp_conclusive: bool,
    /// Whether it was made after the report that is being compared.
    pub is_newer: bool,
}

/// The keys of those of `others` that are conclusive on `channel`, in the same order. `None` if one of them is newer:
/// a slow scan that another has overtaken must not turn the history back.
pub fn comparable<Key>(others: &[OtherResult<Key>], channel: Channel) -> Option<Vec<&Key>> {
    let conclusive = others.iter().filter(|other| is_conclusive(other.status, other.mcp_conclusive, channel));
    conclusive.map(|other| (!other.is_newer).then_some(&other.key)).collect()
}

fn is_conclusive(status: Status, mcp_conclusive: bool, channel: Channel) -> bool {
    if channel == Channel::Mcp { mcp_conclusive } else { status.is_conclusive() }
}
