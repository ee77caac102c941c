//! Taking a batch from the queue, and finding its targets.

use std::collections::{HashMap, HashSet};

use graphile_worker::Job;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::queue::{complete, scan_flag};
use super::{Result, Seat, Store, Stratum, column, shard};
use crate::model::{Plan, Target};

/// A batch that this worker holds, for now.
pub(crate) struct Batch {
    pub(crate) id: i64,
    pub(crate) scan: i32,
    pub(crate) plan: Plan,
    /// Whether it belongs to the round that covers the list.
    pub(crate) is_first_round: bool,
    /// How often a worker took it and was not heard from again.
    pub(crate) losses: i32,
    pub(super) job: Job,
    pub(super) starts: i32,
    edition: i32,
    subdomains: Vec<String>,
}

/// A target that has no result yet.
#[derive(Clone, Debug, sqlx::FromRow)]
pub(crate) struct Pending {
    pub(super) id: i32,
    #[sqlx(try_from = "String", rename = "name")]
    target: Stored,
    pub(super) rank: Option<i32>,
    #[sqlx(try_from = "String")]
    pub(crate) stratum: Stratum,
    pub(super) withheld: bool,
    #[sqlx(default)]
    pub(crate) tried: bool,
    #[sqlx(default)]
    pub(crate) strikes: i32,
    /// Of its first try, if that settled anything.
    #[sqlx(default)]
    pub(crate) report_id: Option<i32>,
    #[sqlx(default)]
    pub(crate) evidence_id: Option<i32>,
}

#[derive(Clone, Debug)]
struct Stored(Target);

impl From<String> for Stored {
    fn from(name: String) -> Self {
        Self(Target::from_stored(name))
    }
}

impl TryFrom<String> for Stratum {
    type Error = crate::model::UnknownWord;

    fn try_from(word: String) -> Result<Self, Self::Error> {
        word.parse()
    }
}

impl Pending {
    pub(crate) fn target(&self) -> &Target {
        &self.target.0
    }
}

impl Store {
    /// The next batch that is due, of one scan or of any.
    pub(crate) async fn claim_batch(&self, seat: &Seat, only: Option<i32>) -> Result<Option<Batch>> {
        let flags = Vec::from_iter(only.map(scan_flag));
        loop {
            let mut tx = self.begin_brief().await?;
            let Some(job) = seat.take(&mut tx, &seat.batches, &flags).await? else { return Ok(None) };
            type Row = (i64, i32, Json<Plan>, bool, i32, i32, i32, Vec<String>, bool);
            let row: Option<Row> = sqlx::query_as(
                "UPDATE batches b SET starts = starts + 1, losses = losses + (holder IS NOT NULL)::int, holder = $3
                 FROM scans s WHERE b.id = $1 AND b.job_id = $2 AND s.id = b.scan_id
                 RETURNING b.id, s.id, plan, shards IS NOT NULL, losses, starts, edition_id, subdomains, state = 'queued'",
            )
            .bind(job.payload()["batch"].as_i64())
            .bind(job.id())
            .bind(&seat.id)
            .fetch_optional(&mut *tx)
            .await?;
            if row.is_none() {
                complete(&mut tx, &job).await?;
            }
            tx.commit().await?;
            if let Some((id, scan, Json(plan), is_first_round, losses, starts, edition, subdomains, is_queued)) = row {
                if is_queued {
                    let query = "UPDATE scans SET state = 'running' WHERE id = $1 AND state = 'queued'";
                    sqlx::query(query).bind(scan).execute(&self.pool).await?;
                }
                return Ok(Some(Batch { id, scan, plan, is_first_round, losses, job, starts, edition, subdomains }));
            }
        }
    }

    /// False once its scan is paused or cancelled, or another worker has it.
    pub(crate) async fn still_holds(&self, batch: &Batch) -> Result<bool> {
        let query =
            sqlx::query_scalar("SELECT EXISTS (SELECT FROM batches WHERE id = $1 AND job_id = $2 AND starts = $3)");
        Ok(query.bind(batch.id).bind(batch.job.id()).bind(batch.starts).fetch_one(&self.pool).await?)
    }

    /// Removes the job of a batch that was taken from us, unless it now serves another worker.
    pub(crate) async fn forget_batch(&self, batch: &Batch) -> Result<()> {
        let mut db = self.pool.acquire().await?;
        let query =
            sqlx::query("SELECT FROM batches WHERE id = $1 AND job_id = $2").bind(batch.id).bind(batch.job.id());
        if query.fetch_optional(&mut *db).await?.is_none() {
            complete(&mut db, &batch.job).await?;
        }
        Ok(())
    }

