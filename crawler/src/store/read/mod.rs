//! What the dashboard and the API read.
//!
//! Two rules hold for every query here. Its cost does not grow with the length of a list or the depth of a page, and
//! it reads the `visible_*` views, which leave out the targets that have opted out. Reports go through a `Redactor`.

mod changes;
mod checks;
mod counts;
mod data_version;
mod digests;
mod domains;
mod examples;
pub(crate) mod export;
mod organisations;
mod over_time;
mod paging;
mod panels;
mod ranked;
mod results;
mod row_count;
mod scans;
mod skill_cohorts;
mod skills;
pub(crate) mod study;
mod texts;
mod versions;

pub use changes::{BadSince, Change, ChangeFilter, Since};
pub use checks::{Check, CheckState};
pub use counts::{Count, TldRow, TrendPoint};
pub use data_version::DataVersion;
pub use digests::Sighting;
pub use domains::{Domain, Observation, Rejudged, Rejudgement, Visit, is_mcp_error};
pub use examples::Examples;
pub use over_time::{FaultFilter, FaultRow};
pub use paging::{BadCursor, Cursor, Page, Window};
pub use results::{ResultFilter, ResultRow};
pub use row_count::RowCount;
pub use scans::{List, ListHealth, Scan, ScanFilter};
use serde::de::DeserializeOwned;
use sqlx::postgres::PgArguments;
use sqlx::query::QueryScalar;
use sqlx::{AssertSqlSafe, PgPool, Postgres};

use super::{Result, Store};
pub use skills::{KnownSkill, SkillFilter};
pub use texts::TextMatch;
pub use versions::{File, FilePair, Version};

#[derive(Clone, Debug)]
pub struct Reader {
    pool: PgPool,
    panels: panels::RecentPanels,
}

impl Store {
    pub fn reader(&self) -> Reader {
        Reader { pool: self.pool.clone(), panels: panels::RecentPanels::new(panels::PANELS_KEPT) }
    }
}

type Select<'q> = QueryScalar<'q, Postgres, String, PgArguments>;

/// A query whose rows arrive as JSON objects, so that serde reads them straight into the API's types. `sql` is put
/// together from constants alone. It is planned anew each time, because the best plan depends on the filters given.
fn select<'q>(sql: &str) -> Select<'q> {
    sqlx::query_scalar(AssertSqlSafe(format!("SELECT to_json(found)::text FROM ({sql}) found"))).persistent(false)
}

/// As [`select`], but PostgreSQL may keep the plan. It is for a query that one plan suits whatever its values, such as one
/// that looks into every scan, where planning takes longer than running.
fn select_prepared<'q>(sql: &str) -> Select<'q> {
    select(sql).persistent(true)
}

/// A query for a column of ids. As with [`select`], it is planned anew each time.
fn select_ids<'q>(sql: &str) -> QueryScalar<'q, Postgres, i32, PgArguments> {
    sqlx::query_scalar(AssertSqlSafe(sql)).persistent(false)
}

impl Reader {
    /// A reader that shares no connection with this one.
    pub fn on_own_connection(&self) -> Self {
        let options = self.pool.connect_options().as_ref().clone();
        Self { pool: self.pool.options().clone().max_connections(1).connect_lazy_with(options), ..self.clone() }
    }

    async fn all<T: DeserializeOwned>(&self, query: Select<'_>) -> Result<Vec<T>> {
        query.fetch_all(&self.pool).await?.iter().map(|row| Ok(serde_json::from_str(row)?)).collect()
    }

    async fn first<T: DeserializeOwned>(&self, query: Select<'_>) -> Result<Option<T>> {
        Ok(self.all(query).await?.into_iter().next())
    }
}
