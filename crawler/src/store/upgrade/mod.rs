//! What a migration leaves to the program: indexing the texts and publishers that an earlier release stored.

mod recount;

use std::collections::BTreeMap;

use bytes::Bytes;
use skillcensus_verify::model::{Sha256, Target, decode_text};
use sqlx::PgConnection;
use sqlx::types::Json;

use super::opt_outs::exclusions::note_publisher;
use super::summaries::member_sets;
use super::write::reports::load_report;
use super::write::snapshots::index_texts;
use super::{Result, Store, column};
use crate::search::words::{entry_vector, text_vector};

const PAGE: i64 = 100;

impl Store {
    /// It is one transaction, so if it is stopped, the next process to connect starts it again.
    pub(crate) async fn catch_up(&self) -> Result<()> {
        let mut tx = self.pool.begin().await?;
        if sqlx::query("DELETE FROM marks WHERE key = 'unindexed'").execute(&mut *tx).await?.rows_affected() > 0 {
            tracing::warn!("indexing the stored skills for this version; a large census takes some minutes");
            index_bodies(&mut tx).await?;
            index_skills(&mut tx).await?;
            note_publishers(&mut tx).await?;
        }
        recount::recount_if_marked(&mut tx).await?;
        tx.commit().await?;
        member_sets::catch_up(&mut *self.pool.acquire().await?).await
    }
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

async fn index_skills(db: &mut PgConnection) -> Result<()> {
    let mut after = 0;
    loop {
        let query = sqlx::query_as("SELECT id, name, description FROM skills WHERE id > $1 ORDER BY id LIMIT $2");
        let rows: Vec<(i32, String, Option<String>)> = query.bind(after).bind(PAGE).fetch_all(&mut *db).await?;
        let Some((last, ..)) = rows.last() else { return Ok(()) };
        after = *last;
        let query = "
            UPDATE skills
            SET search = with_stems(words::tsvector) || coalesce((SELECT words FROM snapshots WHERE id = snapshot), '')
            FROM unnest($1::int[], $2::text[]) AS given (key, words) WHERE id = key AND id = ANY ($1)";
        let words = column(&rows, |(_, name, description)| entry_vector(name, description.as_deref()));
        sqlx::query(query).bind(column(&rows, |(id, ..)| *id)).bind(words).execute(&mut *db).await?;
    }
}

async fn note_publishers(db: &mut PgConnection) -> Result<()> {
    let query = "
        SELECT DISTINCT publishers.target_id, to_jsonb(name), report_id FROM publishers, scans, LATERAL (
            SELECT report_id, evidence_id FROM results
            WHERE scan_id = scans.id AND target_id = publishers.target_id LIMIT 1) result
        WHERE evidence_id IS NOT NULL";
    let rows: Vec<(i32, Json<Target>, i32)> = sqlx::query_as(query).fetch_all(&mut *db).await?;
    for (id, Json(target), report) in rows {
        let report = load_report(db, target.as_str(), report).await?;
        note_publisher(db, id, &report, &[]).await?;
    }
    Ok(())
}
