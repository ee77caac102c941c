//! Which database a command uses.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use skillcensus_crawler::postgres;
use skillcensus_crawler::postgres::{Cluster, ClusterState};
use skillcensus_crawler::store::Store;

use crate::terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "Database")]
pub(crate) struct DatabaseArgs {
    /// A PostgreSQL server to use in place of the private one; also read from SKILLCENSUS_DATABASE_URL
    #[arg(long, env = "DATABASE_URL", hide_env_values = true, value_name = "URL", global = true)]
    database_url: Option<String>,
    /// Where the private PostgreSQL keeps its data [default: skillcensus in the user's data folder]
    #[arg(long, env = "SKILLCENSUS_DATA_DIR", value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
    /// The folder of initdb and pg_ctl [default: looked for, else downloaded]
    #[arg(long, env = "SKILLCENSUS_POSTGRES_BIN", value_name = "DIR", global = true)]
    postgres_bin: Option<PathBuf>,
}

impl DatabaseArgs {
    /// The URL of a server that the user brought.
    pub(crate) fn given_url(&self) -> Option<String> {
        let urls = [self.database_url.clone(), std::env::var("SKILLCENSUS_DATABASE_URL").ok()];
        urls.into_iter().flatten().find(|url| !url.is_empty())
    }

    pub(crate) fn cluster(&self) -> anyhow::Result<Cluster> {
        let data_dir = self.data_dir.clone().map_or_else(postgres::default_data_dir, Ok)?;
        Ok(Cluster::new(&data_dir, self.postgres_bin.as_deref())?)
    }

    /// The connection URL. It starts the private server if that is the one to use, but never creates it: under the wrong
    /// account, an opt-out or a backup would then succeed on an empty census.
    pub(crate) async fn url(&self) -> anyhow::Result<String> {
        if let Some(url) = self.given_url() {
            return Ok(url);
        }
        let cluster = self.cluster()?;
        ensure!(
            cluster.state()? != ClusterState::NotCreated,
            "there is no census in {}, and DATABASE_URL is not set. Run this as the user who runs the census, or set \
             DATABASE_URL or SKILLCENSUS_DATA_DIR. `import`, `serve` and `db create` make a new one",
            cluster.folder().display()
        );
        start(cluster).await
    }

    /// Creates the private database if that is the one to use, and does not exist yet.
    pub(crate) async fn create(&self) -> anyhow::Result<&Self> {
        if self.given_url().is_none() && self.cluster()?.state()? == ClusterState::NotCreated {
            start(self.cluster()?).await?;
            eprintln!("Created a new census in {}", terminal::plain(&self.cluster()?.folder().to_string_lossy()));
        }
        Ok(self)
    }

    pub(crate) async fn store(&self) -> anyhow::Result<Store> {
        Store::connect(&self.url().await?).await.context("cannot open the database")
    }

    /// Runs `work`, and meanwhile restarts the private server whenever it dies. Fails if `db stop` shuts it down.
    pub(crate) async fn supervising<T>(&self, work: impl Future<Output = T>) -> anyhow::Result<T> {
        let supervise = async {
            let cluster = self.cluster()?;
            loop {
                tokio::time::sleep(Duration::from_secs(1)).await;
                if cluster.state()? != ClusterState::Stopped {
                    continue;
                }
                if cluster.was_stopped() {
                    bail!("the private database was shut down by `skillcensus db stop`");
                }
                tracing::error!("the private database has died; starting it again");
                if let Err(error) = start(cluster.clone()).await {
                    tracing::error!("{error:#}");
                    tokio::time::sleep(Duration::from_secs(10)).await;
                }
            }
        };
        tokio::select! {
            outcome = work => Ok(outcome),
            failed = supervise, if self.given_url().is_none() => failed,
        }
    }
}

async fn start(cluster: Cluster) -> anyhow::Result<String> {
    tokio::task::spawn_blocking(move || cluster.start()).await?.context("cannot start the private database")
}
