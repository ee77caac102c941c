//! The keys with which scans sign their requests. All workers and servers of a census share them.

use chrono::{DateTime, Utc};
use sqlx::PgConnection;

use super::{Lock, Result, Store};
use crate::signing::{SigningKey, random_bytes};

#[derive(Debug)]
pub struct PublishedKey {
    pub key: SigningKey,
    pub signs_from: DateTime<Utc>,
    /// Whether requests are signed with it now. If not, it has been replaced or has yet to take over.
    pub is_current: bool,
}

impl Store {
    /// The keys that the directory lists, oldest first. The first call makes one.
    pub async fn signing_keys(&self) -> Result<Vec<PublishedKey>> {
        let mut db = self.pool.acquire().await?;
        let keys = published(&mut db).await?;
        if !keys.is_empty() {
            return Ok(keys);
        }
        // Workers that start together all come here, and the fixed id lets only one of them succeed.
        let query = "
            INSERT INTO signing_keys (id, seed, signs_from) SELECT 1, $1, now()
            WHERE NOT EXISTS (SELECT FROM signing_keys) ON CONFLICT DO NOTHING";
        sqlx::query(query).bind(random_bytes::<32>()).execute(&mut *db).await?;
        published(&mut db).await
    }

    /// Publishes a new key, which takes over after a day, so that verifiers have time to fetch it. With `at_once`, it
    /// takes over now and every other key is deleted.
    pub async fn rotate_signing_key(&self, at_once: bool) -> Result<()> {
        let mut tx = self.pool.begin().await?;
        Lock::KeyRotation.take(&mut tx).await?;
        // Only the current key stays: one that was waiting to take over has signed nothing.
        let query = "
            WITH deleted AS (
                DELETE FROM signing_keys
                WHERE $2 OR id <> (SELECT max(id) FROM signing_keys WHERE signs_from <= statement_timestamp()))
            INSERT INTO signing_keys (id, seed, signs_from)
            SELECT coalesce(max(id), 0) + 1, $1,
                   statement_timestamp() + CASE WHEN $2 OR count(*) = 0 THEN interval '0' ELSE interval '1 day' END
            FROM signing_keys";
        sqlx::query(query).bind(random_bytes::<32>()).bind(at_once).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }
}

/// A key stays listed for an hour after it has been replaced, by when its last signature has long expired.
async fn published(db: &mut PgConnection) -> Result<Vec<PublishedKey>> {
    let query = "
        SELECT seed, signs_from, signs_from <= statement_timestamp() AND replaced_at > statement_timestamp() FROM (
            SELECT id, seed, signs_from, lead(signs_from, 1, 'infinity') OVER (ORDER BY id) AS replaced_at
            FROM signing_keys) keys
        WHERE replaced_at > now() - interval '1 hour' ORDER BY id";
    let rows: Vec<([u8; 32], _, _)> = sqlx::query_as(query).fetch_all(db).await?;
    let key =
        |(seed, signs_from, is_current)| PublishedKey { key: SigningKey::from_seed(&seed), signs_from, is_current };
    Ok(rows.into_iter().map(key).collect())
}
