//! Loading what we knew of each publisher, and saving what `changes` makes of its further results.

mod absences;
mod follow;
mod replay;
mod save;

use skillcensus_verify::model::{Channel, Target};
use sqlx::PgConnection;
use sqlx::types::Json;

use self::absences::Absences;
use self::follow::{Publisher, follow};
use self::replay::CountedResult;
use super::write::reports::read_report;
use super::{Lock, Result};
use crate::statistics::PublisherTally;

/// Targets whose reports are in memory at once.
const PAGE: i64 = 50;

/// One scan's result for a target that has published at some time.
#[derive(sqlx::FromRow)]
struct PublisherResult {
    target_id: i32,
    #[sqlx(json)]
    target: Target,
    is_member: bool,
    report_id: i32,
    body: String,
    /// Its results in the scans that count, in their order.
    counted: Json<Vec<CountedResult>>,
    histories: Json<Vec<(Channel, String, Option<i32>)>>,
}

/// Makes the scan count: compares every past or present publisher in it with what we knew, and tallies the list's own.
pub(super) async fn record(db: &mut PgConnection, scan: i32) -> Result<PublisherTally> {
    // Scans of different lists may share targets. The lock also makes changes appear in the order of their ids.
    Lock::History.take(db).await?;
    let query = "
        UPDATE scans SET counted_as = (SELECT coalesce(max(counted_as), 0) + 1 FROM scans) WHERE id = $1 RETURNING counted_as";
    let place = sqlx::query_scalar(query).bind(scan).fetch_one(&mut *db).await?;
    let mut publishers = PublisherTally::default();
    let absences = Absences::load(db).await?;
    let mut page = page_after(db, &absences, &[scan], 0).await?;
    while let Some(after) = page.last().map(|last| last.target_id) {
        for result in page {
            let report = read_report(result.target.as_str(), &result.body)?;
            if result.is_member {
                publishers.add(&report);
            }
            let mut publisher = Publisher::new(result.target_id, &result.target, Some((result.report_id, report)));
            for &channel in Channel::ALL {
                let stored = result.histories.iter().find(|(on, ..)| *on == channel);
                let stored = stored.map(|(_, json, trusted)| serde_json::from_str(json).map(|it| (it, *trusted)));
                let update = follow(db, &mut publisher, channel, &result.counted, stored.transpose()?, place).await?;
                save::add(db, &update).await?;
            }
        }
        page = page_after(db, &absences, &[scan], after).await?;
    }
    Ok(publishers)
}

/// Stops the scans from counting, and replays without them the history of each publisher that they saw.
pub(super) async fn forget(db: &mut PgConnection, scans: &[i32]) -> Result<()> {
    Lock::History.take(db).await?;
    let query = "
        WITH uncounted AS (UPDATE scans SET counted_as = NULL WHERE id = ANY ($1))
        SELECT min(counted_as) FROM scans WHERE id = ANY ($1)";
    let Some(place) = sqlx::query_scalar(query).bind(scans).fetch_one(&mut *db).await? else { return Ok(()) };
    let absences = Absences::load(db).await?;
    let mut page = page_after(db, &absences, scans, 0).await?;
    while let Some(after) = page.last().map(|last| last.target_id) {
        for result in page {
            let mut publisher = Publisher::new(result.target_id, &result.target, None);
            for &channel in Channel::ALL {
                let update = follow(db, &mut publisher, channel, &result.counted, None, place).await?;
                save::replace(db, update, place).await?;
            }
        }
        page = page_after(db, &absences, scans, after).await?;
    }
    Ok(())
}

/// Each publisher comes once, with its result in any one of `scans`.
async fn page_after(
    db: &mut PgConnection,
    absences: &Absences,
    scans: &[i32],
    after: i32,
) -> Result<Vec<PublisherResult>> {
    let query = "
        WITH remaining AS (
            SELECT target_id FROM publishers WHERE target_id > $2 ORDER BY target_id
        ), page AS (
            SELECT remaining.target_id, report_id, cohort_id FROM remaining CROSS JOIN LATERAL (
                SELECT report_id, cohort_id FROM results
                WHERE scan_id = ANY ($1) AND target_id = remaining.target_id LIMIT 1) result
            ORDER BY remaining.target_id LIMIT $3
        )
        SELECT target_id, report_id,
               (SELECT to_json(name) FROM targets WHERE id = page.target_id) AS target,
               (SELECT body FROM reports WHERE id = page.report_id),
               (SELECT stratum = 'list' FROM cohorts WHERE id = page.cohort_id) AS is_member,
               (SELECT coalesce(json_agg(counted ORDER BY counted_as), '[]') FROM (
                    SELECT scans.id AS scan, counted_as, ruleset, checked_at, report_id, evidence_id, status, mcp_conclusive
                    FROM scans CROSS JOIN LATERAL (
                        SELECT report_id, evidence_id, checked_at FROM results
                        WHERE scan_id = scans.id AND target_id = page.target_id LIMIT 1) other
                    CROSS JOIN LATERAL (SELECT status, mcp_conclusive FROM reports WHERE id = other.report_id LIMIT 1) report
                    WHERE counted_as IS NOT NULL) counted) AS counted,
               (SELECT coalesce(json_agg(json_build_array(channel, json, trusted_scan_id)), '[]')
                FROM histories WHERE target_id = page.target_id) AS histories
        FROM page ORDER BY target_id";
    let query = sqlx::query_as(query).bind(scans).bind(after).bind(PAGE).persistent(false);
    let mut page: Vec<PublisherResult> = query.fetch_all(db).await?;
    page.iter_mut().for_each(|result| absences.restore(result.target_id, &mut result.counted));
    Ok(page)
}
