//! Every complete scan, as the database stood at one moment. Large answers are streamed.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use futures_util::{Stream, StreamExt, TryStreamExt};
use serde_json::Value;
use skillcensus_verify::changes::ChangeKind;
use skillcensus_verify::model::{Channel, Report, Sha256};
use sqlx::PgTransaction;
use sqlx::types::Json;

use crate::statistics::{Funnel, IdSet, ScanInfo, ScanTally, Totals};
use crate::store::opt_outs::redaction::Redactor;
use crate::store::summaries::faults::ListFaults;
use crate::store::summaries::figures;
use crate::store::summaries::member_sets::{absent_members, well_known_sets};
use crate::store::{Result, Store, StoreError};

/// The files of the versions that targets which have not opted out have served, among those that the list $1 scanned.
const SHOWN_FILES: &str = "
    snapshot_files WHERE snapshot IN (
        SELECT unnest(ARRAY[skill_versions.snapshot, replaces]) FROM skill_versions JOIN visible_skills ON id = skill_id
        WHERE $1::text IS NULL OR (SELECT true FROM scans JOIN lists ON lists.id = list_id, LATERAL (
            SELECT FROM results WHERE scan_id = scans.id AND target_id = visible_skills.target_id LIMIT 1) result
            WHERE lists.name = $1 AND state = 'complete' LIMIT 1))";

