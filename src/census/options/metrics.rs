//! Where a long-running command gives its metrics.

use std::net::SocketAddr;

use anyhow::Context;
use tokio::net::TcpListener;

#[derive(clap::Args)]
pub(crate) struct MetricsArgs {
    /// Give Prometheus metrics at /metrics on this address. A server that faces the public gives them nowhere else
    #[arg(long, env = "SKILLCENSUS_METRICS_LISTEN", value_name = "IP:PORT")]
    metrics_listen: Option<SocketAddr>,
}

impl MetricsArgs {
    pub(crate) async fn listener(&self) -> anyhow::Result<Option<TcpListener>> {
        let Some(address) = self.metrics_listen else { return Ok(None) };
        skillcensus_web::record_metrics();
        let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
        tracing::info!(address = %listener.local_addr()?, "serving metrics");
        Ok(Some(listener))
    }
}
