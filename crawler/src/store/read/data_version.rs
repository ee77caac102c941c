//! Tells whether something that was read earlier would be read the same now.

use std::cell::Cell;

use super::Reader;
use crate::store::Result;
use crate::store::queue::ScanState;

tokio::task_local! {
    static HAS_READ_PROGRESS: Cell<bool>;
}

/// A state of all that a [`Reader`] gives, apart from unfinished checks.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct DataVersion {
    settled: String,
    /// How far the unfinished scans have got. `None` where that does not matter.
    progress: Option<String>,
}

impl Reader {
    pub async fn data_version(&self) -> Result<DataVersion> {
        let sql = "
            SELECT ARRAY(SELECT made_in FROM edits WHERE NOT is_progress ORDER BY made_in)::text AS settled,
                   concat(ARRAY(SELECT made_in FROM edits WHERE is_progress ORDER BY made_in),
                          EXISTS (SELECT FROM workers WHERE expires_at > now())) AS progress";
        Ok(sqlx::query_as(sql).fetch_one(&self.pool).await?)
    }
}

impl DataVersion {
    /// Runs `reading`, and gives with its outcome the part of this version on which that depends.
    pub async fn narrowed_to<T>(self, reading: impl Future<Output = T>) -> (T, Self) {
        let watched = async { (reading.await, HAS_READ_PROGRESS.with(Cell::get)) };
        let (outcome, has_read_progress) = HAS_READ_PROGRESS.scope(Cell::new(false), watched).await;
        (outcome, Self { progress: self.progress.filter(|_| has_read_progress), ..self })
    }

    /// Whether nothing that this version covers has changed by `now`.
    pub fn holds_at(&self, now: &Self) -> bool {
        self.settled == now.settled && (self.progress.is_none() || self.progress == now.progress)
    }
}

/// Call it for each scan that is looked up, and for each that is read from without being looked up first.
pub(super) fn note_if_unfinished(state: ScanState) {
    if !state.is_finished() {
        let _ = HAS_READ_PROGRESS.try_with(|has_read| has_read.set(true));
    }
}
