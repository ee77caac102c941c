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
            SELECT c.id, t.name AS target, c.kind, c.channel, c.skill, k.id AS skill_id, c.detail, c.scan_id AS scan,
                   c.previous_scan_id AS previous_scan, c.seen_at,
                   (SELECT max(number) FROM skill_versions WHERE skill_id = k.id AND scan_id = c.scan_id) AS version
            FROM (
                SELECT * FROM changes
                WHERE ($1 IS NULL OR scan_id = $1)
                  AND ($2 IS NULL OR scan_id IN (SELECT s.id FROM scans s JOIN lists l ON l.id = list_id WHERE name = $2))
                  AND ($3 IS NULL OR target_id = (SELECT id FROM targets WHERE name = $3))
                  AND ($4 IS NULL OR kind = $4) AND ($5 IS NULL OR channel = $5)
                  AND id < $6 AND target_id NOT IN (SELECT id FROM targets WHERE withheld)
                ORDER BY id DESC LIMIT $7) c
            JOIN targets t ON t.id = c.target_id
            LEFT JOIN skills k ON k.target_id = c.target_id AND k.channel = c.channel AND k.name = c.skill COLLATE \"C\"
            ORDER BY c.id DESC";
        let query = select(sql).bind(filter.scan).bind(&filter.list).bind(filter.target.as_ref().map(Target::as_str));
        let query = query.bind(filter.kind.map(ChangeKind::as_str)).bind(filter.channel.map(Channel::as_str));
        let rows = self.all(query.bind(window.below()).bind(window.rows())).await?;
        Ok(window.page(rows, |change: &Change| Cursor::at(change.id)))
    }
}
