//! Deleting the reports and snapshots that nothing shows any more.

use futures_util::TryStreamExt;
use sqlx::PgConnection;

use crate::store::write::reports::read_report;
use crate::store::write::snapshots::delete_unused_bodies;
use crate::store::{Lock, Result};

/// Deletes those of these reports that no result uses.
pub(crate) async fn delete_reports(db: &mut PgConnection, reports: &[i32]) -> Result<()> {
    // A publisher's report always comes with evidence, and only such results are in the index by report. The results of a
    // deleted scan stay until its partition is dropped.
    let query = "
        SELECT id, (SELECT body FROM reports WHERE id = unused.id) FROM (
            SELECT unnest($1::int[]) AS id EXCEPT SELECT report_id FROM rejudged EXCEPT SELECT report_id FROM waiting) unused
        WHERE NOT EXISTS (
            SELECT FROM results WHERE report_id = unused.id AND evidence_id IS NOT NULL
            AND (SELECT true FROM scans WHERE id = scan_id) OFFSET 0)";
    let (mut unused, mut of_others) = (Vec::new(), Vec::new());
    let mut rows = sqlx::query_as::<_, (i32, String)>(query).bind(reports).persistent(false).fetch(&mut *db);
    while let Some((id, body)) = rows.try_next().await? {
        unused.push(id);
        // New rules may have found that the site published nothing, and any site's result can share such a report.
        if !read_report("any.invalid", &body).is_ok_and(|report| report.is_publisher()) {
            of_others.push(id);
        }
    }
    drop(rows);
    let query = "
        DELETE FROM reports WHERE id IN (
            SELECT unnest($1::int[]) EXCEPT SELECT DISTINCT report_id FROM results
            WHERE $2::int[] <> '{}' AND report_id = ANY ($2) AND scan_id IN (SELECT id FROM scans))";
    sqlx::query(query).bind(unused).bind(of_others).persistent(false).execute(db).await?;
    Ok(())
}

/// Deletes the snapshots that no result shows, and then the bodies that nothing needs, whose number and size it gives.
pub(crate) async fn delete_snapshots(db: &mut PgConnection) -> Result<(u64, u64)> {
    Lock::Bodies.take(db).await?;
    // A snapshot of a scan that does not count yet is in no version, so the reports are asked too.
    let query = "
        WITH shown AS (
            SELECT digest FROM reports, LATERAL (
                SELECT digests_in(body, 'snapshot') UNION SELECT digests_in(body, 'content')) named (digest)
            WHERE id IN (
                SELECT report_id FROM waiting UNION
                SELECT report_id FROM results
                WHERE scan_id = ANY (ARRAY(SELECT id FROM scans WHERE counted_as IS NULL)) AND evidence_id IS NOT NULL)
        ), gone AS (
            DELETE FROM snapshots WHERE id IN (
                SELECT id FROM snapshots EXCEPT SELECT snapshot FROM skill_versions EXCEPT SELECT replaces FROM skill_versions
                EXCEPT SELECT snapshot FROM skills
                EXCEPT SELECT digest FROM histories, digests_in(json, 'snapshot') digest
                EXCEPT SELECT (stored_snapshot(digest)).id FROM shown)
            RETURNING id
        )
        DELETE FROM snapshot_files WHERE snapshot IN (TABLE gone)";
    sqlx::query(query).execute(&mut *db).await?;
    delete_unused_bodies(db).await
}
