//! A scan's figures, as pure functions of its counts. docs/methodology.md defines each figure.

mod cohorts;
mod facets;
mod faults;
mod lifetimes;
mod member_sets;
mod organisations;
mod publishers;
mod quality;
mod symptoms;
mod tally;
#[cfg(test)]
mod tests;
mod totals;
mod verdicts;

pub(crate) use cohorts::{Cohort, group_into_cohorts};
pub(crate) use facets::facets_of;
pub use facets::{Band, Facet, MemberNote, SkillFacet, Stage, Stratum};
pub use faults::{FaultGroup, FaultOutcome};
pub(crate) use faults::{FaultSpan, FaultTracker};
pub(crate) use lifetimes::lifetimes;
pub use lifetimes::{FaultLifetime, LifetimeStep, Survival};
pub use member_sets::PanelPoint;
pub(crate) use member_sets::{
    IdSet, MemberPlaces, MemberSets, ScanInfo, conclusive_run, panel_of, panel_over, shared_places,
};
pub(crate) use organisations::{is_another_members, roll_up};
pub(crate) use publishers::PublisherTally;
pub use quality::{BlindnessCause, Quality, RefusingNetwork};
pub(crate) use quality::{LostCoverage, main_channel};
pub(crate) use symptoms::Symptoms;
pub(crate) use tally::{CohortPair, ScanTally};
pub use totals::{Funnel, McpTotals, Panel, Rate, SkillTotals, Slice, Totals};
