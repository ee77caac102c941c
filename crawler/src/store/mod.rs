//! All SQL. migrations/ has the schema, and the reasons for its shape.

mod batches;
mod changes;
mod checks;
mod evidence;
mod exclusions;
mod export;
mod facets;
mod figures;
mod history;
pub mod launcher;
mod lists;
mod queue;
pub mod read;
mod reports;
mod results;
mod rounds;
mod scans;
mod schedule;
mod totals;
mod words;

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{Executor, PgPool, PgTransaction};

pub(crate) use batches::{Batch, Pending};
pub(crate) use checks::Check;
pub use evidence::Pruned;
pub use exclusions::{Excluded, Exclusion, ExclusionError};
pub(crate) use export::ExportedResult;
pub use facets::{Band, Facet, Stage};
pub(crate) use lists::NewEdition;
pub use lists::StoredList;
pub(crate) use queue::Seat;
pub(crate) use reports::Packed;
use reports::read_report;
pub(crate) use results::{Harvest, Verdict, Wait};
pub use scans::{ScanProgress, ScanSpec, Started};
pub use schedule::ScheduledList;
pub use totals::{Funnel, McpTotals, Panel, Rate, SkillTotals, Slice, Totals};
pub use words::{ChangeKind, ScanState, Stratum};

use crate::model::{Sha256, Target};

const CONNECTIONS: u32 = 10;
/// Compiling a query costs more than any of ours gains by it. Keep-alives free the locks of a machine that vanished.
const SESSION: &str =
    "SET jit = off; SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3";

/// The keys of our advisory locks.
enum Lock {
    Install = 0x5c11_0001,
    Bodies,
    History,
    Schedule,
    /// Two imports that add the same targets in different orders would deadlock.
    Import,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    #[error("database: {0}")]
    Database(sqlx::Error),
    #[error("the database's schema could not be brought up to date: {0}")]
    Migration(sqlx::migrate::MigrateError),
    #[error("job queue: {0}")]
    Queue(String),
    #[error("stored data could not be read: {0}")]
    Unreadable(String),
    #[error("there is no list named {0:?}; `skillcensus lists` shows those that are stored")]
    NoSuchList(String),
    #[error("there is no scan {0}; `skillcensus scans` shows those that are stored")]
    NoSuchScan(i32),
}

impl StoreError {
    /// Whether the data is at fault rather than the server, so that trying again will not help.
    pub(crate) fn is_bad_data(&self) -> bool {
        match self {
            // Data exceptions, broken constraints and exceeded limits.
            Self::Database(sqlx::Error::Database(error)) => {
                error.code().is_some_and(|code| matches!(code.get(..2), Some("22" | "23" | "54")))
            }
            Self::Database(sqlx::Error::Encode(_) | sqlx::Error::ColumnDecode { .. }) | Self::Unreadable(_) => true,
            _ => false,
        }
    }
}

// sqlx's messages already hold their causes, so these are not chained as sources as well.
impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl From<crate::model::UnknownWord> for StoreError {
    fn from(error: crate::model::UnknownWord) -> Self {
        Self::Unreadable(error.to_string())
    }
}

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// The census's database. Clones share one pool.
#[derive(Clone, Debug)]
pub struct Store {
    pool: PgPool,
}

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn connect(url: &str) -> Result<Self> {
        let options = url.parse::<PgConnectOptions>()?;
        let options = sqlx::ConnectOptions::disable_statement_logging(options);
        // A pool would retry a refused connection until its deadline, and then report only that it timed out.
        let mut first = <sqlx::PgConnection as sqlx::Connection>::connect_with(&options).await?;
        sqlx::migrate!("../migrations").run_direct(None, &mut first, false).await.map_err(StoreError::Migration)?;
        let pool = PgPoolOptions::new()
            .max_connections(CONNECTIONS)
            .acquire_timeout(Duration::from_secs(30))
            .after_connect(|connection, _| Box::pin(async { connection.execute(SESSION).await.map(drop) }))
            .connect_lazy_with(options);
        let store = Self { pool };
        // The lock lasts as long as the connection, so that one process at a time installs the queue.
        sqlx::query("SELECT pg_advisory_lock($1)").bind(Lock::Install as i64).execute(&mut first).await?;
        store.install_queue().await?;
        sqlx::Connection::close(first).await?;
        Ok(store)
    }

    /// A transaction that the server ends if we freeze inside it, so that its locks cannot hold up the other workers.
    async fn begin_brief(&self) -> Result<PgTransaction<'static>> {
        Ok(self.pool.begin_with("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '60s'").await?)
    }

    /// Whether this database holds a demonstration's data.
    pub async fn is_simulated(&self) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT FROM marks WHERE key = 'simulated')";
        Ok(sqlx::query_scalar(query).fetch_one(&self.pool).await?)
    }
}

/// Where a target lies among a list's members. All hosts of one registrable domain lie together, and so share a batch.
pub fn shard(target: &Target) -> i32 {
    let [a, b, c, d, ..] = *Sha256::of(target.registrable_domain()).as_bytes();
    i32::from_be_bytes([a & 0x7f, b, c, d])
}

/// One field of each row, to bind as an array for `unnest`.
fn column<'a, Row, Field>(rows: &'a [Row], field: impl FnMut(&'a Row) -> Field) -> Vec<Field> {
    rows.iter().map(field).collect()
}
