//! The files of skills' versions, their bodies, and what lets them be searched.

use std::collections::BTreeMap;

use bytes::Bytes;
use skillcensus_verify::model::{Sha256, Snapshot, decode_text};
use skillcensus_verify::probe::Fetcher;
use sqlx::PgConnection;

use crate::net::Session;
use crate::search::bloom::bloom_filters;
use crate::search::words::text_vector;
use crate::store::{Result, column, count_that_fit};

/// Bodies go to the database in statements of about this size.
const STATEMENT_BYTES: usize = 4 << 20;

/// The bodies of `keys`, in groups that each fit one statement.
fn in_groups<'a>(mut keys: &[[u8; 32]], bodies: &BTreeMap<Sha256, &'a Bytes>) -> Vec<Vec<([u8; 32], &'a Bytes)>> {
    let with_bytes = |key: &[u8; 32]| (*key, bodies[&Sha256::from(*key)]);
    let mut groups = Vec::new();
    while !keys.is_empty() {
        let (group, later) =
            keys.split_at(count_that_fit(keys.iter().map(|key| with_bytes(key).1.len()), STATEMENT_BYTES));
        groups.push(column(group, with_bytes));
        keys = later;
    }
    groups
}

// Here and below, rows are written in the order of their keys, so that writers of the same rows cannot deadlock.
async fn store_bodies(db: &mut PgConnection, bodies: &BTreeMap<Sha256, &Bytes>) -> Result<()> {
    let query =
        "SELECT key FROM unnest($1::bytea[]) AS key WHERE NOT EXISTS (SELECT FROM bodies WHERE sha256 = key OFFSET 0)";
    let keys = Vec::from_iter(bodies.keys().map(Sha256::as_bytes));
    let missing: Vec<[u8; 32]> = sqlx::query_scalar(query).bind(keys).fetch_all(&mut *db).await?;
    for group in in_groups(&missing, bodies) {
        let query =
            "INSERT INTO bodies (sha256, bytes) SELECT unnest($1::bytea[]), unnest($2::bytea[]) ON CONFLICT DO NOTHING";
        let query = sqlx::query(query).bind(column(&group, |(key, _)| key));
        query.bind(column(&group, |(_, bytes)| &bytes[..])).execute(&mut *db).await?;
    }
    Ok(())
}

fn texts_of<'a>(snapshots: impl IntoIterator<Item = &'a Snapshot>) -> BTreeMap<Sha256, &'a Bytes> {
    let files = snapshots.into_iter().flat_map(|snapshot| &snapshot.files);
    files.filter_map(|file| Some((file.sha256, file.kept_bytes()?))).collect()
}

