//! Figures over many scans of a list, and the rows behind them. Like all totals, the figures count opted-out targets too.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use chrono::{DateTime, Utc};
use skillcensus_verify::model::Channel;

use super::{Cursor, Page, Reader, ResultRow, RowCount, Scan, Window};
use crate::statistics::{FaultGroup, FaultLifetime, FaultOutcome, FaultSpan, IdSet, PanelPoint};
use crate::store::Result;
use crate::store::summaries::faults::{load_spans, scans_of_the_list};
use crate::store::summaries::member_sets::well_known_sets;

#[derive(Clone, Debug)]
pub struct FaultFilter {
    pub code: String,
    pub channel: Channel,
    pub group: FaultGroup,
    /// Their ages.
    pub days: RangeInclusive<u32>,
}

/// One fault of one target.
#[derive(Clone, Debug)]
pub struct FaultRow {
    pub target: String,
    /// The first scan that showed it, and when that started.
    pub first: (i32, DateTime<Utc>),
    /// The scan that showed it fixed, or else the last that showed it.
    pub last: (i32, DateTime<Utc>),
    pub outcome: FaultOutcome,
    pub days: u32,
}

impl Reader {
    /// The fixed panel of the list's complete scans whose ids run from `first` to `last`. Oldest first.
    pub async fn panel(&self, list: &str, first: i32, last: i32) -> Result<Vec<PanelPoint>> {
        Ok(self.fixed_panel(list, first..=last).await?.points.clone())
    }

    /// The results in `scan` of the members of the panel over `scans`, or only of those that published in it. `None` if
    /// it is not one of that panel's scans.
    pub async fn panel_members(
        &self,
        scan: &Scan,
        scans: RangeInclusive<i32>,
        only_publishers: bool,
        window: &Window,
    ) -> Result<Option<(Page<ResultRow>, RowCount)>> {
        let own = well_known_sets(&mut *self.pool.acquire().await?, &scan.list, scan.id, scan.id).await?.pop();
        let Some((_, own)) = own.filter(|_| scans.contains(&scan.id)) else { return Ok(None) };
        let panel = self.fixed_panel(&scan.list, scans).await?;
        let mut members = panel.members.clone();
        if only_publishers {
            members.intersect(&own.publishing_at(&panel.places));
        }
        if scan.pruned_at.is_some() {
            let query = sqlx::query_scalar("SELECT target_id FROM results WHERE scan_id = $1").bind(scan.id);
            members.intersect(&IdSet::from_iter(query.fetch_all(&self.pool).await?));
        }
        let mut withheld = self.withheld_targets().await?;
        withheld.intersect(&members);
        let count = RowCount::without(members.len().into(), withheld.len().into());
        let ids = members.ids().filter(|id| i64::from(*id) > window.above() && !withheld.contains(*id));
        let rows = self.rows_of(scan.id, &Vec::from_iter(ids.take(window.rows() as usize))).await?;
        Ok(Some((window.page(rows, |row| Cursor::at(row.target_id)), count)))
    }

    /// From the list's complete scans up to this one, the commonest code first. Empty unless the scan is complete.
    pub async fn fault_lifetimes(&self, scan: i32) -> Result<Vec<FaultLifetime>> {
        let query = "SELECT json FROM fault_lifetimes JOIN scans ON id = scan_id WHERE id = $1 AND state = 'complete'";
        let json: Option<String> = sqlx::query_scalar(query).bind(scan).fetch_optional(&self.pool).await?;
        Ok(serde_json::from_str(json.as_deref().unwrap_or("[]"))?)
    }

    /// The faults that a complete scan's lifetimes count, in the order in which we first saw them.
    pub async fn faults(&self, scan: i32, filter: &FaultFilter, window: &Window) -> Result<(Page<FaultRow>, RowCount)> {
        let mut db = self.pool.acquire().await?;
        let complete = scans_of_the_list(&mut db, scan).await?;
        let mut spans = load_spans(&mut db, scan, (filter.channel, &filter.code), &complete).await?;
        drop(db);
        spans.retain(|span| filter.group.holds(span) && filter.days.contains(&span.days()));
        let withheld = self.withheld_targets().await?;
        let (hidden, mut shown): (Vec<_>, Vec<_>) = spans.iter().partition(|span| withheld.contains(span.target));
        shown.sort_by_key(|span| (span.first.id, span.target));
        let count = RowCount::without((shown.len() + hidden.len()) as i64, hidden.len() as i64);
        let page = Page::of(shown, window);
        let query = sqlx::query_as("SELECT id, name FROM visible_targets WHERE id = ANY ($1)");
        let query = query.bind(Vec::from_iter(page.data.iter().map(|span| span.target)));
        let names: HashMap<i32, String> = query.fetch_all(&self.pool).await?.into_iter().collect();
        let row = |span: &FaultSpan| FaultRow {
            target: names.get(&span.target).cloned().unwrap_or_default(),
            first: (span.first.id, span.first.started_at),
            last: (span.last.id, span.last.started_at),
            outcome: span.outcome,
            days: span.days(),
        };
        Ok((page.map(row), count))
    }

    async fn withheld_targets(&self) -> Result<IdSet> {
        let ids: Vec<i32> = sqlx::query_scalar("SELECT id FROM withheld_targets").fetch_all(&self.pool).await?;
        Ok(IdSet::from_iter(ids))
    }
}
