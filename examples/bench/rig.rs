//! The binary under test, with a database of its own.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};
use skillcensus_crawler::postgres::{ClusterState, ScratchServer};
use skillcensus_crawler::store::Store;
use sqlx::{AssertSqlSafe, PgPool};
use tempfile::TempDir;

use crate::process::Cost;
use crate::{process, web};

pub(crate) const LIST: &str = "bench";

pub(crate) struct Rig {
    binary: PathBuf,
    scan_flags: Vec<String>,
    pub(crate) pool: PgPool,
    /// The database runs with the same settings as the private one, including `fsync`.
    server: ScratchServer,
    folder: TempDir,
}

impl Rig {
    pub(crate) async fn start(binary: Option<PathBuf>, scan_flags: &[String]) -> Result<Self> {
        let beside_examples = std::env::current_exe()?.ancestors().nth(2).map(|folder| folder.join("skillcensus"));
        let binary = binary.or(beside_examples).context("give --binary")?;
        let server = ScratchServer::start_durable()?;
        // The schema is created now, so that no measurement includes it.
        Store::connect(server.url()).await?;
        let pool = PgPool::connect(server.url()).await?;
        Ok(Self { binary, scan_flags: scan_flags.to_vec(), pool, server, folder: tempfile::tempdir()? })
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.env_clear().env("DATABASE_URL", self.server.url()).args(args);
        command
    }

    pub(crate) fn scan(&self, web_flags: Vec<String>, channels: &str) -> Command {
        let mut command = self.command(&["scan", "--list", LIST, "--channels", channels]);
        // The yardstick asks only the root. A flag among `scan_flags` overrides these.
        command.env("SKILLCENSUS_SUBDOMAINS", "none").env("SKILLCENSUS_PATHS", "none");
        command.args(web_flags).args(&self.scan_flags);
        command
    }

    /// Imports the hosts with these numbers, which are also their ranks.
    pub(crate) fn import(&self, numbers: impl IntoIterator<Item = u32>) -> Result<Cost> {
        let path = self.folder.path().join("list.csv");
        let mut file = BufWriter::new(File::create(&path)?);
        numbers.into_iter().try_for_each(|number| writeln!(file, "{number},{}", web::host(number)))?;
        file.flush()?;
        process::run(self.command(&["import", "--public", "--list", LIST]).arg(path))
    }

    pub(crate) async fn execute(&self, sql: &str) -> Result<()> {
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&self.pool).await?;
        Ok(())
    }

    pub(crate) async fn number(&self, sql: &'static str) -> Result<i64> {
        Ok(sqlx::query_scalar(sql).fetch_one(&self.pool).await?)
    }

    /// All of PostgreSQL's CPU time so far, including that of writing out what it still held in memory.
    pub(crate) async fn database_cpu_seconds(&self) -> Result<f64> {
        self.execute("CHECKPOINT").await?;
        let ClusterState::Running { pid, .. } = self.server.cluster().state()? else { bail!("PostgreSQL has stopped") };
        process::family_cpu_seconds(pid)
    }
}
