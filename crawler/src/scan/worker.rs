//! A worker: its lease, its intake of batches, and moving scans on.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, Notify, OnceCell, Semaphore, oneshot};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::liveness::Liveness;
use super::outage::OutageCheck;
use super::state::{HEARTBEAT, POLL, WRITERS, WorkerState, joined};
use super::{batch, checks};
use crate::net::Net;
use crate::store::queue::capacity::Capacity;
use crate::store::queue::jobs::WorkerLease;
use crate::store::read::Scan;
use crate::store::{Result, Store, StoreError};

/// How long `finish` waits for a database that does not answer.
const PATIENCE: Duration = Duration::from_secs(300);

/// Works on the queue. Any number may run, in any processes.
#[derive(Clone)]
pub struct Worker(Arc<WorkerState>);

impl Worker {
    /// `concurrency` is the number of targets in flight. If the worker dies, its work is handed on after `lease`.
    pub fn new(store: Store, net: Net, concurrency: usize, lease: Duration) -> Self {
        Self(Arc::new(WorkerState {
            store,
            net,
            slots: Arc::new(Semaphore::new(concurrency.clamp(1, Semaphore::MAX_PERMITS))),
            concurrency,
            writers: Semaphore::new(WRITERS),
            outage_check: OutageCheck::default(),
            liveness: Liveness::new("worker"),
            has_local_fault: AtomicBool::new(false),
            batch_ended: Notify::new(),
            lease,
            renewing_exclusions: Mutex::default(),
        }))
    }

    pub fn liveness(&self) -> Liveness {
        self.0.liveness.clone()
    }

    /// Works on every scan and check until `stop`, and then gives back what it holds. It outlasts database outages.
    pub async fn run(&self, stop: CancellationToken) -> Result<()> {
        self.work(None, &stop).await
    }

    /// Works on one scan until that has ended or is paused, or until `stop`.
    pub async fn finish(&self, scan: i32, stop: CancellationToken) -> Result<Scan> {
        let store = &self.0.store;
        store.scan(scan).await?;
        if let Some(&(scan, ruleset)) = store.scans_of_later_rulesets().await?.iter().find(|(id, _)| *id == scan) {
            return Err(StoreError::OtherRuleset { scan, ruleset });
        }
        let done = stop.child_token();
        let watch = async {
            let mut last_heard = Instant::now();
            while !done.is_cancelled() {
                match store.scan_state(scan).await {
                    Ok(state) if state.is_active() => last_heard = Instant::now(),
                    Ok(_) => break,
                    Err(error) if last_heard.elapsed() > PATIENCE => return Err(error),
                    Err(_) => {}
                }
                sleep(POLL).await;
            }
            done.cancel();
            Ok(())
        };
        tokio::try_join!(self.work(Some(scan), &done), async {
            done.run_until_cancelled(watch).await.unwrap_or(Ok(()))
        })?;
        store.scan(scan).await
    }

    async fn work(&self, only: Option<i32>, stop: &CancellationToken) -> Result<()> {
        let store = &self.0.store;
        let lease = OnceCell::new();
        let mut failures = 0;
        loop {
            let began = Instant::now();
            let work = async {
                self.work_until_error(lease.get_or_try_init(|| store.new_lease(self.0.lease)).await?, only).await
            };
            let Some(Err(error)) = stop.run_until_cancelled(work).await else { break };
            failures = if began.elapsed() > 60 * HEARTBEAT { 0 } else { (failures + 1).min(4) };
            tracing::warn!(%error, "work was interrupted; unfinished batches will be done again");
            metrics::counter!("skillcensus_worker_interruptions_total").increment(1);
            stop.run_until_cancelled(sleep(POLL * (1 << failures))).await;
        }
        if let Some(lease) = lease.get()
            && !matches!(timeout(5 * HEARTBEAT, store.release_jobs(lease)).await, Ok(Ok(())))
        {
            tracing::warn!("could not give back unfinished batches; they pass on when the lease runs out");
        }
        Ok(())
    }

