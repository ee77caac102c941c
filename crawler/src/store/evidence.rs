//! Publishers' raw bodies and skills' files: keeping them, reading them back, and pruning them.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use bytes::Bytes;
use sqlx::{PgConnection, PgTransaction};

use super::reports::{read_report, report_ids};
use super::{Lock, PendingTarget, Result, StorableReport, Store, StoreError, column};
use crate::model::{Evidence, Report, Sha256, Snapshot};
use crate::policy::batching::count_that_fit;
use crate::rules::{self, RULESET};

/// Bodies go to the database in statements of about this size.
const STATEMENT_BYTES: usize = 4 << 20;
/// How much of a SKILL.md is searched. PostgreSQL refuses a text vector of more than a megabyte.
const SEARCHED_CHARACTERS: usize = 50_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pruned {
    /// Sets of evidence. A set is all that was fetched from one publisher, and scans that fetched the same share it.
    pub evidence: u64,
    pub bodies: u64,
    pub bytes: u64,
    pub checks: u64,
}

/// A publisher's result in a past scan.
pub(crate) struct PastResult {
    pub(crate) target_id: i32,
    pub(crate) report: Report,
    pub(crate) withheld: bool,
    /// `None` if it was pruned.
    pub(crate) evidence: Option<Evidence>,
}

impl Store {
    /// A transaction during which no body is pruned.
    async fn begin_without_pruning(&self) -> Result<PgTransaction<'static>> {
        let mut tx = self.begin_brief().await?;
        sqlx::query("SELECT pg_advisory_xact_lock_shared($1)").bind(Lock::Bodies as i64).execute(&mut *tx).await?;
        Ok(tx)
    }

    /// Keeps all that was fetched from a publisher. It is safe to repeat, even for a worker that has lost its batch.
    pub(crate) async fn keep_evidence(
        &self,
        scan: i32,
        pending: &PendingTarget,
        evidence: &Evidence,
        report: &Report,
        snapshots: &[Snapshot],
    ) -> Result<i32> {
        let json = serde_json::to_string(evidence)?;
        let hash = Sha256::of(&json);
        let mut bodies: BTreeMap<_, _> = evidence.bodies().map(|body| (body.sha256, &body.bytes)).collect();
        let digests = Vec::from_iter(bodies.keys().map(|digest| *digest.as_bytes()));
        let files = snapshots.iter().flat_map(|snapshot| &snapshot.files);
        bodies.extend(files.filter_map(|file| Some((file.sha256, file.kept_bytes()?))));
        let served: Vec<_> =
            report.skills.iter().filter_map(|skill| Some((&*skill.name, skill.actual_digest?))).collect();

        let mut tx = self.begin_without_pruning().await?;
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
        let mut tx = self.begin_without_pruning().await?;
        type Row = (i32, String, bool, String, Option<String>, Option<Vec<[u8; 32]>>);
        let query = "
            WITH next AS (
                SELECT result.target_id, report_id, evidence_id FROM publishers CROSS JOIN LATERAL (
                    SELECT target_id, report_id, evidence_id FROM results
                    WHERE scan_id = $1 AND target_id = publishers.target_id LIMIT 1) result
                WHERE publishers.target_id > $2 AND evidence_id IS NOT NULL ORDER BY publishers.target_id LIMIT 1
            )
            SELECT targets.id, targets.name, targets.withheld, reports.body, evidence.json, evidence.bodies
            FROM next JOIN targets ON targets.id = next.target_id JOIN reports ON reports.id = next.report_id
            LEFT JOIN evidence ON evidence.id = next.evidence_id";
        let row: Option<Row> = sqlx::query_as(query).bind(scan).bind(after).fetch_optional(&mut *tx).await?;
        let Some((target_id, name, withheld, body, json, digests)) = row else { return Ok(None) };
        let mut evidence: Option<Evidence> = json.as_deref().map(serde_json::from_str).transpose()?;
        let query = sqlx::query_as("SELECT sha256, bytes FROM bodies WHERE sha256 = ANY($1)").bind(digests);
        let rows: Vec<([u8; 32], Vec<u8>)> = query.fetch_all(&mut *tx).await?;
        let bodies: HashMap<Sha256, Bytes> = rows.into_iter().map(|(key, bytes)| (key.into(), bytes.into())).collect();
        for body in evidence.iter_mut().flat_map(Evidence::bodies_mut) {
            let missing = || StoreError::Unreadable(format!("a body of {name} is missing"));
            body.bytes = bodies.get(&body.sha256).ok_or_else(missing)?.clone();
        }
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
        let query = "
            WITH gone AS (
                DELETE FROM bodies WHERE sha256 IN (
                    SELECT sha256 FROM bodies EXCEPT SELECT unnest(bodies) FROM evidence
                    EXCEPT SELECT sha256 FROM snapshot_files WHERE has_text)
                RETURNING octet_length(bytes) AS size)
            SELECT count(*), coalesce(sum(size), 0) FROM gone";
        let (bodies, bytes): (i64, i64) = sqlx::query_as(query).fetch_one(&mut *tx).await?;
        if !dry_run {
            tx.commit().await?;
        }
        Ok(Pruned { bodies: bodies as u64, bytes: bytes as u64, ..pruned })
    }
}

