//! Which database a command uses.

use std::path::PathBuf;

use anyhow::Context;
use skillcensus_crawler::postgres;
use skillcensus_crawler::postgres::Cluster;
use skillcensus_crawler::store::Store;

#[derive(Clone, clap::Args)]
pub(crate) struct DatabaseArgs {
    /// A PostgreSQL server to use in place of the private one; also read from SKILLCENSUS_DATABASE_URL
    #[arg(
        long,
        env = "DATABASE_URL",
        hide_env_values = true,
        value_name = "URL",
        global = true,
        help_heading = "Database"
    )]
    database_url: Option<String>,
    /// Where the private PostgreSQL keeps its data [default: skillcensus in the user's data folder]
    #[arg(long, env = "SKILLCENSUS_DATA_DIR", value_name = "DIR", global = true, help_heading = "Database")]
    data_dir: Option<PathBuf>,
    /// The folder of initdb and pg_ctl [default: looked for, else downloaded]
    #[arg(long, env = "SKILLCENSUS_POSTGRES_BIN", value_name = "DIR", global = true, help_heading = "Database")]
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

    /// The connection URL. It starts the private server if that is the one to use.
    pub(crate) async fn url(&self) -> anyhow::Result<String> {
        if let Some(url) = self.given_url() {
            return Ok(url);
        }
        let cluster = self.cluster()?;
        tokio::task::spawn_blocking(move || cluster.start()).await?.context("cannot start the private database")
    }

    pub(crate) async fn store(&self) -> anyhow::Result<Store> {
        Store::connect(&self.url().await?).await.context("cannot open the database")
    }
}
