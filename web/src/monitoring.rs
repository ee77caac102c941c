//! Health and metrics, for the operator's tools. Neither is rate-limited.

use std::sync::LazyLock;
use std::time::Duration;

use axum::Router;
use axum::http::header::{CONTENT_TYPE, HeaderName};
use axum::response::IntoResponse;
use axum::routing::get;
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};
use skillcensus_crawler::store::queue::ScanState;
use skillcensus_crawler::store::read::ListHealth;
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::app::App;
use crate::http::DURATION_METRIC;
use crate::problem::{Problem, Result};

const PATIENCE: Duration = Duration::from_secs(5);
/// Work that is younger than this may be waiting for a worker that is just starting.
const WORKERS_START_WITHIN: Duration = Duration::from_secs(20);
const EXPOSITION_FORMAT: [(HeaderName, &str); 1] = [(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")];

static METRICS: LazyLock<PrometheusHandle> = LazyLock::new(|| {
    let seconds = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0];
    let builder = PrometheusBuilder::new().set_buckets_for_metric(Matcher::Full(DURATION_METRIC.into()), &seconds);
    let recorder = builder.expect("the buckets are not empty").build_recorder();
    let handle = recorder.handle();
    if metrics::set_global_recorder(recorder).is_err() {
        tracing::warn!("another metrics recorder is installed, so /metrics will be empty");
    }
    metrics::gauge!("skillcensus_build_info", "version" => env!("CARGO_PKG_VERSION")).set(1);
    // Samples pile up until they are read, and /metrics might never be asked for, so this thread drains them.
    let upkeep = handle.clone();
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(Duration::from_secs(10));
            upkeep.run_upkeep();
        }
    });
    handle
});

/// Starts keeping this process's metrics. Whatever is counted before the first call is lost.
pub fn record_metrics() {
    LazyLock::force(&METRICS);
}

/// Answers `/metrics` alone until `stop` is cancelled, for a process with no dashboard.
pub async fn serve_metrics(listener: TcpListener, stop: CancellationToken) -> std::io::Result<()> {
    record_metrics();
    let server = axum::serve(listener, Router::new().route("/metrics", get(process_metrics)));
    stop.run_until_cancelled(server.into_future()).await.unwrap_or(Ok(()))
}

pub(crate) fn routes() -> Router<App> {
    record_metrics();
    Router::new().route("/healthz", get(health)).route("/metrics", get(all_metrics))
}

async fn health(app: App) -> Result<&'static str> {
    let Ok(Ok(is_stranded)) = timeout(PATIENCE, app.read.is_work_stranded(WORKERS_START_WITHIN)).await else {
        return Err(Problem::unavailable("The database is not answering."));
    };
    match app.settings.liveness_probes.iter().find(|liveness| liveness.has_stopped()) {
        Some(liveness) => Err(Problem::unavailable(&format!("The {} has stopped working.", liveness.name()))),
        None if is_stranded => Err(Problem::unavailable("Work is waiting, and no worker is running.")),
        None => Ok("ok\n"),
    }
}

async fn process_metrics() -> impl IntoResponse {
    (EXPOSITION_FORMAT, METRICS.render())
}

/// Without the database, the process's own metrics are still given.
async fn all_metrics(app: App) -> impl IntoResponse {
    let lists = timeout(PATIENCE, app.read.schedule_health()).await.ok().and_then(|lists| lists.ok());
    (EXPOSITION_FORMAT, METRICS.render() + &list_metrics(&lists.unwrap_or_default()))
}

/// They get a recorder of their own for each request, so that a list that leaves the schedule leaves them too.
fn list_metrics(lists: &[ListHealth]) -> String {
    let recorder = PrometheusBuilder::new().build_recorder();
    metrics::with_local_recorder(&recorder, || {
        for list in lists {
            let last_success = list.last_success.map_or(0, |time| time.timestamp());
            for (name, seconds) in [
                ("skillcensus_list_last_success_timestamp_seconds", last_success),
                ("skillcensus_list_scheduled_since_timestamp_seconds", list.scheduled_since.timestamp()),
            ] {
                metrics::gauge!(name, "list" => list.name.clone()).set(seconds as f64);
            }
            for &state in ScanState::ALL {
                let gauge = metrics::gauge!("skillcensus_list_scan_state", "list" => list.name.clone(), "state" => state.as_str());
                gauge.set(u8::from(list.state == Some(state)));
            }
        }
    });
    recorder.handle().render()
}
