//! Which lists are on the schedule, and starting each one's scan once.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use skillcensus_verify::model::Channel;
use sqlx::PgTransaction;
use sqlx::types::Json;

use crate::store::queue::scans::start;
use crate::store::queue::{ScanSpec, Started};
use crate::store::{Lock, Result, Store, StoreError};

/// What a list's scheduled scans probe. Where it says nothing, the server's own flags decide.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ScheduledPlan {
    pub channels: Option<Vec<Channel>>,
    pub subdomains: Option<Vec<String>>,
    pub paths: Option<Vec<String>>,
}

impl ScheduledPlan {
    pub(crate) fn applied_to(&self, spec: &ScanSpec) -> ScanSpec {
        let (Self { channels, subdomains, paths }, mut spec) = (self.clone(), spec.clone());
        spec.plan.channels = channels.unwrap_or(spec.plan.channels);
        spec.plan.subdomains = subdomains.unwrap_or(spec.plan.subdomains);
        spec.plan.paths = paths.unwrap_or(spec.plan.paths);
        spec
    }
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct ScheduledList {
    pub name: String,
    /// It is due at the schedule's first tick after this time.
    pub settled_until: DateTime<Utc>,
    /// Whether a scan of it is unfinished.
    pub is_busy: bool,
    pub source_url: Option<String>,
    #[sqlx(json)]
    pub plan: ScheduledPlan,
    /// The database's clock, which all servers share.
    pub(crate) now: DateTime<Utc>,
}

impl Store {
    /// Puts a list on the schedule with a plan, or with none takes it off. False if it was on, or off, already.
    ///
    /// What the plan leaves open is taken from the list's last scan. A scan from before 0.2.0 could not choose paths, and
    /// had no subdomains unless it asked for some, so its silence on those is no choice.
    pub async fn set_scheduled(&self, list: &str, plan: Option<&ScheduledPlan>) -> Result<bool> {
        let query = "
            UPDATE lists SET scheduled_since = CASE WHEN $2::jsonb IS NOT NULL THEN coalesce(lists.scheduled_since, now()) END,
                scheduled_plan = coalesce(coalesce((
                    SELECT jsonb_build_object(
                        'channels', plan -> 'channels',
                        'subdomains', CASE WHEN version IS NOT NULL OR subdomains <> '{}' THEN subdomains END,
                        'paths', CASE WHEN version IS NOT NULL THEN coalesce(plan -> 'paths', '[]') END)
                    FROM scans WHERE list_id = lists.id AND state NOT IN ('cancelled', 'retracted') ORDER BY id DESC LIMIT 1
                ), '{}') || jsonb_strip_nulls($2), '{}')
            FROM lists old WHERE lists.name = $1 AND old.id = lists.id RETURNING old.scheduled_since IS NOT NULL";
        let query = sqlx::query_scalar(query).bind(list).bind(plan.map(Json));
        let was_on: Option<bool> = query.fetch_optional(&self.pool).await?;
        Ok(was_on.ok_or_else(|| StoreError::NoSuchList(list.to_owned()))? != plan.is_some())
    }

    pub async fn scheduled_lists(&self) -> Result<Vec<ScheduledList>> {
        let query = "
            SELECT name, greatest(scheduled_since, last_tick) AS settled_until, source_url, scheduled_plan AS plan, now() AS now,
                   EXISTS (SELECT FROM scans WHERE list_id = lists.id AND state IN ('queued', 'running', 'paused')) AS is_busy
            FROM lists WHERE scheduled_since IS NOT NULL ORDER BY name";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }

    /// A tick that was noted under a clock that ran ahead would stop the schedule until then. Says whether there was one.
    pub(crate) async fn rewind_future_ticks(&self) -> Result<bool> {
        let is_any =
            "SELECT EXISTS (SELECT FROM lists WHERE greatest(scheduled_since, last_tick) > now() + interval '1 hour')";
        // Even an update of no row would empty the response cache.
        if !sqlx::query_scalar::<_, bool>(is_any).fetch_one(&self.pool).await? {
            return Ok(false);
        }
        let query = "
            UPDATE lists SET scheduled_since = CASE WHEN scheduled_since > now() THEN now() ELSE scheduled_since END,
                             last_tick = CASE WHEN last_tick > now() THEN now() ELSE last_tick END";
        sqlx::query(query).execute(&self.pool).await?;
        Ok(true)
    }

    /// The sole right to start scheduled scans. It passes on when the transaction is dropped or its process dies.
    pub(crate) async fn take_schedule_turn(&self) -> Result<Option<PgTransaction<'static>>> {
        let mut tx = self.pool.begin().await?;
        let query = sqlx::query_scalar("SELECT pg_try_advisory_xact_lock($1)").bind(Lock::Schedule as i64);
        let is_ours: bool = query.fetch_one(&mut *tx).await?;
        Ok(is_ours.then_some(tx))
    }

    /// Starts the scan that is due, unless another process has done so. One scan stands for all missed ticks.
    pub(crate) async fn start_scheduled_scan(&self, list: &ScheduledList, spec: &ScanSpec) -> Result<Option<Started>> {
        self.tidy_partitions().await?;
        let mut tx = self.pool.begin().await?;
        let query = "UPDATE lists SET last_tick = now()
                     WHERE name = $1 AND scheduled_since IS NOT NULL AND greatest(scheduled_since, last_tick) = $2";
        if sqlx::query(query).bind(&list.name).bind(list.settled_until).execute(&mut *tx).await?.rows_affected() == 0 {
            return Ok(None);
        }
        let started = start(&mut tx, &list.name, spec, None).await?;
        tx.commit().await?;
        Ok(Some(started))
    }

    /// Whether a server has ever started on the bundled list, and whether a list of that name is stored.
    pub(crate) async fn seeding_state(&self, list: &str) -> Result<(bool, bool)> {
        let query = "SELECT EXISTS (SELECT FROM marks WHERE key = 'seeded'),
                            EXISTS (SELECT FROM lists WHERE name = $1 AND edition_id IS NOT NULL)";
        Ok(sqlx::query_as(query).bind(list).fetch_one(&self.pool).await?)
    }

    /// Puts the bundled list on the schedule and scans it, once in the life of a database.
    pub(crate) async fn start_first_scan(&self, list: &str, spec: &ScanSpec) -> Result<Option<Started>> {
        let mut tx = self.pool.begin().await?;
        let query = "
            WITH first AS (INSERT INTO marks (key) VALUES ('seeded') ON CONFLICT DO NOTHING RETURNING key)
            UPDATE lists SET scheduled_since = coalesce(scheduled_since, now()) FROM first WHERE name = $1
            RETURNING NOT EXISTS (SELECT FROM scans WHERE list_id = lists.id)";
        let is_unscanned: Option<bool> = sqlx::query_scalar(query).bind(list).fetch_optional(&mut *tx).await?;
        let started = if is_unscanned == Some(true) { Some(start(&mut tx, list, spec, None).await?) } else { None };
        tx.commit().await?;
        Ok(started)
    }
}
