//! Loading what we knew of each publisher as a scan completes, and saving what `changes` finds.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::reports::{load_report, read_report};
use super::{Lock, Result};
use crate::changes::{Baseline, DetectedChange, OtherResult, SkillState, SkillUpdate, comparable};
use crate::model::Channel;
use crate::statistics::PublisherTally;

/// Targets whose reports are in memory at once.
const PAGE: i64 = 50;

/// This scan's result for a target that has published at some time.
#[derive(sqlx::FromRow)]
struct PublisherResult {
    target_id: i32,
    name: String,
    checked_at: DateTime<Utc>,
    is_member: bool,
    report_id: i32,
    body: String,
    /// Its results in complete scans, the newest first. Each key is a scan's id and a report's id.
    others: Json<Vec<OtherResult<(i32, i32)>>>,
    skills: Json<Vec<(Channel, String, SkillState)>>,
}

#[derive(Serialize)]
struct ChangeRow {
    #[serde(flatten)]
    origin: RowOrigin,
    previous_scan_id: Option<i32>,
    #[serde(flatten)]
    change: DetectedChange,
}

#[derive(Serialize)]
struct SkillRow {
    #[serde(flatten)]
    origin: RowOrigin,
    #[serde(flatten)]
    update: SkillUpdate,
}

#[derive(Clone, Copy, Serialize)]
struct RowOrigin {
    target_id: i32,
    channel: Channel,
    seen_at: DateTime<Utc>,
}

/// Compares every past or present publisher in the scan with what we knew of it, and tallies the list's own.
pub(super) async fn record(db: &mut PgConnection, scan: i32) -> Result<PublisherTally> {
    // Scans of different lists may share targets.
    Lock::History.take(db).await?;
    let mut publishers = PublisherTally::default();
    let mut after = 0;
    loop {
        let page = page_after(db, scan, after).await?;
        let Some(last) = page.last() else { return Ok(publishers) };
        after = last.target_id;
        let (mut changes, mut skills) = (Vec::new(), Vec::new());
        for result in &page {
            let report = read_report(&result.name, &result.body)?;
            if result.is_member {
                publishers.add(&report);
            }
            for &channel in Channel::ALL {
                let Some(earlier) = comparable(&result.others, channel) else { continue };
                let found = load_baseline(db, result, channel, &earlier).await?.compare(&report);
                let origin = RowOrigin { target_id: result.target_id, channel, seen_at: result.checked_at };
                let previous_scan_id = earlier.first().map(|(scan, _)| *scan);
                changes.extend(found.changes.into_iter().map(|change| ChangeRow { origin, previous_scan_id, change }));
                skills.extend(found.skills.into_iter().map(|update| SkillRow { origin, update }));
            }
        }
        save(db, scan, &changes, &skills).await?;
    }
}

async fn page_after(db: &mut PgConnection, scan: i32, after: i32) -> Result<Vec<PublisherResult>> {
    let query = "
        WITH remaining AS (
            SELECT target_id FROM publishers WHERE target_id > $2 ORDER BY target_id
        ), page AS (
            SELECT result.target_id, checked_at, report_id, cohort_id FROM remaining CROSS JOIN LATERAL (
                SELECT target_id, checked_at, report_id, cohort_id FROM results
                WHERE scan_id = $1 AND target_id = remaining.target_id LIMIT 1) result
            ORDER BY remaining.target_id LIMIT $3
        )
        SELECT target_id, checked_at, report_id,
               (SELECT name FROM targets WHERE id = page.target_id),
               (SELECT body FROM reports WHERE id = page.report_id),
               (SELECT stratum = 'list' FROM cohorts WHERE id = page.cohort_id) AS is_member,
               (SELECT coalesce(json_agg(json_build_object(
                           'key', ARRAY[scans.id, other.report_id], 'status', status, 'mcp_conclusive', mcp_conclusive,
                           'is_newer', other.checked_at > page.checked_at) ORDER BY other.checked_at DESC), '[]')
                FROM scans CROSS JOIN LATERAL (
                    SELECT report_id, checked_at FROM results
                    WHERE scan_id = scans.id AND target_id = page.target_id LIMIT 1) other
                CROSS JOIN LATERAL (SELECT status, mcp_conclusive FROM reports WHERE id = other.report_id LIMIT 1) report
                WHERE scans.state = 'complete') AS others,
               (SELECT coalesce(json_agg(json_build_array(channel, name, json_build_object(
                           'source', source, 'description', description, 'digest', digest, 'exposes', exposes,
                           'content', 'sha256:' || encode(content, 'hex'), 'listed', listed))), '[]')
                FROM skills WHERE target_id = page.target_id) AS skills
        FROM page ORDER BY target_id";
    Ok(sqlx::query_as(query).bind(scan).bind(after).bind(PAGE).fetch_all(db).await?)
}

