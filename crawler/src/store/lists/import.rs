//! Lists and their members.

use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::Value;
use skillcensus_verify::model::{Sha256, Target};
use sqlx::types::Json;
use sqlx::{Postgres, Transaction};

use super::{refresh, visibility};
use crate::lists::Provenance;
use crate::net::Exclusions;
use crate::store::queue::shard;
use crate::store::{Lock, Result, Store, StoreError};

/// From this size on, an import changes the tables enough to mislead the planner until autovacuum comes round.
const WORTH_ANALYSING: i32 = 10_000;

#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
pub struct StoredList {
    pub name: String,
    pub targets: i32,
    pub curated: bool,
    #[sqlx(try_from = "[u8; 32]")]
    pub hash: Sha256,
    /// When its members last changed.
    pub imported_at: DateTime<Utc>,
    pub scheduled: bool,
    pub source_url: Option<String>,
    pub public: bool,
    /// Why its last scheduled download was not used.
    pub refresh_failure: Option<String>,
}

pub(crate) struct NewEdition<'a> {
    pub(crate) list: &'a str,
    pub(crate) hash: Sha256,
    /// `None` leaves the list as it is. A new one is then a sample.
    pub(crate) curated: Option<bool>,
    /// `None` leaves the list as it is. A new one is then public only if it has a URL.
    pub(crate) public: Option<bool>,
    /// Whether the schedule fetched it, so that nobody has looked at it.
    pub(crate) is_refresh: bool,
    /// The URL and the options to fetch it again with.
    pub(crate) source: Option<(String, Value)>,
    pub(crate) provenance: Provenance,
    pub(crate) is_bundled: bool,
}

/// The members of an import that is under way. If it is dropped before `commit`, nothing is stored.
pub(crate) struct Staging {
    pub(crate) transaction: Transaction<'static, Postgres>,
    exclusions: Exclusions,
    size: i32,
}

impl Store {
    pub async fn stored_lists(&self) -> Result<Vec<StoredList>> {
        let query = "
            SELECT name, size AS targets, curated, hash, imported_at, scheduled_since IS NOT NULL AS scheduled, source_url,
                   is_public AS public, refresh_failure
            FROM lists JOIN editions ON editions.id = lists.edition_id ORDER BY name";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }

    pub(crate) async fn list_source(&self, name: &str) -> Result<Option<(String, Value)>> {
        let query = sqlx::query_as("SELECT source_url, import_options FROM lists WHERE name = $1").bind(name);
        let found: Option<(Option<String>, Option<Value>)> = query.fetch_optional(&self.pool).await?;
        let (url, options) = found.ok_or_else(|| StoreError::NoSuchList(name.to_owned()))?;
        Ok(url.zip(options))
    }

    /// Whether the list's members are those that some release bundled.
    pub(crate) async fn is_bundled(&self, name: &str) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM lists WHERE name = $1 AND is_bundled)");
        Ok(query.bind(name).fetch_one(&self.pool).await?)
    }

    pub(crate) async fn stage_members(&self) -> Result<Staging> {
        let exclusions = self.exclusions().await?;
        let mut transaction = self.pool.begin().await?;
        let create = r#"
            CREATE TEMPORARY TABLE staged (
                place integer, shard integer, rank integer, withheld boolean, name text COLLATE "C", tld text
            ) ON COMMIT DROP"#;
        sqlx::query(create).execute(&mut *transaction).await?;
        Ok(Staging { transaction, exclusions, size: 0 })
    }
}

impl Staging {
    /// No target may come twice.
    pub(crate) async fn add(&mut self, members: &[(Target, Option<i32>)]) -> Result<()> {
        let mut rows = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0".to_vec();
        for (target, rank) in members {
            self.size += 1;
            let rank = rank.map(i32::to_be_bytes);
            let fields: [Option<&[u8]>; 6] = [
                Some(&self.size.to_be_bytes()),
                Some(&shard(target).to_be_bytes()),
                rank.as_ref().map(|rank| &rank[..]),
                Some(&[self.exclusions.covers(target).into()]),
                Some(target.as_str().as_bytes()),
                Some(target.top_level_domain().as_bytes()),
            ];
            rows.extend((fields.len() as i16).to_be_bytes());
            for field in fields {
                rows.extend(field.map_or(-1, |bytes| bytes.len() as i32).to_be_bytes());
                rows.extend(field.unwrap_or_default());
            }
        }
        rows.extend((-1_i16).to_be_bytes());
        let copy = "COPY staged (place, shard, rank, withheld, name, tld) FROM STDIN (FORMAT binary)";
        let mut copy = self.transaction.copy_in_raw(copy).await?;
        copy.send(rows).await?;
        copy.finish().await?;
        Ok(())
    }

