//! Which of a publisher's results its history follows, and what becomes of stored rows when it is replayed.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Deserialize;
use skillcensus_verify::model::{Channel, Plan, Report, Status, Target};
use skillcensus_verify::rules;

/// A target's result in a scan that counts, without its report.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct CountedResult {
    pub(crate) scan: i32,
    /// The scan's place in the order in which scans entered the history.
    pub(crate) counted_as: i32,
    pub(crate) ruleset: i32,
    /// The newest scan that had begun when this one ended.
    last_concurrent_scan: i32,
    pub(crate) checked_at: DateTime<Utc>,
    /// `None` if the result has no row.
    pub(crate) report_id: Option<i32>,
    pub(crate) evidence_id: Option<i32>,
    status: Status,
    mcp_conclusive: bool,
}

impl CountedResult {
    /// It tells nothing about either channel.
    pub(crate) fn without_row(scan: i32, counted_as: i32, ruleset: i32, checked_at: DateTime<Utc>) -> Self {
        let (report_id, evidence_id, status) = (None, None, Status::NotProbed);
        Self {
            scan,
            counted_as,
            ruleset,
            last_concurrent_scan: scan,
            checked_at,
            report_id,
            evidence_id,
            status,
            mcp_conclusive: false,
        }
    }

    pub(crate) fn finding_nothing(self, has_no_index: bool, has_no_mcp: bool) -> Self {
        Self { status: if has_no_index { Status::Absent } else { self.status }, mcp_conclusive: has_no_mcp, ..self }
    }

    /// Stands in for the report of a result that has no row.
    pub(crate) fn bare_report(&self, target: &Target) -> Report {
        let mut report = rules::not_examined(target, &Plan::default());
        report.findings.clear();
        (report.status, report.mcp_conclusive) = (self.status, self.mcp_conclusive.then_some(true));
        report
    }

    /// A clock can jump, so it decides only between scans that ran at the same time.
    fn is_later_than(&self, other: &Self) -> bool {
        let are_concurrent = self.scan <= other.last_concurrent_scan && other.scan <= self.last_concurrent_scan;
        if are_concurrent { self.checked_at >= other.checked_at } else { self.scan > other.scan }
    }

    pub(crate) fn is_conclusive(&self, channel: Channel) -> bool {
        if channel == Channel::Mcp { self.mcp_conclusive } else { self.status.is_conclusive() }
    }
}

/// Each of `results` that is followed, with the last conclusive one before it. One that is older than that is left out:
/// a slow scan that another has overtaken, or one that was accepted late, must not turn the history back.
pub(crate) fn followed(results: &[CountedResult], channel: Channel) -> Vec<(CountedResult, Option<CountedResult>)> {
    let (mut steps, mut last) = (Vec::new(), None::<CountedResult>);
    for result in results {
        if last.is_none_or(|last| result.is_later_than(&last)) {
            steps.push((*result, last));
            last = result.is_conclusive(channel).then_some(*result).or(last);
        }
    }
    steps
}

/// For each key that a replay gives, the id of an equal one that is stored, if one is left. A row that stays true keeps
/// its id, so that links to it hold and nobody who follows the changes is told of it twice.
pub(crate) fn reuse_ids<Key: Ord, Id>(
    stored: Vec<(Key, Id)>,
    replayed: impl IntoIterator<Item = Key>,
) -> Vec<Option<Id>> {
    let mut left = BTreeMap::<_, Vec<_>>::new();
    stored.into_iter().rev().for_each(|(key, id)| left.entry(key).or_default().push(id));
    replayed.into_iter().map(|key| left.get_mut(&key)?.pop()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_that_was_overtaken_is_not_followed() {
        let result = |(scan, hour, status)| CountedResult {
            scan,
            counted_as: scan,
            ruleset: 1,
            last_concurrent_scan: scan.max(4),
            checked_at: DateTime::UNIX_EPOCH + chrono::TimeDelta::hours(hour),
            report_id: None,
            evidence_id: None,
            status,
            mcp_conclusive: false,
        };
        let results = [(1, 5, Status::Valid), (2, 4, Status::Absent), (3, 7, Status::Blocked), (4, 6, Status::Valid)];
        // Scan 5 began after the others had ended, whatever its clock says.
        let steps =
            followed(&[&results.map(result)[..], &[result((5, 1, Status::Valid))]].concat(), Channel::WellKnown);
        let scans = Vec::from_iter(steps.iter().map(|(now, last)| (now.scan, last.map(|last| last.scan))));
        assert_eq!(scans, [(1, None), (3, Some(1)), (4, Some(1)), (5, Some(4))]);
    }

    #[test]
    fn each_stored_id_is_used_once_and_in_order() {
        assert_eq!(reuse_ids(vec![('a', 1), ('b', 2), ('a', 3)], "aaac".chars()), [Some(1), Some(3), None, None]);
    }
}
