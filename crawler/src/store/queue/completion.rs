//! The end of a scan: completing it, or holding it until the operator accepts it.

use sqlx::PgConnection;

use super::ScanState;
use super::holds::reason_to_hold;
use super::scans::{end, lock};
use crate::statistics::ScanTally;
use crate::store::summaries::figures;
use crate::store::{Lock, Result, Store, history, summaries};

/// For a scan in which every target has its result. Take `Lock::History` first.
pub(crate) async fn conclude(db: &mut PgConnection, scan: i32) -> Result<()> {
    summaries::organisations::write(db, scan).await?;
    let tally = figures::tally(db, scan).await?;
    let Some(reason) = reason_to_hold(&tally.quality(Vec::new()), &figures::lost_coverage(db, &tally).await?) else {
        return complete(db, &tally).await;
    };
    sqlx::query("UPDATE scans SET hold_reason = $2 WHERE id = $1").bind(scan).bind(&reason).execute(&mut *db).await?;
    tracing::warn!(scan, reason, "scan held");
    end(db, scan, ScanState::Held).await
}

async fn complete(db: &mut PgConnection, tally: &ScanTally) -> Result<()> {
    let scan = tally.scan;
    let publishers = history::record(db, scan).await?;
    end(db, scan, ScanState::Complete).await?;
    summaries::write(db, tally, &publishers).await?;
    tracing::info!(scan, "scan complete");
    metrics::counter!("skillcensus_scans_completed_total").increment(1);
    Ok(())
}

impl Store {
    /// Completes a held scan as it is, and leaves any other alone. Returns the state that the scan was in.
    pub async fn accept_scan(&self, scan: i32) -> Result<ScanState> {
        let mut tx = self.begin_brief().await?;
        Lock::History.take(&mut tx).await?;
        let state = lock(&mut tx, scan).await?;
        if state == ScanState::Held {
            let tally = figures::tally(&mut tx, scan).await?;
            complete(&mut tx, &tally).await?;
        }
        tx.commit().await?;
        Ok(state)
    }
}
