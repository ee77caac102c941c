//! On-demand checks. They have slots of their own, so they never wait for a scan.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use skillcensus_verify::model::{Plan, Target};
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::stale_digests::recognise_earlier_versions;
use super::state::{POLL, WorkerState, joined};
use crate::probe;
use crate::store::Result;
use crate::store::queue::checks::ClaimedCheck;
use crate::store::queue::jobs::WorkerLease;

const AT_ONCE: usize = 8;
const MOST_STARTS: i32 = 3;
const BROKE_DOWN: &str = "the checker itself failed on this site";

pub(super) async fn take_checks(worker: &Arc<WorkerState>, lease: &WorkerLease) -> Result<Infallible> {
    let (mut running, mut under_way) = (JoinSet::new(), Vec::new());
    loop {
        while let Some(ended) = running.try_join_next() {
            let ended = joined(ended)?;
            under_way.retain(|target| *target != ended);
        }
        let claimed = if running.len() < AT_ONCE { worker.store.claim_check(lease, &under_way).await? } else { None };
        match claimed {
            Some(check) => {
                under_way.push(check.target.clone());
                running.spawn(run(worker.clone(), check));
            }
            None => sleep(POLL).await,
        }
    }
}

async fn run(worker: Arc<WorkerState>, check: ClaimedCheck) -> Result<Target> {
    let (store, net) = (&worker.store, &worker.net);
    let mut outcome = Err(BROKE_DOWN.to_owned());
    if check.starts <= MOST_STARTS {
        let plan = Plan { looks_nearby: true, ..check.plan.clone() };
        worker.renew_exclusions().await?;
        if let Ok(examined) = AssertUnwindSafe(probe::examine(net, &check.target, &plan)).catch_unwind().await {
            outcome = examined.map_err(|fault| fault.to_string());
        }
    }
    match &mut outcome {
        Ok(seen) => recognise_earlier_versions(store, &seen.evidence, &mut seen.report, i32::MAX).await?,
        Err(problem) => tracing::warn!(target = %check.target, problem, "a check failed"),
    }
    store.finish_check(&check, outcome.as_ref().map_err(String::as_str)).await?;
    metrics::counter!("skillcensus_checks_total", "outcome" => if outcome.is_ok() { "complete" } else { "failed" })
        .increment(1);
    Ok(check.target)
}