async fn load_baseline(
    db: &mut PgConnection,
    result: &PublisherResult,
    channel: Channel,
    earlier: &[&(i32, i32)],
) -> Result<Baseline> {
    let known = result.skills.iter().filter(|(on, ..)| *on == channel);
    let mut baseline = Baseline::new(channel, known.map(|(_, name, state)| (name.clone(), state.clone())).collect());
    // Equal reports share an id, so the weeks in which nothing changed need not be loaded.
    let mut reports = Vec::from_iter(earlier.iter().map(|(_, report)| *report));
    reports.dedup();
    if reports.first() != Some(&result.report_id) {
        for report in reports {
            if baseline.add_earlier(load_report(db, &result.name, report).await?) {
                break;
            }
        }
    }
    Ok(baseline)
}

async fn save(db: &mut PgConnection, scan: i32, changes: &[ChangeRow], skills: &[SkillRow]) -> Result<()> {
    let query = "
        WITH changed AS (
            INSERT INTO changes (scan_id, target_id, previous_scan_id, kind, channel, skill, detail, seen_at)
            SELECT $1, target_id, previous_scan_id, kind, channel, skill, detail, seen_at
            FROM jsonb_to_recordset($2) AS given (
                target_id int, previous_scan_id int, kind text, channel text, skill text, detail text, seen_at timestamptz)
        ), seen AS (
            SELECT target_id, channel, name, source, description, digest, exposes, listed, is_new_version, seen_at,
                   decode(split_part(content, ':', 2), 'hex') AS content
            FROM jsonb_to_recordset($3) AS given (
                target_id int, channel text, name text, source text, description text, digest text, exposes text[],
                content text, listed bool, is_new_version bool, seen_at timestamptz)
        ), saved AS (
            INSERT INTO skills (target_id, channel, name, source, description, digest, exposes, content, listed,
                                first_seen_at, scan_id, search)
            SELECT target_id, channel, name, source, description, digest, exposes, content, listed, seen_at, $1,
                   setweight(to_tsvector('english', name), 'A')
                   || setweight(to_tsvector('english', coalesce(description, '')), 'B')
                   || coalesce((SELECT words FROM snapshots WHERE snapshots.content = seen.content), '')
            FROM seen
            ON CONFLICT (target_id, channel, name) DO UPDATE SET
                source = excluded.source, description = excluded.description, digest = excluded.digest,
                exposes = excluded.exposes, content = excluded.content, listed = excluded.listed, search = excluded.search,
                scan_id = CASE WHEN excluded.listed THEN $1 ELSE skills.scan_id END
            RETURNING id, target_id, channel, name
        )
        INSERT INTO skill_versions (skill_id, scan_id, number, content, seen_at)
        SELECT saved.id, $1, (SELECT count(*) + 1 FROM skill_versions WHERE skill_id = saved.id), content, seen_at
        FROM saved JOIN seen USING (target_id, channel, name) WHERE is_new_version";
    sqlx::query(query).bind(scan).bind(Json(changes)).bind(Json(skills)).execute(db).await?;
    Ok(())
}
