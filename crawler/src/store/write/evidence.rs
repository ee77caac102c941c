//! What was fetched from publishers.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;

use bytes::Bytes;
use skillcensus_verify::model::{Evidence, Report, Sha256};
use skillcensus_verify::rules;
use sqlx::PgConnection;

use super::lock_hashes::store_lock_hashes;
use super::snapshots::store_snapshots;
use crate::probe::Examination;
use crate::store::opt_outs::coverage::content_sources;
use crate::store::queue::shard;
use crate::store::{Result, Store, StoreError, column};

/// Stores all that was fetched from these publishers, and gives the id of each one's evidence, by its target's id.
pub(crate) async fn store_evidence(
    db: &mut PgConnection,
    scan: i32,
    mut publishers: Vec<(i32, &Examination)>,
) -> Result<HashMap<i32, i32>> {
    let mut ids = HashMap::new();
    if publishers.is_empty() {
        return Ok(ids);
    }
    publishers.sort_by_key(|(target, _)| *target);
    let all = || publishers.iter().map(|(_, seen)| *seen);
    let bodies = all().flat_map(|seen| seen.evidence.bodies()).map(|body| (body.sha256, &body.bytes)).collect();
    store_snapshots(db, Vec::from_iter(all().flat_map(|seen| &seen.snapshots)), bodies).await?;
    store_lock_hashes(db, &Vec::from_iter(all())).await?;
    for (target, Examination { evidence, report, peers, .. }) in publishers {
        let json = serde_json::to_string(evidence)?;
        let served =
            Vec::from_iter(report.skills.iter().filter_map(|skill| Some((&*skill.name, skill.actual_digest?))));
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
        .bind(target)
        .bind(column(&served, |(name, _)| *name))
        .bind(column(&served, |(_, digest)| digest.as_bytes()))
        .bind(*Sha256::of(&json).as_bytes())
        .bind(&json)
        .bind(body_digests(evidence));
        ids.insert(target, id.fetch_one(&mut *db).await?);
        note_publisher(db, target, report, peers).await?;
    }
    Ok(ids)
}

pub(crate) fn body_digests(evidence: &Evidence) -> Vec<[u8; 32]> {
    evidence.bodies().map(|body| *body.sha256.as_bytes()).collect()
}

/// Adds the target to the publishers, and notes where its content came from.
pub(crate) async fn note_publisher(
    db: &mut PgConnection,
    id: i32,
    report: &Report,
    peers: &[(String, IpAddr)],
) -> Result<()> {
    let query = "
        WITH added AS (INSERT INTO publishers (target_id, name, shard) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING),
             completed AS (UPDATE publishers SET shard = $3 WHERE target_id = $1 AND shard IS NULL)
        INSERT INTO content_sources (target_id, host, address) SELECT $1, unnest($4::text[]), unnest($5::text[])
        ON CONFLICT DO NOTHING";
    let sources = content_sources(report, peers);
    let query = sqlx::query(query).bind(id).bind(report.target.as_str()).bind(shard(&report.target));
    query.bind(column(&sources, |it| &*it.host)).bind(column(&sources, |it| &*it.address)).execute(db).await?;
    Ok(())
}

impl Store {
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
}

/// The evidence with its bodies; `None` if it was pruned, or if there is no `id`. Hold `Lock::History` or `Lock::Content`.
pub(crate) async fn load_evidence(db: &mut PgConnection, id: Option<i32>) -> Result<Option<Evidence>> {
    let Some(id) = id else { return Ok(None) };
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

/// The report under today's rules, whose snapshots it stores. `None` if the evidence is no longer kept.
pub(crate) async fn judge_again(db: &mut PgConnection, evidence: Option<i32>) -> Result<Option<Report>> {
    let Some(evidence) = load_evidence(db, evidence).await? else { return Ok(None) };
    let (judgement, _) = crate::probe::judge(evidence, Vec::new()).await;
    store_snapshots(db, &judgement.snapshots, BTreeMap::new()).await?;
    Ok(Some(judgement.report))
}