/// One view of the database, which later writes do not change.
pub(crate) struct StudyReader(PgTransaction<'static>, Redactor);

#[derive(sqlx::FromRow)]
pub(crate) struct StudiedScan {
    pub(crate) id: i32,
    pub(crate) list: String,
    pub(crate) ruleset: i32,
    pub(crate) vantage: Option<String>,
    pub(crate) started_at: DateTime<Utc>,
    pub(crate) curated: bool,
    #[sqlx(json)]
    pub(crate) totals: Totals,
    /// The other columns of the `scans` table.
    pub(crate) details: Value,
}

impl StudiedScan {
    pub(crate) fn is_pruned(&self) -> bool {
        !self.details["pruned_at"].is_null()
    }
}

pub(crate) struct StudiedResult {
    pub(crate) target_id: i32,
    pub(crate) cohort_id: i32,
    pub(crate) rank: Option<i32>,
    pub(crate) checked_at: DateTime<Utc>,
    /// `None` if it has opted out.
    pub(crate) report: Option<Report>,
    /// The member that it is, or belongs to, unless that has opted out.
    pub(crate) member: Option<(i32, String)>,
    /// Whether its findings and skills are in the list's figures.
    pub(crate) is_counted: bool,
    pub(crate) is_adopter: bool,
}

impl Store {
    pub(crate) async fn read_study(&self) -> Result<StudyReader> {
        // The lock comes before the snapshot, to which a partition that was rewritten afterwards would look empty.
        let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY; LOCK TABLE ONLY results IN ACCESS SHARE MODE";
        let mut tx = self.pool.begin_with(begin).await?;
        let redactor = Redactor::load(&mut *tx).await?;
        Ok(StudyReader(tx, redactor))
    }
}

impl StudyReader {
    /// The complete scans, list by list, and each list's oldest first.
    pub(crate) async fn scans(&mut self, list: Option<&str>) -> Result<Vec<StudiedScan>> {
        let query = "
            SELECT scans.id, name AS list, ruleset, vantage, started_at, curated, coalesce(totals, '{}') AS totals,
                   jsonb_build_object(
                       'started_at', started_at, 'finished_at', finished_at, 'curated', curated, 'list_size', size,
                       'list_hash', 'sha256:' || encode(hash, 'hex'), 'subdomains', nullif(array_to_string(subdomains, ' '), ''),
                       'channels', array_to_string(ARRAY(SELECT jsonb_array_elements_text(plan -> 'channels')), ' '),
                       'paths', nullif(array_to_string(ARRAY(SELECT jsonb_array_elements_text(plan -> 'paths')), ' '), ''),
                       'places', (SELECT string_agg(label, ' ') FROM member_sets, jsonb_array_elements_text(places -> 'looked_at') AS label
                                  WHERE scan_id = scans.id AND channel = 'well-known'),
                       'list_url', scans.provenance -> 'url', 'list_fetched_at', scans.provenance -> 'fetched_at',
                       'tranco_id', scans.provenance -> 'tranco_id', 'version', version,
                       'hold_reason', hold_reason, 'pruned_at', pruned_at, 'requests', requests, 'bytes', bytes,
                       'simulated', EXISTS (SELECT FROM marks WHERE key = 'simulated')) AS details
            FROM scans JOIN lists ON lists.id = scans.list_id JOIN editions ON editions.id = scans.edition_id
            WHERE state = 'complete' AND name = coalesce($1, name) ORDER BY lists.id, scans.id";
        Ok(sqlx::query_as(query).bind(list).fetch_all(&mut *self.0).await?)
    }

    pub(crate) async fn tally(&mut self, scan: i32) -> Result<ScanTally> {
        figures::tally(&mut self.0, scan).await
    }

    /// The conclusive members in each of the list's scans that looked for indexes, oldest first.
    pub(crate) async fn conclusive_members(&mut self, list: &str) -> Result<Vec<(i32, IdSet)>> {
        let member_sets = well_known_sets(&mut self.0, list, 0, i32::MAX).await?;
        Ok(member_sets.into_iter().map(|(scan, sets)| (scan.id, sets.conclusive)).collect())
    }

    /// The members that a pruned scan saw not to publish on a channel. Empty for any other scan.
    pub(crate) async fn absent_members(&mut self, scan: i32, channel: Channel) -> Result<IdSet> {
        absent_members(&mut self.0, scan, channel).await
    }

    pub(crate) async fn follow_faults(&mut self, faults: &mut ListFaults, scan: &StudiedScan) -> Result<()> {
        let StudiedScan { id, started_at, ruleset, curated, .. } = *scan;
        faults.observe(&mut self.0, ScanInfo { id, started_at, ruleset, curated }).await
    }

    /// The names of the past and present publishers that have not opted out, by id.
    pub(crate) async fn publishers(&mut self) -> Result<HashMap<i32, String>> {
        let query = "SELECT target_id, name FROM visible_publishers";
        Ok(sqlx::query_as(query).fetch_all(&mut *self.0).await?.into_iter().collect())
    }

    /// For each top-level domain, the scan's funnel as it is stored.
    pub(crate) async fn tld_funnels(&mut self, scan: i32) -> Result<Vec<(String, Funnel)>> {
        let query = "SELECT tld, slice -> 'funnel' FROM tld_totals WHERE scan_id = $1";
        let rows = sqlx::query_as(query).bind(scan).fetch_all(&mut *self.0).await?;
        Ok(rows.into_iter().map(|(tld, Json(funnel))| (tld, funnel)).collect())
    }

    pub(crate) fn results(&mut self, scan: i32) -> impl Stream<Item = Result<StudiedResult>> + Unpin {
        let query = "
            SELECT target_id, cohort_id, rank, checked_at, (SELECT name FROM visible_targets WHERE id = target_id),
                   (SELECT body FROM reports WHERE id = report_id), member_id, is_counted, is_adopter IS TRUE,
                   CASE WHEN member_id <> target_id THEN (SELECT name FROM visible_targets WHERE id = member_id) END
            FROM attributed_results WHERE scan_id = $1 ORDER BY target_id";
        let (rows, redactor) = (sqlx::query_as(query).bind(scan).fetch(&mut *self.0), &self.1);
        rows.map(move |row| {
            type Row =
                (i32, i32, Option<i32>, DateTime<Utc>, Option<String>, String, Option<i32>, bool, bool, Option<String>);
            let (target_id, cohort_id, rank, checked_at, name, body, member_id, is_counted, is_adopter, member): Row =
                row?;
            let report = name.as_ref().map(|name| redactor.report(name, &body)).transpose()?;
            let member = member_id.zip(if member_id == Some(target_id) { name } else { member });
            let is_counted = is_counted && member.is_some();
            Ok(StudiedResult { target_id, cohort_id, rank, checked_at, report, member, is_counted, is_adopter })
        })
    }

    /// Each is an object that has the columns of the `versions` table.
    pub(crate) fn versions(&mut self, scan: i32) -> impl Stream<Item = Result<Value>> + Unpin {
        let query = "
            SELECT json_build_object(
                'target', targets.name, 'channel', channel, 'skill', skills.name, 'number', number, 'seen_at', seen_at,
                'source', version.source, 'flaw', flaw, 'snapshot', 'sha256:' || encode(version.snapshot, 'hex'),
                'content', 'sha256:' || encode(version.content, 'hex'), 'replaces', 'sha256:' || encode(replaces, 'hex'))
            FROM skill_versions version JOIN visible_skills skills ON skills.id = skill_id,
                 LATERAL (SELECT name FROM visible_targets WHERE id = target_id OFFSET 0) targets
            WHERE version.scan_id = $1 ORDER BY target_id, channel, skills.name, number";
        sqlx::query_scalar(query).bind(scan).fetch(&mut *self.0).map_err(StoreError::from)
    }

    /// Each is an object that has the columns of the `changes` table.
    pub(crate) fn changes(&mut self, scan: i32) -> impl Stream<Item = Result<Value>> + Unpin {
        let query = "
            SELECT json_build_object(
                'target', name, 'kind', kind, 'channel', channel, 'skill', skill, 'source', source, 'version', version,
                'detail', detail, 'before', before, 'after', after, 'previous_scan', previous_scan_id, 'seen_at', seen_at)
            FROM visible_changes, LATERAL (SELECT name FROM visible_targets WHERE id = target_id OFFSET 0) targets
            WHERE scan_id = $1 ORDER BY id";
        let (rows, redactor) = (sqlx::query_scalar(query).bind(scan).fetch(&mut *self.0), &self.1);
        rows.map(move |row| {
            let mut change: Value = row?;
            if let Some(exposed) =
                change["after"].as_str().filter(|_| change["kind"] == ChangeKind::ExposureAdded.as_str())
            {
                change["after"] = redactor.hide_names(exposed).into();
            }
            Ok(change)
        })
    }

    /// Each is an object that has the columns of the `files` table.
    pub(crate) fn files<'a>(&'a mut self, list: Option<&'a str>) -> impl Stream<Item = Result<Value>> + Unpin {
        let query = format!(
            "SELECT json_build_object(
                'snapshot', 'sha256:' || encode(snapshot, 'hex'), 'path', path, 'sha256', 'sha256:' || encode(sha256, 'hex'),
                'content', (SELECT 'sha256:' || encode(content, 'hex') FROM snapshots WHERE id = snapshot),
                'size', size, 'executable', executable, 'has_text', has_text)
            FROM {SHOWN_FILES} ORDER BY snapshot, position"
        );
        sqlx::query_scalar(sqlx::AssertSqlSafe(query)).bind(list).fetch(&mut *self.0).map_err(StoreError::from)
    }

    /// The bytes of those of these indexes whose evidence is still kept.
    pub(crate) fn index_bodies(
        &mut self,
        digests: Vec<[u8; 32]>,
    ) -> impl Stream<Item = Result<(Sha256, Vec<u8>)>> + Unpin {
        let query = "
            SELECT key, bytes FROM unnest($1::bytea[]) AS key, LATERAL (SELECT bytes FROM bodies WHERE sha256 = key OFFSET 0) body";
        let rows = sqlx::query_as::<_, ([u8; 32], _)>(query).bind(digests).fetch(&mut *self.0);
        rows.map_ok(|(key, bytes)| (key.into(), bytes)).map_err(StoreError::from)
    }

    /// The bytes of each text among [`Self::files`], once.
    pub(crate) fn texts<'a>(
        &'a mut self,
        list: Option<&'a str>,
    ) -> impl Stream<Item = Result<(Sha256, Vec<u8>)>> + Unpin {
        let query = format!(
            "SELECT key, bytes FROM (SELECT DISTINCT sha256 AS key FROM {SHOWN_FILES} AND has_text ORDER BY key) shown,
            LATERAL (SELECT bytes FROM bodies WHERE sha256 = key OFFSET 0) body"
        );
        let rows = sqlx::query_as::<_, ([u8; 32], _)>(sqlx::AssertSqlSafe(query)).bind(list).fetch(&mut *self.0);
        rows.map_ok(|(key, bytes)| (key.into(), bytes)).map_err(StoreError::from)
    }
}
