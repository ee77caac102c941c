//! Watching scans from the command line.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Serialize;
use skillcensus_verify::model::Status;

use super::{Scan, ScanFilter, Window};
use crate::statistics::Totals;
use crate::store::queue::{ScanSpec, ScanState};
use crate::store::summaries::Traffic;
use crate::store::{Result, Store, StoreError};

/// How far a scan has come.
#[derive(Clone, Debug, Serialize)]
pub struct ScanProgress {
    pub id: i32,
    pub list: String,
    pub state: ScanState,
    pub curated: bool,
    /// Members of the list.
    pub size: u32,
    /// Of the members that have a result so far.
    pub counts: BTreeMap<Status, u32>,
    pub started_at: DateTime<Utc>,
    pub finished_at: Option<DateTime<Utc>>,
    pub pause_reason: Option<String>,
    pub hold_reason: Option<String>,
    pub retraction_reason: Option<String>,
    pub pruned_at: Option<DateTime<Utc>>,
    #[serde(flatten)]
    pub spec: ScanSpec,
    pub subdomains: Vec<String>,
    pub paths: Vec<String>,
    pub traffic: Option<Traffic>,
    pub totals: Option<Totals>,
}

impl ScanProgress {
    pub fn done(&self) -> u32 {
        self.counts.values().sum()
    }
}

impl Store {
    pub async fn scan_progress(&self, scan: i32) -> Result<ScanProgress> {
        self.reader().scan(scan).await?.map(progress_of).ok_or(StoreError::NoSuchScan(scan))
    }

    /// The newest scans, of one list or of all.
    pub async fn recent_scans(&self, list: Option<&str>, limit: u32) -> Result<Vec<ScanProgress>> {
        let filter = ScanFilter { list: list.map(str::to_owned), ..ScanFilter::default() };
        let scans = self.reader().scans(&filter, &Window::first(limit as usize)).await?;
        Ok(scans.data.into_iter().take(limit as usize).map(progress_of).collect())
    }
}

fn progress_of(scan: Scan) -> ScanProgress {
    let Scan { id, list, state, curated, counts, started_at, finished_at, pause_reason, totals, .. } = scan;
    let (size, spec) = (scan.list_size, ScanSpec { plan: scan.plan, vantage: scan.vantage });
    let (hold_reason, retraction_reason) = (scan.hold_reason, scan.retraction_reason);
    ScanProgress {
        id,
        list,
        state,
        curated,
        size,
        counts,
        started_at,
        finished_at,
        pause_reason,
        hold_reason,
        retraction_reason,
        pruned_at: scan.pruned_at,
        spec,
        subdomains: scan.subdomains,
        paths: scan.paths,
        traffic: scan.traffic,
        totals,
    }
}
