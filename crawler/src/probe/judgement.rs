//! Judging evidence beside other work.

use skillcensus_verify::model::Evidence;
use skillcensus_verify::probe::Fetcher;
use skillcensus_verify::rules::{self, Judgement, ServedDigest};

use crate::net::Session;

/// [`rules::judge`], where it cannot hold up other targets' requests. It hands the evidence back.
pub(crate) async fn judge(evidence: Evidence, earlier: Vec<ServedDigest>) -> (Judgement, Evidence) {
    // A small body can be an archive or YAML that takes long to judge.
    let work = if evidence.bodies().next().is_some() { usize::MAX } else { 0 };
    Session::compute(work, move || (rules::judge(&evidence, &earlier), evidence)).await
}
