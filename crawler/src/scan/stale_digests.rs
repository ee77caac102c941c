//! Explains a stale digest by what earlier scans saw.

use skillcensus_verify::model::{Evidence, Report};

use crate::probe;
use crate::store::{Result, Store};

/// Judges the evidence again if a failing digest in `report` fits bytes that were served in a scan before `scan`.
pub(super) async fn recognise_earlier_versions(
    store: &Store,
    evidence: &Evidence,
    report: &mut Report,
    scan: i32,
) -> Result<()> {
    let earlier = store.served_before(report, scan).await?;
    if !earlier.is_empty() {
        let first = std::mem::replace(report, probe::judge(evidence.clone(), earlier).await.0.report);
        report.keep_places_of(&first);
    }
    Ok(())
}
