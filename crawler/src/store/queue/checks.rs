//! On-demand checks on the queue.

use graphile_worker_job::Job;
use graphile_worker_queries::flag_filter::JobFlagFilter;
use skillcensus_verify::model::{Plan, Target};
use sqlx::types::Json;

use super::jobs::{WorkerLease, complete};
use crate::probe::Examination;
use crate::store::opt_outs::coverage::{covers_report, purged_report};
use crate::store::opt_outs::exclusions::in_force;
use crate::store::write::reports::report_body;
use crate::store::{Lock, Result, Store, column};

/// A check that this worker holds.
pub(crate) struct ClaimedCheck {
    pub(crate) target: Target,
    pub(crate) plan: Plan,
    /// How often a worker has taken it, this time included.
    pub(crate) starts: i32,
    id: String,
    job: Job,
}

impl Store {
    /// Queues a check for a stranger, within the limits that strangers have, and returns its id.
    pub async fn queue_check(&self, target: &Target, plan: &Plan) -> Result<String> {
        Ok(sqlx::query_scalar(
            "WITH added AS (INSERT INTO checks (target, plan) VALUES ($1, $2) RETURNING id)
             SELECT added.id FROM added, graphile_worker.add_job(
                 'check', json_build_object('check', added.id), flags => ARRAY[$3::text])",
        )
        .bind(target.as_str())
        .bind(Json(plan.clone().for_stranger()))
        .bind(site_flag(target))
        .fetch_one(&self.pool)
        .await?)
    }

    /// Takes the oldest check that shares no registrable domain with those `under_way`, so that one site cannot fill
    /// all of a worker's slots.
    pub(crate) async fn claim_check(&self, lease: &WorkerLease, under_way: &[Target]) -> Result<Option<ClaimedCheck>> {
        let busy = Vec::from_iter(under_way.iter().map(site_flag));
        let mut tx = self.begin_brief().await?;
        let Some(job) = lease.take(&mut tx, &lease.checks, JobFlagFilter::new(&busy, &[])).await? else {
            return Ok(None);
        };
        let row: Option<(String, Json<Target>, Json<Plan>, i32)> = sqlx::query_as(
            "UPDATE checks SET state = 'running', starts = starts + 1 WHERE id = $1 AND finished_at IS NULL
             RETURNING id, to_json(target), plan, starts",
        )
        .bind(job.payload()["check"].as_str())
        .fetch_optional(&mut *tx)
        .await?;
        if row.is_none() {
            complete(&mut tx, &job).await?;
        }
        tx.commit().await?;
        Ok(row.map(|(id, Json(target), Json(plan), starts)| ClaimedCheck { target, plan, starts, id, job }))
    }

    /// Stores the report, or the fault on our side. If two workers ran the check, the first to finish stands.
    pub(crate) async fn finish_check(&self, check: &ClaimedCheck, outcome: Result<&Examination, &str>) -> Result<()> {
        let mut tx = self.begin_brief().await?;
        Lock::Content.share(&mut tx).await?;
        complete(&mut tx, &check.job).await?;
        let (mut body, mut addresses) = (None, None);
        if let Ok(Examination { report, peers, .. }) = outcome {
            let answered = column(peers, |(_, address)| *address);
            // Its site may have opted out while the check was under way.
            (body, addresses) = if covers_report(&in_force(&mut *tx).await?, report, &answered) {
                (Some(report_body(&purged_report(&check.target))?), Some(Vec::new()))
            } else {
                (Some(report_body(report)?), Some(answered))
            };
        }
        sqlx::query(
            "UPDATE checks SET state = $2, report = $3, failure = $4, addresses = $5, finished_at = now()
             WHERE id = $1 AND finished_at IS NULL",
        )
        .bind(&check.id)
        .bind(if outcome.is_ok() { "complete" } else { "failed" })
        .bind(body)
        .bind(outcome.err())
        .bind(addresses)
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }
}

fn site_flag(target: &Target) -> String {
    format!("site:{}", target.registrable_domain())
}
