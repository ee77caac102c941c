//! How much of its list a scan could see.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skillcensus_verify::model::{Channel, FailureKind, Plan, Severity};
use skillcensus_verify::rules;
use utoipa::ToSchema;

use super::cohorts::Cohort;
use super::facets::Facet;
use super::tally::{CohortPair, ScanTally};

/// How much of its list a scan could judge, and why not the rest.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Quality {
    pub scan: i32,
    /// The channel that is counted: the well-known one, unless the scan probed only MCP.
    pub channel: Channel,
    /// Members of the list that have a result.
    pub members: u32,
    /// Those of which we could tell whether they publish.
    pub judged: u32,
    /// The findings of the others, the commonest first. A member with two of them counts under both.
    pub causes: Vec<BlindnessCause>,
    /// The networks in which most members refused us or never answered, the largest first.
    pub networks: Vec<RefusingNetwork>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct BlindnessCause {
    pub code: String,
    pub domains: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RefusingNetwork {
    /// A /16 of IPv4, or a /32 of IPv6.
    pub network: String,
    pub domains: u32,
}

/// What became of the members that an earlier scan could judge.
#[derive(Debug, PartialEq)]
pub(crate) struct LostCoverage {
    pub(crate) previous_scan: i32,
    pub(crate) judged_before: u32,
    pub(crate) lost: u32,
    pub(crate) causes: Vec<BlindnessCause>,
}

/// The channel by which a scan's sight is measured.
pub(crate) fn main_channel(plan: &Plan) -> Channel {
    if plan.channels.contains(&Channel::WellKnown) { Channel::WellKnown } else { Channel::Mcp }
}

fn rank_causes<'a>(unjudged: impl IntoIterator<Item = (&'a Cohort, u32)>) -> Vec<BlindnessCause> {
    let mut counts = BTreeMap::<_, u32>::new();
    for (cohort, targets) in unjudged {
        let rules = Facet::Code.values_in(&cohort.facets).filter_map(rules::find);
        rules
            .filter(|rule| rule.severity == Severity::Unobserved)
            .for_each(|rule| *counts.entry(rule.code).or_default() += targets);
    }
    let mut causes =
        Vec::from_iter(counts.into_iter().map(|(code, domains)| BlindnessCause { code: code.to_owned(), domains }));
    causes.sort_by_key(|cause| Reverse(cause.domains));
    causes
}

impl ScanTally {
    pub(crate) fn quality(&self, networks: Vec<RefusingNetwork>) -> Quality {
        let channel = main_channel(&self.plan);
        let members = || self.all_members().map(|cohort| (cohort, cohort.targets));
        let judged = members().filter(|(cohort, _)| cohort.is_judged(channel)).map(|(_, targets)| targets).sum();
        let causes = rank_causes(members().filter(|(cohort, _)| !cohort.is_judged(channel)));
        Quality {
            scan: self.scan,
            channel,
            members: members().map(|(_, targets)| targets).sum(),
            judged,
            causes,
            networks,
        }
    }

    /// Members that have left the list or opted out since `previous` are not lost from sight, and count neither way.
    pub(crate) fn lost_coverage(&self, previous: &Self, pairs: &[CohortPair]) -> LostCoverage {
        let channel = main_channel(&self.plan);
        let judged_before = pairs.iter().filter_map(|&(old, new, targets)| {
            previous.members(old?).filter(|old| old.is_judged(channel))?;
            Some((self.members(new).filter(|new| !new.has(Facet::Code, FailureKind::OptedOut))?, targets as u32))
        });
        let lost = judged_before.clone().filter(|(now, _)| !now.is_judged(channel));
        LostCoverage {
            previous_scan: previous.scan,
            judged_before: judged_before.map(|(_, targets)| targets).sum(),
            lost: lost.clone().map(|(_, targets)| targets).sum(),
            causes: rank_causes(lost),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::Stratum;

    fn tally(scan: i32, cohorts: &[(&str, u32)]) -> ScanTally {
        let cohort = |&(facets, targets): &(&str, u32)| Cohort {
            stratum: Stratum::List,
            facets: facets.split(' ').map(str::to_owned).collect(),
            targets,
        };
        ScanTally {
            scan,
            curated: false,
            plan: Plan::default(),
            cohorts: (0..).zip(cohorts.iter().map(cohort)).collect(),
        }
    }

    #[test]
    fn sight_is_lost_only_of_members_that_were_judged_and_may_still_be_asked() {
        let before = tally(1, &[("stage:conclusive", 100), ("code:timeout", 50)]);
        let now = tally(
            2,
            &[("stage:conclusive code:timeout", 70), ("code:access-denied code:soft-404", 90), ("code:opted-out", 10)],
        );
        let pairs =
            [(Some(0), 0, 60), (Some(0), 1, 30), (Some(0), 2, 10), (Some(1), 1, 50), (None, 1, 10), (None, 0, 10)];
        let cause = |code: &str, domains| BlindnessCause { code: code.to_owned(), domains };
        let expected =
            LostCoverage { previous_scan: 1, judged_before: 90, lost: 30, causes: vec![cause("access-denied", 30)] };
        assert_eq!(now.lost_coverage(&before, &pairs), expected);

        let quality = now.quality(Vec::new());
        assert_eq!((quality.members, quality.judged), (170, 70));
        assert_eq!(quality.causes, [cause("access-denied", 90), cause("opted-out", 10)]);
    }
}
