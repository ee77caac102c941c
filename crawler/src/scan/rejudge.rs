//! A past scan's publishers under today's rules, from stored evidence alone.

use std::collections::BTreeSet;

use serde::Serialize;
use skillcensus_verify::model::{Report, Status, Target};
use skillcensus_verify::rules::RULESET;

use super::stale_digests::recognise_earlier_versions;
use crate::store::opt_outs::coverage::conceal_opt_outs;
use crate::store::{Result, Store};

/// Counts of a scan's publishers.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RejudgeSummary {
    pub scan: i32,
    /// Today's ruleset.
    pub ruleset: i32,
    pub unchanged: u32,
    pub changed: u32,
    /// Those whose evidence was pruned.
    pub without_evidence: u32,
    /// Those that changed, less any that have opted out.
    pub revisions: Vec<RevisedVerdict>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RevisedVerdict {
    pub target: Target,
    pub original: Status,
    pub revised: Status,
    pub codes_added: Vec<String>,
    pub codes_removed: Vec<String>,
}

/// Stores the new reports beside the originals. The scan's own results and totals stay as they were.
pub async fn rejudge(store: &Store, scan: i32) -> Result<RejudgeSummary> {
    store.scan(scan).await?;
    let mut summary = RejudgeSummary { scan, ruleset: RULESET, ..RejudgeSummary::default() };
    let mut after = 0;
    while let Some(mut past) = store.next_publisher(scan, after).await? {
        after = past.target_id;
        let Some(evidence) = past.evidence.take() else {
            summary.without_evidence += 1;
            continue;
        };
        let (mut judgement, evidence) = crate::probe::judge(evidence, Vec::new()).await;
        recognise_earlier_versions(store, &evidence, &mut judgement.report, scan).await?;
        judgement.report.keep_places_of(&past.report);
        conceal_opt_outs(&mut judgement.report);
        store.store_rejudged(scan, &past, &judgement).await?;
        let report = judgement.report;
        if report == past.report {
            summary.unchanged += 1;
        } else {
            summary.changed += 1;
            summary.revisions.extend((!past.withheld).then(|| revision(&past.report, &report)));
        }
    }
    Ok(summary)
}

fn revision(original: &Report, revised: &Report) -> RevisedVerdict {
    let codes = |report: &Report| BTreeSet::from_iter(report.findings.iter().map(|finding| finding.code.clone()));
    let (old, new) = (codes(original), codes(revised));
    RevisedVerdict {
        target: revised.target.clone(),
        original: original.status,
        revised: revised.status,
        codes_added: new.difference(&old).cloned().collect(),
        codes_removed: old.difference(&new).cloned().collect(),
    }
}
