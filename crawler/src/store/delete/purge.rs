//! Deleting what we stored of a site that has opted out.

use skillcensus_verify::model::Target;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::{Pruned, unused};
use crate::store::opt_outs::Exclusion;
use crate::store::opt_outs::coverage::{combine, covers_report, purged_report};
use crate::store::opt_outs::exclusions::covered_targets;
use crate::store::summaries::figures::renew_shared_names;
use crate::store::write::reports::{StorableReport, read_report, report_ids};
use crate::store::{Lock, Result, Store};

impl Store {
    /// Deletes the bodies, texts, skills, changes and checks of every target that `exclusion` withholds, and leaves each of
    /// their results saying only that we did not look. Totals stay, and so do bytes that another site has served too.
    pub async fn purge(&self, exclusion: &Exclusion) -> Result<Pruned> {
        let mut tx = self.begin_brief().await?;
        Lock::History.take(&mut tx).await?;
        Lock::Bodies.take(&mut tx).await?;
        let mut pruned = Pruned { checks: delete_checks(&mut tx, exclusion).await?, ..Pruned::default() };
        let ids = covered_targets(&mut tx, exclusion).await?;
        let query = sqlx::query_as("SELECT target_id, to_json(name) FROM publishers WHERE target_id = ANY ($1)");
        let publishers: Vec<(i32, Json<Target>)> = query.bind(&ids).fetch_all(&mut *tx).await?;
        let mut reports = Vec::new();
        for (id, Json(target)) in publishers {
            let (evidence, replaced) = blank_results(&mut tx, id, &target).await?;
            pruned.evidence += evidence as u64;
            reports.extend(replaced);
        }
        let query = "
            WITH no_skills AS (DELETE FROM skills WHERE target_id = ANY ($1) RETURNING id),
                 no_versions AS (DELETE FROM skill_versions WHERE skill_id IN (TABLE no_skills)),
                 no_changes AS (DELETE FROM changes WHERE target_id = ANY ($1)),
                 no_histories AS (DELETE FROM histories WHERE target_id = ANY ($1)),
                 no_digests AS (DELETE FROM served_digests WHERE target_id = ANY ($1))
            DELETE FROM content_sources WHERE target_id = ANY ($1)";
        sqlx::query(query).bind(&ids).execute(&mut *tx).await?;
        // The time tells exports that were made before it from those made after.
        let query = "INSERT INTO marks (key) VALUES ('purged') ON CONFLICT (key) DO UPDATE SET made_at = now()";
        sqlx::query(query).execute(&mut *tx).await?;
        unused::delete_reports(&mut tx, &reports).await?;
        renew_shared_names(&mut tx).await?;
        (pruned.bodies, pruned.bytes) = unused::delete_snapshots(&mut tx).await?;
        tx.commit().await?;
        Ok(pruned)
    }
}

async fn delete_checks(db: &mut PgConnection, exclusion: &Exclusion) -> Result<u64> {
    let (excluded, mut deleted) = (combine([exclusion.clone()]), 0);
    let query = sqlx::query_scalar("SELECT id FROM checks WHERE report IS NOT NULL");
    let ids: Vec<String> = query.fetch_all(&mut *db).await?;
    for id in ids {
        let query = sqlx::query_as("SELECT target, report, addresses FROM checks WHERE id = $1").bind(&id);
        let (target, body, addresses): (String, String, Option<Vec<_>>) = query.fetch_one(&mut *db).await?;
        if covers_report(&excluded, &read_report(&target, &body)?, &addresses.unwrap_or_default()) {
            deleted +=
                sqlx::query("DELETE FROM checks WHERE id = $1").bind(id).execute(&mut *db).await?.rows_affected();
        }
    }
    Ok(deleted)
}

/// Gives how many sets of evidence were deleted, and the reports that the target no longer uses.
async fn blank_results(db: &mut PgConnection, id: i32, target: &Target) -> Result<(i64, Vec<i32>)> {
    let report = purged_report(target);
    let storable = StorableReport::new(&report, StorableReport::key(&report)?);
    let blank = report_ids(db, &[&storable]).await?[&storable.hash];
    let query = "
        WITH old AS (
            SELECT report_id, evidence_id FROM results
            WHERE scan_id = ANY (ARRAY(SELECT id FROM scans)) AND target_id = $1 AND evidence_id IS NOT NULL
            UNION ALL SELECT report_id, evidence_id FROM waiting WHERE target_id = $1 AND evidence_id IS NOT NULL
        ), blanked AS (
            UPDATE results SET report_id = $2, evidence_id = NULL
            WHERE scan_id = ANY (ARRAY(SELECT id FROM scans)) AND target_id = $1
        ), untried AS (
            UPDATE waiting SET report_id = NULL, evidence_id = NULL WHERE target_id = $1
        ), unjudged AS (
            DELETE FROM rejudged WHERE target_id = $1 RETURNING report_id
        ), no_evidence AS (
            DELETE FROM evidence WHERE starts_with(substr(json, 1, length($3) + 16), '{\"target\":' || to_json($3::text)::text) RETURNING id
        )
        SELECT (SELECT count(*) FROM no_evidence), ARRAY(SELECT report_id FROM old UNION TABLE unjudged)";
    Ok(sqlx::query_as(query).bind(id).bind(blank).bind(target.as_str()).fetch_one(db).await?)
}
