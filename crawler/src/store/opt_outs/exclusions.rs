//! Sites and networks that have opted out.

use std::net::IpAddr;

use chrono::{DateTime, Utc};
use ipnet::IpNet;
use skillcensus_verify::model::{Report, Target};
use sqlx::types::Json;
use sqlx::{PgConnection, PgExecutor};

use super::Exclusion;
use super::coverage::{combine, content_sources, covers};
use crate::net::Exclusions;
use crate::store::queue::shard;
use crate::store::{Result, Store, StoreError};

#[derive(Clone, Debug)]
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
        let mut db = self.pool.acquire().await?;
        let (ids, all) = (covered_targets(&mut db, exclusion).await?, in_force(&mut *db).await?);
        let still_covered = if withheld { Vec::new() } else { covered_among(&mut db, &ids, &all).await? };
        let query = "UPDATE targets SET withheld = $1 WHERE id = ANY ($2) AND id <> ALL ($3) AND withheld <> $1";
        Ok(sqlx::query(query).bind(withheld).bind(ids).bind(still_covered).execute(&mut *db).await?.rows_affected())
    }

    /// The oldest first.
    pub async fn list_exclusions(&self) -> Result<Vec<Excluded>> {
        list(&self.pool).await
    }

    pub(crate) async fn exclusions(&self) -> Result<Exclusions> {
        in_force(&self.pool).await
    }
}

/// The targets that `exclusion` covers, by their name or by where their content came from.
pub(crate) async fn covered_targets(db: &mut PgConnection, exclusion: &Exclusion) -> Result<Vec<i32>> {
    // Of the targets that never published, a range can concern only addresses, which have no top-level domain.
    let query = "
        SELECT id FROM targets WHERE CASE WHEN $1::text IS NULL THEN tld = '' ELSE strpos(name, $1) > 0 END
        UNION SELECT target_id FROM content_sources WHERE $1 IS NULL OR strpos(source, $1) > 0";
    let candidates: Vec<i32> = sqlx::query_scalar(query).bind(columns(exclusion).0).fetch_all(&mut *db).await?;
    covered_among(db, &candidates, &combine([exclusion.clone()])).await
}

pub(crate) async fn covered_among(db: &mut PgConnection, ids: &[i32], exclusions: &Exclusions) -> Result<Vec<i32>> {
    let query = "
        SELECT id, to_json(name), ARRAY(SELECT source FROM content_sources WHERE target_id = targets.id)
        FROM targets WHERE id = ANY ($1)";
    let rows: Vec<(i32, Json<Target>, Vec<String>)> = sqlx::query_as(query).bind(ids).fetch_all(db).await?;
    Ok(rows.into_iter().filter(|(_, target, sources)| covers(exclusions, target, sources)).map(|row| row.0).collect())
}

/// Adds the target to the publishers, notes where its content came from, and withholds it if that is excluded.
pub(crate) async fn note_publisher(
    db: &mut PgConnection,
    id: i32,
    report: &Report,
    addresses: &[IpAddr],
) -> Result<()> {
    let query = "
        WITH added AS (INSERT INTO publishers (target_id, name, shard) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING),
             completed AS (UPDATE publishers SET shard = $3 WHERE target_id = $1 AND shard IS NULL)
        INSERT INTO content_sources (target_id, source) SELECT $1, unnest($4::text[]) ON CONFLICT DO NOTHING RETURNING source";
    let query = sqlx::query_scalar(query).bind(id).bind(report.target.as_str()).bind(shard(&report.target));
    let new: Vec<String> = query.bind(content_sources(report, addresses)).fetch_all(&mut *db).await?;
    if !new.is_empty() && covers(&in_force(&mut *db).await?, &report.target, &new) {
        sqlx::query("UPDATE targets SET withheld = true WHERE id = $1").bind(id).execute(db).await?;
    }
    Ok(())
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

pub(crate) async fn in_force(db: impl PgExecutor<'_>) -> Result<Exclusions> {
    Ok(combine(list(db).await?.into_iter().map(|excluded| excluded.exclusion)))
}
