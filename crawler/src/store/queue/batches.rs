//! Planning a list's batches, taking one from the queue, and finding its targets.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use graphile_worker_job::Job;
use graphile_worker_queries::flag_filter::JobFlagFilter;
use skillcensus_verify::model::{Plan, Target};
use skillcensus_verify::rules::RULESET;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::batching::batch_count;
use super::jobs::{WorkerLease, complete, scan_flag};
use super::shard;
use crate::probe::KnownPlaces;
use crate::statistics::Stratum;
use crate::store::opt_outs::exclusions::in_force;
use crate::store::{Result, Store, column, summaries};

/// A batch that this worker holds, for now.
pub(crate) struct Batch {
    pub(crate) id: i64,
    pub(crate) scan: i32,
    pub(crate) plan: Plan,
    /// Whether it is a part of the list, and not of the targets that were set aside.
    pub(crate) is_from_list: bool,
    /// How often a worker took it and was not heard from again.
    pub(crate) losses: i32,
    /// When it became due, which is after every earlier try of its targets.
    pub(crate) due_since: Instant,
    pub(crate) job: Job,
    /// The fencing token.
    pub(crate) starts: i32,
    /// The ids of the exclusions that were in force when it was taken.
    pub(crate) known_exclusions: Vec<i32>,
    edition: i32,
}

#[derive(sqlx::FromRow)]
struct ClaimedRow {
    id: i64,
    scan: i32,
    plan: Json<Plan>,
    ruleset: i32,
    is_from_list: bool,
    losses: i32,
    starts: i32,
    edition: i32,
    known_exclusions: Vec<i32>,
    is_queued: bool,
    seconds_due: f64,
}

/// A target that has no result yet.
#[derive(Clone, Debug, sqlx::FromRow)]
pub(crate) struct PendingTarget {
    pub(crate) id: i32,
    #[sqlx(json)]
    pub(crate) target: Target,
    pub(crate) rank: Option<i32>,
    #[sqlx(json)]
    pub(crate) stratum: Stratum,
    pub(crate) withheld: bool,
    #[sqlx(default)]
    pub(crate) tried: bool,
    /// Its first try failed at an address, and not in DNS or with an answer.
    #[sqlx(default)]
    pub(crate) was_unreached: bool,
    /// How often examining it has failed on our side.
    #[sqlx(default)]
    pub(crate) internal_errors: i32,
    /// Its first try judged some channel, and is kept in case the second sees less.
    #[sqlx(default)]
    pub(crate) has_first_try: bool,
    /// The busy address that it was set aside for.
    #[sqlx(default)]
    pub(crate) address: Option<IpAddr>,
    #[sqlx(skip)]
    pub(crate) places: KnownPlaces,
}

impl Batch {
    pub(crate) async fn is_held(&self, db: &mut PgConnection) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT FROM batches WHERE id = $1 AND job_id = $2 AND starts = $3)";
        Ok(sqlx::query_scalar(query).bind(self.id).bind(self.job.id()).bind(self.starts).fetch_one(db).await?)
    }
}

impl Store {
    /// The next batch that is due, of one scan or of any.
    pub(crate) async fn claim_batch(&self, lease: &WorkerLease, only: Option<i32>) -> Result<Option<Batch>> {
        let flags = Vec::from_iter(only.map(scan_flag));
        let mut refused = Vec::new();
        loop {
            let mut tx = self.begin_brief().await?;
            let Some(job) = lease.take(&mut tx, &lease.batches, JobFlagFilter::new(&refused, &flags)).await? else {
                return Ok(None);
            };
            let row: Option<ClaimedRow> = sqlx::query_as(
                "UPDATE batches SET starts = starts + 1, losses = losses + (holder IS NOT NULL)::int, holder = $3
                 FROM scans WHERE batches.id = $1 AND batches.job_id = $2 AND scans.id = batches.scan_id
                 RETURNING batches.id, scan_id AS scan, plan, ruleset, shards IS NOT NULL AS is_from_list, losses, starts,
                           edition_id AS edition, state = 'queued' AS is_queued,
                           ARRAY(SELECT id FROM exclusions) AS known_exclusions,
                           greatest(extract(epoch FROM now() - not_before), 0)::float8 AS seconds_due",
            )
            .bind(job.payload()["batch"].as_i64())
            .bind(job.id())
            .bind(&lease.id)
            .fetch_optional(&mut *tx)
            .await?;
            let Some(row) = row else {
                complete(&mut tx, &job).await?;
                tx.commit().await?;
                continue;
            };
            if row.ruleset != RULESET {
                // Rolling back leaves the job to a worker of that ruleset.
                tx.rollback().await?;
                refused.push(scan_flag(row.scan));
                continue;
            }
            tx.commit().await?;
            let ClaimedRow { id, scan, plan: Json(plan), is_from_list, losses, starts, edition, .. } = row;
            if row.is_queued {
                let query = "UPDATE scans SET state = 'running' WHERE id = $1 AND state = 'queued'";
                sqlx::query(query).bind(scan).execute(&self.pool).await?;
            }
            let now = Instant::now();
            let due_since = now.checked_sub(Duration::from_secs_f64(row.seconds_due)).unwrap_or(now);
            return Ok(Some(Batch {
                id,
                scan,
                plan,
                is_from_list,
                losses,
                due_since,
                job,
                starts,
                known_exclusions: row.known_exclusions,
                edition,
            }));
        }
    }

