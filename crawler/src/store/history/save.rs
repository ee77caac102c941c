//! Stores what following one channel of one publisher gave.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use skillcensus_verify::changes::NewVersion;
use skillcensus_verify::model::Sha256;
use sqlx::PgConnection;

use super::follow::HistoryUpdate;
use super::replay::reuse_ids;
use crate::search::words::entry_vector;
use crate::store::{Result, column};

#[derive(sqlx::FromRow)]
struct StoredVersion {
    name: String,
    number: i32,
    scan_id: i32,
    #[sqlx(try_from = "[u8; 32]")]
    content: Sha256,
    #[sqlx(try_from = "[u8; 32]")]
    snapshot: Sha256,
    /// `None` if its scan no longer counts.
    counted_as: Option<i32>,
}

fn hex(digest: Option<Sha256>) -> Option<String> {
    digest.as_ref().map(Sha256::hex)
}

/// Adds what a newly counted scan showed.
pub(super) async fn add(db: &mut PgConnection, update: &HistoryUpdate) -> Result<()> {
    stand_in_for_lost_snapshots(db, update).await?;
    save_skills(db, update).await?;
    save_retired(db, update).await?;
    let stored = stored_versions(db, update).await?;
    let numbers = save_versions(db, update, &stored, i32::MAX).await?;
    save_changes(db, update, &numbers, &[]).await
}

/// Puts a replay in the place of all that the scans counted from `place` onwards, or no longer, had stored.
pub(super) async fn replace(db: &mut PgConnection, update: HistoryUpdate, place: i32) -> Result<()> {
    stand_in_for_lost_snapshots(db, &update).await?;
    save_skills(db, &update).await?;
    let stored = stored_versions(db, &update).await?;
    let outdated = "
        WITH skill AS (SELECT id, name FROM skills WHERE target_id = $1 AND channel = $2),
             unknown AS (DELETE FROM skills WHERE id IN (SELECT id FROM skill WHERE name <> ALL ($4))),
        none_retired AS (DELETE FROM retired_skills WHERE target_id = $1 AND channel = $2)
        DELETE FROM skill_versions WHERE skill_id IN (SELECT id FROM skill)
        AND scan_id NOT IN (SELECT id FROM scans WHERE counted_as < $3)";
    let names = Vec::from_iter(update.skills.keys());
    sqlx::query(outdated)
        .bind(update.target_id)
        .bind(update.channel.as_str())
        .bind(place)
        .bind(names)
        .execute(&mut *db)
        .await?;
    save_retired(db, &update).await?;
    let numbers = save_versions(db, &update, &stored, place).await?;

    let query = "
        SELECT scan_id, kind, skill, CASE WHEN skill IS NOT NULL THEN detail END, id FROM changes
        WHERE target_id = $1 AND channel = $2 AND scan_id NOT IN (SELECT id FROM scans WHERE counted_as < $3)
        AND previous_scan_id <> scan_id ORDER BY id";
    let query = sqlx::query_as(query).bind(update.target_id).bind(update.channel.as_str()).bind(place);
    type Row = (i32, String, Option<String>, Option<String>, i64);
    let rows: Vec<Row> = query.fetch_all(&mut *db).await?;
    let old_ids = Vec::from_iter(rows.iter().map(|row| row.4));
    let stored = rows.into_iter().map(|(scan, kind, skill, detail, id)| ((scan, kind, skill, detail), id));
    let replayed = update.changes.iter().map(|(result, _, change)| {
        (result.scan, change.kind.to_string(), change.skill.clone(), change.skill.as_ref().and(change.detail.clone()))
    });
    let ids = reuse_ids(stored.collect(), replayed);
    let query = sqlx::query("DELETE FROM changes WHERE id = ANY ($1) AND id <> ALL ($2)").bind(old_ids);
    query.bind(Vec::from_iter(ids.iter().flatten().copied())).execute(&mut *db).await?;
    save_changes(db, &update, &numbers, &ids).await
}

