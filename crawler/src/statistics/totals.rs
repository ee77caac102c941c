//! A complete scan's figures.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skillcensus_verify::model::{Acceptance, Client, DigestVerdict, ExposureKind, Status};
use utoipa::ToSchema;

use super::facets::{Band, Stage, Stratum};

/// How many standard deviations a 95% interval reaches to each side.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// Written once, so that they stay as they were cited. All but `strata` count each member once, by all its places.
/// Every rate is null for a curated list, and where its denominator is zero.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Totals {
    pub funnel: Funnel,
    /// The members that publish at any place, of those whose root could be judged. An alias is no publisher.
    pub adoption: Option<Rate>,
    /// The members whose root gives an index, aliases included.
    pub publishing_at_root: u32,
    /// Those, of the same denominator. It compares with surveys that ask only the root.
    pub adoption_at_root: Option<Rate>,
    /// Members whose only index lies on another member's domain.
    pub aliases: u32,
    /// Members whose root could be judged, and that have a place which we could not see.
    pub with_unseen_place: u32,
    /// Members that publish at another place, and are in no rate because their root could not be judged.
    pub publishing_with_unjudged_root: u32,
    /// The publishers by the best status among their places. Empty for a scan of ruleset 1 or 2.
    pub best_statuses: BTreeMap<Status, u32>,
    /// Publishers whose every index a platform generated.
    pub generated: u32,
    /// The other publishers, of conclusive.
    pub adoption_without_platforms: Option<Rate>,
    /// Publishers, with `www.` twins and redirects to one index counted once.
    pub distinct_indexes: u32,
    /// The members that refused us, of all that are listed. They are in no rate of adoption.
    pub refused: Option<Rate>,
    pub bands: BTreeMap<Band, Slice>,
    /// The places that are no members, each counted by itself.
    pub strata: BTreeMap<Stratum, Funnel>,
    /// Against the list's previous complete scan, if it has one.
    pub panel: Option<Panel>,
    /// Null if the scan did not look for MCP.
    pub mcp: Option<McpTotals>,
    pub skills: SkillTotals,
}

impl Totals {
    /// If no site told us whether it has an index, as in a scan of MCP alone, counts of publishers are unknown, not zero.
    pub fn saw_indexes(&self) -> bool {
        self.funnel.conclusive > 0
    }

    /// Whether a rate with this denominator leaves out most of the list, and so says little about it.
    pub fn is_mostly_unjudged(&self, judged: u32) -> bool {
        judged < self.funnel.listed.div_ceil(2)
    }
}

/// Counts of targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Funnel {
    pub listed: u32,
    pub conclusive: u32,
    pub publishing: u32,
    pub well_formed: u32,
    pub verified: u32,
    /// Publishers with a skill that the `skills` command installs, whether or not they are well-formed.
    pub installable: u32,
}

impl Funnel {
    pub(crate) const fn at(&self, stage: Stage) -> u32 {
        match stage {
            Stage::Listed => self.listed,
            Stage::Conclusive => self.conclusive,
            Stage::Publishing => self.publishing,
            Stage::WellFormed => self.well_formed,
            Stage::Verified => self.verified,
            Stage::Installable => self.installable,
        }
    }
}

/// The figures for one part of a list: a rank band or a top-level domain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Slice {
    pub funnel: Funnel,
    pub adoption: Option<Rate>,
    /// Its members that refused us, of all that are listed. Null for a scan from before 0.2.0.
    pub refused: Option<Rate>,
}

/// A share, from 0 to 1, with its 95% Wilson score interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Rate {
    pub count: u32,
    pub denominator: u32,
    pub share: f64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    /// `None` if the denominator is zero.
    pub fn new(count: u32, denominator: u32) -> Option<Self> {
        (denominator > 0).then(|| {
            let (hits, n) = (f64::from(count), f64::from(denominator));
            let centre = (hits + Z * Z / 2.0) / (n + Z * Z);
            let reach = Z * (hits * (n - hits) / n + Z * Z / 4.0).sqrt() / (n + Z * Z);
            let share = hits / n;
            // Rounding must not put the share outside its own interval.
            let (low, high) = ((centre - reach).clamp(0.0, share), (centre + reach).clamp(share, 1.0));
            Self { count, denominator, share, low, high }
        })
    }
}

/// The targets that were members, and conclusive, in both of two scans. Neither churn in the list nor looking at more
/// places can move it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Panel {
    pub previous_scan: i32,
    pub size: u32,
    pub publishing_before: u32,
    pub publishing_now: u32,
    pub adoption_before: Option<Rate>,
    pub adoption_now: Option<Rate>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct McpTotals {
    /// Targets of which we could tell whether they serve skills over MCP.
    pub conclusive: u32,
    pub serving: u32,
    pub adoption: Option<Rate>,
    /// The members that kept us from telling, of all that are listed. Null for a scan from before 0.2.0.
    pub refused: Option<Rate>,
}

/// Counts of skills, where everything else counts targets. A name counts once for each target and channel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct SkillTotals {
    pub listed: u32,
    pub over_mcp: u32,
    /// Different sets of files among them.
    pub distinct_contents: u32,
    /// Skills whose name another target in this scan uses for different content.
    pub name_shared: u32,
    pub digests: BTreeMap<DigestVerdict, u32>,
    pub exposures: BTreeMap<ExposureKind, u32>,
    /// A skill has the best verdict on any of its copies. A client that does not speak MCP has none on skills served so.
    pub clients: BTreeMap<Client, BTreeMap<Acceptance, u32>>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_wilsons() {
        for (count, denominator, low, high) in [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (29, 29, 0.8830, 1.0)]
        {
            let rate = Rate::new(count, denominator).unwrap();
            assert!((rate.low - low).abs() < 5e-5 && (rate.high - high).abs() < 5e-5, "{rate:?}");
        }
        assert_eq!(Rate::new(0, 0), None);
    }
}