/// Stores the snapshots that are new or have lost their files, and `bodies` along with their texts.
pub(crate) async fn store_snapshots<'a>(
    db: &mut PgConnection,
    snapshots: impl IntoIterator<Item = &'a Snapshot>,
    mut bodies: BTreeMap<Sha256, &'a Bytes>,
) -> Result<()> {
    let by_id: BTreeMap<_, _> = snapshots.into_iter().map(|snapshot| (snapshot.id.as_bytes(), snapshot)).collect();
    bodies.extend(texts_of(by_id.values().copied()));
    store_bodies(db, &bodies).await?;
    let query = "
        SELECT key FROM unnest($1::bytea[]) AS key WHERE NOT EXISTS (SELECT FROM snapshot_files WHERE snapshot = key OFFSET 0)";
    let missing: Vec<[u8; 32]> =
        sqlx::query_scalar(query).bind(Vec::from_iter(by_id.keys().copied())).fetch_all(&mut *db).await?;
    if missing.is_empty() {
        return Ok(());
    }
    index_texts(db, &texts_of(missing.iter().map(|id| by_id[id]))).await?;
    for ids in missing.chunks(50) {
        let snapshots = column(ids, |id| by_id[id]);
        let numbered = snapshots.iter().flat_map(|it| it.files.iter().zip(0_i32..).map(|(file, n)| (&it.id, n, file)));
        let files: Vec<_> = numbered.collect();
        sqlx::query(
            "WITH added AS (
                 INSERT INTO snapshots (id, content, words) SELECT id, content, with_stems(words::tsvector)
                 FROM unnest($1::bytea[], $2::bytea[], $3::text[]) AS given (id, content, words)
                 ON CONFLICT (id) DO UPDATE SET content = excluded.content, words = excluded.words RETURNING id, content, words
             ), searchable_again AS (
                 UPDATE skills SET search = search || words FROM added WHERE skills.content = added.content
                 AND EXISTS (SELECT FROM snapshots WHERE id = added.id AND words = '')
             )
             INSERT INTO snapshot_files (snapshot, position, path, sha256, size, executable, has_text)
             SELECT snapshot, position, path, sha256, size, executable, has_text
             FROM unnest($4::bytea[], $5::int[], $6::text[], $7::bytea[], $8::bigint[], $9::bool[], $10::bool[])
                 AS given (snapshot, position, path, sha256, size, executable, has_text)
             WHERE snapshot IN (SELECT id FROM added) ON CONFLICT DO NOTHING",
        )
        .bind(ids)
        .bind(column(&snapshots, |snapshot| snapshot.content.as_bytes()))
        .bind(column(&snapshots, |snapshot| words_of(snapshot)))
        .bind(column(&files, |(id, ..)| id.as_bytes()))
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

fn words_of(snapshot: &Snapshot) -> String {
    let skill_md = snapshot.files.iter().find(|file| file.path == "SKILL.md").and_then(|file| file.kept_bytes());
    skill_md.map(|bytes| text_vector(&decode_text(bytes))).unwrap_or_default()
}

/// Lets a search for a string find these bodies.
pub(crate) async fn index_texts(db: &mut PgConnection, texts: &BTreeMap<Sha256, &Bytes>) -> Result<()> {
    let query = "
        SELECT key FROM unnest($1::bytea[]) AS key WHERE NOT EXISTS (SELECT FROM text_filters WHERE sha256 = key OFFSET 0)";
    let keys = Vec::from_iter(texts.keys().map(Sha256::as_bytes));
    let missing: Vec<[u8; 32]> = sqlx::query_scalar(query).bind(keys).fetch_all(&mut *db).await?;
    for group in in_groups(&missing, texts) {
        let texts = column(&group, |(key, bytes)| (*key, Bytes::clone(bytes)));
        let (parts, recoded) = Session::compute(texts.iter().map(|(_, bytes)| bytes.len()).sum(), move || {
            let (mut parts, mut recoded) = (Vec::new(), Vec::new());
            for (key, bytes) in texts {
                let text = decode_text(&bytes);
                parts.extend(
                    bloom_filters(text.as_bytes()).into_iter().zip(0_i32..).map(|(bits, part)| (key, part, bits)),
                );
                recoded.extend((text.as_bytes() != bytes).then(|| (key, text.into_owned())));
            }
            (parts, recoded)
        })
        .await;
        sqlx::query(
            "WITH indexed AS (
                 INSERT INTO text_filters (sha256, part, bits)
                 SELECT unnest($1::bytea[]), unnest($2::int[]), unnest($3::bytea[]) ON CONFLICT DO NOTHING RETURNING sha256
             )
             UPDATE bodies SET recoded = (SELECT text FROM unnest($4::bytea[], $5::bytea[]) AS given (key, text) WHERE key = sha256)
             WHERE sha256 = ANY ($4) AND sha256 IN (SELECT sha256 FROM indexed)",
        )
        .bind(column(&parts, |(key, ..)| key))
        .bind(column(&parts, |(_, part, _)| *part))
        .bind(column(&parts, |(.., bits)| &bits[..]))
        .bind(column(&recoded, |(key, _)| key))
        .bind(column(&recoded, |(_, text)| text.as_bytes()))
        .execute(&mut *db)
        .await?;
    }
    Ok(())
}
