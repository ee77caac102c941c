//! What was fetched from publishers: keeping it, reading it back, and pruning it.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use bytes::Bytes;
use skillcensus_verify::model::{Evidence, Report, Sha256};
use skillcensus_verify::rules;
use skillcensus_verify::rules::RULESET;
use sqlx::PgConnection;

use super::reports::{StorableReport, read_report, report_ids};
use super::snapshots::{delete_unused_bodies, keep_bodies, keep_snapshots, texts_of};
use crate::probe::Examination;
use crate::store::delete::Pruned;
use crate::store::opt_outs::exclusions::note_publisher;
use crate::store::queue::batches::PendingTarget;
use crate::store::{Lock, Result, Store, StoreError, column};

/// A publisher's result in a past scan.
pub(crate) struct PastResult {
    pub(crate) target_id: i32,
    pub(crate) report: Report,
    pub(crate) withheld: bool,
    /// `None` if it was pruned.
    pub(crate) evidence: Option<Evidence>,
}

impl Store {
    /// Keeps all that was fetched from a publisher. It is safe to repeat, even for a worker that has lost its batch.
    pub(crate) async fn keep_evidence(&self, scan: i32, pending: &PendingTarget, seen: &Examination) -> Result<i32> {
        let Examination { evidence, report, snapshots, peers, .. } = seen;
        let json = serde_json::to_string(evidence)?;
        let hash = Sha256::of(&json);
        let mut bodies: BTreeMap<_, _> = evidence.bodies().map(|body| (body.sha256, &body.bytes)).collect();
        let digests = Vec::from_iter(bodies.keys().map(|digest| *digest.as_bytes()));
        bodies.extend(texts_of(snapshots));
        let served: Vec<_> =
            report.skills.iter().filter_map(|skill| Some((&*skill.name, skill.actual_digest?))).collect();

        let mut tx = self.begin_brief().await?;
        keep_from_pruning(&mut tx).await?;
        keep_bodies(&mut tx, &bodies).await?;
        keep_snapshots(&mut tx, snapshots).await?;
        let id = sqlx::query_scalar(
            "WITH served AS (
                 INSERT INTO served_digests (target_id, skill, digest, first_scan_id)
                 SELECT $2, skill, digest, $1 FROM unnest($3::text[], $4::bytea[]) AS given (skill, digest)
                 ORDER BY skill, digest ON CONFLICT DO NOTHING
             )
             INSERT INTO evidence (hash, json, bodies, last_seen_at) SELECT $5, $6, $7, now() - backdated FROM scans WHERE id = $1
             ON CONFLICT (hash) DO UPDATE SET last_seen_at = greatest(evidence.last_seen_at, excluded.last_seen_at)
             RETURNING id",
        )
        .bind(scan)
        .bind(pending.id)
        .bind(column(&served, |(name, _)| *name))
        .bind(column(&served, |(_, digest)| digest.as_bytes()))
        .bind(hash.as_bytes())
        .bind(json)
        .bind(digests)
        .fetch_one(&mut *tx)
        .await?;
        note_publisher(&mut tx, pending.id, report, &column(peers, |(_, address)| *address)).await?;
        tx.commit().await?;
        Ok(id)
    }

    /// Those of the digests that the target served for those skills in a scan before `scan`.
    pub(crate) async fn served_before(&self, report: &Report, scan: i32) -> Result<Vec<rules::ServedDigest>> {
        let wanted = rules::unexplained_digests(report);
        if wanted.is_empty() {
            return Ok(wanted);
        }
        let known: Vec<(String, [u8; 32])> = sqlx::query_as(
            "SELECT skill, digest FROM served_digests
             WHERE target_id = (SELECT id FROM targets WHERE name = $1) AND first_scan_id < $2
               AND (skill, digest) IN (SELECT name, sha256 FROM unnest($3::text[], $4::bytea[]) AS wanted (name, sha256))",
        )
        .bind(report.target.as_str())
        .bind(scan)
        .bind(column(&wanted, |(skill, _)| skill.as_str()))
        .bind(column(&wanted, |(_, digest)| digest.as_bytes()))
        .fetch_all(&self.pool)
        .await?;
        Ok(known.into_iter().map(|(skill, digest)| (skill, digest.into())).collect())
    }

    /// The first publisher of a scan after the target `after`.
    pub(crate) async fn next_publisher(&self, scan: i32, after: i32) -> Result<Option<PastResult>> {
        let mut tx = self.begin_brief().await?;
        type Row = (i32, String, bool, String, Option<i32>);
        let query = "
            WITH next AS (
                SELECT result.target_id, report_id, evidence_id FROM publishers CROSS JOIN LATERAL (
                    SELECT target_id, report_id, evidence_id FROM results
                    WHERE scan_id = $1 AND target_id = publishers.target_id LIMIT 1) result
                WHERE publishers.target_id > $2 AND evidence_id IS NOT NULL ORDER BY publishers.target_id LIMIT 1
            )
            SELECT targets.id, targets.name, targets.withheld, reports.body, evidence_id
            FROM next JOIN targets ON targets.id = next.target_id JOIN reports ON reports.id = next.report_id";
        let row: Option<Row> = sqlx::query_as(query).bind(scan).bind(after).fetch_optional(&mut *tx).await?;
        let Some((target_id, name, withheld, body, evidence_id)) = row else { return Ok(None) };
        let evidence = load_evidence(&mut tx, evidence_id).await?;
        Ok(Some(PastResult { target_id, report: read_report(&name, &body)?, withheld, evidence }))
    }

    /// Stores a report under today's ruleset, beside the scan's own.
    pub(crate) async fn keep_rejudged(&self, scan: i32, target_id: i32, report: &Report) -> Result<()> {
        let mut db = self.pool.acquire().await?;
        let storable = StorableReport::new(report, StorableReport::key(report)?);
        let ids = report_ids(&mut db, &[&storable]).await?;
        let query = "
            INSERT INTO rejudged (scan_id, target_id, ruleset, report_id) VALUES ($1, $2, $3, $4)
            ON CONFLICT (scan_id, target_id, ruleset) DO UPDATE SET report_id = $4, judged_at = now()";
        sqlx::query(query).bind(scan).bind(target_id).bind(RULESET).bind(ids[&storable.hash]).execute(&mut *db).await?;
        Ok(())
    }

    /// Drops evidence that no scan has met for `age`, and on-demand checks as old. Results and skills' texts stay.
    pub async fn prune(&self, age: Duration, dry_run: bool) -> Result<Pruned> {
        let mut tx = self.begin_brief().await?;
        Lock::Bodies.take(&mut tx).await?;
        let mut pruned = Pruned::default();
        for (count, query) in [
            (&mut pruned.evidence, "DELETE FROM evidence WHERE last_seen_at < now() - make_interval(secs => $1)"),
            (&mut pruned.checks, "DELETE FROM checks WHERE finished_at < now() - make_interval(secs => $1)"),
        ] {
            *count = sqlx::query(query).bind(age.as_secs_f64()).execute(&mut *tx).await?.rows_affected();
        }
        (pruned.bodies, pruned.bytes) = delete_unused_bodies(&mut tx).await?;
        if !dry_run {
            tx.commit().await?;
        }
        Ok(pruned)
    }
}