    /// False once its scan is paused or cancelled, or another worker has it.
    pub(crate) async fn still_holds(&self, batch: &Batch) -> Result<bool> {
        batch.is_held(&mut *self.pool.acquire().await?).await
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

    /// Counts a loss against a batch whose own data the database refused.
    pub(crate) async fn blame_batch(&self, batch: &Batch) -> Result<()> {
        sqlx::query("UPDATE batches SET losses = losses + 1 WHERE id = $1").bind(batch.id).execute(&self.pool).await?;
        Ok(())
    }

    /// The work that is left: the targets that have no result, and have not been set aside.
    pub(crate) async fn batch_targets(&self, batch: &Batch) -> Result<Vec<PendingTarget>> {
        let mut db = self.pool.acquire().await?;
        let query = if batch.is_from_list {
            "SELECT target.id, to_json(target.name) AS target, target.withheld, member.rank, to_json(text 'list') AS stratum
             FROM batches CROSS JOIN LATERAL (
                 SELECT target_id, rank FROM members
                 WHERE edition_id = $2 AND shard >= lower(batches.shards) AND shard < upper(batches.shards) OFFSET 0) member
             CROSS JOIN LATERAL (SELECT id, name, withheld FROM targets WHERE id = member.target_id LIMIT 1) target
             WHERE batches.id = $1 AND (starts = 1 OR
                 NOT EXISTS (SELECT FROM results WHERE scan_id = $3 AND target_id = target.id OFFSET 0) AND
                 NOT EXISTS (SELECT FROM waiting WHERE scan_id = $3 AND target_id = target.id OFFSET 0))"
        } else {
            "SELECT target.id, to_json(target.name) AS target, target.withheld, rank, to_json(stratum) AS stratum, tried,
                    internal_errors, report_id IS NOT NULL AS has_first_try, address, was_unreached
             FROM waiting
             CROSS JOIN LATERAL (SELECT id, name, withheld FROM targets WHERE id = waiting.target_id LIMIT 1) target
             WHERE waiting.batch_id = $1 AND $2::int IS NOT NULL AND scan_id = $3"
        };
        let mut targets: Vec<PendingTarget> = sqlx::query_as(query)
            .bind(batch.id)
            .bind(batch.edition)
            .bind(batch.scan)
            .persistent(false)
            .fetch_all(&mut *db)
            .await?;
        note_known_places(&mut db, batch, &mut targets).await?;
        Ok(targets)
    }
}

/// Cuts the list into equal ranges of shards. The fullest go first: many hosts of one site tend to share an address.
pub(crate) async fn plan_batches(db: &mut PgConnection, scan: i32) -> Result<()> {
    let query = "
        SELECT editions.size::bigint FROM scans JOIN editions ON editions.id = scans.edition_id WHERE scans.id = $1";
    let targets = sqlx::query_scalar(query).bind(scan).fetch_one(&mut *db).await?;
    let query = "
        INSERT INTO batches (scan_id, shards)
        SELECT $1, shards FROM scans, generate_series(0, $2::bigint - 1) AS part,
                               int8range((part << 31) / $2, ((part + 1) << 31) / $2) AS shards
        WHERE scans.id = $1 ORDER BY (
            SELECT count(*) FROM members
            WHERE edition_id = scans.edition_id AND shard >= lower(shards) AND shard < upper(shards)) DESC, part";
    sqlx::query(query).bind(scan).bind(batch_count(targets)).execute(db).await?;
    Ok(())
}

/// Tells each member which of its guesses the list has too, and which have ever had an index.
async fn note_known_places(db: &mut PgConnection, batch: &Batch, targets: &mut [PendingTarget]) -> Result<()> {
    let mut asked = Vec::new();
    for (at, member) in targets.iter().enumerate().filter(|(_, it)| it.stratum == Stratum::List) {
        let guesses = batch.plan.guesses(&member.target).into_iter().map(|guess| guess.target);
        let bare = Some(member.target.root()).filter(|bare| *bare != member.target && member.target.is_organisation());
        asked.extend(guesses.chain(bare).map(|target| (at as i32, target)));
    }
    if asked.is_empty() {
        return Ok(());
    }
    let query = "
        SELECT at, wanted, EXISTS (SELECT FROM publishers WHERE target_id = known.id OFFSET 0), EXISTS (
                   SELECT FROM members WHERE edition_id = $1 AND shard = given.shard AND target_id = known.id OFFSET 0)
        FROM unnest($2::int[], $3::text[], $4::int[]) AS given (at, wanted, shard),
             LATERAL (SELECT id FROM targets WHERE name = wanted LIMIT 1) known";
    let query = sqlx::query_as(query).bind(batch.edition).bind(column(&asked, |it| it.0));
    let query = query.bind(column(&asked, |it| it.1.as_str())).bind(column(&asked, |it| shard(&it.1)));
    let known: Vec<(i32, String, bool, bool)> = query.fetch_all(db).await?;
    for (at, name, has_published, is_member) in known {
        let (PendingTarget { target, places, .. }, place) = (&mut targets[at as usize], Target::from_stored(name));
        match (is_member, place == target.root()) {
            // The bare domain guesses for its `www.` host too.
            (true, true) => places.listed.extend(batch.plan.guesses(target).into_iter().map(|guess| guess.target)),
            (true, false) => places.listed.push(place),
            (false, false) if has_published => places.published.push(place),
            (false, _) => {}
        }
    }
    Ok(())
}

/// The id of each target, by name. Those that are new are stored, though they are in no list.
pub(crate) async fn target_ids(db: &mut PgConnection, targets: &[Target]) -> Result<HashMap<String, i32>> {
    if targets.is_empty() {
        return Ok(HashMap::new());
    }
    let mut ids = stored_ids(db, column(targets, Target::as_str)).await?;
    // Known names stay out of the insert, where each conflict would use up an id.
    let new = Vec::from_iter(targets.iter().filter(|target| !ids.contains_key(target.as_str())));
    if !new.is_empty() {
        let query = "
            INSERT INTO targets (name, tld, withheld)
            SELECT * FROM unnest($1::text[], $2::text[], $3::bool[]) AS new (name, tld, withheld)
            ORDER BY name ON CONFLICT DO NOTHING";
        let exclusions = in_force(&mut *db).await?;
        let withheld = column(&new, |target| exclusions.covers(target));
        let (names, tlds) = (column(&new, |it| it.as_str()), column(&new, |it| it.top_level_domain()));
        sqlx::query(query).bind(&names).bind(tlds).bind(withheld).execute(&mut *db).await?;
        ids.extend(stored_ids(db, names).await?);
    }
    Ok(ids)
}

async fn stored_ids(db: &mut PgConnection, names: Vec<&str>) -> Result<HashMap<String, i32>> {
    let query = "
        SELECT wanted, id FROM unnest($1::text[]) AS wanted, LATERAL (SELECT id FROM targets WHERE name = wanted LIMIT 1) known";
    Ok(sqlx::query_as(query).bind(names).fetch_all(db).await?.into_iter().collect())
}

/// Forgets everything that a scan found, and plans its batches anew.
pub(crate) async fn start_over(db: &mut PgConnection, scan: i32) -> Result<()> {
    let query = "
        WITH no_results AS (DELETE FROM results WHERE scan_id = $1),
             no_waiting AS (DELETE FROM waiting WHERE scan_id = $1),
             no_batches AS (DELETE FROM batches WHERE scan_id = $1)
        UPDATE scans SET links_queued = false WHERE id = $1";
    sqlx::query(query).bind(scan).execute(&mut *db).await?;
    summaries::clear(db, &[scan]).await?;
    plan_batches(db, scan).await
}
