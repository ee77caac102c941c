//! The stored exclusions, and which targets they withhold.

use chrono::{DateTime, Utc};
use ipnet::IpNet;
use skillcensus_verify::model::{Status, Target};
use sqlx::{PgConnection, PgExecutor};

use super::coverage::{ContentSource, covers, is_withheld_after_scan};
use super::exclusion::{Exclusion, combine};
use crate::net::Exclusions;
use crate::store::queue::batches::PendingTarget;
use crate::store::{Lock, Result, Store, StoreError, column};

#[derive(Clone, Debug)]
pub struct Excluded {
    pub exclusion: Exclusion,
    pub reason: Option<String>,
    pub added_at: DateTime<Utc>,
}

/// A target that an exclusion covers, by its name or by where its content came from.
#[derive(sqlx::FromRow)]
pub(crate) struct CoveredTarget {
    pub(crate) id: i32,
    #[sqlx(json)]
    pub(crate) target: Target,
    #[sqlx(json)]
    pub(crate) sources: Vec<ContentSource>,
}

impl Store {
    /// Adds an exclusion, and returns the stored targets that it withholds anew. A dry run changes nothing.
    pub async fn exclude(&self, exclusion: &Exclusion, reason: Option<&str>, dry_run: bool) -> Result<Vec<Target>> {
        let mut tx = self.begin_brief().await?;
        Lock::Content.take(&mut tx).await?;
        let withheld = add(&mut tx, exclusion, reason).await?;
        if !dry_run {
            tx.commit().await?;
        }
        Ok(withheld)
    }

    /// Lifts an exclusion, and returns how many targets are shown again; `None` if there was no such exclusion.
    pub async fn readmit(&self, exclusion: &Exclusion) -> Result<Option<usize>> {
        let mut tx = self.begin_brief().await?;
        Lock::Content.take(&mut tx).await?;
        let (domain, range) = columns(exclusion);
        let query = sqlx::query("DELETE FROM exclusions WHERE domain = $1 OR range = $2").bind(domain).bind(range);
        if query.execute(&mut *tx).await?.rows_affected() == 0 {
            return Ok(None);
        }
        let ids = column(&covered_targets(&mut tx, exclusion).await?, |covered| covered.id);
        let shown = show_unless_covered(&mut tx, ids).await?;
        tx.commit().await?;
        Ok(Some(shown))
    }

    /// The oldest first.
    pub async fn list_exclusions(&self) -> Result<Vec<Excluded>> {
        list(&self.pool, &[]).await
    }

    pub(crate) async fn exclusions(&self) -> Result<Exclusions> {
        in_force(&self.pool).await
    }
}

/// Gives the stored targets that it withholds anew. Take `Lock::Content` first.
pub(crate) async fn add(db: &mut PgConnection, exclusion: &Exclusion, reason: Option<&str>) -> Result<Vec<Target>> {
    let (domain, range) = columns(exclusion);
    let query = "INSERT INTO exclusions (domain, range, reason) VALUES ($1, $2::inet::cidr, $3) ON CONFLICT DO NOTHING";
    sqlx::query(query).bind(domain).bind(range).bind(reason).execute(&mut *db).await?;
    let ids = column(&covered_targets(db, exclusion).await?, |covered| covered.id);
    set_withheld(db, &ids, true).await
}

/// So that a restore purges it again.
pub(crate) async fn note_purged(db: &mut PgConnection, exclusion: &Exclusion) -> Result<()> {
    let (domain, range) = columns(exclusion);
    let query = sqlx::query("UPDATE exclusions SET is_purged = true WHERE domain = $1 OR range = $2");
    query.bind(domain).bind(range).execute(db).await?;
    Ok(())
}

/// Gives how many of these targets are shown again.
pub(crate) async fn show_unless_covered(db: &mut PgConnection, mut ids: Vec<i32>) -> Result<usize> {
    let exclusions = in_force(&mut *db).await?;
    let covered = column(&covered_among(db, &ids, &exclusions).await?, |covered| covered.id);
    ids.retain(|id| covered.binary_search(id).is_err());
    Ok(set_withheld(db, &ids, false).await?.len())
}

