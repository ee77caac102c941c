//! What changed between scans.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Cursor, Page, Reader, Result, Window, select};
use crate::model::{Channel, Target};
use crate::store::ChangeKind;

/// A difference from the target's last conclusive result.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Change {
    pub id: i64,
    pub target: Target,
    pub kind: ChangeKind,
    pub channel: Channel,
    /// The skill's name, for a change to one skill.
    pub skill: Option<String>,
    pub skill_id: Option<i32>,
    /// The version of the skill that this scan first saw.
    pub version: Option<i32>,
    /// For `exposure-added`, the kind of exposure; for a change of status, such as `valid to broken`.
    pub detail: Option<String>,
    pub scan: i32,
    /// The scan that it was compared with.
    pub previous_scan: i32,
    pub seen_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ChangeFilter {
    pub scan: Option<i32>,
    pub list: Option<String>,
    pub target: Option<Target>,
    pub kind: Option<ChangeKind>,
    pub channel: Option<Channel>,
}

impl Reader {
    /// Newest first.
    pub async fn changes(&self, filter: &ChangeFilter, window: &Window) -> Result<Page<Change>> {
        let sql = "
            WITH page AS (
                SELECT id, scan_id, target_id, previous_scan_id, kind, channel, skill, detail, seen_at FROM changes
                WHERE ($1::int IS NULL OR scan_id = $1)
                  AND ($2::text IS NULL OR scan_id IN (
                      SELECT scans.id FROM scans JOIN lists ON lists.id = list_id WHERE name = $2))
                  AND ($3::text IS NULL OR target_id = (SELECT id FROM targets WHERE name = $3))
                  AND ($4::text IS NULL OR kind = $4) AND ($5::text IS NULL OR channel = $5)
                  AND id < $6 AND target_id NOT IN (SELECT id FROM targets WHERE withheld)
                ORDER BY id DESC LIMIT $7
            )
            SELECT page.id, targets.name AS target, kind, page.channel, skill, skills.id AS skill_id, detail,
                   page.scan_id AS scan, previous_scan_id AS previous_scan, seen_at,
                   (SELECT max(number) FROM skill_versions WHERE skill_id = skills.id AND scan_id = page.scan_id) AS version
            FROM page JOIN targets ON targets.id = page.target_id
            LEFT JOIN skills ON skills.target_id = page.target_id AND skills.channel = page.channel
                AND skills.name = page.skill COLLATE \"C\"
            ORDER BY page.id DESC";
        let query = select(sql).bind(filter.scan).bind(&filter.list).bind(filter.target.as_ref().map(Target::as_str));
        let query = query.bind(filter.kind.map(ChangeKind::as_str)).bind(filter.channel.map(Channel::as_str));
        let rows = self.all(query.bind(window.below()).bind(window.rows())).await?;
        Ok(window.page(rows, |change: &Change| Cursor::at(change.id)))
    }
}
