//! When a scan pauses because we may be blind, and how long it then waits.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use skillcensus_verify::model::FailureKind;

use crate::statistics::{Cohort, Facet, Stratum};

/// With this many members tried and none answering, a scan does not wait for its end to pause.
pub(crate) const LONGEST_SILENCE: i64 = 5_000;
/// A list this short may really hold nothing but names that do not exist.
const SHORT_LIST: i32 = 20;

/// The wait doubles with each pause in a row, from half a minute to about an hour.
pub(crate) fn retry_delay(earlier_pauses: i32) -> Duration {
    Duration::from_secs(30 << earlier_pauses.clamp(0, 7))
}

/// A scan in which no target has answered.
pub(crate) struct SilentScan {
    pub(crate) list_size: i32,
    /// Whether an earlier scan of the same members got a conclusive answer.
    pub(crate) has_answered_before: bool,
    /// Whether every target has been tried.
    pub(crate) is_over: bool,
    pub(crate) cohorts: Vec<Cohort>,
}

impl SilentScan {
    /// The reason to give the operator; `None` if the silence is no sign of a fault on our side.
    pub(crate) fn reason_to_pause(&self) -> Option<String> {
        let asked = Vec::from_iter(
            self.cohorts.iter().filter(|cohort| !cohort.has(Facet::Code, FailureKind::OptedOut.as_str())),
        );
        let may_be_dead = self.list_size <= SHORT_LIST && !self.has_answered_before;
        if self.is_over
            && asked.iter().all(|cohort| may_be_dead && cohort.has(Facet::Code, FailureKind::DnsNotFound.as_str()))
        {
            return None;
        }
        let mut codes = BTreeMap::<_, u32>::new();
        for cohort in self.cohorts.iter().filter(|cohort| cohort.stratum == Stratum::List) {
            Facet::Code.values_in(&cohort.facets).for_each(|code| *codes.entry(code).or_default() += cohort.targets);
        }
        let mut codes = Vec::from_iter(codes);
        codes.sort_by_key(|(_, targets)| Reverse(*targets));
        let codes = Vec::from_iter(codes.iter().map(|(code, targets)| targets.to_string() + " " + code)).join(", ");
        Some(format!(
            "no target answered{}, so the fault is probably on our side and no verdict was kept. Check the network, \
             the resolver and any firewall; if the list itself is dead, cancel the scan",
            if codes.is_empty() { codes } else { format!(" ({codes})") }
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reason(list_size: i32, has_answered_before: bool, is_over: bool, codes: &[&str]) -> Option<String> {
        let cohort = |(code, targets)| Cohort { stratum: Stratum::List, facets: vec![Facet::Code.of(code)], targets };
        let cohorts = codes.iter().zip(1..).map(cohort).collect();
        SilentScan { list_size, has_answered_before, is_over, cohorts }.reason_to_pause()
    }

    #[test]
    fn silence_is_our_fault_unless_the_list_explains_it() {
        for (size, has_answered_before, is_over, codes, pauses) in [
            (20, false, true, &["dns-not-found", "opted-out"][..], false),
            (21, false, true, &["dns-not-found"], true),
            (20, true, true, &["dns-not-found"], true),
            (20, false, true, &["dns-not-found", "timeout"], true),
            (900, true, true, &["opted-out"], false),
            (9_000, false, false, &[], true),
        ] {
            assert_eq!(reason(size, has_answered_before, is_over, codes).is_some(), pauses, "{size} {codes:?}");
        }
        let reason = reason(3, false, true, &["dns-failed", "timeout"]).unwrap();
        assert!(reason.contains("(2 timeout, 1 dns-failed)"), "{reason}");
    }

    #[test]
    fn the_wait_doubles_up_to_about_an_hour() {
        assert_eq!([0, 1, 7, 99].map(|pauses| retry_delay(pauses).as_secs()), [30, 60, 3_840, 3_840]);
    }
}
