//! The database, in folders by what is done to it. docs/schema.sql has the schema, and the reasons for its shape.
//!
//! A statement is one string literal, or a `format!` of constants, so that `tests` can find and prepare every one.
//! `LIMIT 1` or `OFFSET 0` in a subquery keeps a join a look-up by key: left to itself, the planner may read a whole
//! table of a million rows, above all just after an import, when it knows no table's size. Whatever reads `results`
//! names the scan, or else it would search every partition. It also orders the rows that it limits, since PostgreSQL
//! before 17 plans any other read of a partition as if all of it were wanted.

mod backups;
pub mod delete;
mod history;
pub mod lists;
pub mod opt_outs;
pub mod queue;
pub mod read;
#[cfg(test)]
mod schema_tests;
pub mod signing_keys;
pub mod summaries;
#[cfg(test)]
mod tests;
mod upgrade;
pub(crate) mod write;

use std::time::Duration;

use skillcensus_verify::rules::RULESET;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, PgPool, PgTransaction};

const CONNECTIONS: u32 = 10;
/// None of our queries gains from being compiled. Keep-alives free the locks of a machine that vanished.
const SESSION: &str =
    "SET jit = off; SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3";

/// Our advisory locks. A transaction takes those that it needs in this order, and before it locks any scan's row.
#[derive(Clone, Copy)]
enum Lock {
    Install = 0x5c11_0001,
    Schedule = 0x5c11_0004,
    KeyRotation = 0x5c11_0020,
    /// Two imports that add the same targets in different orders would deadlock.
    Import = 0x5c11_0005,
    /// For whatever changes which scans count, or a finished scan's rows.
    History = 0x5c11_0003,
    /// Writers of results share it. Deleting and excluding take it alone, and so never meet half a result.
    Content = 0x5c11_0002,
}

impl Lock {
    /// Waits for the lock, and holds it until the transaction ends.
    async fn take(self, db: &mut PgConnection) -> Result<()> {
        sqlx::query("SELECT pg_advisory_xact_lock($1)").bind(self as i64).execute(db).await?;
        Ok(())
    }

    async fn share(self, db: &mut PgConnection) -> Result<()> {
        sqlx::query("SELECT pg_advisory_xact_lock_shared($1)").bind(self as i64).execute(db).await?;
        Ok(())
    }

    /// For a transaction that deletes reports, evidence, snapshots or bodies.
    async fn take_for_deletion(db: &mut PgConnection) -> Result<()> {
        Self::History.take(db).await?;
        Self::Content.take(db).await
    }
}

#[derive(Debug, thiserror::Error)]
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
    #[error("scan {0} of that list is unfinished; wait for it, or run `skillcensus cancel {0}`")]
    ListBeingScanned(i32),
    #[error("that list has scans ({0}), which would be deleted with it; add --with-scans if that is meant")]
    ListHasScans(usize),
    #[error(
        "this server faces the public, but these lists were not declared public: {}. For each, run \
         `skillcensus lists --public NAME` if anyone may see it, or else `skillcensus lists --delete NAME --with-scans`",
        .0.join(", ")
    )]
    PrivateLists(Vec<String>),
    #[error(
        "this census has faced the public, so anyone could read that list. Add --public if they may, or keep it in another census"
    )]
    CensusIsPublic,
    #[error(
        "the download lacks {removed} of the list's {before} members, and has {after}. If that is right, import it by hand"
    )]
    ImplausibleRefresh { before: i32, after: i32, removed: i32 },
    #[error(
        "scan {scan} was begun under ruleset {ruleset}, but this version of skillcensus judges by ruleset {RULESET}, \
         and one scan must not mix them. Upgrade this program, or run `skillcensus cancel {scan}`"
    )]
    OtherRuleset { scan: i32, ruleset: i32 },
}

impl StoreError {
    /// Whether the server gave an error code that starts with one of these.
    fn has_code(&self, starts: &[&str]) -> bool {
        let Self::Database(sqlx::Error::Database(error)) = self else { return false };
        error.code().is_some_and(|code| starts.iter().any(|start| code.starts_with(start)))
    }

    /// Whether the server's disk or memory is full, which only its operator can mend.
    pub(crate) fn is_out_of_room(&self) -> bool {
        self.has_code(&["53100", "53200"])
    }

    /// Whether the data is at fault rather than the server, so that trying again will not help.
    pub(crate) fn is_bad_data(&self) -> bool {
        // Data exceptions, broken constraints and exceeded limits.
        self.has_code(&["22", "23", "54"])
            || matches!(
                self,
                Self::Database(sqlx::Error::Encode(_) | sqlx::Error::ColumnDecode { .. }) | Self::Unreadable(_)
            )
    }

    /// Whether the database could not be reached, as opposed to refusing what was asked.
    pub fn is_outage(&self) -> bool {
        // Class 57: shutting down, starting up, or interrupted by an operator.
        self.has_code(&["57"])
            || matches!(self, Self::Database(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed))
    }

    fn is_lock_timeout(&self) -> bool {
        self.has_code(&["55P03"])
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

impl From<skillcensus_verify::model::UnknownWord> for StoreError {
    fn from(error: skillcensus_verify::model::UnknownWord) -> Self {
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
        let options = url.parse::<PgConnectOptions>()?.disable_statement_logging();
        // PgBouncer refuses this start-up parameter, and every PostgreSQL that we support is exact without it.
        let options = options.extra_float_digits(None);
        // A pool would retry a refused connection until its deadline, and then report only that it timed out.
        let mut first = PgConnection::connect_with(&options).await?;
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
        store.upgrade().await?;
        first.close().await?;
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

/// One field of each row, to bind as an array for `unnest`.
fn column<'a, Row, Field>(rows: &'a [Row], field: impl FnMut(&'a Row) -> Field) -> Vec<Field> {
    rows.iter().map(field).collect()
}

/// How many of the first `sizes` fit within `limit` together. At least one, so that a huge item cannot stall the work.
fn count_that_fit(sizes: impl Iterator<Item = usize>, limit: usize) -> usize {
    sizes.scan(limit, |room, size| room.checked_sub(size).map(|left| *room = left)).count().max(1)
}
