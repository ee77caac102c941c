//! The census's state, polled on a connection of its own so that it never competes with pages or a worker's heartbeat.

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use metrics_exporter_prometheus::PrometheusBuilder;
use skillcensus_crawler::scan::liveness::Liveness;
use skillcensus_crawler::store::queue::ScanState;
use skillcensus_crawler::store::read::{ListHealth, Reader};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::problem::{Problem, Result};

const POLL: Duration = Duration::from_secs(2);
const QUERY_TIMEOUT: Duration = Duration::from_secs(5);
/// Work that is younger than this may be waiting for a worker that is just starting.
const WORKERS_START_WITHIN: Duration = Duration::from_secs(20);

pub(crate) struct Monitor {
    read: Reader,
    status: watch::Sender<CensusStatus>,
}

/// While the database is down, the rest stays as it was last read, so that alerts on it can still fire.
#[derive(Default)]
struct CensusStatus {
    is_database_up: bool,
    is_work_stranded: bool,
    last_backup: Option<DateTime<Utc>>,
    lists: Vec<ListHealth>,
}

impl Monitor {
    pub(crate) async fn start(read: &Reader) -> Arc<Self> {
        let monitor = Self { read: read.on_own_connection(), status: watch::Sender::default() };
        monitor.poll().await;
        Arc::new(monitor)
    }

    pub(crate) async fn run(&self) {
        loop {
            sleep(POLL).await;
            self.poll().await;
        }
    }

    async fn poll(&self) {
        let query = async {
            let is_work_stranded = self.read.is_work_stranded(WORKERS_START_WITHIN).await.ok()?;
            let lists = self.read.schedule_health().await.ok()?;
            Some(CensusStatus {
                is_database_up: true,
                is_work_stranded,
                last_backup: self.read.last_backup().await.ok()?,
                lists,
            })
        };
        match timeout(QUERY_TIMEOUT, query).await.ok().flatten() {
            Some(status) => drop(self.status.send_replace(status)),
            None => self.status.send_modify(|status| status.is_database_up = false),
        }
    }

    pub(super) fn health(&self, probes: &[Liveness]) -> Result<&'static str> {
        let status = self.status.borrow();
        match probes.iter().find(|probe| probe.has_stopped()) {
            _ if !status.is_database_up => Err(Problem::unavailable("The database is not answering.")),
            Some(probe) => Err(Problem::unavailable(&format!("The {} has stopped working.", probe.name))),
            None if status.is_work_stranded => Err(Problem::unavailable("Work is waiting, and no worker is running.")),
            None => Ok("ok\n"),
        }
    }

    /// These gauges get a new recorder each time, so that a list that leaves the schedule leaves them too.
    pub(super) fn metrics(&self) -> String {
        let (status, recorder) = (self.status.borrow(), PrometheusBuilder::new().build_recorder());
        metrics::with_local_recorder(&recorder, || {
            metrics::gauge!("skillcensus_database_up").set(u8::from(status.is_database_up));
            metrics::gauge!("skillcensus_work_stranded").set(u8::from(status.is_work_stranded));
            metrics::gauge!("skillcensus_last_backup_timestamp_seconds")
                .set(status.last_backup.map_or(0, |time| time.timestamp()) as f64);
            status.lists.iter().for_each(record_list);
        });
        recorder.handle().render()
    }
}

fn record_list(list: &ListHealth) {
    let gauge = |name: &'static str| metrics::gauge!(name, "list" => list.name.clone());
    gauge("skillcensus_list_last_success_timestamp_seconds")
        .set(list.last_success.map_or(0, |time| time.timestamp()) as f64);
    gauge("skillcensus_list_scheduled_since_timestamp_seconds").set(list.scheduled_since.timestamp() as f64);
    gauge("skillcensus_list_refresh_failing").set(u8::from(list.is_refresh_failing));
    for &state in ScanState::ALL {
        metrics::gauge!("skillcensus_list_scan_state", "list" => list.name.clone(), "state" => state.as_str())
            .set(u8::from(list.state == Some(state)));
    }
}
