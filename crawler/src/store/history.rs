//! Writing changes, skills and versions as a scan completes.

use std::collections::{BTreeSet, HashMap};

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::changes::{Change, Known, Shelf, leaves_errors_open, publishes, restock, site_changes};
use super::figures::Publishers;
use super::reports::load_report;
use super::{ChangeKind, Lock, Result, column, read_report};
use crate::model::{Channel, Report, Sha256, Source, Status};

/// Targets whose reports are in memory at once.
const PAGE: i64 = 50;

/// This scan's result for a target that has published at some time.
#[derive(sqlx::FromRow)]
struct Latest {
    target_id: i32,
    name: String,
    checked_at: DateTime<Utc>,
    is_member: bool,
    report_id: i32,
    body: String,
    /// In complete scans, the newest first.
    others: Json<Vec<Other>>,
}

#[derive(serde::Deserialize)]
struct Other {
    scan: i32,
    report: i32,
    status: Status,
    mcp_conclusive: bool,
    is_newer: bool,
}

#[derive(Serialize)]
struct ChangeRow {
    target_id: i32,
    previous_scan_id: i32,
    kind: ChangeKind,
    channel: Channel,
    skill: Option<String>,
    detail: Option<String>,
    seen_at: DateTime<Utc>,
}

#[derive(Serialize)]
struct SkillRow {
    target_id: i32,
    channel: Channel,
    name: String,
    source: Source,
    description: Option<String>,
    digest: String,
    exposes: BTreeSet<String>,
    content: Option<String>,
    listed: bool,
    is_new_version: bool,
    seen_at: DateTime<Utc>,
}

#[derive(Default)]
struct Rows {
    changes: Vec<ChangeRow>,
    skills: Vec<SkillRow>,
}

/// Compares every past or present publisher in the scan with what we knew of it, and tallies the list's own.
pub(super) async fn record(db: &mut PgConnection, scan: i32) -> Result<Publishers> {
    // Scans of different lists may share targets.
    sqlx::query("SELECT pg_advisory_xact_lock($1)").bind(Lock::History as i64).execute(&mut *db).await?;
    let mut publishers = Publishers::default();
    let mut after = 0;
    loop {
        let page = page_after(db, scan, after).await?;
        let Some(last) = page.last() else { return Ok(publishers) };
        after = last.target_id;
        let mut shelves = shelves(db, &column(&page, |latest| latest.target_id)).await?;
        let mut rows = Rows::default();
        for latest in &page {
            let report = read_report(&latest.name, &latest.body)?;
            if latest.is_member {
                publishers.add(&report);
            }
            for &channel in Channel::ALL {
                let shelf = shelves.remove(&(latest.target_id, channel)).unwrap_or_default();
                compare(db, latest, &report, channel, &shelf, &mut rows).await?;
            }
        }
        write(db, scan, &rows).await?;
    }
}

async fn page_after(db: &mut PgConnection, scan: i32, after: i32) -> Result<Vec<Latest>> {
    Ok(sqlx::query_as(
        "SELECT r.target_id, r.checked_at, r.report_id,
                (SELECT name FROM targets WHERE id = r.target_id),
                (SELECT body FROM reports WHERE id = r.report_id),
                (SELECT stratum = 'list' FROM cohorts WHERE id = r.cohort_id) AS is_member,
                (SELECT coalesce(json_agg(json_build_object(
                            'scan', s.id, 'report', o.report_id, 'status', p.status, 'mcp_conclusive', p.mcp_conclusive,
                            'is_newer', o.checked_at > r.checked_at) ORDER BY o.checked_at DESC), '[]')
                 FROM scans s
                 CROSS JOIN LATERAL (SELECT * FROM results WHERE scan_id = s.id AND target_id = r.target_id LIMIT 1) o
                 CROSS JOIN LATERAL (SELECT status, mcp_conclusive FROM reports WHERE id = o.report_id LIMIT 1) p
                 WHERE s.state = 'complete') AS others
         FROM (SELECT r.* FROM (SELECT target_id FROM publishers WHERE target_id > $2 ORDER BY target_id) p
               CROSS JOIN LATERAL (SELECT * FROM results WHERE scan_id = $1 AND target_id = p.target_id LIMIT 1) r
               ORDER BY p.target_id LIMIT $3) r
         ORDER BY r.target_id",
    )
    .bind(scan)
    .bind(after)
    .bind(PAGE)
    .fetch_all(db)
    .await?)
}

