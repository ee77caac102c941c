//! Follows each fault of a list's members from the scan that first shows it to the one that shows it gone.

use std::collections::BTreeMap;

use skillcensus_verify::words;

use super::member_sets::{IdSet, MemberPlaces, MemberSets, ScanInfo};
use super::symptoms::Symptoms;

words! {
    pub enum FaultOutcome {
        Fixed = "fixed",
        /// We have not seen it fixed.
        Unfixed = "unfixed",
        /// The site stopped publishing on that channel.
        Withdrawn = "withdrawn",
    }
}

/// One code, on one channel of one target, for as long as it lasted.
#[derive(Clone, Debug)]
pub(crate) struct FaultSpan {
    pub(crate) target: i32,
    pub(crate) code: String,
    pub(crate) first: ScanInfo,
    /// The scan that showed it fixed, or else the last that showed it.
    pub(crate) last: ScanInfo,
    pub(crate) outcome: FaultOutcome,
    /// False if it may have been there before `first`, so that its age is unknown.
    pub(crate) is_start_known: bool,
}

impl FaultSpan {
    /// Rounded, because weekly scans do not start exactly a week apart.
    pub(crate) fn days(&self) -> u32 {
        (((self.last.started_at - self.first.started_at).num_hours() + 12) / 24).max(0) as u32
    }
}

words! {
    /// The faults that one column of a lifetime counts. Only `unknown-age` has those whose start we did not see.
    pub enum FaultGroup {
        Followed = "followed",
        Fixed = "fixed",
        Unfixed = "unfixed",
        Withdrawn = "withdrawn",
        /// Unfixed or withdrawn.
        NotFixed = "not-fixed",
        UnknownAge = "unknown-age",
    }
}

impl FaultGroup {
    pub(crate) fn holds(self, span: &FaultSpan) -> bool {
        match (self, span.outcome) {
            (Self::UnknownAge, _) => !span.is_start_known,
            (Self::Followed, _)
            | (Self::Fixed, FaultOutcome::Fixed)
            | (Self::Unfixed | Self::NotFixed, FaultOutcome::Unfixed)
            | (Self::Withdrawn | Self::NotFixed, FaultOutcome::Withdrawn) => span.is_start_known,
            _ => false,
        }
    }
}

/// The faults on one channel of one list.
#[derive(Default)]
pub(crate) struct FaultTracker {
    ruleset: i32,
    /// Where the last scan looked, and where each member published when it was last conclusive.
    places: MemberPlaces,
    /// The targets that have been conclusive under `ruleset`.
    judged: IdSet,
    /// Each target's symptoms when it was last conclusive, if it had any.
    symptoms: BTreeMap<i32, Symptoms>,
    /// By target and code, each with the symptoms among which it was last seen.
    open: BTreeMap<(i32, String), (FaultSpan, Symptoms)>,
    ended: Vec<FaultSpan>,
}

impl FaultTracker {
    /// Takes the list's scans, oldest first.
    pub(crate) fn observe(&mut self, scan: ScanInfo, mut sets: MemberSets) {
        if std::mem::replace(&mut self.ruleset, scan.ruleset) != scan.ruleset {
            self.judged = IdSet::default();
        }
        if sets.conclusive.len() == 0 {
            return;
        }
        // A fault may lie at a place that this scan did not look at, or have lain at one that the last did not.
        for member in Vec::from_iter(self.places.beyond(&sets.places.looked_at)) {
            sets.conclusive.remove(member);
            sets.symptoms.remove(&member);
        }
        sets.places.beyond(&self.places.looked_at).for_each(|member| self.judged.remove(member));
        self.end_those_gone(scan, &sets);
        for (&target, now) in &sets.symptoms {
            for (code, &depth) in &now.faults {
                let was_hidden = self.symptoms.get(&target).is_some_and(|before| before.may_hide(depth, now));
                let is_start_known = self.judged.contains(target) && !was_hidden;
                let outcome = FaultOutcome::Unfixed;
                let new = FaultSpan { target, code: code.clone(), first: scan, last: scan, outcome, is_start_known };
                let (span, among) = self.open.entry((target, code.clone())).or_insert((new, Symptoms::default()));
                (span.last, *among) = (scan, now.clone());
            }
        }
        self.symptoms.retain(|target, _| !sets.conclusive.contains(*target));
        self.symptoms.extend(sets.symptoms);
        self.judged.unite(&sets.conclusive);
        self.places.by_member.retain(|member, _| !sets.conclusive.contains(*member));
        self.places.by_member.extend(sets.places.by_member.into_iter().filter(|(it, _)| sets.conclusive.contains(*it)));
        self.places.looked_at = sets.places.looked_at;
    }

