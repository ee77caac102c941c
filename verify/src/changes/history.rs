//! All that is known of one channel of one target, and what the next report adds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::change::{ChangeKind, DetectedChange, MissCounter, Step};
use super::copy::CopyState;
use super::files::current_version;
use super::listings::{Listings, RetiredSkill, SourceContext, entries, without_repeats};
use super::site::{SiteState, is_conclusive, sources};
use crate::model::{Channel, DigestVerdict, ExposureKind, Report, Sha256, Source};

/// The state of one channel, folded from its reports. It has no timestamps, so an unchanged report leaves it equal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChannelHistory {
    channel: Channel,
    site: Option<SiteState>,
    listings: Listings,
    /// The sources at which the last conclusive report had something else in the listing's place.
    doubted: BTreeSet<Source>,
    misses: MissCounter,
}

/// A skill as it was last seen. Where both paths list it, this is the copy at the current one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SkillSummary {
    pub source: Source,
    pub description: Option<String>,
    pub digest: DigestVerdict,
    /// Of every copy that is listed.
    pub exposes: Vec<ExposureKind>,
    /// Of the last set of its files that had no flaw.
    pub content: Option<Sha256>,
    /// The snapshot of that set.
    pub sound_snapshot: Option<Sha256>,
    /// Whether that set is still what is served.
    pub is_intact: bool,
    /// Of what was last served.
    pub snapshot: Option<Sha256>,
    /// Of what is served at the other path, if both list it and they differ.
    pub other_snapshot: Option<Sha256>,
    pub listed: bool,
}

impl ChannelHistory {
    pub fn new(channel: Channel) -> Self {
        Self {
            channel,
            site: None,
            listings: Listings::default(),
            doubted: BTreeSet::new(),
            misses: MissCounter::default(),
        }
    }

    /// Whether the last conclusive report was set aside, until another agrees that the listing is gone.
    pub fn awaits_second_opinion(&self) -> bool {
        self.site.as_ref().and_then(|site| site.listings.first()).is_some_and(|source| self.doubted.contains(source))
    }

    /// Takes the next report, which `ruleset` judged. The first conclusive one gives versions, but no change.
    pub fn observe(&mut self, report: &Report, ruleset: i32) -> Step {
        let Some(is_seen) = is_conclusive(report, self.channel) else { return Step::default() };
        let is_publisher = self.site.as_ref().is_some_and(|site| site.publishes);
        let notice = is_publisher.then(|| self.misses.count(is_seen)).flatten();
        let mut step = if is_seen { self.compare(report, ruleset) } else { Step::default() };
        step.changes.splice(0..0, notice.map(DetectedChange::of));
        step
    }

    /// Takes the last conclusive report once more, as a newer `ruleset` judges the same evidence. The next report of that
    /// ruleset then differs from it only by what the site did. The step has no change, and each version that is served.
    pub fn reinterpret(&mut self, report: &Report, ruleset: i32) -> Step {
        if is_conclusive(report, self.channel) != Some(true) {
            return Step::default();
        }
        let before = self.clone();
        self.compare(report, ruleset);
        for (name, copies) in before.listings.skills {
            for (source, copy) in copies {
                let now = self.listings.skills.get_mut(&name).and_then(|copies| copies.get_mut(&source));
                now.into_iter().for_each(|now| now.misses = copy.misses);
            }
        }
        let skills = sources(self.channel).iter().flat_map(|source| entries(report, *source).into_values());
        without_repeats(Step { changes: Vec::new(), versions: skills.filter_map(current_version).collect() })
    }

