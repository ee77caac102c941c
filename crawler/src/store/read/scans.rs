//! Lists and their scans.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Cursor, Page, Reader, Result, Window, select};
use crate::model::{Plan, Sha256, Status};
use crate::store::{ScanState, Totals};

/// A population of targets.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct List {
    pub name: String,
    pub size: u32,
    /// It is no sample of anything, so it gets counts and never a rate.
    pub curated: bool,
    pub scheduled: bool,
    /// Its newest complete scan.
    pub latest_scan: Option<i32>,
    /// Its scan that is queued, running or paused.
    pub unfinished_scan: Option<i32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Scan {
    pub id: i32,
    pub list: String,
    pub state: ScanState,
    /// The list's members by status, so far. A status that none has is left out.
    pub counts: BTreeMap<Status, u32>,
    /// The sum of `counts`.
    pub checked: u32,
    pub list_size: u32,
    /// Of the members and their ranks.
    pub list_hash: Sha256,
    pub curated: bool,
    /// The version of the rules that judged it.
    pub ruleset: i32,
    pub plan: Plan,
    /// The labels that were also tried in front of each member.
    pub subdomains: Vec<String>,
    pub started_at: DateTime<Utc>,
    pub finished_at: Option<DateTime<Utc>>,
    /// While paused: the fault on our side.
    pub pause_reason: Option<String>,
    /// While paused: when it will be tried again.
    pub resume_at: Option<DateTime<Utc>>,
    /// Null until the scan is complete.
    pub totals: Option<Totals>,
}

impl Scan {
    pub fn count(&self, status: Status) -> u32 {
        self.counts.get(&status).copied().unwrap_or(0)
    }
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScanFilter {
    pub list: Option<String>,
    pub state: Option<ScanState>,
    /// No scan newer than this one.
    pub up_to: Option<i32>,
}

impl Reader {
    /// The lists that have members or scans. The largest scanned list that is not curated comes first.
    pub async fn lists(&self) -> Result<Vec<List>> {
        let sql = "
            SELECT name, size, curated, scheduled_since IS NOT NULL AS scheduled, latest_scan, unfinished_scan
            FROM lists JOIN editions ON editions.id = lists.edition_id, LATERAL (
                SELECT max(id) FILTER (WHERE state = 'complete') AS latest_scan,
                       max(id) FILTER (WHERE state IN ('queued', 'running', 'paused')) AS unfinished_scan
                FROM scans WHERE list_id = lists.id) newest
            ORDER BY latest_scan IS NULL, coalesce(latest_scan, unfinished_scan) IS NULL, curated, size DESC, lists.id";
        self.all(select(sql)).await
    }

    /// Newest first.
    pub async fn scans(&self, filter: &ScanFilter, window: &Window) -> Result<Page<Scan>> {
        let sql = "
            SELECT scans.id, lists.name AS list, state, counts, checked, editions.size AS list_size, editions.curated,
                   'sha256:' || encode(editions.hash, 'hex') AS list_hash, ruleset, plan, subdomains, started_at,
                   finished_at, pause_reason, resume_at, totals
            FROM scans JOIN lists ON lists.id = scans.list_id JOIN editions ON editions.id = scans.edition_id, LATERAL (
                SELECT coalesce(json_object_agg(split_part(facet, ':', 2), targets), '{}') AS counts,
                       coalesce(sum(targets), 0) AS checked
                FROM facet_counts
                WHERE scan_id = scans.id AND stratum = 'list' AND facet > 'status:' AND facet < 'status;') statuses
            WHERE ($1::text IS NULL OR name = $1) AND ($2::text IS NULL OR state = $2) AND scans.id <= $3 AND scans.id < $4
            ORDER BY scans.id DESC LIMIT $5";
        let query = select(sql).bind(&filter.list).bind(filter.state.map(ScanState::as_str));
        let query = query.bind(filter.up_to.unwrap_or(i32::MAX)).bind(window.below()).bind(window.rows());
        Ok(window.page(self.all(query).await?, |scan: &Scan| Cursor::at(scan.id)))
    }

    pub async fn scan(&self, id: i32) -> Result<Option<Scan>> {
        let newest = self.scans(&ScanFilter { up_to: Some(id), ..ScanFilter::default() }, &Window::first(1)).await?;
        Ok(newest.data.into_iter().find(|scan| scan.id == id))
    }

    /// Whether any worker is alive to take what is queued.
    pub async fn has_workers(&self) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM workers WHERE expires_at > now())");
        Ok(query.fetch_one(&self.pool).await?)
    }
}
