//! A past scan's publishers, and their reports under a later ruleset.

use std::collections::BTreeMap;

use skillcensus_verify::model::{Evidence, Report};
use skillcensus_verify::rules::{Judgement, RULESET};

use super::evidence::load_evidence;
use super::reports::{StorableReport, read_report, report_id};
use super::snapshots::store_snapshots;
use crate::store::{Lock, Result, Store};

/// A publisher's result in a past scan.
pub(crate) struct PastResult {
    pub(crate) target_id: i32,
    report_id: i32,
    pub(crate) report: Report,
    pub(crate) withheld: bool,
    /// `None` if it was pruned.
    pub(crate) evidence: Option<Evidence>,
}

impl Store {
    /// The first publisher of a scan after the target `after`.
    pub(crate) async fn next_publisher(&self, scan: i32, after: i32) -> Result<Option<PastResult>> {
        let mut tx = self.begin_brief().await?;
        Lock::Content.share(&mut tx).await?;
        type Row = (i32, String, bool, i32, String, Option<i32>);
        let query = "
            WITH next AS (
                SELECT result.target_id, report_id, evidence_id FROM publishers CROSS JOIN LATERAL (
                    SELECT target_id, report_id, evidence_id FROM results
                    WHERE scan_id = $1 AND target_id = publishers.target_id LIMIT 1) result
                WHERE publishers.target_id > $2 AND evidence_id IS NOT NULL ORDER BY publishers.target_id LIMIT 1
            )
            SELECT targets.id, targets.name, targets.withheld, report_id, reports.body, evidence_id
            FROM next JOIN targets ON targets.id = next.target_id JOIN reports ON reports.id = next.report_id";
        let row: Option<Row> = sqlx::query_as(query).bind(scan).bind(after).fetch_optional(&mut *tx).await?;
        let Some((target_id, name, withheld, report_id, body, evidence_id)) = row else { return Ok(None) };
        let evidence = load_evidence(&mut tx, evidence_id).await?;
        Ok(Some(PastResult { target_id, report_id, report: read_report(&name, &body)?, withheld, evidence }))
    }

    /// Stores a report under today's ruleset, beside the scan's own, unless that has been purged or deleted since.
    pub(crate) async fn store_rejudged(&self, scan: i32, past: &PastResult, judgement: &Judgement) -> Result<()> {
        let mut tx = self.begin_brief().await?;
        Lock::Content.share(&mut tx).await?;
        store_snapshots(&mut tx, &judgement.snapshots, BTreeMap::new()).await?;
        let report = report_id(&mut tx, &StorableReport::of(&judgement.report)?).await?;
        let query = "
            INSERT INTO rejudged (scan_id, target_id, ruleset, report_id)
            SELECT id, target_id, $3, $4 FROM results JOIN scans ON id = scan_id
            WHERE scan_id = $1 AND target_id = $2 AND report_id = $5
            ON CONFLICT (scan_id, target_id, ruleset) DO UPDATE SET report_id = $4, judged_at = now()";
        let query = sqlx::query(query).bind(scan).bind(past.target_id).bind(RULESET).bind(report).bind(past.report_id);
        if query.execute(&mut *tx).await?.rows_affected() > 0 {
            tx.commit().await?;
        }
        Ok(())
    }
}
