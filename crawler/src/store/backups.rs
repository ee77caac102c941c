//! What the database does before and after a backup or a restore. `postgres::backup` runs those.

use std::time::Instant;

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use sqlx::types::Json;

use super::delete::purge::purge;
use super::opt_outs::{Exclusion, exclusions};
use super::{Lock, Result, Store, StoreError};

impl Store {
    pub async fn server_major_version(&self) -> Result<u32> {
        let query = sqlx::query_scalar::<_, i32>("SELECT current_setting('server_version_num')::int / 10000");
        Ok(query.fetch_one(&self.pool).await?.unsigned_abs())
    }

    pub async fn note_backup(&self) -> Result<()> {
        let query = "INSERT INTO marks (key) VALUES ('backed-up') ON CONFLICT (key) DO UPDATE SET made_at = now()";
        sqlx::query(query).execute(&self.pool).await?;
        Ok(())
    }

    /// Whether any connection to the database was opened before `instant`.
    pub async fn has_connection_from_before(&self, instant: Instant) -> Result<bool> {
        let now: DateTime<Utc> = sqlx::query_scalar("SELECT now()").fetch_one(&self.pool).await?;
        let query = "
            SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'
                           AND backend_start < $1)";
        Ok(sqlx::query_scalar(query).bind(now - instant.elapsed()).fetch_one(&self.pool).await?)
    }
}

/// A restore leaves a mark for each opt-out of the census that it replaced, in its own transaction. The first process to
/// connect afterwards applies them, so that none is lost if the restoring one is killed.
pub(super) async fn apply_carried_opt_outs(db: &mut PgConnection) -> Result<()> {
    let query = "DELETE FROM marks WHERE starts_with(key, 'opt-out ') RETURNING substr(key, 9)::json";
    let carried: Vec<Json<(String, Option<String>, bool)>> = sqlx::query_scalar(query).fetch_all(&mut *db).await?;
    for Json((excluded, reason, is_purged)) in carried {
        let exclusion = excluded.parse::<Exclusion>().map_err(|error| StoreError::Unreadable(error.to_string()))?;
        Lock::take_for_deletion(db).await?;
        exclusions::add(db, &exclusion, reason.as_deref()).await?;
        if is_purged {
            purge(db, &exclusion).await?;
        }
    }
    Ok(())
}
