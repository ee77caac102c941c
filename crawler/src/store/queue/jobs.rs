//! The job queue, and the workers' leases on its jobs.
//!
//! We drive graphile_worker through its query layer, not its runner. The runner fills a fixed number of slots and ends
//! at the first database error, whereas a worker must take a batch only when it has room for one, complete the job in
//! the transaction that stores the results, and outlive a restart of the database.

use std::time::Duration;

use graphile_worker_job::Job;
use graphile_worker_queries::complete_job::complete_job;
use graphile_worker_queries::errors::GraphileWorkerError;
use graphile_worker_queries::flag_filter::JobFlagFilter;
use graphile_worker_queries::get_job::get_job_with_filter;
use graphile_worker_queries::recover_workers::recover_dead_worker_jobs;
use graphile_worker_queries::task_identifiers::{TaskDetails, get_tasks_details};
use skillcensus_verify::rules::RULESET;
use sqlx::PgConnection;

use crate::store::{Result, Store, StoreError};

const SCHEMA: &str = "graphile_worker";

impl From<GraphileWorkerError> for StoreError {
    fn from(error: GraphileWorkerError) -> Self {
        Self::Queue(error.to_string())
    }
}

/// A worker's right to hold jobs. Unless it is renewed within `duration`, its jobs are handed on.
pub(crate) struct WorkerLease {
    pub(crate) id: String,
    duration: Duration,
    pub(crate) batches: TaskDetails,
    pub(crate) checks: TaskDetails,
}

impl Store {
    pub(crate) async fn install_queue(&self) -> Result<()> {
        graphile_worker_migrations::migrate(&self.pool, SCHEMA)
            .await
            .map_err(|error| StoreError::Queue(error.to_string()))
    }

    pub(crate) async fn new_lease(&self, duration: Duration) -> Result<WorkerLease> {
        let mut db = self.pool.acquire().await?;
        let id = sqlx::query_scalar("SELECT gen_random_uuid()::text").fetch_one(&mut *db).await?;
        let batches = get_tasks_details(&mut *db, SCHEMA, vec!["batch".to_owned()]).await?;
        let checks = get_tasks_details(&mut *db, SCHEMA, vec!["check".to_owned()]).await?;
        Ok(WorkerLease { id, duration, batches, checks })
    }

    /// Renews the lease, hands on the jobs of workers whose leases ran out, and counts the live ones. No lease is
    /// longer than a day, so one that ends later was written under a clock that ran ahead.
    pub(crate) async fn heartbeat(&self, lease: &WorkerLease) -> Result<usize> {
        let mut tx = self.begin_brief().await?;
        lease.renew(&mut tx).await?;
        let query = "
            DELETE FROM workers WHERE id IN (
                SELECT id FROM workers WHERE expires_at NOT BETWEEN now() AND now() + interval '2 days' FOR UPDATE SKIP LOCKED)
            RETURNING id";
        let dead: Vec<String> = sqlx::query_scalar(query).fetch_all(&mut *tx).await?;
        let jobs = recover_dead_worker_jobs(&mut *tx, SCHEMA, &dead, Duration::ZERO).await?;
        let live: i64 = sqlx::query_scalar("SELECT count(*) FROM workers").fetch_one(&mut *tx).await?;
        tx.commit().await?;
        if jobs > 0 {
            tracing::warn!(workers = dead.len(), jobs, "handed on the jobs of workers that fell silent");
        }
        Ok(live as usize)
    }

    /// Gives back every job that the worker holds, for others to take at once.
    pub(crate) async fn release_jobs(&self, lease: &WorkerLease) -> Result<()> {
        let mut tx = self.begin_brief().await?;
        sqlx::query("DELETE FROM workers WHERE id = $1").bind(&lease.id).execute(&mut *tx).await?;
        recover_dead_worker_jobs(&mut *tx, SCHEMA, std::slice::from_ref(&lease.id), Duration::ZERO).await?;
        sqlx::query("UPDATE batches SET holder = NULL WHERE holder = $1").bind(&lease.id).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }
}

impl WorkerLease {
    async fn renew(&self, db: &mut PgConnection) -> Result<()> {
        let query = "
            INSERT INTO workers (id, expires_at, ruleset) VALUES ($1, now() + make_interval(secs => $2), $3)
            ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at";
        sqlx::query(query).bind(&self.id).bind(self.duration.as_secs_f64()).bind(RULESET).execute(db).await?;
        Ok(())
    }

    /// Locks the next job of one kind whose flags pass the filter.
    pub(crate) async fn take(
        &self,
        db: &mut PgConnection,
        kind: &TaskDetails,
        flags: JobFlagFilter<'_>,
    ) -> Result<Option<Job>> {
        let job = get_job_with_filter(&mut *db, kind, SCHEMA, &self.id, flags, None).await?;
        if job.is_some() {
            // A job must never be held by a worker that has no lease to run out.
            self.renew(db).await?;
        }
        Ok(job)
    }
}

pub(crate) async fn complete(db: &mut PgConnection, job: &Job) -> Result<()> {
    Ok(complete_job(db, job, job.locked_by().as_deref().unwrap_or_default(), SCHEMA).await?)
}

/// Gives a job to each of a scan's batches that has none. Priorities restart for each scan, so scans take turns.
pub(crate) async fn enqueue_batches(db: &mut PgConnection, scan: i32) -> Result<()> {
    let query = "
        WITH jobless AS (
            SELECT id AS batch_id, row_number() OVER (ORDER BY id) AS place FROM batches
            WHERE scan_id = $1 AND job_id IS NULL
        )
        UPDATE batches SET job_id = (graphile_worker.add_job(
            'batch', json_build_object('batch', id), run_at => not_before, priority => least(place, 32767)::int,
            flags => ARRAY[$2]
        )).id
        FROM jobless WHERE id = batch_id";
    sqlx::query(query).bind(scan).bind(scan_flag(scan)).execute(db).await?;
    Ok(())
}

/// Cancels the jobs of a scan. Those being worked on stay in the queue until their workers notice.
pub(crate) async fn dequeue_batches(db: &mut PgConnection, scan: i32) -> Result<()> {
    let query = "SELECT FROM graphile_worker.complete_jobs(ARRAY(SELECT job_id FROM batches WHERE scan_id = $1))";
    sqlx::query(query).bind(scan).execute(&mut *db).await?;
    sqlx::query("UPDATE batches SET job_id = NULL, holder = NULL WHERE scan_id = $1").bind(scan).execute(db).await?;
    Ok(())
}

pub(crate) fn scan_flag(scan: i32) -> String {
    format!("scan:{scan}")
}
