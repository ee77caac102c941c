//! Loading what we knew of each publisher, and saving what `changes` makes of its further results.
//!
//! Callers hold `Lock::History`: scans of different lists may share targets, and changes must appear in the order of their ids.

mod absences;
mod follow;
mod replay;
mod save;
mod unseen;

use skillcensus_verify::model::{Channel, Target};
use sqlx::PgConnection;
use sqlx::types::Json;

use self::absences::{Absences, add_last_look};
use self::follow::{Publisher, follow};
use self::replay::CountedResult;
use super::write::reports::load_report;
use super::{Result, column};
use crate::statistics::PublisherTally;

/// Publishers whose histories are in memory at once.
const PAGE: usize = 50;

/// A target that has published at some time.
#[derive(sqlx::FromRow)]
struct KnownPublisher {
    target_id: i32,
    #[sqlx(json)]
    target: Target,
    /// Its results in the scans that count, in their order.
    counted: Json<Vec<CountedResult>>,
    histories: Json<Vec<(Channel, String, Option<i32>)>>,
}

/// Makes the scan count: compares every past or present publisher in it with what we knew, and tallies the list's own.
pub(super) async fn record(db: &mut PgConnection, scan: i32) -> Result<PublisherTally> {
    let query = "
        UPDATE scans SET counted_as = (SELECT coalesce(max(counted_as), 0) + 1 FROM scans) WHERE id = $1 RETURNING counted_as";
    let place = sqlx::query_scalar(query).bind(scan).fetch_one(&mut *db).await?;
    unseen::record(db, scan).await?;
    let mut publishers = PublisherTally::default();
    let absences = Absences::load(db).await?;
    let query = "
        SELECT target_id, report_id, is_counted, CASE WHEN is_adopter THEN member_id END FROM publishers, LATERAL (
            SELECT report_id, is_counted, member_id, is_adopter FROM attributed_results
            WHERE scan_id = $1 AND target_id = publishers.target_id LIMIT 1) result
        ORDER BY target_id";
    let results: Vec<(i32, i32, bool, Option<i32>)> =
        sqlx::query_as(query).bind(scan).persistent(false).fetch_all(&mut *db).await?;
    for page in results.chunks(PAGE) {
        let mut known = load(db, &absences, &column(page, |(target, ..)| *target)).await?;
        for (result, &(_, report_id, is_counted, adopter)) in known.iter_mut().zip(page) {
            if result.histories.is_empty() {
                add_last_look(db, result.target_id, &result.target, &mut result.counted).await?;
            }
            let report = load_report(db, result.target.as_str(), report_id).await?;
            if is_counted {
                publishers.add(&report, adopter);
            }
            let mut publisher =
                Publisher { id: result.target_id, target: &result.target, last_read: Some((report_id, report)) };
            for &channel in Channel::ALL {
                let stored = result.histories.iter().find(|(on, ..)| *on == channel);
                let stored = stored.map(|(_, json, trusted)| serde_json::from_str(json).map(|it| (it, *trusted)));
                let update = follow(db, &mut publisher, channel, &result.counted, stored.transpose()?, place).await?;
                save::add(db, &update).await?;
            }
        }
    }
    Ok(publishers)
}

/// Stops the scans from counting, and replays without them the history of each publisher that they saw.
pub(super) async fn forget(db: &mut PgConnection, scans: &[i32]) -> Result<()> {
    unseen::forget(db, scans).await?;
    // A scan that was pruned, or that guessed a place in vain, has no row for a target that an adoption was compared with.
    let query = "
        WITH uncounted AS (UPDATE scans SET counted_as = NULL WHERE id = ANY ($1))
        SELECT min(counted_as), ARRAY(
            SELECT target_id FROM publishers
            WHERE EXISTS (SELECT FROM results WHERE scan_id = ANY ($1) AND target_id = publishers.target_id OFFSET 0)
            UNION SELECT target_id FROM changes WHERE previous_scan_id = ANY ($1))
        FROM scans WHERE id = ANY ($1)";
    let (place, targets): (_, Vec<i32>) =
        sqlx::query_as(query).bind(scans).persistent(false).fetch_one(&mut *db).await?;
    let Some(place) = place else { return Ok(()) };
    replay(db, &targets, place).await
}

/// Makes these publishers' history again from their results, from the scan that was counted at `place` onwards.
pub(super) async fn replay(db: &mut PgConnection, targets: &[i32], place: i32) -> Result<()> {
    let absences = Absences::load(db).await?;
    for targets in targets.chunks(PAGE) {
        for mut known in load(db, &absences, targets).await? {
            add_last_look(db, known.target_id, &known.target, &mut known.counted).await?;
            let mut publisher = Publisher { id: known.target_id, target: &known.target, last_read: None };
            for &channel in Channel::ALL {
                let update = follow(db, &mut publisher, channel, &known.counted, None, place).await?;
                save::replace(db, update, place).await?;
            }
        }
    }
    Ok(())
}

async fn load(db: &mut PgConnection, absences: &Absences, targets: &[i32]) -> Result<Vec<KnownPublisher>> {
    let query = "
        SELECT target_id, (SELECT to_json(name) FROM targets WHERE id = page.target_id) AS target,
               (SELECT coalesce(json_agg(counted ORDER BY counted_as), '[]') FROM (
                    SELECT scans.id AS scan, counted_as, ruleset, checked_at, report_id, evidence_id, status, mcp_conclusive,
                           coalesce(last_concurrent_scan, (SELECT max(id) FROM scans)) AS last_concurrent_scan
                    FROM scans CROSS JOIN LATERAL (
                        SELECT report_id, evidence_id, checked_at FROM results
                        WHERE scan_id = scans.id AND target_id = page.target_id LIMIT 1) other
                    CROSS JOIN LATERAL (SELECT status, mcp_conclusive FROM reports WHERE id = other.report_id LIMIT 1) report
                    WHERE counted_as IS NOT NULL) counted) AS counted,
               (SELECT coalesce(json_agg(json_build_array(channel, json, trusted_scan_id)), '[]')
                FROM histories WHERE target_id = page.target_id) AS histories
        FROM unnest($1::int[]) AS page (target_id) ORDER BY target_id";
    let query = sqlx::query_as(query).bind(targets).persistent(false);
    let mut page: Vec<KnownPublisher> = query.fetch_all(db).await?;
    page.iter_mut().for_each(|result| absences.restore(result.target_id, &mut result.counted));
    Ok(page)
}
