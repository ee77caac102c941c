//! A scan's figures, as pure functions of its counts. docs/methodology.md defines each figure.

mod cohorts;
mod facets;
mod faults;
mod lifetimes;
mod publishers;
mod quality;
mod roll;
mod symptoms;
mod tally;
#[cfg(test)]
mod tests;
mod totals;
mod verdicts;

pub(crate) use cohorts::{Cohort, group_into_cohorts};
pub(crate) use facets::facets_of;
pub use facets::{Band, Facet, SkillFacet, Stage, Stratum};
pub(crate) use faults::{FaultFollower, FaultSpan};
pub use faults::{FaultGroup, FaultOutcome};
pub(crate) use lifetimes::lifetimes;
pub use lifetimes::{FaultLifetime, LifetimeStep, Survival};
pub(crate) use publishers::PublisherTally;
pub use quality::{BlindnessCause, Quality, RefusingNetwork};
pub(crate) use quality::{LostSight, main_channel};
pub use roll::PanelPoint;
pub(crate) use roll::{IdSet, Roll, RolledScan, conclusive_run, panel_of, panel_over};
pub(crate) use symptoms::Symptoms;
pub(crate) use tally::{CohortPair, ScanTally};
pub use totals::{Funnel, McpTotals, Panel, Rate, SkillTotals, Slice, Totals};
