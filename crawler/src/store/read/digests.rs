//! Where and when the bytes behind a digest were served.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use skillcensus_verify::changes::serves;
use skillcensus_verify::model::{Channel, Sha256, Target};
use utoipa::ToSchema;

use super::{Cursor, Page, Reader, Window, select};
use crate::store::opt_outs::redaction::Redactor;
use crate::store::{Result, column};

/// Each row is confirmed in its target's reports, so a page is short.
const MOST_SIGHTINGS: usize = 100;

/// One skill of one target that served the bytes.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Sighting {
    pub target: Target,
    /// The name under which it was listed.
    pub skill: String,
    pub skill_id: i32,
    pub channel: Channel,
    /// When the first and the last scan saw those bytes there. It may have served others in between.
    pub first_seen_at: DateTime<Utc>,
    pub last_seen_at: DateTime<Utc>,
    /// Whether the newest scan that could tell still saw them there.
    pub is_current: bool,
}

/// A skill that an index of digests leads to.
#[derive(Deserialize)]
struct CandidateSkill {
    id: i32,
    target: Target,
    name: String,
    channel: Channel,
    /// Its target's reports in the scans that count, each with when it was first and last made. The newest comes first.
    reports: Vec<(i32, DateTime<Utc>, DateTime<Utc>)>,
}

const CANDIDATES: &str = "
    WITH page AS (
        SELECT id, target_id, name, channel FROM visible_skills WHERE id > $2 AND id IN (
            SELECT skill_id FROM snapshots JOIN skill_versions ON snapshot = id
            WHERE id = ANY ($1::bytea[]) OR snapshots.content = ANY ($1)
            UNION SELECT id FROM visible_served_digests served JOIN visible_skills USING (target_id)
            WHERE served.digest = ANY ($1) AND name = skill COLLATE \"C\")
        ORDER BY id LIMIT $3)
    SELECT id, name, channel, (SELECT name FROM visible_targets WHERE id = target_id) AS target, ARRAY(
        SELECT json_build_array(report_id, min(checked_at), max(checked_at)) FROM scans, LATERAL (
            SELECT report_id, checked_at FROM visible_results
            WHERE scan_id = scans.id AND target_id = page.target_id LIMIT 1) result
        WHERE counted_as IS NOT NULL GROUP BY report_id ORDER BY max(checked_at) DESC) AS reports
    FROM page ORDER BY id";

impl Reader {
    /// `digest` may be an artifact's, a skill's `content` or `snapshot`, or either hash in a lock file of npm `skills`.
    pub async fn sightings(&self, digest: Sha256, window: &Window) -> Result<Page<Sighting>> {
        let query = "
            SELECT unnest(ARRAY[id, content]) FROM lock_hashes JOIN snapshots ON id = snapshot
            WHERE computed_hash = $1 OR legacy_digest = $1";
        let aliases: Vec<[u8; 32]> = sqlx::query_scalar(query).bind(digest.as_bytes()).fetch_all(&self.pool).await?;
        let digests = Vec::from_iter(aliases.into_iter().map(Sha256::from).chain([digest]));
        let window = window.with_limit(window.limit.min(MOST_SIGHTINGS));
        let redactor = Redactor::load(&self.pool).await?;
        let (mut sightings, mut after) = (Vec::new(), window.above());
        while sightings.len() <= window.limit {
            let query = select(CANDIDATES).bind(column(&digests, Sha256::as_bytes)).bind(after).bind(window.rows());
            let candidates: Vec<CandidateSkill> = self.all(query).await?;
            let Some(last) = candidates.last() else { break };
            after = last.id.into();
            for candidate in candidates {
                sightings.extend(self.confirm(candidate, &digests, &redactor).await?);
            }
        }
        Ok(window.page(sightings, |sighting| Cursor::at(sighting.skill_id)))
    }

    /// `None` if only a scan that does not count saw the bytes there.
    async fn confirm(
        &self,
        skill: CandidateSkill,
        digests: &[Sha256],
        redactor: &Redactor,
    ) -> Result<Option<Sighting>> {
        let (mut times, mut is_current) = (Vec::new(), None);
        for (id, first, last) in skill.reports {
            let query = sqlx::query_scalar("SELECT body FROM reports WHERE id = $1").bind(id);
            let Some(body): Option<String> = query.fetch_optional(&self.pool).await? else { continue };
            let report = redactor.report(skill.target.as_str(), &body)?;
            let is_served = serves(&report, skill.channel, &skill.name, digests);
            is_current = is_current.or(is_served);
            times.extend([first, last].into_iter().filter(|_| is_served == Some(true)));
        }
        Ok(times.iter().min().zip(times.iter().max()).map(|(&first_seen_at, &last_seen_at)| Sighting {
            target: skill.target,
            skill: skill.name,
            skill_id: skill.id,
            channel: skill.channel,
            first_seen_at,
            last_seen_at,
            is_current: is_current == Some(true),
        }))
    }
}
