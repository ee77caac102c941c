//! Health and metrics, for the operator's tools. They are not rate-limited, and no request to them reaches the database.

mod recorder;
mod status;

use std::sync::Arc;

use axum::Router;
use axum::http::header::{CONTENT_TYPE, HeaderName};
use axum::routing::get;
pub use recorder::record_metrics;
use skillcensus_crawler::scan::liveness::Liveness;
pub(crate) use status::Monitor;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

const EXPOSITION_FORMAT: [(HeaderName, &str); 1] = [(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")];

/// Answers `/metrics` alone until `stop` is cancelled, for a process with no dashboard.
pub async fn serve_metrics(listener: TcpListener, stop: CancellationToken) -> std::io::Result<()> {
    let routes = Router::new().route("/metrics", get(async || (EXPOSITION_FORMAT, recorder::render())));
    stop.run_until_cancelled(axum::serve(listener, routes).into_future()).await.unwrap_or(Ok(()))
}

pub(crate) fn health_route(monitor: &Arc<Monitor>, probes: &[Liveness]) -> Router {
    let (monitor, probes) = (monitor.clone(), probes.to_vec());
    Router::new().route("/healthz", get(async move || monitor.health(&probes)))
}

pub(crate) fn metrics_route(monitor: &Arc<Monitor>) -> Router {
    let monitor = monitor.clone();
    Router::new().route("/metrics", get(async move || (EXPOSITION_FORMAT, recorder::render() + &monitor.metrics())))
}