    /// Makes these the list's members, creating the list if need be. False if they were already.
    pub(crate) async fn commit(mut self, edition: &NewEdition<'_>) -> Result<bool> {
        Lock::Import.take(&mut self.transaction).await?;
        let old = "SELECT hash = $2, curated, is_public FROM lists JOIN editions ON editions.id = lists.edition_id WHERE name = $1";
        let old = sqlx::query_as(old).bind(edition.list).bind(edition.hash.as_bytes());
        let old: Option<(bool, bool, bool)> = old.fetch_optional(&mut *self.transaction).await?;
        let (has_same_members, was_curated, was_public) = old.unwrap_or((false, false, edition.source.is_some()));
        let (curated, is_public) = (edition.curated.unwrap_or(was_curated), edition.public.unwrap_or(was_public));
        if !is_public && visibility::has_faced_the_public(&mut self.transaction).await? {
            return Err(StoreError::CensusIsPublic);
        }
        let is_same = has_same_members && curated == was_curated;
        let new_edition = if is_same { None } else { Some(self.add_edition(edition, curated).await?) };
        if let Some(new) = new_edition.filter(|_| edition.is_refresh) {
            refresh::refuse_if_implausible(&mut self.transaction, edition.list, new, self.size).await?;
        }
        if let Some(new) = new_edition.filter(|_| old.is_some() && !was_public) {
            visibility::delete_former_members(&mut self.transaction, edition.list, new).await?;
        }

        // This locks the list's row, which a scan that is starting also takes, so it comes last and is held briefly.
        let swap = "
            UPDATE lists SET edition_id = coalesce($2, edition_id), source_url = $3, import_options = $4,
                             provenance = $5, is_bundled = $6, is_public = $7, refresh_failure = NULL
            WHERE name = $1";
        let (url, options) = edition.source.clone().unzip();
        let swap = sqlx::query(swap).bind(edition.list).bind(new_edition).bind(url).bind(options);
        let swap = swap.bind(Json(&edition.provenance)).bind(edition.is_bundled).bind(is_public);
        swap.execute(&mut *self.transaction).await?;
        let retire = "
            DELETE FROM members WHERE edition_id = ANY (ARRAY(
                SELECT editions.id FROM editions JOIN lists ON lists.id = editions.list_id
                WHERE lists.name = $1 AND editions.id <> lists.edition_id AND NOT EXISTS (
                    SELECT FROM scans WHERE scans.edition_id = editions.id AND state IN ('queued', 'running', 'paused'))))";
        sqlx::query(retire).bind(edition.list).execute(&mut *self.transaction).await?;
        if !is_same && self.size >= WORTH_ANALYSING {
            sqlx::query("ANALYZE (SKIP_LOCKED) targets, members").execute(&mut *self.transaction).await?;
        }
        self.transaction.commit().await?;
        Ok(!is_same)
    }

    async fn add_edition(&mut self, edition: &NewEdition<'_>, curated: bool) -> Result<i32> {
        let connection = &mut *self.transaction;
        // Known names are left out before the insert, where each conflict would use up an id, week after week.
        let targets = "
            SET LOCAL work_mem = '64MB';
            ANALYZE staged (name);
            INSERT INTO targets (name, tld, withheld)
            SELECT name, tld, withheld FROM staged WHERE NOT EXISTS (SELECT FROM targets WHERE targets.name = staged.name)
            ORDER BY place
            ON CONFLICT (name) DO NOTHING";
        sqlx::raw_sql(targets).execute(&mut *connection).await?;
        let list = "INSERT INTO lists (name) SELECT $1 WHERE NOT EXISTS (SELECT FROM lists WHERE name = $1)";
        sqlx::query(list).bind(edition.list).execute(&mut *connection).await?;
        let insert = "INSERT INTO editions (list_id, hash, size, curated) SELECT id, $2, $3, $4 FROM lists WHERE name = $1 RETURNING id";
        let insert = sqlx::query_scalar(insert).bind(edition.list).bind(edition.hash.as_bytes());
        let id = insert.bind(self.size).bind(curated).fetch_one(&mut *connection).await?;
        // In key order, so that the index only grows at its end and a batch's members lie together.
        let members = "
            INSERT INTO members (edition_id, shard, target_id, rank)
            SELECT $1, shard, targets.id, rank FROM staged JOIN targets USING (name) ORDER BY shard, targets.id";
        sqlx::query(members).bind(id).persistent(false).execute(connection).await?;
        Ok(id)
    }
}
