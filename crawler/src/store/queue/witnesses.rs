//! Targets that have answered in a scan, by which a worker can later test its own network.

use skillcensus_verify::model::Target;
use sqlx::PgConnection;

use super::batches::start_over;
use super::scans::{lock, pause};
use crate::probe::Witness;
use crate::store::{Result, Store, column};

/// With the scan's own visit, that makes five connections.
const MAX_DIALS: i32 = 4;

/// Says whether they are the scan's first. The caller holds the scan's lock.
pub(crate) async fn add(db: &mut PgConnection, scan: i32, witnesses: &[Witness]) -> Result<bool> {
    if witnesses.is_empty() {
        return Ok(false);
    }
    let query = "
        WITH added AS (
            INSERT INTO witnesses (scan_id, target, dials_left) SELECT $1, * FROM unnest($2::text[], $3::int[])
            ON CONFLICT DO NOTHING
        ), unpaused AS (UPDATE scans SET pauses = 0 WHERE id = $1 AND pauses > 0)
        SELECT NOT EXISTS (SELECT FROM witnesses WHERE scan_id = $1)";
    let query = sqlx::query_scalar(query).bind(scan).bind(column(witnesses, |it| it.target.as_str()));
    Ok(query.bind(column(witnesses, |it| if it.may_dial { MAX_DIALS } else { 0 })).fetch_one(db).await?)
}

impl Store {
    /// Up to `count` witnesses that are not among `asked`: the least used first, and of those the earliest, which
    /// answered before any outage began. `None` if the scan is no longer running.
    pub(crate) async fn take_witnesses(
        &self,
        scan: i32,
        count: i64,
        asked: &[Target],
        to_dial: bool,
    ) -> Result<Option<Vec<Target>>> {
        let mut tx = self.begin_brief().await?;
        if !lock(&mut tx, scan).await?.is_active() {
            return Ok(None);
        }
        let query = "
            WITH chosen AS (
                SELECT target FROM witnesses WHERE scan_id = $1 AND target <> ALL($2) AND (dials_left > 0 OR NOT $4)
                ORDER BY dials_left DESC, position LIMIT $3
            ), counted AS (
                UPDATE witnesses SET dials_left = dials_left - 1 WHERE $4 AND scan_id = $1 AND target IN (TABLE chosen)
            )
            SELECT target FROM chosen";
        let query = sqlx::query_scalar(query).bind(scan).bind(column(asked, Target::as_str)).bind(count).bind(to_dial);
        let names = query.persistent(false).fetch_all(&mut *tx).await?;
        tx.commit().await?;
        Ok(Some(names.into_iter().map(Target::from_stored).collect()))
    }

    /// A silent witness is not asked again, so that one that has really gone cannot pause the scan twice.
    pub(crate) async fn drop_witnesses(&self, scan: i32, silent: &[Target]) -> Result<()> {
        let mut tx = self.begin_brief().await?;
        lock(&mut tx, scan).await?;
        delete(&mut tx, scan, silent).await?;
        Ok(tx.commit().await?)
    }

    /// Pauses the scan and drops its `silent` witnesses. If none answered and no other is left, nothing could show
    /// that the outage is over, so the scan starts afresh: it keeps no verdict until a target has answered.
    pub(crate) async fn pause_for_outage(
        &self,
        scan: i32,
        reason: &str,
        silent: &[Target],
        has_any_answered: bool,
    ) -> Result<()> {
        let mut tx = self.begin_brief().await?;
        if !lock(&mut tx, scan).await?.is_active() {
            return Ok(());
        }
        pause(&mut tx, scan, reason).await?;
        delete(&mut tx, scan, silent).await?;
        let query = "SELECT EXISTS (SELECT FROM witnesses WHERE scan_id = $1 AND dials_left > 0)";
        if !has_any_answered && !sqlx::query_scalar::<_, bool>(query).bind(scan).fetch_one(&mut *tx).await? {
            sqlx::query("DELETE FROM witnesses WHERE scan_id = $1").bind(scan).execute(&mut *tx).await?;
            start_over(&mut tx, scan).await?;
        }
        Ok(tx.commit().await?)
    }
}

async fn delete(db: &mut PgConnection, scan: i32, witnesses: &[Target]) -> Result<()> {
    let query = sqlx::query("DELETE FROM witnesses WHERE scan_id = $1 AND target = ANY($2)").bind(scan);
    query.bind(column(witnesses, Target::as_str)).execute(db).await?;
    Ok(())
}