    /// Counts a start that the batch's own data spoilt as a loss.
    pub(crate) async fn blame_batch(&self, batch: &Batch) -> Result<()> {
        sqlx::query("UPDATE batches SET losses = losses + 1 WHERE id = $1").bind(batch.id).execute(&self.pool).await?;
        Ok(())
    }

    // The LIMITs keep each join a look-up by key even just after an import, when the planner knows no table's size.
    pub(crate) async fn batch_targets(&self, batch: &Batch) -> Result<Vec<Pending>> {
        let mut db = self.pool.acquire().await?;
        let query = if batch.is_first_round {
            "SELECT t.id, t.name, t.withheld, m.rank, 'list' AS stratum FROM batches b
             CROSS JOIN LATERAL (
                 SELECT * FROM members WHERE edition_id = $2 AND shard >= lower(b.shards) AND shard < upper(b.shards)
                 OFFSET 0) m
             CROSS JOIN LATERAL (SELECT * FROM targets WHERE id = m.target_id LIMIT 1) t WHERE b.id = $1"
        } else {
            "SELECT t.id, t.name, t.withheld, w.rank, w.stratum, w.tried, w.strikes, w.report_id, w.evidence_id
             FROM waiting w CROSS JOIN LATERAL (SELECT * FROM targets WHERE id = w.target_id LIMIT 1) t
             WHERE w.batch_id = $1 AND $2::int IS NOT NULL"
        };
        let mut targets: Vec<Pending> =
            sqlx::query_as(query).bind(batch.id).bind(batch.edition).fetch_all(&mut *db).await?;
        if batch.is_first_round && !batch.subdomains.is_empty() {
            targets.extend(subdomains_of(&mut db, batch, &targets).await?);
        }
        Ok(targets)
    }

    /// Targets that answered this scan lately.
    pub(crate) async fn witnesses(&self, scan: i32) -> Result<Vec<Target>> {
        let query = sqlx::query_scalar("SELECT unnest(witnesses) FROM scans WHERE id = $1").bind(scan);
        Ok(query.fetch_all(&self.pool).await?.into_iter().map(Target::from_stored).collect())
    }
}

/// The guessed hosts of `members`, less those that are members themselves.
async fn subdomains_of(db: &mut PgConnection, batch: &Batch, members: &[Pending]) -> Result<Vec<Pending>> {
    let guesses = members
        .iter()
        .flat_map(|member| batch.subdomains.iter().flat_map(|label| member.target().with_subdomain(label)));
    let guesses = Vec::from_iter(guesses.collect::<HashSet<_>>());
    let ids = target_ids(db, &guesses).await?;
    Ok(sqlx::query_as(
        "SELECT t.id, t.name, t.withheld, NULL::int AS rank, 'subdomain' AS stratum
         FROM unnest($2::int[], $3::int[]) AS guess (id, shard)
         CROSS JOIN LATERAL (SELECT * FROM targets WHERE id = guess.id LIMIT 1) t
         WHERE NOT EXISTS (SELECT FROM members WHERE edition_id = $1 AND shard = guess.shard AND target_id = guess.id OFFSET 0)",
    )
    .bind(batch.edition)
    .bind(column(&guesses, |guess| ids.get(guess.as_str())))
    .bind(column(&guesses, shard))
    .fetch_all(db)
    .await?)
}

/// The ids of targets that no list need hold, storing those that are new.
pub(super) async fn target_ids(db: &mut PgConnection, targets: &[Target]) -> Result<HashMap<String, i32>> {
    let names = column(targets, Target::as_str);
    // Without NOT EXISTS, every conflict would use up an id.
    sqlx::query(
        "INSERT INTO targets (name, tld) SELECT * FROM unnest($1::text[], $2::text[]) AS new (name, tld)
         WHERE NOT EXISTS (SELECT FROM targets WHERE name = new.name OFFSET 0) ORDER BY name ON CONFLICT DO NOTHING",
    )
    .bind(&names)
    .bind(column(targets, Target::top_level_domain))
    .execute(&mut *db)
    .await?;
    let query = "SELECT wanted, (SELECT id FROM targets WHERE name = wanted) FROM unnest($1::text[]) AS wanted";
    Ok(sqlx::query_as(query).bind(&names).fetch_all(db).await?.into_iter().collect())
}