/// A version is recorded even if its files were purged or lost. They are filled in when a scan next fetches them.
async fn stand_in_for_lost_snapshots(db: &mut PgConnection, update: &HistoryUpdate) -> Result<()> {
    if update.versions.is_empty() {
        return Ok(());
    }
    let query = "
        INSERT INTO snapshots (id, content, words) SELECT id, content, '' FROM unnest($1::bytea[], $2::bytea[]) AS given (id, content)
        WHERE (stored_snapshot(id)).id IS NULL ON CONFLICT DO NOTHING";
    let query = sqlx::query(query).bind(column(&update.versions, |(_, new, _)| new.snapshot.as_bytes()));
    let contents = column(&update.versions, |(_, new, _)| new.content.as_ref().unwrap_or(&new.snapshot).as_bytes());
    let versions = query.bind(contents).execute(db).await?.rows_affected();
    if versions > 0 {
        tracing::warn!(target_id = update.target_id, versions, "recorded versions whose files are no longer stored");
    }
    Ok(())
}

async fn save_skills(db: &mut PgConnection, update: &HistoryUpdate) -> Result<()> {
    let Some((history, trusted)) = &update.history else { return Ok(()) };
    let rows = update.skills.iter().map(|(name, (skill, first_seen_at, scan))| {
        json!({
            "name": name, "source": skill.source, "description": skill.description, "digest": skill.digest,
            "exposes": skill.exposes, "content": hex(skill.content), "snapshot": hex(skill.snapshot),
            "is_intact": skill.is_intact, "listed": skill.listed, "first_seen_at": first_seen_at, "scan_id": scan,
            "other": hex(skill.other_snapshot),
            "words": entry_vector(name, skill.description.as_deref()), "searched": hex(skill.sound_snapshot.or(skill.snapshot)),
        })
    });
    let query = "
        WITH kept AS (
            INSERT INTO histories (target_id, channel, json, trusted_scan_id) VALUES ($1, $2, $3, $4)
            ON CONFLICT (target_id, channel) DO UPDATE SET json = $3, trusted_scan_id = $4
        )
        INSERT INTO skills (target_id, channel, name, source, description, digest, exposes, content, snapshot, is_intact,
                            listed, first_seen_at, scan_id, search, entry_search, other_snapshot)
        SELECT $1, $2, name, source, description, digest, exposes, decode(content, 'hex'),
               (stored_snapshot(decode(snapshot, 'hex'))).id, is_intact, listed, first_seen_at,
               coalesce(scan_id, (SELECT scan_id FROM skills
                                  WHERE target_id = $1 AND channel = $2 AND name = given.name COLLATE \"C\")),
               with_stems(words::tsvector) || coalesce((stored_snapshot(decode(searched, 'hex'))).words, '')
                   || coalesce((stored_snapshot(decode(other, 'hex'))).words, ''),
               with_stems(words::tsvector), (stored_snapshot(decode(other, 'hex'))).id
        FROM jsonb_to_recordset($5) AS given (
            name text, source text, description text, digest text, exposes text[], content text, snapshot text,
            is_intact bool, listed bool, first_seen_at timestamptz, scan_id int, words text, searched text, other text)
        ON CONFLICT (target_id, channel, name) DO UPDATE SET
            source = excluded.source, description = excluded.description, digest = excluded.digest,
            exposes = excluded.exposes, content = excluded.content, snapshot = excluded.snapshot,
            is_intact = excluded.is_intact, listed = excluded.listed, search = excluded.search, scan_id = excluded.scan_id,
            entry_search = excluded.entry_search, other_snapshot = excluded.other_snapshot,
            first_seen_at = CASE WHEN $6 THEN excluded.first_seen_at ELSE skills.first_seen_at END";
    let query =
        sqlx::query(query).bind(update.target_id).bind(update.channel.as_str()).bind(serde_json::to_string(history)?);
    query.bind(trusted).bind(Value::from_iter(rows)).bind(update.is_from_the_start).execute(db).await?;
    Ok(())
}

async fn save_retired(db: &mut PgConnection, update: &HistoryUpdate) -> Result<()> {
    if update.retired.is_empty() {
        return Ok(());
    }
    let query = "DELETE FROM retired_skills WHERE target_id = $1 AND channel = $2 AND name = ANY ($3)";
    let query = sqlx::query(query).bind(update.target_id).bind(update.channel.as_str());
    query.bind(Vec::from_iter(update.retired.keys())).persistent(false).execute(&mut *db).await?;
    let retired = Vec::from_iter(update.retired.iter().filter_map(|(name, skill)| Some((name, skill.as_ref()?))));
    for part in retired.chunks(1000) {
        let texts = part.iter().map(|(_, skill)| serde_json::to_string(skill)).collect::<Result<Vec<_>, _>>()?;
        let query = "
            INSERT INTO retired_skills (target_id, channel, name, json) SELECT $1, $2, unnest($3::text[]), unnest($4::text[])";
        let query = sqlx::query(query).bind(update.target_id).bind(update.channel.as_str());
        query.bind(column(part, |(name, _)| name.as_str())).bind(texts).execute(&mut *db).await?;
    }
    Ok(())
}

/// Of the skills that get a version.
async fn stored_versions(db: &mut PgConnection, update: &HistoryUpdate) -> Result<Vec<StoredVersion>> {
    if update.versions.is_empty() {
        return Ok(Vec::new());
    }
    let query = "
        SELECT name, number, version.scan_id, version.content, version.snapshot,
               (SELECT counted_as FROM scans WHERE id = version.scan_id)
        FROM skills JOIN skill_versions version ON skill_id = skills.id
        WHERE target_id = $1 AND channel = $2 AND name = ANY ($3) ORDER BY number";
    let query = sqlx::query_as(query).bind(update.target_id).bind(update.channel.as_str());
    Ok(query.bind(column(&update.versions, |(_, new, _)| &*new.skill)).fetch_all(db).await?)
}

/// Of `stored`, those of the scans counted before `place` stay, and the others only lend their numbers. Gives the number
/// of each version by its scan, its skill and its snapshot.
async fn save_versions<'a>(
    db: &mut PgConnection,
    update: &'a HistoryUpdate,
    stored: &[StoredVersion],
    place: i32,
) -> Result<HashMap<(i32, &'a str, Sha256), i32>> {
    let (staying, outdated): (Vec<_>, Vec<_>) =
        stored.iter().partition(|version| version.counted_as.is_some_and(|counted_as| counted_as < place));
    let mut known = HashSet::new();
    known.extend(staying.iter().flat_map(|old| [(&*old.name, old.snapshot), (&*old.name, old.content)]));
    let mut wanted = Vec::new();
    for (result, version, is_if_missing) in &update.versions {
        if known.insert((&*version.skill, version.content.unwrap_or(version.snapshot))) || !is_if_missing {
            wanted.push((result, version));
        }
    }
    // A version that the same scan still shows keeps its number. One that only a later scan shows now takes a spare one.
    let key = |new: &'a NewVersion| (&*new.skill, new.content.unwrap_or(new.snapshot));
    let lent = outdated.iter().map(|old| (((&*old.name, old.content), old.scan_id), old.number)).collect();
    let kept = reuse_ids(lent, wanted.iter().map(|(result, new)| (key(new), result.scan)));
    let taken = HashSet::<_>::from_iter(wanted.iter().zip(&kept).map(|((_, new), number)| (&*new.skill, *number)));
    let spare = outdated.iter().filter(|old| !taken.contains(&(&*old.name, Some(old.number))));
    let moved = wanted.iter().zip(&kept).filter(|(_, number)| number.is_none()).map(|((_, new), _)| key(new));
    let mut moved = reuse_ids(spare.map(|old| ((&*old.name, old.content), old.number)).collect(), moved).into_iter();
    let reused = kept.iter().map(|number| number.or_else(|| moved.next()?));

    let mut highest = HashMap::<String, i32>::new();
    if !wanted.is_empty() {
        let query = "SELECT name, last_version FROM skills WHERE target_id = $1 AND channel = $2 AND name = ANY ($3)";
        let query = sqlx::query_as(query).bind(update.target_id).bind(update.channel.as_str());
        highest.extend(query.bind(column(&wanted, |(_, new)| &*new.skill)).fetch_all(&mut *db).await?);
    }
    let (mut numbers, mut rows) = (HashMap::new(), Vec::new());
    for ((result, version), reused) in wanted.into_iter().zip(reused) {
        let number =
            reused.unwrap_or_else(|| *highest.entry(version.skill.clone()).and_modify(|last| *last += 1).or_insert(1));
        numbers.insert((result.scan, &*version.skill, version.snapshot), number);
        rows.push(json!({
            "name": version.skill, "number": number, "scan_id": result.scan, "seen_at": result.checked_at,
            "snapshot": version.snapshot.hex(), "replaces": hex(version.replaces), "source": version.source,
            "flaw": version.flaw,
        }));
    }
    if !rows.is_empty() {
        let query = "
            WITH numbered AS (
                UPDATE skills SET last_version = highest.value::int FROM jsonb_each_text($4) highest
                WHERE target_id = $1 AND channel = $2 AND name = highest.key COLLATE \"C\" AND last_version < highest.value::int)
            INSERT INTO skill_versions (skill_id, scan_id, number, content, snapshot, replaces, source, flaw, seen_at)
            SELECT skill.id, scan_id, number, files.content, files.id, (stored_snapshot(decode(replaces, 'hex'))).id,
                   source, flaw, seen_at
            FROM jsonb_to_recordset($3) AS given (
                name text, number int, scan_id int, seen_at timestamptz, snapshot text, replaces text, source text, flaw text),
            LATERAL (SELECT id FROM skills WHERE target_id = $1 AND channel = $2 AND name = given.name COLLATE \"C\" LIMIT 1) skill,
            LATERAL stored_snapshot(decode(snapshot, 'hex')) files";
        sqlx::query(query)
            .bind(update.target_id)
            .bind(update.channel.as_str())
            .bind(Value::from(rows))
            .bind(json!(highest))
            .execute(db)
            .await?;
    }
    Ok(numbers)
}

/// `ids` has, for the changes that are stored already, their ids.
async fn save_changes(
    db: &mut PgConnection,
    update: &HistoryUpdate,
    numbers: &HashMap<(i32, &str, Sha256), i32>,
    ids: &[Option<i64>],
) -> Result<()> {
    if update.changes.is_empty() {
        return Ok(());
    }
    let rows = update.changes.iter().enumerate().map(|(at, (result, previous, change))| {
        let files = change.skill.as_deref().zip(change.snapshot);
        json!({
            "id": ids.get(at), "scan_id": result.scan, "previous_scan_id": previous, "seen_at": result.checked_at,
            "kind": change.kind, "skill": change.skill, "source": change.source, "detail": change.detail,
            "before": change.before, "after": change.after,
            "version": files.and_then(|(skill, snapshot)| numbers.get(&(result.scan, skill, snapshot))),
        })
    });
    let query = "
        WITH given AS (
            SELECT id, scan_id, previous_scan_id, seen_at, kind, skill, source, detail, before, after, version
            FROM jsonb_to_recordset($3) AS given (
                id bigint, scan_id int, previous_scan_id int, seen_at timestamptz, kind text, skill text, source text,
                detail text, before text, after text, version int)
        ), revised AS (
            UPDATE changes SET previous_scan_id = given.previous_scan_id, source = given.source, detail = given.detail,
                               before = given.before, after = given.after, version = given.version
            FROM given WHERE changes.id = given.id AND target_id = $1
        )
        INSERT INTO changes (target_id, channel, scan_id, previous_scan_id, seen_at, kind, skill, source, detail, before,
                             after, version, recorded_at)
        SELECT $1, $2, scan_id, previous_scan_id, seen_at, kind, skill, source, detail, before, after, version,
               clock_timestamp() - (SELECT backdated FROM scans WHERE id = given.scan_id)
        FROM given WHERE id IS NULL";
    sqlx::query(query)
        .bind(update.target_id)
        .bind(update.channel.as_str())
        .bind(Value::from_iter(rows))
        .execute(db)
        .await?;
    Ok(())
}
