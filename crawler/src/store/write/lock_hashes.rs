//! The hashes by which an installer's lock file knows a snapshot.

use std::collections::BTreeMap;

use bytes::Bytes;
use skillcensus_verify::model::{Body, Sha256};
use skillcensus_verify::probe::Fetcher;
use skillcensus_verify::rules::{SkillBytes, snapshot_bytes};
use sqlx::PgConnection;

use crate::net::Session;
use crate::probe::Examination;
use crate::store::{Result, column, count_that_fit};

/// Between two statements we hash about this much, so that the transaction is never idle for long.
const BYTES_AT_ONCE: usize = 16 << 20;

/// Hashes those of the publishers' snapshots that have no hashes yet. The snapshots must be stored.
pub(super) async fn store_lock_hashes(db: &mut PgConnection, publishers: &[&Examination]) -> Result<()> {
    let ids = Vec::from_iter(publishers.iter().flat_map(|seen| &seen.snapshots).map(|it| it.id.as_bytes()));
    let query = "
        SELECT key FROM unnest($1::bytea[]) AS key WHERE NOT EXISTS (SELECT FROM lock_hashes WHERE snapshot = key OFFSET 0)";
    let mut missing: Vec<[u8; 32]> = sqlx::query_scalar(query).bind(ids).fetch_all(&mut *db).await?;
    missing.sort_unstable();
    // In the order of their keys, so that writers of the same rows cannot deadlock.
    let mut found = BTreeMap::new();
    for seen in publishers {
        let new = Vec::from_iter(seen.snapshots.iter().filter(|it| missing.binary_search(it.id.as_bytes()).is_ok()));
        for (snapshot, bytes) in snapshot_bytes(&seen.evidence, &seen.report, &new) {
            found.insert(snapshot.id, (snapshot.files.iter().map(|file| file.size as usize).sum::<usize>(), bytes));
        }
    }
    let mut rest = Vec::from_iter(found);
    while !rest.is_empty() {
        let count = count_that_fit(rest.iter().map(|(_, (size, _))| *size), BYTES_AT_ONCE);
        let size = rest[..count].iter().map(|(_, (size, _))| size).sum();
        insert(db, rest.drain(..count).map(|(id, (_, bytes))| (id, bytes)).collect(), size).await?;
    }
    Ok(())
}

/// Hashes each stored snapshot of which we have every file. The others wait for a scan that fetches them again.
pub(crate) async fn hash_stored_snapshots(db: &mut PgConnection) -> Result<()> {
    let query = "
        SELECT snapshot FROM snapshot_files file GROUP BY snapshot
        HAVING bool_and(EXISTS (SELECT FROM bodies WHERE sha256 = file.sha256))";
    let ids: Vec<[u8; 32]> = sqlx::query_scalar(query).fetch_all(&mut *db).await?;
    for id in ids {
        let query = "SELECT path, bytes FROM snapshot_files JOIN bodies USING (sha256) WHERE snapshot = $1";
        let files: Vec<(String, Vec<u8>)> = sqlx::query_as(query).bind(id).fetch_all(&mut *db).await?;
        let files = files.into_iter().map(|(path, bytes)| (path, Body::new(Bytes::from(bytes))));
        insert(db, vec![(id.into(), SkillBytes::Files(files.collect()))], 0).await?;
    }
    Ok(())
}

async fn insert(db: &mut PgConnection, snapshots: Vec<(Sha256, SkillBytes)>, size: usize) -> Result<()> {
    let rows = Session::compute(size, move || column(&snapshots, |(id, bytes)| (*id, bytes.lock_hashes()))).await;
    let hashes = |at: usize| column(&rows, |(_, hashes)| hashes.map(|both| *both[at].as_bytes()));
    let query = "
        INSERT INTO lock_hashes (snapshot, computed_hash, legacy_digest)
        SELECT unnest($1::bytea[]), unnest($2::bytea[]), unnest($3::bytea[]) ON CONFLICT DO NOTHING";
    sqlx::query(query).bind(column(&rows, |(id, _)| id.as_bytes())).bind(hashes(0)).bind(hashes(1)).execute(db).await?;
    Ok(())
}
