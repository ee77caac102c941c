use crate::census::options::database::DatabaseArgs;
use crate::census::options::metrics::MetricsArgs;
use crate::census::options::work::WorkArgs;
use crate::census::signals::stop_on_signal;
use crate::options::fetch::FetchArgs;

/// Work on queued scans and checks until stopped
#[derive(clap::Args)]
#[command(after_help = "Any number may run, on any machines. They divide the rate limits among them.

Example:
  DATABASE_URL=postgres://census@db.example.org/census skillcensus worker --log-format json")]
pub(crate) struct Args {
    #[command(flatten)]
    metrics: MetricsArgs,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    fetch: FetchArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let net = self.fetch.net()?;
        let store = self.database.store().await?;
        let stop = stop_on_signal();
        if let Some(listener) = self.metrics.listener().await? {
            tokio::spawn(skillcensus_web::serve_metrics(listener, stop.clone()));
        }
        tracing::info!(concurrency = self.fetch.concurrency, "worker started");
        self.database.supervising(self.work.worker(&store, &net, &self.fetch).run(stop)).await??;
        tracing::info!("worker stopped");
        Ok(())
    }
}