// Here and below, rows are written in the order of their keys, so that writers of the same rows cannot deadlock.
async fn keep_bodies(db: &mut PgConnection, bodies: &BTreeMap<Sha256, &Bytes>) -> Result<()> {
    let query =
        "SELECT key FROM unnest($1::bytea[]) AS key WHERE NOT EXISTS (SELECT FROM bodies WHERE sha256 = key OFFSET 0)";
    let keys = Vec::from_iter(bodies.keys().map(Sha256::as_bytes));
    let missing: Vec<[u8; 32]> = sqlx::query_scalar(query).bind(keys).fetch_all(&mut *db).await?;
    let bytes = |key: &[u8; 32]| &bodies[&Sha256::from(*key)][..];
    let mut rest = &missing[..];
    while !rest.is_empty() {
        let (keys, later) = rest.split_at(count_that_fit(rest.iter().map(|key| bytes(key).len()), STATEMENT_BYTES));
        let query =
            "INSERT INTO bodies (sha256, bytes) SELECT unnest($1::bytea[]), unnest($2::bytea[]) ON CONFLICT DO NOTHING";
        sqlx::query(query).bind(keys).bind(column(keys, bytes)).execute(&mut *db).await?;
        rest = later;
    }
    Ok(())
}

async fn keep_snapshots(db: &mut PgConnection, snapshots: &[Snapshot]) -> Result<()> {
    let by_content: BTreeMap<_, _> = snapshots.iter().map(|snapshot| (snapshot.content.as_bytes(), snapshot)).collect();
    let query = "SELECT key FROM unnest($1::bytea[]) AS key WHERE NOT EXISTS (SELECT FROM snapshots WHERE content = key OFFSET 0)";
    let missing: Vec<[u8; 32]> =
        sqlx::query_scalar(query).bind(Vec::from_iter(by_content.keys().copied())).fetch_all(&mut *db).await?;
    for contents in missing.chunks(50) {
        let snapshots = column(contents, |content| by_content[content]);
        let numbered =
            snapshots.iter().flat_map(|it| it.files.iter().zip(0_i32..).map(|(file, n)| (&it.content, n, file)));
        let files: Vec<_> = numbered.collect();
        sqlx::query(
            "WITH added AS (
                 INSERT INTO snapshots (content, words) SELECT content, to_tsvector('english', text)
                 FROM unnest($1::bytea[], $2::text[]) AS given (content, text) ON CONFLICT DO NOTHING RETURNING content
             )
             INSERT INTO snapshot_files (content, position, path, sha256, size, executable, has_text)
             SELECT content, position, path, sha256, size, executable, has_text
             FROM unnest($3::bytea[], $4::int[], $5::text[], $6::bytea[], $7::bigint[], $8::bool[], $9::bool[])
                 AS given (content, position, path, sha256, size, executable, has_text)
             WHERE content IN (SELECT content FROM added)",
        )
        .bind(contents)
        .bind(column(&snapshots, |snapshot| searched_text(snapshot)))
        .bind(column(&files, |(content, ..)| content.as_bytes()))
        .bind(column(&files, |(_, position, _)| *position))
        .bind(column(&files, |(.., file)| file.path.as_str()))
        .bind(column(&files, |(.., file)| file.sha256.as_bytes()))
        .bind(column(&files, |(.., file)| file.size as i64))
        .bind(column(&files, |(.., file)| file.executable))
        .bind(column(&files, |(.., file)| file.kept_bytes().is_some()))
        .execute(&mut *db)
        .await?;
    }
    Ok(())
}

fn searched_text(snapshot: &Snapshot) -> String {
    let text = snapshot.files.iter().find(|file| file.path == "SKILL.md").and_then(|file| file.text.as_deref());
    let text = String::from_utf8_lossy(text.unwrap_or_default());
    text.chars().take(SEARCHED_CHARACTERS).map(|character| if character == '\0' { ' ' } else { character }).collect()
}
