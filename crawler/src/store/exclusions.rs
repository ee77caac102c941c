//! Sites and networks that have opted out.

use chrono::{DateTime, Utc};
use ipnet::IpNet;
use sqlx::PgExecutor;
use sqlx::types::Json;

use super::{Result, Store, StoreError};
use crate::net::Exclusions;
use crate::policy::opt_outs::{Exclusion, combine, targets_to_mark};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Excluded {
    pub exclusion: Exclusion,
    pub reason: Option<String>,
    pub added_at: DateTime<Utc>,
}

impl Store {
    /// Adds an exclusion, and returns how many stored targets that withholds anew.
    pub async fn exclude(&self, exclusion: &Exclusion, reason: Option<&str>) -> Result<u64> {
        let (domain, range) = columns(exclusion);
        let query =
            "INSERT INTO exclusions (domain, range, reason) VALUES ($1, $2::inet::cidr, $3) ON CONFLICT DO NOTHING";
        sqlx::query(query).bind(domain).bind(range).bind(reason).execute(&self.pool).await?;
        self.withhold(exclusion, true).await
    }

    /// Lifts an exclusion, and returns how many targets are shown again; `None` if there was no such exclusion.
    pub async fn readmit(&self, exclusion: &Exclusion) -> Result<Option<u64>> {
        let (domain, range) = columns(exclusion);
        let query = sqlx::query("DELETE FROM exclusions WHERE domain = $1 OR range = $2").bind(domain).bind(range);
        if query.execute(&self.pool).await?.rows_affected() == 0 {
            return Ok(None);
        }
        Ok(Some(self.withhold(exclusion, false).await?))
    }

    /// Brings the targets that `exclusion` may concern into line with all the exclusions.
    async fn withhold(&self, exclusion: &Exclusion, withheld: bool) -> Result<u64> {
        // A range can concern only targets that are addresses, which have no top-level domain.
        let query = "
            SELECT id, to_json(name) FROM targets
            WHERE withheld <> $1 AND CASE WHEN $2::text IS NULL THEN tld = '' ELSE strpos(name, $2) > 0 END";
        let query = sqlx::query_as(query).bind(withheld).bind(columns(exclusion).0);
        let candidates = query.fetch_all(&self.pool).await?.into_iter().map(|(id, Json(target))| (id, target));
        let ids = targets_to_mark(candidates, exclusion, &self.exclusions().await?, withheld);
        let query = sqlx::query("UPDATE targets SET withheld = $1 WHERE id = ANY($2)").bind(withheld).bind(ids);
        Ok(query.execute(&self.pool).await?.rows_affected())
    }

    /// The oldest first.
    pub async fn list_exclusions(&self) -> Result<Vec<Excluded>> {
        list(&self.pool).await
    }

    pub(crate) async fn exclusions(&self) -> Result<Exclusions> {
        in_force(&self.pool).await
    }
}

fn columns(exclusion: &Exclusion) -> (Option<&str>, Option<IpNet>) {
    match exclusion {
        Exclusion::Domain(domain) => (Some(domain), None),
        Exclusion::Range(range) => (None, Some(*range)),
    }
}

async fn list(db: impl PgExecutor<'_>) -> Result<Vec<Excluded>> {
    type Row = (Option<String>, Option<IpNet>, Option<String>, DateTime<Utc>);
    let query = "SELECT domain, range, reason, added_at FROM exclusions ORDER BY id";
    let rows: Vec<Row> = sqlx::query_as(query).fetch_all(db).await?;
    let excluded = |(domain, range, reason, added_at): Row| {
        let exclusion = domain.map(Exclusion::Domain).or(range.map(Exclusion::Range));
        let exclusion = exclusion.ok_or_else(|| StoreError::Unreadable("an exclusion names nothing".to_owned()))?;
        Ok(Excluded { exclusion, reason, added_at })
    };
    rows.into_iter().map(excluded).collect()
}

pub(super) async fn in_force(db: impl PgExecutor<'_>) -> Result<Exclusions> {
    Ok(combine(list(db).await?.into_iter().map(|excluded| excluded.exclusion)))
}
