//! The figures that only the reports of a list's publishers can give.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use skillcensus_verify::changes::{publishes, skills_on};
use skillcensus_verify::model::{Channel, ExposureKind, Report, Sha256, Skill};

use super::facets::SkillFacet;
use super::totals::SkillTotals;
use super::verdicts::{ClientVerdict, verdicts_by_skill};

/// One name on one channel of one target.
pub(crate) struct CountedSkill {
    pub(crate) target: Arc<str>,
    pub(crate) channel: Channel,
    pub(crate) name: String,
    /// Whether it is counted in `PublisherTally::contents`.
    has_content: bool,
}

#[derive(Default)]
pub(crate) struct PublisherTally {
    pub(super) indexes: HashSet<String>,
    /// For each adopter, by its id, whether a platform generated every one of its indexes.
    generated: HashMap<i32, bool>,
    skills: SkillTotals,
    /// For each name, how many skills have each content.
    contents: HashMap<String, HashMap<Sha256, u32>>,
    distinct_contents: HashSet<Sha256>,
    by_facets: BTreeMap<BTreeSet<String>, Vec<CountedSkill>>,
}

impl PublisherTally {
    /// Takes a place that counts, and its member's id if that is an adopter.
    pub(crate) fn add(&mut self, report: &Report, adopter: Option<i32>) {
        if report.status.is_publishing() {
            self.indexes.extend(report.deciding_index().map(|index| index.url.replacen("://www.", "://", 1)));
            if let Some(member) = adopter {
                *self.generated.entry(member).or_insert(true) &= report.platform.is_some();
            }
        }
        let (target, verdicts) = (Arc::<str>::from(report.target.as_str()), verdicts_by_skill(report));
        let (mut named, mut exposed) = (HashSet::new(), HashMap::<_, BTreeSet<_>>::new());
        for copy in &report.skills {
            exposed
                .entry((copy.source.channel(), &*copy.name))
                .or_default()
                .extend(copy.exposes.iter().map(|it| it.kind));
        }
        for &channel in Channel::ALL.iter().filter(|&&channel| publishes(report, channel)) {
            for (name, skill) in skills_on(report, channel) {
                let mut facets = self.count(skill, &exposed[&(channel, name)], &verdicts[&(channel, name)]);
                // A site that uses a name on both channels counts once, so that it cannot share the name with itself.
                let content = skill.content.filter(|_| named.insert(name));
                if let Some(content) = content {
                    *self.contents.entry(name.to_owned()).or_default().entry(content).or_default() += 1;
                    facets.extend(self.distinct_contents.insert(content).then(|| SkillFacet::Distinct.of(true)));
                }
                let (target, name, has_content) = (target.clone(), name.to_owned(), content.is_some());
                self.by_facets.entry(facets).or_default().push(CountedSkill { target, channel, name, has_content });
            }
        }
    }

    /// Adds a skill to the totals, and gives the facets by which a list finds it again.
    fn count(
        &mut self,
        skill: &Skill,
        exposed: &BTreeSet<ExposureKind>,
        verdicts: &[ClientVerdict],
    ) -> BTreeSet<String> {
        let (totals, channel) = (&mut self.skills, skill.source.channel());
        totals.listed += 1;
        totals.over_mcp += u32::from(channel == Channel::Mcp);
        *totals.digests.entry(skill.digest).or_default() += 1;
        let mut facets = BTreeSet::from([
            SkillFacet::Channel.of(channel),
            SkillFacet::Source.of(skill.source),
            SkillFacet::Digest.of(skill.digest),
        ]);
        for &kind in exposed {
            facets.insert(SkillFacet::Exposure.of(kind));
            *totals.exposures.entry(kind).or_default() += 1;
        }
        for ClientVerdict { client, acceptance, rejection } in verdicts {
            *totals.clients.entry(*client).or_default().entry(*acceptance).or_default() += 1;
            facets.insert(SkillFacet::Client.of(format!("{client}:{acceptance}")));
            facets.extend(rejection.iter().map(|reason| SkillFacet::Rejection.of(format!("{client}:{reason}"))));
        }
        facets
    }

    pub(super) fn generated(&self) -> u32 {
        self.generated.values().filter(|is_generated| **is_generated).count() as u32
    }

    /// The names that stand for different content on different targets.
    pub(crate) fn shared_names(&self) -> impl Iterator<Item = &str> {
        self.contents.iter().filter(|(_, uses)| uses.len() > 1).map(|(name, _)| name.as_str())
    }

    pub(crate) fn skill_totals(&self) -> SkillTotals {
        let name_shared = self.shared_names().flat_map(|name| self.contents[name].values()).sum();
        SkillTotals { distinct_contents: self.distinct_contents.len() as u32, name_shared, ..self.skills.clone() }
    }

    /// Every skill that the totals count, grouped by its facets.
    pub(crate) fn skill_cohorts(&self) -> Vec<(Vec<String>, Vec<&CountedSkill>)> {
        let mut cohorts = Vec::new();
        for (facets, skills) in &self.by_facets {
            let (shared, own): (Vec<_>, Vec<_>) =
                skills.iter().partition(|skill| skill.has_content && self.contents[&skill.name].len() > 1);
            cohorts.push((facets.iter().cloned().chain([SkillFacet::NameShared.of(true)]).collect(), shared));
            cohorts.push((facets.iter().cloned().collect(), own));
        }
        cohorts.retain(|(_, skills)| !skills.is_empty());
        cohorts
    }
}