    fn end_those_gone(&mut self, scan: ScanInfo, sets: &MemberSets) {
        self.open.retain(|(target, code), (span, among)| {
            let now = sets.symptoms.get(target);
            let is_shown_or_hidden =
                |now: &Symptoms| now.faults.contains_key(code) || now.may_hide(among.faults[code], among);
            if !sets.conclusive.contains(*target) || now.is_some_and(is_shown_or_hidden) {
                return true;
            }
            if !sets.publishing.contains(*target) {
                span.outcome = FaultOutcome::Withdrawn;
            // Under other rules the same site may simply no longer get the code.
            } else if span.last.ruleset == scan.ruleset {
                (span.outcome, span.last) = (FaultOutcome::Fixed, scan);
            }
            self.ended.push(span.clone());
            false
        });
    }

    pub(crate) fn spans(&self) -> impl Iterator<Item = &FaultSpan> {
        self.ended.iter().chain(self.open.values().map(|(span, _)| span))
    }
}

#[cfg(test)]
mod tests {
    use chrono::{DateTime, TimeDelta};

    use super::*;

    /// A week is `?` for an outage, `-` for no index, or the codes of a publisher. A `!` first raises the ruleset.
    fn spans(weeks: &[&str]) -> String {
        let (mut follower, mut ruleset) = (FaultTracker::default(), 1);
        for (id, week) in (0..).zip(weeks) {
            ruleset += i32::from(week.starts_with('!'));
            let (week, mut sets) = (week.trim_start_matches('!'), MemberSets::default());
            if week != "?" {
                sets.conclusive.insert(5);
            }
            if !["?", "-"].contains(&week) {
                sets.publishing.insert(5);
                sets.symptoms.extend(Symptoms::with_codes(week).map(|symptoms| (5, symptoms)));
            }
            let started_at = DateTime::UNIX_EPOCH + TimeDelta::weeks(id.into()) - TimeDelta::minutes(id.into());
            follower.observe(ScanInfo { id, started_at, ruleset, curated: false }, sets);
        }
        let told = |span: &FaultSpan| {
            format!("{}{} {}", if span.is_start_known { "" } else { "old " }, span.outcome, span.days())
        };
        Vec::from_iter(follower.spans().filter(|span| span.code == BAD).map(told)).join(", ")
    }

    const BAD: &str = "digest-mismatch";

    #[test]
    fn a_fault_is_fixed_only_when_we_could_have_seen_it() {
        for (weeks, expected) in [
            (&["", BAD, BAD, ""][..], "fixed 14"),
            (&["-", BAD, "", BAD, BAD], "fixed 7, unfixed 7"),
            (&[BAD, ""], "old fixed 7"),
            (&["?", BAD], "old unfixed 0"),
            (&["", BAD, "?", BAD, "?"], "unfixed 14"),
            (&["", BAD, "?", ""], "fixed 14"),
            (&["", BAD, BAD, "-"], "withdrawn 7"),
            (&["", BAD, "timeout", "index-not-json", "artifact-missing", BAD], "unfixed 28"),
            (&["", BAD, "frontmatter-invalid"], "fixed 7"),
            (&["artifact-missing", "digest-mismatch artifact-missing", "artifact-missing"], "fixed 7"),
            (&["artifact-missing", BAD], "old unfixed 0"),
            (&["timeout", BAD], "old unfixed 0"),
            (&["", "!digest-mismatch"], "old unfixed 0"),
            (&["", BAD, BAD, "!"], "unfixed 7"),
            (&["", BAD, "!digest-mismatch", ""], "fixed 14"),
        ] {
            assert_eq!(spans(weeks), expected, "{weeks:?}");
        }
    }
}