/// The evidence with its bodies; `None` if it was pruned, or if there is no `id`. Nothing is pruned until `db` commits.
pub(crate) async fn load_evidence(db: &mut PgConnection, id: Option<i32>) -> Result<Option<Evidence>> {
    let Some(id) = id else { return Ok(None) };
    keep_from_pruning(db).await?;
    let query = sqlx::query_as("SELECT json, bodies FROM evidence WHERE id = $1").bind(id);
    let row: Option<(String, Vec<[u8; 32]>)> = query.fetch_optional(&mut *db).await?;
    let Some((json, digests)) = row else { return Ok(None) };
    let mut evidence: Evidence = serde_json::from_str(&json)?;
    let query = sqlx::query_as("SELECT sha256, bytes FROM bodies WHERE sha256 = ANY($1)").bind(digests);
    let rows: Vec<([u8; 32], Vec<u8>)> = query.fetch_all(db).await?;
    let bodies: HashMap<Sha256, Bytes> = rows.into_iter().map(|(key, bytes)| (key.into(), bytes.into())).collect();
    for body in evidence.bodies_mut() {
        let missing = || StoreError::Unreadable(format!("a body of evidence {id} is missing"));
        body.bytes = bodies.get(&body.sha256).ok_or_else(missing)?.clone();
    }
    Ok(Some(evidence))
}

async fn keep_from_pruning(db: &mut PgConnection) -> Result<()> {
    sqlx::query("SELECT pg_advisory_xact_lock_shared($1)").bind(Lock::Bodies as i64).execute(db).await?;
    Ok(())
}
