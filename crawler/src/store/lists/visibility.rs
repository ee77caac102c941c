//! Keeps private lists and public servers apart. No reader filters by list, so a census has either the one or the other.

use sqlx::PgConnection;

use crate::store::{Lock, Result, Store, StoreError};

impl Store {
    /// Notes for good that strangers can read this census. It is refused while any list is private.
    pub async fn face_the_public(&self) -> Result<()> {
        let mut tx = self.pool.begin().await?;
        // Once the mark is there, an import that is under way cannot be of a private list, and need not be waited for.
        if !has_faced_the_public(&mut tx).await? {
            Lock::Import.take(&mut tx).await?;
        }
        let query = sqlx::query_scalar("SELECT name FROM lists WHERE NOT is_public ORDER BY name");
        let private: Vec<String> = query.fetch_all(&mut *tx).await?;
        if !private.is_empty() {
            return Err(StoreError::PrivateLists(private));
        }
        sqlx::query("INSERT INTO marks (key) VALUES ('public') ON CONFLICT DO NOTHING").execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    /// Declares that anyone may see a list, with all its scans.
    pub async fn publish_list(&self, name: &str) -> Result<()> {
        let query = sqlx::query("UPDATE lists SET is_public = true WHERE name = $1").bind(name);
        let is_known = query.execute(&self.pool).await?.rows_affected() > 0;
        is_known.then_some(()).ok_or_else(|| StoreError::NoSuchList(name.to_owned()))
    }
}

pub(super) async fn has_faced_the_public(db: &mut PgConnection) -> Result<bool> {
    Ok(sqlx::query_scalar("SELECT EXISTS (SELECT FROM marks WHERE key = 'public')").fetch_one(db).await?)
}

/// Deletes the names that only a private list's earlier members hold. They could be searched for, once the list had been
/// deleted or declared public.
pub(super) async fn delete_former_members(db: &mut PgConnection, list: &str, new_edition: i32) -> Result<()> {
    Lock::Content.take(db).await?;
    // No scan may start on the old members from now on.
    sqlx::query("SELECT FROM lists WHERE name = $1 FOR NO KEY UPDATE").bind(list).execute(&mut *db).await?;
    let query = "
        WITH retired AS (
            SELECT editions.id FROM editions JOIN lists ON lists.id = editions.list_id
            WHERE name = $1 AND editions.id <> $2 AND NOT EXISTS (SELECT FROM scans WHERE edition_id = editions.id))
        DELETE FROM targets WHERE id IN (
            SELECT target_id FROM (
                SELECT target_id FROM members WHERE edition_id IN (TABLE retired)
                EXCEPT SELECT target_id FROM members WHERE edition_id NOT IN (TABLE retired)
                EXCEPT SELECT target_id FROM waiting EXCEPT SELECT target_id FROM publishers) unused
            WHERE NOT EXISTS (
                SELECT FROM scans, LATERAL (
                    SELECT FROM results WHERE scan_id = scans.id AND target_id = unused.target_id LIMIT 1) result
                OFFSET 0))";
    sqlx::query(query).bind(list).bind(new_edition).persistent(false).execute(db).await?;
    Ok(())
}