    fn compare(&mut self, report: &Report, ruleset: i32) -> Step {
        let masked_sources = self.site.as_ref().map(|site| site.masked_sources(report)).unwrap_or_default();
        // Under ruleset 1 a withdrawal was recorded at once, and a replay must agree with what was recorded.
        self.doubted = if ruleset > 1 { &masked_sources - &self.doubted } else { BTreeSet::new() };
        if self.awaits_second_opinion() {
            return Step::default();
        }
        let mut now = SiteState::of(report, self.channel, ruleset);
        now.listings.extend(&self.doubted);
        let before = self.site.take();
        let is_first_publication = self.listings.skills.is_empty() && !self.listings.has_retired;
        let (mut step, is_fault_new) = if now.publishes {
            let lasting = before.as_ref().map(|before| &before.listings & &now.listings).unwrap_or_default();
            let sources = SourceContext { all: sources(self.channel), doubted: &self.doubted, lasting };
            self.listings.observe(report, &sources, ruleset)
        } else {
            // Its skills stay as they were, to be compared with those that it may return with.
            self.listings.known.extend(sources(self.channel));
            Default::default()
        };
        let kinds = match &before {
            Some(before) if before.publishes && now.publishes => before.changes_to(&now, is_fault_new),
            Some(before) if before.publishes => vec![ChangeKind::Withdrawn],
            Some(before) if now.publishes && before.is_adopted_in(report, self.channel, ruleset) => {
                vec![ChangeKind::Adopted]
            }
            _ => Vec::new(),
        };
        // A site that first publishes gets that one change, and not one more for each skill.
        if is_first_publication && !before.as_ref().is_some_and(|before| before.publishes) {
            step.changes.clear();
        }
        step.changes.retain(|change| !kinds.contains(&change.kind));
        if let Some(before) = &before {
            step.changes.splice(0..0, kinds.into_iter().map(|kind| before.change(kind, &now)));
            now.remember(before);
        }
        self.site = Some(now);
        step
    }

    /// Hands over the skills that are no longer listed, so that a history does not grow with every name.
    pub fn retire(&mut self) -> Vec<(String, RetiredSkill)> {
        let unlisted = self.listings.skills.extract_if(.., |_, copies| copies.values().all(|copy| !copy.listed));
        let retired = Vec::from_iter(unlisted.map(|(name, copies)| (name, RetiredSkill(copies))));
        self.listings.has_retired |= !retired.is_empty();
        retired
    }

    /// The names in `report` that may have been retired. [`Self::recall`] those that were, before it is observed.
    pub fn names_to_recall<'a>(&self, report: &'a Report) -> Vec<&'a str> {
        let skills =
            report.skills.iter().filter(|it| self.listings.has_retired && sources(self.channel).contains(&it.source));
        skills.map(|skill| skill.name.as_str()).filter(|name| !self.listings.skills.contains_key(*name)).collect()
    }

    pub fn recall(&mut self, name: String, skill: RetiredSkill) {
        self.listings.skills.entry(name).or_insert(skill.0);
    }

    /// Every skill that has not been retired, by name.
    pub fn skills(&self) -> BTreeMap<String, SkillSummary> {
        let publishes = self.site.as_ref().is_some_and(|site| site.publishes);
        let summaries = self.listings.skills.iter().filter_map(|(name, copies)| {
            let (source, copy) = copies.iter().min_by_key(|(_, copy)| !copy.listed)?;
            let other = copies.iter().find(|(at, other)| *at != source && other.listed).map(|(_, other)| other);
            let served = |copy: &CopyState| copy.files.served.as_ref().map(|files| files.snapshot);
            let exposes = BTreeSet::from_iter([copy].into_iter().chain(other).flat_map(|copy| copy.exposures.kinds()));
            let summary = SkillSummary {
                source: *source,
                description: copy.description.clone(),
                digest: copy.digest,
                exposes: exposes.into_iter().collect(),
                content: copy.files.sound.as_ref().and_then(|files| files.content),
                sound_snapshot: copy.files.sound.as_ref().map(|files| files.snapshot),
                is_intact: copy.is_intact,
                snapshot: served(copy),
                other_snapshot: other.and_then(served).filter(|other| Some(*other) != served(copy)),
                listed: copy.listed && publishes,
            };
            Some((name.clone(), summary))
        });
        summaries.collect()
    }
}
