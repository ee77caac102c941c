//! The curated list to which visitors add sites.

use skillcensus_verify::model::{Sha256, Target};
use sqlx::PgConnection;
use sqlx::types::Json;

use super::admission::LongTail;
use super::import::NewEdition;
use super::{Admission, LONG_TAIL};
use crate::store::queue::shard;
use crate::store::{Lock, Result, Store};

impl Store {
    /// What [`Self::add_to_long_tail`] would answer now.
    pub async fn long_tail_admission(&self, target: &Target, cap: u32) -> Result<Admission> {
        Ok(load(&mut *self.pool.acquire().await?, target).await?.admission(target, cap))
    }

    /// Adds the target, if it is admitted to a list of at most `cap` members. The first puts the list on the schedule.
    pub async fn add_to_long_tail(&self, target: &Target, cap: u32) -> Result<Admission> {
        let mut staging = self.stage_members().await?;
        Lock::Import.take(&mut staging.transaction).await?;
        let mut list = load(&mut staging.transaction, target).await?;
        let admission = list.admission(target, cap);
        if admission == Admission::Admitted {
            let query = "
                INSERT INTO lists (name, scheduled_since) SELECT $1, now() WHERE NOT EXISTS (SELECT FROM lists WHERE name = $1)";
            sqlx::query(query).bind(LONG_TAIL).execute(&mut *staging.transaction).await?;
            // A private list that the operator stored under this name stays private.
            let public = list.members.is_empty().then_some(true);
            list.members.push((target.clone(), None));
            staging.add(&list.members).await?;
            let line = |(member, rank): &(Target, Option<i32>)| {
                format!("{},{member}\n", rank.map(|rank| rank.to_string()).unwrap_or_default())
            };
            let hash = Sha256::of(String::from_iter(list.members.iter().map(line)));
            staging
                .commit(&NewEdition {
                    list: LONG_TAIL,
                    hash,
                    curated: Some(true),
                    public,
                    is_refresh: false,
                    source: None,
                    provenance: Default::default(),
                    is_bundled: false,
                })
                .await?;
        }
        Ok(admission)
    }
}

async fn load(db: &mut PgConnection, target: &Target) -> Result<LongTail> {
    let query = "
        SELECT EXISTS (SELECT FROM lists JOIN editions ON editions.id = edition_id
                       WHERE name = $1 AND (NOT curated OR source_url IS NOT NULL)),
               EXISTS (SELECT FROM lists WHERE scheduled_since IS NOT NULL AND EXISTS (
                   SELECT FROM members WHERE edition_id = lists.edition_id AND shard = $2
                   AND target_id = (SELECT id FROM targets WHERE name = $3) OFFSET 0))";
    let query = sqlx::query_as(query).bind(LONG_TAIL).bind(shard(target)).bind(target.as_str());
    let (is_name_taken, is_scanned_elsewhere): (bool, bool) = query.fetch_one(&mut *db).await?;
    let query = "
        SELECT (SELECT to_json(name) FROM targets WHERE id = target_id), rank FROM members
        WHERE edition_id = (SELECT edition_id FROM lists WHERE name = $1) AND NOT $2 ORDER BY target_id";
    let rows: Vec<(Json<Target>, _)> = sqlx::query_as(query).bind(LONG_TAIL).bind(is_name_taken).fetch_all(db).await?;
    let members = rows.into_iter().map(|(Json(member), rank)| (member, rank)).collect();
    Ok(LongTail { members, is_name_taken, is_scanned_elsewhere })
}
