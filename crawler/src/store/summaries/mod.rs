//! A scan's summaries: the counts that grow as it runs, and the figures that are written when it completes.

pub(crate) mod counts;
mod export_files;
pub(crate) mod faults;
pub(crate) mod figures;
pub(crate) mod member_sets;
pub(crate) mod organisations;
pub(crate) mod skills;
pub(crate) mod traffic;

use sqlx::PgConnection;
use sqlx::types::Json;
pub use traffic::{Backlog, Traffic};

use super::Result;
use crate::statistics::{PublisherTally, ScanTally};

/// Writes all the figures of a scan that has just become complete.
pub(crate) async fn write(db: &mut PgConnection, tally: &ScanTally, publishers: &PublisherTally) -> Result<()> {
    let scan = tally.scan;
    member_sets::write(db, tally).await?;
    let totals = Json(tally.totals(publishers, figures::panel(db, tally).await?));
    sqlx::query("UPDATE scans SET totals = $2 WHERE id = $1").bind(scan).bind(totals).execute(&mut *db).await?;
    figures::write_tlds(db, tally).await?;
    skills::write_cohorts(db, scan, publishers).await?;
    skills::write_shared_names(db, scan, publishers).await?;
    renew_dependents(db, scan).await
}

/// Computes again the figures that rest on several scans, after `scan` has begun or ceased to count.
pub(crate) async fn renew_dependents(db: &mut PgConnection, scan: i32) -> Result<()> {
    figures::renew_panels(db, scan).await?;
    faults::write_lifetimes(db, scan, i32::MAX).await?;
    skills::renew_shared_names(db).await
}

/// Replaces a complete scan's counts of clients' verdicts, and its groups of skills.
pub(crate) async fn rewrite_skills(db: &mut PgConnection, scan: i32, publishers: &PublisherTally) -> Result<()> {
    // An export's manifest may repeat the totals.
    let query = "
        WITH no_files AS (DELETE FROM export_files WHERE scan_id = $1),
             no_skills AS (DELETE FROM skill_cohorts WHERE scan_id = $1)
        UPDATE scans SET totals = jsonb_set(totals, '{skills,clients}', $2) WHERE id = $1";
    sqlx::query(query).bind(scan).bind(Json(publishers.skill_totals().clients)).execute(&mut *db).await?;
    skills::write_cohorts(db, scan, publishers).await
}

/// Removes what [`write`] wrote. The counts stay, since they describe the scan's results.
pub(crate) async fn clear_figures(db: &mut PgConnection, scans: &[i32]) -> Result<()> {
    let query = "
        WITH no_tlds AS (DELETE FROM tld_totals WHERE scan_id = ANY ($1)),
             no_skills AS (DELETE FROM skill_cohorts WHERE scan_id = ANY ($1)),
             no_names AS (DELETE FROM shared_names WHERE scan_id = ANY ($1)),
             no_sets AS (DELETE FROM member_sets WHERE scan_id = ANY ($1)),
             no_lifetimes AS (DELETE FROM fault_lifetimes WHERE scan_id = ANY ($1)),
             no_spans AS (DELETE FROM fault_spans WHERE scan_id = ANY ($1)),
             no_files AS (DELETE FROM export_files WHERE scan_id = ANY ($1))
        UPDATE scans SET totals = NULL WHERE id = ANY ($1)";
    sqlx::query(query).bind(scans).execute(db).await?;
    Ok(())
}

/// Removes the figures and the counts.
pub(crate) async fn clear(db: &mut PgConnection, scans: &[i32]) -> Result<()> {
    let query = "
        WITH no_cohorts AS (DELETE FROM cohorts WHERE scan_id = ANY ($1)),
             no_places AS (DELETE FROM places WHERE scan_id = ANY ($1)),
             no_counts AS (DELETE FROM facet_counts WHERE scan_id = ANY ($1))
        DELETE FROM refusals WHERE scan_id = ANY ($1)";
    sqlx::query(query).bind(scans).execute(&mut *db).await?;
    clear_figures(db, scans).await
}
