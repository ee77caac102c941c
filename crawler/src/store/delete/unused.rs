//! Deleting what nothing refers to any more. Call `Lock::take_for_deletion` first.

use futures_util::TryStreamExt;
use skillcensus_verify::model::Status;
use sqlx::PgConnection;

use crate::store::Result;
use crate::store::write::reports::read_report;

/// Deletes the publishers' reports that no result uses, and those of `reports` too.
pub(super) async fn delete_reports(db: &mut PgConnection, reports: &[i32]) -> Result<()> {
    // A publisher's report always comes with evidence, and only such results are in the index by report. The results of a
    // deleted scan stay until its partition is dropped.
    let query = "
        SELECT id, (SELECT body FROM reports WHERE id = unused.id) FROM (
            SELECT unnest($1::int[]) AS id UNION SELECT id FROM reports WHERE skills > 0 OR status = ANY ($2)
            EXCEPT SELECT report_id FROM rejudged EXCEPT SELECT report_id FROM waiting
            EXCEPT SELECT report_id FROM results WHERE evidence_id IS NOT NULL AND scan_id = ANY (ARRAY(SELECT id FROM scans))
        ) unused";
    let publishing = Vec::from_iter(Status::ALL.iter().filter(|it| it.is_publishing()).map(|it| it.as_str()));
    let (mut unused, mut of_others) = (Vec::new(), Vec::new());
    let mut rows =
        sqlx::query_as::<_, (i32, String)>(query).bind(reports).bind(publishing).persistent(false).fetch(&mut *db);
    while let Some((id, body)) = rows.try_next().await? {
        unused.push(id);
        // Any site's result can share the report of a site that publishes nothing, so all results must be read for those.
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

/// Deletes the snapshots that nothing refers to, and then the bodies that nothing needs, whose number and size it gives.
pub(super) async fn delete_snapshots(db: &mut PgConnection) -> Result<(u64, u64)> {
    let query = "
        WITH gone AS (
            DELETE FROM snapshots WHERE id IN (
                SELECT id FROM snapshots EXCEPT SELECT unnest(snapshots) FROM reports
                EXCEPT SELECT snapshot FROM skill_versions EXCEPT SELECT replaces FROM skill_versions
                EXCEPT SELECT snapshot FROM skills EXCEPT SELECT digest FROM histories, digests_in(json, 'snapshot') digest
                EXCEPT SELECT digest FROM retired_skills, digests_in(json, 'snapshot') digest)
            RETURNING id
        )
        DELETE FROM snapshot_files WHERE snapshot IN (TABLE gone)";
    sqlx::query(query).execute(&mut *db).await?;
    delete_bodies(db).await
}

/// Deletes the bodies that no evidence and no snapshot needs, and gives their number and size.
pub(super) async fn delete_bodies(db: &mut PgConnection) -> Result<(u64, u64)> {
    let query = "
        WITH unindexed AS (
            DELETE FROM text_filters WHERE sha256 IN (
                SELECT sha256 FROM text_filters EXCEPT SELECT sha256 FROM snapshot_files WHERE has_text)
        ), gone AS (
            DELETE FROM bodies WHERE sha256 IN (
                SELECT sha256 FROM bodies EXCEPT SELECT unnest(bodies) FROM evidence
                EXCEPT SELECT sha256 FROM snapshot_files WHERE has_text)
            RETURNING octet_length(bytes) AS size)
        SELECT count(*), coalesce(sum(size), 0) FROM gone";
    let (bodies, bytes): (i64, i64) = sqlx::query_as(query).fetch_one(db).await?;
    Ok((bodies as u64, bytes as u64))
}
