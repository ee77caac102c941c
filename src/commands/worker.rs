use std::process::ExitCode;

use crate::options::database::DatabaseArgs;
use crate::options::fetch::FetchArgs;
use crate::options::work::WorkArgs;
use crate::signals::stop_on_signal;

/// Work on queued scans and checks until stopped
#[derive(clap::Args)]
#[command(after_help = "Any number may run, on any machines. They divide the rate limits among them.

Example:
  DATABASE_URL=postgres://census@db.example.org/census skillcensus worker --log-format json")]
pub(crate) struct Args {
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    fetch: FetchArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let net = self.fetch.net()?;
        let store = self.database.store().await?;
        let stop = stop_on_signal();
        tracing::info!(concurrency = self.fetch.concurrency, "worker started");
        self.work.worker(&store, &net, &self.fetch).run(stop).await?;
        tracing::info!("worker stopped");
        Ok(ExitCode::SUCCESS)
    }
}
