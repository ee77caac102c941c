//! Lists and their scans.

use std::collections::BTreeMap;
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use skillcensus_verify::model::{Channel, Plan, Sha256, Status};
use utoipa::ToSchema;

use super::{Cursor, Page, Reader, Window, data_version, select, select_prepared};
use crate::lists::Provenance;
use crate::statistics::{Quality, Rate, Totals};
use crate::store::queue::ScanState;
use crate::store::summaries::counts::NETWORKS_KEPT;
use crate::store::summaries::{Traffic, figures};
use crate::store::{Result, Store, StoreError};

/// A population of targets.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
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
    /// Where its list came from.
    pub list_source: Provenance,
    /// The version of skillcensus that began it; null before 0.2.0.
    pub version: Option<String>,
    /// The version of the rules that judged it.
    pub ruleset: i32,
    pub plan: Plan,
    /// The labels that were also tried in front of each organisation's domain.
    pub subdomains: Vec<String>,
    /// The base paths that were also tried at its root.
    pub paths: Vec<String>,
    /// The operator's label for where it ran from; null if none was set.
    pub vantage: Option<String>,
    pub started_at: DateTime<Utc>,
    pub finished_at: Option<DateTime<Utc>>,
    /// While paused: the fault on our side.
    pub pause_reason: Option<String>,
    /// While paused: when it will be tried again.
    pub resume_at: Option<DateTime<Utc>>,
    /// Why it is held, or was until the operator accepted it.
    pub hold_reason: Option<String>,
    /// Why the operator retracted it.
    pub retraction_reason: Option<String>,
    /// What it has cost the sites so far. Null for a scan that ran before this was measured.
    pub traffic: Option<Traffic>,
    /// When the results of its targets that had never published were dropped; null if it has them all. Its totals,
    /// counts and changes are whole either way.
    pub pruned_at: Option<DateTime<Utc>>,
    /// Null until the scan is complete.
    pub totals: Option<Totals>,
}

impl Scan {
    /// Totals that were stored before 0.2.0 lack it.
    fn add_refused_share(&mut self) {
        let refused = Rate::new(self.count(Status::Blocked), self.checked);
        if let Some(totals) = self.totals.as_mut().filter(|totals| totals.adoption.is_some()) {
            totals.refused = totals.refused.or(refused);
        }
    }

    /// The places that it asked for an index, in words.
    pub fn places_probed(&self) -> String {
        Vec::from_iter(["the root".to_owned()].into_iter().chain(self.plan.guessed_labels())).join(", ")
    }

    pub fn count(&self, status: Status) -> u32 {
        self.counts.get(&status).copied().unwrap_or(0)
    }
}

/// How a scheduled list's scans are going.
#[derive(Clone, Debug, Deserialize)]
pub struct ListHealth {
    pub name: String,
    pub scheduled_since: DateTime<Utc>,
    pub is_refresh_failing: bool,
    /// When its newest complete scan ended. A time that is yet to come would keep any alert from firing, and is left out.
    pub last_success: Option<DateTime<Utc>>,
    /// Of its newest scan.
    pub state: Option<ScanState>,
}

#[derive(Clone, Debug, Default)]
pub struct ScanFilter {
    pub list: Option<String>,
    pub state: Option<ScanState>,
    /// No scan newer than this one.
    pub up_to: Option<i32>,
}

impl Store {
    /// A scan that must exist.
    pub async fn scan(&self, id: i32) -> Result<Scan> {
        self.reader().scan(id).await?.ok_or(StoreError::NoSuchScan(id))
    }

    pub(crate) async fn scan_state(&self, id: i32) -> Result<ScanState> {
        let query = sqlx::query_scalar::<_, String>("SELECT state FROM scans WHERE id = $1").bind(id);
        Ok(query.fetch_optional(&self.pool).await?.ok_or(StoreError::NoSuchScan(id))?.parse()?)
    }
}

impl Reader {
    /// The lists that have members or scans. First comes the largest that is not curated, of those scanned for indexes.
    pub async fn lists(&self) -> Result<Vec<List>> {
        let sql = "
            SELECT name, size, curated, scheduled_since IS NOT NULL AS scheduled, latest_scan, unfinished_scan
            FROM lists JOIN editions ON editions.id = lists.edition_id, LATERAL (
                SELECT max(id) FILTER (WHERE state = 'complete') AS latest_scan,
                       max(id) FILTER (WHERE state IN ('queued', 'running', 'paused')) AS unfinished_scan,
                       count(*) FILTER (WHERE state = 'complete' AND plan -> 'channels' ? 'well-known') AS scans_for_indexes
                FROM scans WHERE list_id = lists.id) newest
            ORDER BY scans_for_indexes = 0, latest_scan IS NULL, coalesce(latest_scan, unfinished_scan) IS NULL,
                     curated, size DESC, lists.id";
        self.all(select_prepared(sql)).await
    }

