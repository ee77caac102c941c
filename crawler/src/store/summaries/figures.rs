//! Loading a completed scan's counts, and saving the figures that `statistics` makes of them.

use sqlx::PgConnection;
use sqlx::types::Json;

use super::member_sets::{absent_members, well_known_sets};
use crate::statistics::{CohortPair, LostCoverage, Panel, ScanTally, main_channel, panel_over};
use crate::store::Result;

/// How many earlier scans a scan is compared with, so that a loss of sight in small steps adds up.
const BASELINE_SCANS: i64 = 4;

/// Against each of the list's last complete scans, newest first. None is older than the last that was accepted.
pub(crate) async fn lost_coverage(db: &mut PgConnection, now: &ScanTally) -> Result<Vec<LostCoverage>> {
    let query = "
        WITH earlier AS (
            SELECT id, hold_reason FROM scans WHERE list_id = (SELECT list_id FROM scans WHERE id = $1) AND id < $1
            AND state = 'complete' AND plan -> 'channels' ? $2)
        SELECT id FROM earlier WHERE id >= ALL (SELECT id FROM earlier WHERE hold_reason IS NOT NULL)
        ORDER BY id DESC LIMIT $3";
    let query = sqlx::query_scalar(query).bind(now.scan).bind(main_channel(&now.plan).as_str()).bind(BASELINE_SCANS);
    let mut losses = Vec::new();
    for scan in query.fetch_all(&mut *db).await? {
        let earlier = tally(db, scan).await?;
        losses.push(now.lost_coverage(&earlier, &cohort_pairs(db, now, &earlier).await?));
    }
    Ok(losses)
}

async fn cohort_pairs(db: &mut PgConnection, now: &ScanTally, earlier: &ScanTally) -> Result<Vec<CohortPair>> {
    let query = "
        SELECT coalesce((SELECT cohort_id FROM results WHERE scan_id = $2 AND target_id = latest.target_id),
                        CASE WHEN target_id >= length($5::bytea) * 8 THEN NULL WHEN get_bit($5, target_id) = 1 THEN $6::int END
               ) AS earlier_cohort_id, cohort_id, count(*)::int
        FROM (SELECT target_id, cohort_id FROM results WHERE scan_id = $1
              UNION ALL SELECT id, $4::int FROM generate_series(0, length($3::bytea) * 8 - 1) AS id
              WHERE get_bit($3, id) = 1 AND NOT EXISTS (SELECT FROM results WHERE scan_id = $1 AND target_id = id)) latest
        GROUP BY earlier_cohort_id, cohort_id";
    let mut query = sqlx::query_as(query).bind(now.scan).bind(earlier.scan).persistent(false);
    // Where pruning has dropped a member's row, the scan's member sets tell all that these figures need.
    for side in [now, earlier] {
        let channel = main_channel(&now.plan);
        query = query.bind(absent_members(db, side.scan, channel).await?.0).bind(side.any_absent_cohort(channel));
    }
    Ok(query.fetch_all(db).await?)
}

/// Compares a complete scan with the one before it, by their member sets.
pub(super) async fn panel(db: &mut PgConnection, now: &ScanTally) -> Result<Option<Panel>> {
    let Some(previous_scan) = previous_scan(db, now).await? else { return Ok(None) };
    let query = sqlx::query_scalar("SELECT name FROM lists JOIN scans ON list_id = lists.id WHERE scans.id = $1");
    let list: String = query.bind(now.scan).fetch_one(&mut *db).await?;
    let mut panel = Panel { previous_scan, ..Panel::default() };
    if let [before, after] = &panel_over(&well_known_sets(db, &list, previous_scan, now.scan).await?)[..]
        && after.scan == now.scan
    {
        (panel.size, panel.publishing_before, panel.publishing_now) = (after.size, before.publishing, after.publishing);
        (panel.adoption_before, panel.adoption_now) = (before.adoption, after.adoption);
    }
    Ok(Some(panel))
}

/// The list's last complete scan before this one that probed this one's main channel.
pub(crate) async fn previous_scan(db: &mut PgConnection, now: &ScanTally) -> Result<Option<i32>> {
    let query = "
        SELECT max(id) FROM scans
        WHERE list_id = (SELECT list_id FROM scans WHERE id = $1) AND id < $1 AND state = 'complete'
          AND plan -> 'channels' ? $2";
    Ok(sqlx::query_scalar(query).bind(now.scan).bind(main_channel(&now.plan).as_str()).fetch_one(db).await?)
}

pub(crate) async fn tally(db: &mut PgConnection, scan: i32) -> Result<ScanTally> {
    let query = "
        WITH counted AS (SELECT id, stratum, facets, targets FROM cohorts WHERE scan_id = $1)
        SELECT json_build_object('scan', scans.id, 'curated', editions.curated, 'plan', scans.plan,
                                 'cohorts', (SELECT coalesce(json_object_agg(id, counted), '{}') FROM counted))
        FROM scans JOIN editions ON editions.id = scans.edition_id WHERE scans.id = $1";
    let Json(tally) = sqlx::query_scalar(query).bind(scan).fetch_one(db).await?;
    Ok(tally)
}

pub(super) async fn write_tlds(db: &mut PgConnection, tally: &ScanTally) -> Result<()> {
    let query = "
        SELECT (SELECT tld FROM targets WHERE id = target_id) AS tld, cohort_id, count(*)::int FROM results
        WHERE scan_id = $1 GROUP BY tld, cohort_id";
    let slices = tally.by_tld(sqlx::query_as(query).bind(tally.scan).fetch_all(&mut *db).await?);
    let query = "
        INSERT INTO tld_totals (scan_id, tld, listed, slice)
        SELECT $1, key, (value #>> '{funnel,listed}')::int, value FROM jsonb_each($2)";
    sqlx::query(query).bind(tally.scan).bind(Json(slices)).execute(db).await?;
    Ok(())
}

/// After `changed` has begun or ceased to count, gives each later scan of its list the right scan to be compared with.
pub(super) async fn renew_panels(db: &mut PgConnection, changed: i32) -> Result<()> {
    let query = "
        SELECT id FROM scans WHERE state = 'complete' AND list_id = (SELECT list_id FROM scans WHERE id = $1) AND id > $1
        AND coalesce((totals #>> '{panel,previous_scan}')::int, 0) <= $1";
    for scan in sqlx::query_scalar(query).bind(changed).fetch_all(&mut *db).await? {
        let tally = tally(db, scan).await?;
        let panel = panel(db, &tally).await?;
        let query = "UPDATE scans SET totals = jsonb_set(totals, '{panel}', $2) WHERE id = $1";
        sqlx::query(query).bind(scan).bind(Json(panel)).execute(&mut *db).await?;
    }
    Ok(())
}
