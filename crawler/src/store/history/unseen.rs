//! Notices for the watched sites that we have never seen. They are no publishers, so no history follows them.
//!
//! A site is watched if a curated list has it. With nothing to compare with, such a notice names its own scan as the previous one.
//! Its `detail` is the site's status.

use skillcensus_verify::model::Status;
use sqlx::PgConnection;

use crate::store::Result;

/// Gives a notice for each such site that `scan` could not see either, and another for each that it is the first to see.
pub(super) async fn record(db: &mut PgConnection, scan: i32) -> Result<()> {
    let query = "
        WITH watched AS MATERIALIZED (
            SELECT DISTINCT target_id FROM members WHERE edition_id = ANY (ARRAY(
                SELECT edition_id FROM lists JOIN editions ON editions.id = edition_id WHERE curated))
        ), now AS MATERIALIZED (
            SELECT target_id, checked_at, status, status = ANY ($2) AS is_seen, (
                SELECT kind FROM changes WHERE target_id = watched.target_id AND previous_scan_id = scan_id
                ORDER BY id DESC LIMIT 1) AS notice
            FROM watched, LATERAL (
                SELECT report_id, checked_at FROM results WHERE scan_id = $1 AND target_id = watched.target_id LIMIT 1) result,
            LATERAL (SELECT status FROM reports WHERE id = report_id LIMIT 1) report
            WHERE status <> 'not-probed'
        )
        INSERT INTO changes (target_id, channel, scan_id, previous_scan_id, seen_at, kind, detail, recorded_at)
        SELECT target_id, 'well-known', $1, $1, checked_at, CASE WHEN is_seen THEN 'back-in-sight' ELSE 'out-of-sight' END,
               status, clock_timestamp() - (SELECT backdated FROM scans WHERE id = $1)
        FROM now WHERE CASE WHEN is_seen THEN notice = 'out-of-sight' ELSE notice IS NULL AND NOT EXISTS (
            SELECT FROM scans, LATERAL (
                SELECT report_id FROM results WHERE scan_id = scans.id AND target_id = now.target_id LIMIT 1) earlier
            WHERE counted_as IS NOT NULL AND (SELECT status FROM reports WHERE id = report_id) = ANY ($2)) END
        ORDER BY target_id";
    let conclusive = Vec::from_iter(Status::ALL.iter().filter(|it| it.is_conclusive()).map(|it| it.as_str()));
    sqlx::query(query).bind(scan).bind(conclusive).persistent(false).execute(db).await?;
    Ok(())
}

/// Deletes the notices of these scans. The next scan gives again those that still hold.
pub(super) async fn forget(db: &mut PgConnection, scans: &[i32]) -> Result<()> {
    let query = "DELETE FROM changes WHERE scan_id = ANY ($1) AND previous_scan_id = scan_id";
    sqlx::query(query).bind(scans).execute(db).await?;
    Ok(())
}
