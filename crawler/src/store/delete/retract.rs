//! Taking a scan out of every figure and of the history.

use crate::store::queue::ScanState;
use crate::store::queue::scans::lock;
use crate::store::{Lock, Result, Store, history, summaries};

impl Store {
    /// Takes a complete or held scan out of every figure and out of the history, and leaves any other alone. Returns the
    /// state that the scan was in.
    pub async fn retract_scan(&self, scan: i32, reason: &str) -> Result<ScanState> {
        let mut tx = self.begin_brief().await?;
        Lock::History.take(&mut tx).await?;
        let state = lock(&mut tx, scan).await?;
        if matches!(state, ScanState::Complete | ScanState::Held) {
            history::forget(&mut tx, &[scan]).await?;
            let query = "UPDATE scans SET state = 'retracted', retraction_reason = $2 WHERE id = $1";
            sqlx::query(query).bind(scan).bind(reason).execute(&mut *tx).await?;
            summaries::clear_figures(&mut tx, &[scan]).await?;
            summaries::renew_dependents(&mut tx, scan).await?;
        }
        tx.commit().await?;
        Ok(state)
    }
}