/// Gives the targets that this changed, by name.
async fn set_withheld(db: &mut PgConnection, ids: &[i32], withheld: bool) -> Result<Vec<Target>> {
    let query = "
        WITH changed AS (UPDATE targets SET withheld = $1 WHERE id = ANY ($2) AND withheld <> $1 RETURNING name)
        SELECT name FROM changed ORDER BY name";
    let names = sqlx::query_scalar(query).bind(withheld).bind(ids).fetch_all(db).await?;
    Ok(names.into_iter().map(Target::from_stored).collect())
}

pub(crate) async fn covered_targets(db: &mut PgConnection, exclusion: &Exclusion) -> Result<Vec<CoveredTarget>> {
    // Of the targets that never published, a range can concern only addresses, which have no top-level domain.
    let query = "
        SELECT id FROM targets WHERE CASE WHEN $1::text IS NULL THEN tld = '' ELSE strpos(name, $1) > 0 END
        UNION SELECT target_id FROM content_sources WHERE $1 IS NULL OR strpos(host, $1) > 0";
    let domain = columns(exclusion).0.map(|domain| domain.trim_start_matches("www."));
    let candidates: Vec<i32> = sqlx::query_scalar(query).bind(domain).fetch_all(&mut *db).await?;
    covered_among(db, &candidates, &combine([exclusion.clone()])).await
}

/// In the order of their ids.
async fn covered_among(db: &mut PgConnection, ids: &[i32], exclusions: &Exclusions) -> Result<Vec<CoveredTarget>> {
    let query = "
        SELECT id, to_json(name) AS target,
               (SELECT coalesce(json_agg(content_sources), '[]') FROM content_sources WHERE target_id = targets.id) AS sources
        FROM targets WHERE id = ANY ($1) ORDER BY id";
    let mut rows: Vec<CoveredTarget> = sqlx::query_as(query).bind(ids).fetch_all(db).await?;
    rows.retain(|row| covers(exclusions, &row.target, &row.sources));
    Ok(rows)
}

/// Takes each target that has just got its result, with whether it has opted out, and its status.
pub(crate) async fn update_withheld(db: &mut PgConnection, results: &[(&PendingTarget, bool, Status)]) -> Result<()> {
    let turning = |withheld: bool| {
        let turns = |(pending, opted_out, status): &&(&PendingTarget, bool, Status)| {
            pending.withheld != withheld && is_withheld_after_scan(pending.withheld, *opted_out, *status) == withheld
        };
        Some(Vec::from_iter(results.iter().filter(turns).map(|(pending, ..)| pending.id))).filter(|ids| !ids.is_empty())
    };
    if let Some(ids) = turning(true) {
        set_withheld(db, &ids, true).await?;
    }
    if let Some(ids) = turning(false) {
        show_unless_covered(db, ids).await?;
    }
    Ok(())
}

fn columns(exclusion: &Exclusion) -> (Option<&str>, Option<IpNet>) {
    match exclusion {
        Exclusion::Domain(domain) => (Some(domain), None),
        Exclusion::Range(range) => (None, Some(*range)),
    }
}

async fn list(db: impl PgExecutor<'_>, except: &[i32]) -> Result<Vec<Excluded>> {
    type Row = (Option<String>, Option<IpNet>, Option<String>, DateTime<Utc>);
    let query = "SELECT domain, range, reason, added_at FROM exclusions WHERE id <> ALL ($1) ORDER BY id";
    let rows: Vec<Row> = sqlx::query_as(query).bind(except).fetch_all(db).await?;
    let excluded = |(domain, range, reason, added_at): Row| {
        let exclusion = domain.map(Exclusion::Domain).or(range.map(Exclusion::Range));
        let exclusion = exclusion.ok_or_else(|| StoreError::Unreadable("an exclusion names nothing".to_owned()))?;
        Ok(Excluded { exclusion, reason, added_at })
    };
    rows.into_iter().map(excluded).collect()
}

pub(crate) async fn in_force(db: impl PgExecutor<'_>) -> Result<Exclusions> {
    added_since(db, &[]).await
}

/// The exclusions other than those whose ids are `known`.
pub(crate) async fn added_since(db: impl PgExecutor<'_>, known: &[i32]) -> Result<Exclusions> {
    Ok(combine(list(db, known).await?.into_iter().map(|excluded| excluded.exclusion)))
}
