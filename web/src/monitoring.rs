//! Health and metrics, for the operator's tools. Neither is rate-limited.

use std::sync::LazyLock;
use std::time::Duration;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::app::App;
use crate::http::DURATION_METRIC;
use crate::problem::{Problem, Result};

const PATIENCE: Duration = Duration::from_secs(5);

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
    let server = axum::serve(listener, Router::new().route("/metrics", get(render)));
    stop.run_until_cancelled(server.into_future()).await.unwrap_or(Ok(()))
}

pub(crate) fn routes() -> Router<App> {
    record_metrics();
    Router::new().route("/healthz", get(health)).route("/metrics", get(render))
}

async fn health(app: App) -> Result<&'static str> {
    match tokio::time::timeout(PATIENCE, app.read.ping()).await {
        Ok(Ok(())) => Ok("ok\n"),
        _ => Err(Problem::unavailable("The database is not answering.")),
    }
}

async fn render() -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], METRICS.render())
}
