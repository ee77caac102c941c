//! The figures that only the reports of a list's publishers can give.

use std::collections::{HashMap, HashSet};

use super::totals::SkillTotals;
use crate::changes::{publishes, skills_on};
use crate::model::{Channel, Report, Sha256};

#[derive(Default)]
pub(crate) struct PublisherTally {
    pub(super) indexes: HashSet<String>,
    pub(super) generated: u32,
    skills: SkillTotals,
    /// For each name, how many skills have each content.
    contents: HashMap<String, HashMap<Sha256, u32>>,
}

impl PublisherTally {
    pub(crate) fn add(&mut self, report: &Report) {
        if report.status.is_publishing() {
            self.indexes.extend(report.deciding_index().map(|index| index.url.replacen("://www.", "://", 1)));
            self.generated += u32::from(report.platform.is_some());
        }
        let mut named = HashSet::new();
        for &channel in Channel::ALL.iter().filter(|&&channel| publishes(report, channel)) {
            for (name, skill) in skills_on(report, channel) {
                let totals = &mut self.skills;
                totals.listed += 1;
                totals.over_mcp += u32::from(channel == Channel::Mcp);
                *totals.digests.entry(skill.digest).or_default() += 1;
                for kind in skill.exposes.iter().map(|exposure| exposure.kind).collect::<HashSet<_>>() {
                    *totals.exposures.entry(kind).or_default() += 1;
                }
                for (client, result) in &skill.clients {
                    *totals.clients.entry(*client).or_default().entry(*result).or_default() += 1;
                }
                // A site that uses a name on both channels counts once, so that it cannot share the name with itself.
                if let Some(content) = skill.content.filter(|_| named.insert(name)) {
                    *self.contents.entry(name.to_owned()).or_default().entry(content).or_default() += 1;
                }
            }
        }
    }

    /// The names that stand for different content on different targets.
    pub(crate) fn shared_names(&self) -> impl Iterator<Item = &str> {
        self.contents.iter().filter(|(_, uses)| uses.len() > 1).map(|(name, _)| name.as_str())
    }

    pub(super) fn skill_totals(&self) -> SkillTotals {
        let distinct: HashSet<_> = self.contents.values().flat_map(HashMap::keys).collect();
        let name_shared = self.shared_names().flat_map(|name| self.contents[name].values()).sum();
        SkillTotals { distinct_contents: distinct.len() as u32, name_shared, ..self.skills.clone() }
    }
}
