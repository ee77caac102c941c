//! The targets that are set aside for later, and what their first tries found.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use skillcensus_verify::model::Guess;
use sqlx::PgConnection;

use super::reports::{StorableReport, read_report};
use crate::statistics::Stratum;
use crate::store::queue::batches::PendingTarget;
use crate::store::{Result, column};

/// Why a target is set aside.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Deferral {
    Busy(IpAddr),
    /// With how long it must wait.
    SecondTry(Duration),
    /// Examining it failed on our side, or may have taken its worker down.
    Suspect,
    /// A host that it led to has opted out meanwhile, so it is examined again without that host.
    OptedOutMeanwhile,
}

pub(super) struct DeferredTarget<'a> {
    pub(super) pending: &'a PendingTarget,
    pub(super) reason: Deferral,
    /// Of a first try that judged any channel.
    pub(super) report_id: Option<i32>,
    pub(super) evidence_id: Option<i32>,
}

/// Takes these targets out of their batch.
pub(super) async fn defer(db: &mut PgConnection, scan: i32, rows: &[DeferredTarget<'_>]) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let address = |row: &DeferredTarget| if let Deferral::Busy(address) = row.reason { Some(address) } else { None };
    let wait = |row: &DeferredTarget| if let Deferral::SecondTry(wait) = row.reason { Some(wait) } else { None };
    sqlx::query(
        "INSERT INTO waiting (scan_id, target_id, rank, stratum, tried, internal_errors, report_id, evidence_id, address,
                              not_before, was_unreached)
         SELECT $1, id, rank, stratum, tried, errors, report, evidence, address, now() + make_interval(secs => delay), unreached
         FROM unnest($2::int[], $3::int[], $4::text[], $5::bool[], $6::int[], $7::int[], $8::int[], $9::inet[],
                     $10::float8[], $11::bool[])
             AS given (id, rank, stratum, tried, errors, report, evidence, address, delay, unreached)
         ON CONFLICT (scan_id, target_id) DO UPDATE SET
             tried = excluded.tried, was_unreached = excluded.was_unreached,
             internal_errors = excluded.internal_errors, address = excluded.address,
             not_before = excluded.not_before, batch_id = NULL, report_id = coalesce(excluded.report_id, waiting.report_id),
             evidence_id = coalesce(excluded.evidence_id, waiting.evidence_id)",
    )
    .bind(scan)
    .bind(column(rows, |row| row.pending.id))
    .bind(column(rows, |row| row.pending.rank))
    .bind(column(rows, |row| row.pending.stratum.as_str()))
    .bind(column(rows, |row| row.pending.tried || wait(row).is_some()))
    .bind(column(rows, |row| row.pending.internal_errors + i32::from(matches!(row.reason, Deferral::Suspect))))
    .bind(column(rows, |row| row.report_id))
    .bind(column(rows, |row| row.evidence_id))
    .bind(column(rows, address))
    .bind(column(rows, |row| wait(row).unwrap_or_default().as_secs_f64()))
    .bind(column(rows, |row| row.pending.was_unreached))
    .execute(db)
    .await?;
    Ok(())
}

/// Adds members' places to the targets that wait. `ids` has the id of each, by name.
pub(super) async fn queue_places(
    db: &mut PgConnection,
    scan: i32,
    places: &[&Guess],
    ids: &HashMap<String, i32>,
) -> Result<()> {
    if !places.is_empty() {
        let query = "
            INSERT INTO waiting (scan_id, target_id, stratum) SELECT $1, id, stratum FROM unnest($2::int[], $3::text[]) AS given (id, stratum)
            WHERE NOT EXISTS (SELECT FROM results WHERE scan_id = $1 AND target_id = id OFFSET 0) ON CONFLICT DO NOTHING";
        let stratum = |place: &&Guess| if place.is_path() { Stratum::Path } else { Stratum::Subdomain }.as_str();
        let query = sqlx::query(query).bind(scan).bind(column(places, |place| ids.get(place.target.as_str())));
        query.bind(column(places, stratum)).execute(db).await?;
    }
    Ok(())
}

/// The report and the evidence of the target's first try, if they are still kept.
pub(super) async fn first_try(
    db: &mut PgConnection,
    scan: i32,
    pending: &PendingTarget,
) -> Result<Option<(StorableReport, Option<i32>)>> {
    let query = "
        SELECT body, hash, evidence_id FROM waiting JOIN reports ON id = report_id WHERE scan_id = $1 AND target_id = $2";
    let row: Option<(String, [u8; 32], _)> =
        sqlx::query_as(query).bind(scan).bind(pending.id).persistent(false).fetch_optional(db).await?;
    let Some((body, hash, evidence_id)) = row else { return Ok(None) };
    let report = read_report(pending.target.as_str(), &body)?;
    Ok(Some((StorableReport::new(&report, (hash.into(), body)), evidence_id)))
}