    /// Runs until the database fails us. Dropping it abandons all work in flight, none of which has been stored.
    async fn work_until_error(&self, lease: &WorkerLease, only: Option<i32>) -> Result<Infallible> {
        // The jobs that this worker held before an error are free for anyone now.
        self.0.store.release_jobs(lease).await?;
        self.beat(lease).await?;
        let heartbeat = async {
            loop {
                sleep(HEARTBEAT.min(self.0.lease / 4)).await;
                self.beat(lease).await?;
                self.0.liveness.beat();
            }
        };
        tokio::select! {
            failed = heartbeat => failed,
            failed = self.take_batches(lease, only) => failed,
            failed = self.advance_scans(only) => failed,
            failed = self.restart_outdated_scans(), if only.is_none() => failed,
            failed = self.watch_idle_scans(), if only.is_none() => failed,
            failed = checks::take_checks(&self.0, lease), if only.is_none() => failed,
        }
    }

    async fn beat(&self, lease: &WorkerLease) -> Result<()> {
        let WorkerState { store, net, .. } = &*self.0;
        let workers = store.heartbeat(lease).await?;
        net.set_fleet_size(workers);
        net.adopt_slowdowns(store.exchange_slowdowns(&net.take_new_slowdowns()).await?);
        if net.options().public_url.is_some()
            && let Some(current) = store.signing_keys().await?.into_iter().find(|key| key.is_current)
        {
            net.set_signing_key(current.key);
        }
        self.0.renew_exclusions().await?;
        metrics::gauge!("skillcensus_workers").set(workers as f64);
        Ok(())
    }

    /// Takes a batch as soon as every target of the last one is under way. Any later, and a stalled host would hold up
    /// the worker. Any sooner, and the batch would wait here while another worker could be doing it.
    async fn take_batches(&self, lease: &WorkerLease, only: Option<i32>) -> Result<Infallible> {
        let mut running = JoinSet::new();
        loop {
            if self.0.has_local_fault.load(Ordering::Relaxed) {
                while self.0.net.check_resolver().await.is_err() {
                    sleep(5 * HEARTBEAT).await;
                }
                self.0.has_local_fault.store(false, Ordering::Relaxed);
            }
            let (has_room, room) = oneshot::channel();
            let claimed = self.0.store.claim_batch(lease, only).await?;
            let is_idle = claimed.is_none();
            if let Some(batch) = claimed {
                // An exclusion that was lifted since the last heartbeat would otherwise withhold its site again.
                self.0.renew_exclusions().await?;
                running.spawn(batch::run(self.0.clone(), batch, has_room));
            }
            let ready = async { if is_idle { sleep(POLL).await } else { drop(room.await) } };
            tokio::pin!(ready);
            loop {
                tokio::select! {
                    biased;
                    Some(ended) = running.join_next() => {
                        joined(ended)?;
                        if running.is_empty() {
                            self.0.batch_ended.notify_one();
                        }
                    }
                    () = &mut ready => break,
                }
            }
        }
    }

    async fn advance_scans(&self, only: Option<i32>) -> Result<Infallible> {
        let WorkerState { store, net, concurrency, .. } = &*self.0;
        loop {
            for scan in store.scans_to_advance(only).await? {
                let room = Capacity::of_fleet(net.fleet_size(), *concurrency, net.options().ip_rate);
                match store.advance_scan(scan, room).await {
                    Err(error) if error.is_bad_data() || error.is_out_of_room() => {
                        store.pause_scan(scan, &error.to_string()).await?
                    }
                    outcome => outcome?,
                }
            }
            let _ = timeout(HEARTBEAT, self.0.batch_ended.notified()).await;
        }
    }

    async fn restart_outdated_scans(&self) -> Result<Infallible> {
        loop {
            self.0.store.restart_outdated_scans().await?;
            sleep(Duration::from_secs(60)).await;
        }
    }

    /// Tries paused scans again when they are due, and says once why it leaves a scan of a later ruleset alone.
    async fn watch_idle_scans(&self) -> Result<Infallible> {
        let WorkerState { store, net, .. } = &*self.0;
        let mut refused = Vec::new();
        loop {
            let foreign = store.scans_of_later_rulesets().await?;
            for &(scan, ruleset) in foreign.iter().filter(|scan| !refused.contains(*scan)) {
                tracing::warn!("refusing a scan: {}", StoreError::OtherRuleset { scan, ruleset });
            }
            refused = foreign;
            let due = store.scans_to_retry().await?;
            if !due.is_empty() && net.check_resolver().await.is_ok() {
                for scan in due {
                    tracing::info!(scan, "trying a paused scan again");
                    store.retry_scan(scan).await?;
                }
            }
            sleep(2 * HEARTBEAT).await;
        }
    }
}
