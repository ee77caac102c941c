//! Indexing the texts and publishers that an earlier release stored.

use std::collections::BTreeMap;

use bytes::Bytes;
use skillcensus_verify::changes::ChannelHistory;
use skillcensus_verify::model::{Sha256, Target, decode_text};
use sqlx::PgConnection;
use sqlx::types::Json;

use crate::search::words::{entry_vector, text_vector};
use crate::store::write::evidence::note_publisher;
use crate::store::write::reports::load_report;
use crate::store::write::snapshots::index_texts;
use crate::store::{Result, column};

const PAGE: i64 = 100;

pub(super) async fn run(db: &mut PgConnection) -> Result<()> {
    index_bodies(db).await?;
    note_other_copies(db).await?;
    index_skills(db).await
}

async fn note_other_copies(db: &mut PgConnection) -> Result<()> {
    let query = "SELECT target_id FROM histories WHERE channel = 'well-known'";
    for id in sqlx::query_scalar::<_, i32>(query).fetch_all(&mut *db).await? {
        let query = sqlx::query_scalar("SELECT json FROM histories WHERE target_id = $1 AND channel = 'well-known'");
        let json: String = query.bind(id).fetch_one(&mut *db).await?;
        for (name, skill) in serde_json::from_str::<ChannelHistory>(&json)?.skills() {
            let Some(other) = skill.other_snapshot else { continue };
            let query = "
                UPDATE skills SET exposes = $3, other_snapshot = (stored_snapshot($4)).id
                WHERE target_id = $1 AND channel = 'well-known' AND name = $2";
            let query = sqlx::query(query).bind(id).bind(name).bind(column(&skill.exposes, |kind| kind.as_str()));
            query.bind(other.as_bytes()).execute(&mut *db).await?;
        }
    }
    Ok(())
}

async fn index_bodies(db: &mut PgConnection) -> Result<()> {
    let query = "SELECT DISTINCT sha256 FROM snapshot_files WHERE has_text";
    let keys: Vec<[u8; 32]> = sqlx::query_scalar(query).fetch_all(&mut *db).await?;
    for keys in keys.chunks(PAGE as usize) {
        let query = sqlx::query_as("SELECT sha256, bytes FROM bodies WHERE sha256 = ANY ($1)").bind(keys);
        let rows: Vec<([u8; 32], Vec<u8>)> = query.fetch_all(&mut *db).await?;
        let texts = Vec::from_iter(rows.into_iter().map(|(key, bytes)| (Sha256::from(key), Bytes::from(bytes))));
        index_texts(db, &BTreeMap::from_iter(texts.iter().map(|(key, bytes)| (*key, bytes)))).await?;
        let query = "
            UPDATE snapshots SET words = with_stems(given.words::tsvector)
            FROM unnest($1::bytea[], $2::text[]) AS given (key, words), LATERAL (
                SELECT snapshot FROM snapshot_files WHERE sha256 = key AND has_text AND path = 'SKILL.md' OFFSET 0) file
            WHERE id = file.snapshot";
        let query = sqlx::query(query).bind(column(&texts, |(key, _)| key.as_bytes()));
        query.bind(column(&texts, |(_, bytes)| text_vector(&decode_text(bytes)))).execute(&mut *db).await?;
    }
    Ok(())
}

pub(super) async fn index_skills(db: &mut PgConnection) -> Result<()> {
    let mut after = 0;
    loop {
        let query = sqlx::query_as("SELECT id, name, description FROM skills WHERE id > $1 ORDER BY id LIMIT $2");
        let rows: Vec<(i32, String, Option<String>)> = query.bind(after).bind(PAGE).fetch_all(&mut *db).await?;
        let Some((last, ..)) = rows.last() else { return Ok(()) };
        after = *last;
        let query = "
            UPDATE skills
            SET search = with_stems(words::tsvector) || coalesce((stored_snapshot(coalesce(content, snapshot))).words, '')
                    || coalesce((stored_snapshot(other_snapshot)).words, ''),
                entry_search = with_stems(words::tsvector)
            FROM unnest($1::int[], $2::text[]) AS given (key, words) WHERE id = key AND id = ANY ($1)";
        let words = column(&rows, |(_, name, description)| entry_vector(name, description.as_deref()));
        sqlx::query(query).bind(column(&rows, |(id, ..)| *id)).bind(words).execute(&mut *db).await?;
    }
}

pub(super) async fn note_publishers(db: &mut PgConnection) -> Result<()> {
    let query = "
        SELECT DISTINCT publishers.target_id, to_jsonb(name), report_id FROM publishers, scans, LATERAL (
            SELECT report_id, evidence_id FROM results
            WHERE scan_id = scans.id AND target_id = publishers.target_id LIMIT 1) result
        WHERE evidence_id IS NOT NULL AND shard IS NULL";
    let rows: Vec<(i32, Json<Target>, i32)> = sqlx::query_as(query).fetch_all(&mut *db).await?;
    for (id, Json(target), report) in rows {
        let report = load_report(db, target.as_str(), report).await?;
        note_publisher(db, id, &report, &[]).await?;
    }
    Ok(())
}
