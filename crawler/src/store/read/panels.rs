//! Remembers fixed panels, since a year's bitmaps of a million targets are 13 MB to read.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use moka::sync::Cache;

use super::Reader;
use crate::statistics::{IdSet, PanelPoint, panel_of, panel_over, shared_places};
use crate::store::Result;
use crate::store::summaries::member_sets::well_known_sets;

pub(super) const PANELS_KEPT: u64 = 64;

#[derive(Debug)]
pub(super) struct FixedPanel {
    pub(super) points: Vec<PanelPoint>,
    pub(super) members: IdSet,
    /// The labels of the places that all its scans looked at.
    pub(super) places: BTreeSet<String>,
}

/// A scan's member sets never change, so a panel is known by the id and start of each of its scans.
type Scans = Vec<(i32, DateTime<Utc>)>;

pub(super) type RecentPanels = Cache<Scans, Arc<FixedPanel>>;

impl Reader {
    pub(super) async fn fixed_panel(&self, list: &str, scans: RangeInclusive<i32>) -> Result<Arc<FixedPanel>> {
        let (first, last) = scans.into_inner();
        let query = "
            SELECT scans.id, started_at FROM scans JOIN lists ON lists.id = list_id
            WHERE name = $1 AND scans.id BETWEEN $2 AND $3 AND state = 'complete' AND plan -> 'channels' ? 'well-known'
            ORDER BY scans.id";
        let scans: Scans = sqlx::query_as(query).bind(list).bind(first).bind(last).fetch_all(&self.pool).await?;
        if let Some(panel) = self.panels.get(&scans) {
            return Ok(panel);
        }
        let member_sets = well_known_sets(&mut *self.pool.acquire().await?, list, first, last).await?;
        let filter = super::ScanFilter { list: Some(list.to_owned()), state: None, up_to: Some(last) };
        let (mut points, all) =
            (panel_over(&member_sets), self.scans(&filter, &super::Window::first(i32::MAX as usize)).await?);
        for point in points.iter_mut().filter(|point| point.adoption.is_some()) {
            point.refused =
                all.data.iter().find(|scan| scan.id == point.scan).and_then(|scan| scan.totals.as_ref()?.refused);
        }
        let panel =
            Arc::new(FixedPanel { points, members: panel_of(&member_sets), places: shared_places(&member_sets) });
        self.panels.insert(member_sets.iter().map(|(scan, _)| (scan.id, scan.started_at)).collect(), panel.clone());
        Ok(panel)
    }
}
