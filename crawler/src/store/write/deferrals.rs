//! Keeps the targets that have no result yet, and what their first tries found.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use skillcensus_verify::model::Sha256;
use sqlx::PgConnection;

use super::reports::StorableReport;
use crate::store::queue::batches::{Batch, PendingTarget};
use crate::store::{Result, column};

/// What one examination of a target found.
#[derive(Clone, Debug)]
pub(crate) struct TargetResult {
    pub(crate) report: Arc<StorableReport>,
    pub(crate) evidence_id: Option<i32>,
    /// The target itself has opted out.
    pub(crate) opted_out: bool,
}

/// Why a target is set aside for later.
#[derive(Debug)]
pub(crate) enum Deferral {
    Busy(IpAddr),
    /// `first` is kept if it was conclusive on any channel.
    SecondTry {
        after: Duration,
        first: Option<TargetResult>,
    },
    /// Examining it failed on our side, or may have taken its worker down.
    Suspect,
}

impl Deferral {
    pub(crate) fn first_try(&self) -> Option<&TargetResult> {
        if let Self::SecondTry { first, .. } = self { first.as_ref() } else { None }
    }

    /// The target as it will next be taken up, and how long it must wait for that.
    fn applied_to(&self, pending: &PendingTarget, reports: &HashMap<Sha256, i32>) -> (PendingTarget, Duration) {
        let (mut later, mut wait) = (PendingTarget { address: None, ..pending.clone() }, Duration::ZERO);
        match self {
            Self::Busy(address) => later.address = Some(*address),
            Self::SecondTry { after, .. } => (later.tried, wait) = (true, *after),
            Self::Suspect => later.strikes += 1,
        }
        if let Some(first) = self.first_try() {
            (later.report_id, later.evidence_id) = (Some(reports[&first.report.hash]), first.evidence_id);
        }
        (later, wait)
    }
}

/// Sets targets aside, and leaves the batch with only its `unfinished` ones.
pub(crate) async fn defer(
    db: &mut PgConnection,
    batch: &Batch,
    set_aside: &[(PendingTarget, Deferral)],
    unfinished: &[PendingTarget],
    reports: &HashMap<Sha256, i32>,
) -> Result<()> {
    let query = sqlx::query("DELETE FROM waiting WHERE batch_id = $1").bind(batch.id);
    query.persistent(false).execute(&mut *db).await?;
    insert(db, batch.scan, None, &column(set_aside, |(pending, reason)| reason.applied_to(pending, reports))).await?;
    insert(db, batch.scan, Some(batch.id), &column(unfinished, |pending| (pending.clone(), Duration::ZERO))).await
}

async fn insert(
    db: &mut PgConnection,
    scan: i32,
    batch: Option<i64>,
    rows: &[(PendingTarget, Duration)],
) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO waiting (scan_id, target_id, rank, stratum, tried, strikes, report_id, evidence_id, address, not_before, batch_id)
         SELECT $1, id, rank, stratum, tried, strikes, report, evidence, address, now() + make_interval(secs => delay), $11
         FROM unnest($2::int[], $3::int[], $4::text[], $5::bool[], $6::int[], $7::int[], $8::int[], $9::inet[], $10::float8[])
             AS given (id, rank, stratum, tried, strikes, report, evidence, address, delay)",
    )
    .bind(scan)
    .bind(column(rows, |(pending, _)| pending.id))
    .bind(column(rows, |(pending, _)| pending.rank))
    .bind(column(rows, |(pending, _)| pending.stratum.as_str()))
    .bind(column(rows, |(pending, _)| pending.tried))
    .bind(column(rows, |(pending, _)| pending.strikes))
    .bind(column(rows, |(pending, _)| pending.report_id))
    .bind(column(rows, |(pending, _)| pending.evidence_id))
    .bind(column(rows, |(pending, _)| pending.address))
    .bind(column(rows, |(_, wait)| wait.as_secs_f64()))
    .bind(batch)
    .execute(db)
    .await?;
    Ok(())
}
