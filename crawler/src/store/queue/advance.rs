//! What a scan does next: more batches, a pause, or its completion.

use std::collections::BTreeSet;

use skillcensus_verify::rules::RULESET;
use sqlx::PgConnection;

use super::batches::{start_over, target_ids};
use super::capacity::Capacity;
use super::completion;
use super::pauses::{LONGEST_SILENCE, SilentScan};
use super::requeue::requeue;
use super::scans::{lock, pause};
use crate::statistics::Facet;
use crate::store::summaries::figures;
use crate::store::write::reports::load_report;
use crate::store::{Lock, Result, Store};

#[derive(sqlx::FromRow)]
struct ActiveScan {
    id: i32,
    has_batches: bool,
    has_set_aside: bool,
    /// Nothing has answered.
    is_silent: bool,
    has_been_silent_too_long: bool,
}

impl ActiveScan {
    fn is_idle(&self) -> bool {
        !self.has_batches && !self.has_set_aside
    }
}

/// This ruleset's scans that are queued or running, or `only` one of them.
async fn active_scans(db: &mut PgConnection, only: Option<i32>) -> Result<Vec<ActiveScan>> {
    let query = "
        SELECT id, EXISTS (SELECT FROM batches WHERE scan_id = scans.id) AS has_batches,
               NOT EXISTS (SELECT FROM witnesses WHERE scan_id = scans.id) AS is_silent,
               EXISTS (SELECT FROM waiting WHERE scan_id = scans.id AND batch_id IS NULL) AS has_set_aside,
               CASE WHEN EXISTS (SELECT FROM witnesses WHERE scan_id = scans.id) THEN false ELSE
                   (SELECT coalesce(sum(targets), 0) FROM cohorts
                    WHERE scan_id = scans.id AND stratum = 'list' AND NOT 'code:opted-out' = ANY(facets))
                   + (SELECT count(*) FROM waiting WHERE scan_id = scans.id AND stratum = 'list' AND tried) >= $2
               END AS has_been_silent_too_long
        FROM scans WHERE state IN ('queued', 'running') AND ruleset = $3 AND id = coalesce($1, id)";
    Ok(sqlx::query_as(query).bind(only).bind(LONGEST_SILENCE).bind(RULESET).fetch_all(db).await?)
}

impl Store {
    /// The scans for which [`Self::advance_scan`] may have something to do.
    pub(crate) async fn scans_to_advance(&self, only: Option<i32>) -> Result<Vec<i32>> {
        let scans = active_scans(&mut *self.pool.acquire().await?, only).await?;
        let is_due = |scan: &&ActiveScan| !scan.has_batches || scan.has_set_aside || scan.has_been_silent_too_long;
        Ok(scans.iter().filter(is_due).map(|scan| scan.id).collect())
    }

    pub(crate) async fn advance_scan(&self, scan: i32, capacity: Capacity) -> Result<()> {
        let mut tx = self.begin_brief().await?;
        // Completing needs the history's lock, which must be taken before the scan's.
        let may_end = active_scans(&mut tx, Some(scan)).await?.first().is_some_and(ActiveScan::is_idle);
        if may_end {
            Lock::History.take(&mut tx).await?;
        }
        lock(&mut tx, scan).await?;
        let Some(active) = active_scans(&mut tx, Some(scan)).await?.pop() else { return Ok(()) };
        let is_over = may_end && active.is_idle() && !await_links(&mut tx, scan).await?;
        // Without witnesses a second try would prove nothing, so those wait until the list has had its chance.
        if !active.has_batches || !active.is_silent {
            requeue(&mut tx, scan, capacity).await?;
        }
        if (active.has_been_silent_too_long || active.is_silent && is_over)
            && let Some(reason) = silent_scan(&mut tx, scan, is_over).await?.reason_to_pause()
        {
            pause(&mut tx, scan, &reason).await?;
            start_over(&mut tx, scan).await?;
        } else if is_over {
            completion::conclude(&mut tx, scan).await?;
        }
        Ok(tx.commit().await?)
    }
}

/// Once in a scan, adds the targets that its sites link to and that it has not examined. False if it added none.
async fn await_links(db: &mut PgConnection, scan: i32) -> Result<bool> {
    let query = sqlx::query("UPDATE scans SET links_queued = true WHERE id = $1 AND NOT links_queued").bind(scan);
    if query.execute(&mut *db).await?.rows_affected() == 0 {
        return Ok(false);
    }
    let linking: Vec<(String, i32)> = sqlx::query_as(
        "SELECT (SELECT name FROM targets WHERE id = result.target_id), result.report_id FROM cohorts
         CROSS JOIN LATERAL (SELECT target_id, report_id FROM results WHERE scan_id = $1 AND cohort_id = cohorts.id OFFSET 0) result
         WHERE cohorts.scan_id = $1 AND $2 = ANY(cohorts.facets)",
    )
    .bind(scan)
    .bind(Facet::Has.of("links"))
    .fetch_all(&mut *db)
    .await?;
    let mut links = BTreeSet::new();
    for (target, report) in linking {
        links.extend(load_report(db, &target, report).await?.links);
    }
    let ids = target_ids(db, &Vec::from_iter(links)).await?;
    let query = "
        INSERT INTO waiting (scan_id, target_id, stratum) SELECT $1, id, 'link' FROM unnest($2::int[]) AS id
        WHERE NOT EXISTS (SELECT FROM results WHERE scan_id = $1 AND target_id = id OFFSET 0)";
    Ok(sqlx::query(query).bind(scan).bind(Vec::from_iter(ids.into_values())).execute(db).await?.rows_affected() > 0)
}

async fn silent_scan(db: &mut PgConnection, scan: i32, is_over: bool) -> Result<SilentScan> {
    let query = "
        SELECT editions.size, EXISTS (
            SELECT FROM scans earlier JOIN editions its_edition ON its_edition.id = earlier.edition_id
            WHERE its_edition.hash = editions.hash AND (earlier.totals #>> '{funnel,conclusive}')::int > 0)
        FROM scans JOIN editions ON editions.id = scans.edition_id WHERE scans.id = $1";
    let (list_size, has_answered_before) = sqlx::query_as(query).bind(scan).fetch_one(&mut *db).await?;
    let cohorts = figures::tally(db, scan).await?.cohorts.into_values().collect();
    Ok(SilentScan { list_size, has_answered_before, is_over, cohorts })
}
