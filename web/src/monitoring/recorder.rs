//! This process's own counters.

use std::sync::LazyLock;
use std::time::Duration;

use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};

use crate::http::DURATION_METRIC;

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

/// Starts recording this process's metrics. Whatever is counted before the first call is lost.
pub fn record_metrics() {
    LazyLock::force(&METRICS);
}

pub(super) fn render() -> String {
    METRICS.render()
}