async fn shelves(db: &mut PgConnection, targets: &[i32]) -> Result<HashMap<(i32, Channel), Shelf>> {
    type Row = (i32, String, String, String, Option<String>, String, Vec<String>, Option<[u8; 32]>, bool);
    let query = "SELECT target_id, channel, name, source, description, digest, exposes, content, listed FROM skills
                 WHERE target_id = ANY($1)";
    let rows: Vec<Row> = sqlx::query_as(query).bind(targets).fetch_all(db).await?;
    let mut shelves: HashMap<_, Shelf> = HashMap::new();
    for (target, channel, name, source, description, digest, exposes, content, listed) in rows {
        let (source, exposes, content) = (source.parse()?, exposes.into_iter().collect(), content.map(Sha256::from));
        let known = Known { source, description, digest, exposes, content, listed };
        shelves.entry((target, channel.parse()?)).or_default().insert(name, known);
    }
    Ok(shelves)
}

async fn compare(
    db: &mut PgConnection,
    latest: &Latest,
    now: &Report,
    channel: Channel,
    shelf: &Shelf,
    rows: &mut Rows,
) -> Result<()> {
    let is_conclusive = |status: Status, mcp: bool| if channel == Channel::Mcp { mcp } else { status.is_conclusive() };
    let past: Vec<_> = latest.others.iter().filter(|other| is_conclusive(other.status, other.mcp_conclusive)).collect();
    // A slow scan that another has overtaken must not turn the history back.
    let is_stale = past.first().is_some_and(|other| other.is_newer);
    if is_stale || !is_conclusive(now.status, now.mcp_conclusive == Some(true)) {
        return Ok(());
    }
    let (target_id, seen_at) = (latest.target_id, latest.checked_at);
    let (after, skill_changes) = restock(shelf, now, channel);

    if let Some(previous) = past.first().filter(|previous| previous.report != latest.report_id) {
        let before = load_report(db, &latest.name, previous.report).await?;
        let mut settled = Some(before.clone());
        let mut earlier = past.chunk_by(|a, b| a.report == b.report).skip(1);
        while settled.as_ref().is_some_and(|report| leaves_errors_open(report, channel)) {
            settled = match earlier.next() {
                Some(weeks) => Some(load_report(db, &latest.name, weeks[0].report).await?),
                None => None,
            };
        }
        let mut changes = site_changes(&before, settled.as_ref(), now, channel);
        // Adopting and withdrawing say it all.
        if publishes(&before, channel) && publishes(now, channel) {
            changes.extend(skill_changes);
        }
        rows.changes.extend(changes.into_iter().map(|Change { kind, skill, detail }| ChangeRow {
            target_id,
            previous_scan_id: previous.scan,
            kind,
            channel,
            skill,
            detail,
            seen_at,
        }));
    }
    for (name, known) in after.into_iter().filter(|(name, known)| shelf.get(name) != Some(known)) {
        let is_new_version = known.content != shelf.get(&name).and_then(|old| old.content);
        let Known { source, description, digest, exposes, content, listed } = known;
        let content = content.map(|content| content.hex());
        rows.skills.push(SkillRow {
            target_id,
            channel,
            name,
            source,
            description,
            digest,
            exposes,
            content,
            listed,
            is_new_version,
            seen_at,
        });
    }
    Ok(())
}

async fn write(db: &mut PgConnection, scan: i32, rows: &Rows) -> Result<()> {
    sqlx::query(
        "WITH changed AS (
             INSERT INTO changes (scan_id, target_id, previous_scan_id, kind, channel, skill, detail, seen_at)
             SELECT $1, * FROM jsonb_to_recordset($2) AS c (
                 target_id int, previous_scan_id int, kind text, channel text, skill text, detail text, seen_at timestamptz)
         ), seen AS (
             SELECT *, decode(content, 'hex') AS key FROM jsonb_to_recordset($3) AS s (
                 target_id int, channel text, name text, source text, description text, digest text, exposes text[],
                 content text, listed bool, is_new_version bool, seen_at timestamptz)
         ), stocked AS (
             INSERT INTO skills (target_id, channel, name, source, description, digest, exposes, content, listed,
                                 first_seen_at, scan_id, search)
             SELECT target_id, channel, name, source, description, digest, exposes, key, listed, seen_at, $1,
                    setweight(to_tsvector('english', name), 'A')
                    || setweight(to_tsvector('english', coalesce(description, '')), 'B')
                    || coalesce((SELECT words FROM snapshots WHERE snapshots.content = key), '')
             FROM seen
             ON CONFLICT (target_id, channel, name) DO UPDATE SET
                 source = excluded.source, description = excluded.description, digest = excluded.digest,
                 exposes = excluded.exposes, content = excluded.content, listed = excluded.listed, search = excluded.search,
                 scan_id = CASE WHEN excluded.listed THEN $1 ELSE skills.scan_id END
             RETURNING id, target_id, channel, name
         )
         INSERT INTO skill_versions
         SELECT id, $1, (SELECT count(*) + 1 FROM skill_versions WHERE skill_id = id), key, seen_at
         FROM stocked JOIN seen USING (target_id, channel, name) WHERE is_new_version",
    )
    .bind(scan)
    .bind(Json(&rows.changes))
    .bind(Json(&rows.skills))
    .execute(db)
    .await?;
    Ok(())
}