    /// Newest first.
    pub async fn scans(&self, filter: &ScanFilter, window: &Window) -> Result<Page<Scan>> {
        let sql = "
            SELECT scans.id, list, state, counts, checked, editions.size AS list_size, editions.curated,
                   'sha256:' || encode(editions.hash, 'hex') AS list_hash, ruleset, plan, subdomains,
                   coalesce(plan -> 'paths', '[]') AS paths,
                   provenance AS list_source, version, started_at,
                   finished_at, pause_reason, resume_at, hold_reason, retraction_reason, totals, vantage, pruned_at,
                   CASE WHEN requests IS NOT NULL THEN json_build_object(
                       'requests', requests, 'bytes', bytes, 'busiest_address_requests', busiest_address_requests) END AS traffic
            FROM (SELECT scans.*, name AS list FROM scans JOIN lists ON lists.id = list_id
                  WHERE ($1::text IS NULL OR name = $1) AND ($2::text IS NULL OR state = $2) AND scans.id <= $3 AND scans.id < $4
                  ORDER BY scans.id DESC LIMIT $5) scans
            JOIN editions ON editions.id = scans.edition_id, LATERAL (
                SELECT coalesce(json_object_agg(split_part(facet, ':', 2), targets), '{}') AS counts,
                       coalesce(sum(targets), 0) AS checked
                FROM facet_counts
                WHERE scan_id = scans.id AND stratum = 'list' AND facet > 'status:' AND facet < 'status;') statuses
            ORDER BY scans.id DESC";
        let query = select_prepared(sql).bind(&filter.list).bind(filter.state.map(ScanState::as_str));
        let query = query.bind(filter.up_to.unwrap_or(i32::MAX)).bind(window.below()).bind(window.rows());
        let mut page = window.page(self.all(query).await?, |scan: &Scan| Cursor::at(scan.id));
        page.data.iter_mut().for_each(Scan::add_refused_share);
        page.data.iter().for_each(|scan| data_version::note_if_unfinished(scan.state));
        Ok(page)
    }

    /// The ids of a list's newest complete scans, and when each began. It is much quicker than [`Self::scans`].
    pub async fn scan_dates(&self, list: &str, most: usize) -> Result<Vec<(i32, DateTime<Utc>)>> {
        let sql = "
            SELECT scans.id, started_at FROM scans JOIN lists ON lists.id = list_id
            WHERE name = $1 AND state = 'complete' ORDER BY scans.id DESC LIMIT $2";
        Ok(sqlx::query_as(sql).bind(list).bind(most as i64).fetch_all(&self.pool).await?)
    }

    /// A list's newest complete scan that probed a channel.
    pub async fn last_scan_of(&self, list: &str, channel: Channel) -> Result<Option<i32>> {
        let sql = "
            SELECT max(scans.id) FROM scans JOIN lists ON lists.id = list_id
            WHERE name = $1 AND state = 'complete' AND plan -> 'channels' ? $2";
        Ok(sqlx::query_scalar(sql).bind(list).bind(channel.as_str()).fetch_one(&self.pool).await?)
    }

    pub async fn scan(&self, id: i32) -> Result<Option<Scan>> {
        let newest = self.scans(&ScanFilter { up_to: Some(id), ..ScanFilter::default() }, &Window::first(1)).await?;
        Ok(newest.data.into_iter().find(|scan| scan.id == id))
    }

    /// The quality of a scan and, if there is one, of its list's last complete scan before it.
    pub async fn quality(&self, scan: &Scan) -> Result<(Quality, Option<Quality>)> {
        let mut db = self.pool.acquire().await?;
        let tally = figures::tally(&mut db, scan.id).await?;
        let previous = match figures::previous_scan(&mut db, &tally).await? {
            Some(previous) => Some(figures::tally(&mut db, previous).await?),
            None => None,
        };
        drop(db);
        let sql = "
            SELECT network, targets AS domains FROM refusals
            WHERE scan_id = $1 AND NOT EXISTS (SELECT FROM exclusions WHERE range >>= network)
            ORDER BY targets DESC, network LIMIT $2";
        let networks = |scan: i32| self.all(select(sql).bind(scan).bind(NETWORKS_KEPT));
        let previous = match previous {
            Some(previous) => Some(previous.quality(networks(previous.scan).await?)),
            None => None,
        };
        Ok((tally.quality(networks(scan.id).await?), previous))
    }

    /// The lists that are on the schedule, by name.
    pub async fn schedule_health(&self) -> Result<Vec<ListHealth>> {
        let sql = "
            SELECT name, scheduled_since,
                   refresh_failure IS NOT NULL AS is_refresh_failing,
                   (SELECT finished_at FROM scans WHERE list_id = lists.id AND state = 'complete' AND finished_at <= now()
                    ORDER BY id DESC LIMIT 1) AS last_success,
                   (SELECT state FROM scans WHERE list_id = lists.id ORDER BY id DESC LIMIT 1) AS state
            FROM lists WHERE scheduled_since IS NOT NULL ORDER BY name";
        self.all(select(sql)).await
    }

    pub async fn last_backup(&self) -> Result<Option<DateTime<Utc>>> {
        let query = sqlx::query_scalar("SELECT made_at FROM marks WHERE key = 'backed-up' AND made_at <= now()");
        Ok(query.fetch_optional(&self.pool).await?)
    }

    /// Whether a job has been due for this long while no worker is alive to take it.
    pub async fn is_work_stranded(&self, patience: Duration) -> Result<bool> {
        let sql = "
            SELECT NOT EXISTS (SELECT FROM workers WHERE expires_at > now()) AND EXISTS (
                SELECT FROM batches WHERE job_id IS NOT NULL AND not_before < now() - make_interval(secs => $1)
                UNION ALL
                SELECT FROM checks WHERE state IN ('queued', 'running') AND requested_at < now() - make_interval(secs => $1))";
        Ok(sqlx::query_scalar(sql).bind(patience.as_secs_f64()).fetch_one(&self.pool).await?)
    }

    /// Whether any worker is alive to take what is queued.
    pub async fn has_workers(&self) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM workers WHERE expires_at > now())");
        Ok(query.fetch_one(&self.pool).await?)
    }
}
