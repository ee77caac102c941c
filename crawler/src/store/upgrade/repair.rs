//! Mending what an earlier release lost when something was deleted during a scan.

use skillcensus_verify::model::{Plan, Target};
use skillcensus_verify::rules::not_examined;
use sqlx::PgConnection;
use sqlx::types::Json;

use crate::store::opt_outs::coverage::conceal_opt_outs;
use crate::store::write::evidence::judge_again;
use crate::store::write::reports::{StorableReport, report_id};
use crate::store::{Result, history};

pub(super) async fn run(db: &mut PgConnection) -> Result<()> {
    restore_reports(db).await?;
    restore_snapshots(db).await?;
    restore_history(db).await
}

/// A result whose report is empty or gone gets one from its evidence, or else one that says that we could not tell.
async fn restore_reports(db: &mut PgConnection) -> Result<()> {
    let query = "
        WITH empty AS (DELETE FROM reports WHERE body = '' RETURNING id),
             unjudged AS (DELETE FROM rejudged WHERE report_id IN (TABLE empty))
        UPDATE waiting SET report_id = NULL, evidence_id = NULL
        WHERE report_id IS NOT NULL AND NOT EXISTS (SELECT FROM reports WHERE id = report_id AND body <> '')";
    sqlx::query(query).execute(&mut *db).await?;
    let query = "
        SELECT scan_id, target_id, (SELECT to_json(name) FROM targets WHERE id = target_id), plan, evidence_id
        FROM results JOIN scans ON scans.id = scan_id WHERE NOT EXISTS (SELECT FROM reports WHERE id = report_id)";
    type Row = (i32, i32, Json<Target>, Json<Plan>, Option<i32>);
    for (scan, id, target, plan, evidence) in sqlx::query_as::<_, Row>(query).fetch_all(&mut *db).await? {
        let judged = judge_again(db, evidence).await?;
        let mut report = judged.unwrap_or_else(|| not_examined(&target, &plan));
        conceal_opt_outs(&mut report);
        let report = report_id(db, &StorableReport::of(&report)?).await?;
        let query = sqlx::query("UPDATE results SET report_id = $3 WHERE scan_id = $1 AND target_id = $2");
        query.bind(scan).bind(id).bind(report).execute(&mut *db).await?;
    }
    Ok(())
}

async fn restore_snapshots(db: &mut PgConnection) -> Result<()> {
    let query = "
        SELECT DISTINCT evidence_id FROM results WHERE evidence_id IS NOT NULL AND report_id IN (
            SELECT id FROM reports, unnest(snapshots) AS needed WHERE NOT EXISTS (SELECT FROM snapshots WHERE id = needed))";
    for evidence in sqlx::query_scalar(query).fetch_all(&mut *db).await? {
        judge_again(db, evidence).await?;
    }
    Ok(())
}

/// Replays each publisher that served files of which it has no version, or has a change that rests on a retracted scan.
async fn restore_history(db: &mut PgConnection) -> Result<()> {
    // Nothing could be deleted under ruleset 1.
    let query = "
        WITH served AS (
            SELECT target_id, report_id, min(counted_as) AS place FROM results JOIN scans ON id = scan_id
            WHERE evidence_id IS NOT NULL AND counted_as IS NOT NULL AND ruleset > 1 GROUP BY target_id, report_id
        ), damaged AS (
            SELECT target_id, place FROM served JOIN reports ON id = report_id, unnest(snapshots) AS needed
            WHERE NOT EXISTS (SELECT FROM skill_versions JOIN skills ON skills.id = skill_id
                              WHERE skill_versions.snapshot = needed AND target_id = served.target_id)
            UNION ALL
            SELECT target_id, (SELECT counted_as FROM scans WHERE id = scan_id) FROM changes
            WHERE previous_scan_id IN (SELECT id FROM scans WHERE counted_as IS NULL)
        )
        SELECT place, array_agg(target_id) FROM (
            SELECT target_id, coalesce(min(place), 0) AS place FROM damaged GROUP BY target_id) earliest
        GROUP BY place";
    for (place, targets) in sqlx::query_as::<_, (i32, Vec<i32>)>(query).fetch_all(&mut *db).await? {
        history::replay(db, &targets, place).await?;
    }
    Ok(())
}
