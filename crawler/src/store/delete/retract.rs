//! Taking a scan out of every figure and of the history.

use sqlx::PgConnection;
use sqlx::types::Json;

use crate::store::queue::ScanState;
use crate::store::queue::scans::lock;
use crate::store::summaries::figures::{ScanFigures, renew_shared_names};
use crate::store::summaries::member_sets;
use crate::store::{Result, Store, history};

impl Store {
    /// Takes a complete or held scan out of every figure and out of the history, and leaves any other alone. Returns the
    /// state that the scan was in.
    pub async fn retract_scan(&self, scan: i32, reason: &str) -> Result<ScanState> {
        let mut tx = self.begin_brief().await?;
        let state = lock(&mut tx, scan).await?;
        if matches!(state, ScanState::Complete | ScanState::Held) {
            history::forget(&mut tx, &[scan]).await?;
            let query = "
                WITH no_tlds AS (DELETE FROM tld_totals WHERE scan_id = $1),
                     no_skills AS (DELETE FROM skill_cohorts WHERE scan_id = $1),
                     no_faults AS (DELETE FROM fault_spans WHERE scan_id = $1),
                     no_names AS (DELETE FROM shared_names WHERE scan_id = $1)
                UPDATE scans SET state = 'retracted', retraction_reason = $2, totals = NULL WHERE id = $1";
            sqlx::query(query).bind(scan).bind(reason).execute(&mut *tx).await?;
            renew_panels(&mut tx, scan).await?;
            member_sets::renew_lifetimes(&mut tx, scan).await?;
            renew_shared_names(&mut tx).await?;
        }
        tx.commit().await?;
        Ok(state)
    }
}

/// Compares the scans whose panels rest on `retracted` with the scan before that one.
async fn renew_panels(db: &mut PgConnection, retracted: i32) -> Result<()> {
    let query = "SELECT id FROM scans WHERE state = 'complete' AND (totals #>> '{panel,previous_scan}')::int = $1";
    for scan in sqlx::query_scalar(query).bind(retracted).fetch_all(&mut *db).await? {
        let panel = ScanFigures::load(db, scan).await?.panel();
        let query = "UPDATE scans SET totals = jsonb_set(totals, '{panel}', $2) WHERE id = $1";
        sqlx::query(query).bind(scan).bind(Json(panel)).execute(&mut *db).await?;
    }
    Ok(())
}
