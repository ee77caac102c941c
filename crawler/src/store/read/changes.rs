//! What changed between scans.

use std::str::FromStr;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use serde::{Deserialize, Serialize};
use skillcensus_verify::changes::ChangeKind;
use skillcensus_verify::model::{Channel, Source, Target};
use utoipa::ToSchema;

use super::domains::search_text;
use super::{Cursor, Page, Reader, RowCount, Select, Window, select};
use crate::store::Result;
use crate::store::opt_outs::redaction::Redactor;

/// A difference from the target's last conclusive result, or a notice that we lost or regained sight of it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Change {
    pub id: i64,
    /// Pass it as `since` to get all that was recorded after this change.
    pub cursor: String,
    pub target: Target,
    pub kind: ChangeKind,
    pub channel: Channel,
    /// The skill's name, for a change to one skill.
    pub skill: Option<String>,
    pub skill_id: Option<i32>,
    /// Where that skill is listed. What happened alike at both paths is given once, for the current one.
    pub source: Option<Source>,
    /// The version of the skill that this scan first saw.
    pub version: Option<i32>,
    /// For `exposure-added`, the kind of exposure; for a change of status, such as `valid to broken`.
    pub detail: Option<String>,
    /// For `description-changed`, the description as it was.
    pub before: Option<String>,
    /// For `description-changed`, the description as it is; for `exposure-added`, what is new, with file and line.
    pub after: Option<String>,
    pub scan: i32,
    /// The scan that it was compared with; its own, for a notice about a site that we had never seen.
    pub previous_scan: i32,
    pub seen_at: DateTime<Utc>,
    /// When its scan completed, or when the retraction of another brought it to light.
    pub recorded_at: DateTime<Utc>,
}

/// From where on changes are wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Since {
    /// Those recorded after the change with this id.
    Cursor(i64),
    /// Those recorded at this time or later.
    Time(DateTime<Utc>),
}

#[derive(Debug, thiserror::Error)]
#[error("expected a date such as 2026-03-01 or 1 Mar 2026, a time such as 2026-03-01T09:30:00Z, or a change's cursor")]
pub struct BadSince;

impl FromStr for Since {
    type Err = BadSince;

    /// A date or time with no zone is in UTC.
    fn from_str(text: &str) -> Result<Self, BadSince> {
        let text = text.trim();
        if let Ok(cursor) = text.parse::<Cursor>() {
            return (cursor == Cursor::at(cursor.number)).then_some(Self::Cursor(cursor.number)).ok_or(BadSince);
        }
        // As the pages write a time, or as people do: `3 Mar 2026, 14:05 UTC`, `3 March 2026`.
        let text = text.strip_suffix(" UTC").unwrap_or(text);
        let worded = NaiveDate::parse_and_remainder(text, "%d %B %Y").ok();
        let worded = worded.map(|(day, time)| format!("{day}{}", time.trim_start_matches(',')));
        let text = worded.as_deref().unwrap_or(text);
        // A space parts the date from the time, or is a `+` that was not escaped in a URL.
        let text = if text.contains('T') { text.replace(' ', "+") } else { text.replacen(' ', "T", 1) };
        let day = text.parse::<NaiveDate>().map(|day| day.and_time(NaiveTime::MIN));
        let unzoned = day.or_else(|_| text.parse()).or_else(|_| NaiveDateTime::parse_from_str(&text, "%FT%R"));
        let time: DateTime<Utc> = text.parse().or(unzoned.map(|time| time.and_utc())).map_err(|_| BadSince)?;
        // The parser takes years that PostgreSQL cannot hold.
        (1..=9999).contains(&time.year()).then_some(Self::Time(time)).ok_or(BadSince)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ChangeFilter {
    /// Notices are then left out, unless `kind` asks for them.
    pub scan: Option<i32>,
    /// Its members' changes, whichever scan saw them first, and all that its own scans saw.
    pub list: Option<String>,
    pub target: Option<Target>,
    /// Any part of a target's name.
    pub search: Option<String>,
    pub kind: Option<ChangeKind>,
    pub channel: Option<Channel>,
    pub since: Option<Since>,
}

/// A change concerns the list ($2) if one of its scans saw the change, if the publisher is a member or a
/// member's place, or if the list's latest scan ($12) reached the publisher. A curated list also gets the notices of its
/// members that we have never seen.
const CONCERNS_LIST: &str = "
    ($2::text IS NULL OR scan_id IN (SELECT scans.id FROM scans JOIN lists ON lists.id = list_id WHERE name = $2)
     OR previous_scan_id = scan_id AND target_id IN (
        SELECT target_id FROM members WHERE edition_id = (
            SELECT edition_id FROM lists JOIN editions ON editions.id = edition_id WHERE name = $2 AND curated))
     OR target_id IN (
        SELECT target_id FROM visible_publishers publishers
        WHERE EXISTS (SELECT FROM members WHERE edition_id = (SELECT edition_id FROM lists WHERE name = $2)
                      AND shard = publishers.shard AND target_id = publishers.target_id OFFSET 0)
           OR EXISTS (SELECT FROM results WHERE scan_id = $12::int AND target_id = publishers.target_id OFFSET 0)
           OR EXISTS (SELECT FROM members WHERE edition_id = (SELECT edition_id FROM lists WHERE name = $2)
                      AND shard = publishers.shard AND target_id = ANY (ARRAY(
                          SELECT member_id FROM places WHERE target_id = publishers.target_id)) OFFSET 0)))";

const FITTING_CHANGES: &str = "
    SELECT * FROM visible_changes WHERE id < $6 AND id > $8
    AND ($1::int IS NULL OR scan_id = $1 AND ($4::text IS NOT NULL OR kind <> ALL ($10)))
    AND ($3::text IS NULL OR target_id = (SELECT id FROM visible_targets WHERE name = $3))
    AND ($11::text IS NULL OR target_id IN (SELECT target_id FROM visible_publishers WHERE strpos(name, $11) > 0))
    AND ($4 IS NULL OR kind = $4) AND ($5::text IS NULL OR channel = $5)
    AND ($9::timestamptz IS NULL OR recorded_at >= $9)";

const CHANGES_ON_PAGE: &str = "
    SELECT page.id, page.id::text AS cursor, targets.name AS target, kind, page.channel, skill, skills.id AS skill_id,
           page.source, version, detail, before, after, page.scan_id AS scan, previous_scan_id AS previous_scan, seen_at,
           recorded_at
    FROM page JOIN visible_targets targets ON targets.id = page.target_id
    LEFT JOIN visible_skills skills ON skills.target_id = page.target_id AND skills.channel = page.channel
        AND skills.name = page.skill COLLATE \"C\"";

/// No total of changes is stored, so we count this far.
const MOST_CHANGES: i64 = 10_000;

impl Reader {
    /// Newest first; but with `since` oldest first, so that the last one's cursor is where to go on from.
    pub async fn changes(&self, filter: &ChangeFilter, window: &Window) -> Result<Page<Change>> {
        let sql = match filter.since {
            Some(_) => format!(
                "WITH page AS ({FITTING_CHANGES} AND {CONCERNS_LIST} ORDER BY id LIMIT $7) {CHANGES_ON_PAGE} ORDER BY page.id"
            ),
            None => format!(
                "WITH page AS ({FITTING_CHANGES} AND {CONCERNS_LIST} ORDER BY id DESC LIMIT $7)
                 {CHANGES_ON_PAGE} ORDER BY page.id DESC"
            ),
        };
        let mut rows: Vec<Change> = self.all(self.bind_changes(select(&sql), filter, window).await?).await?;
        let redactor = Redactor::load(&self.pool).await?;
        for change in rows.iter_mut().filter(|change| change.kind == ChangeKind::ExposureAdded) {
            change.after = change.after.as_deref().map(|exposed| redactor.hide_names(exposed));
        }
        Ok(window.page(rows, |change: &Change| Cursor::at(change.id)))
    }

    pub async fn count_changes(&self, filter: &ChangeFilter) -> Result<RowCount> {
        let sql = format!("SELECT count(*) AS shown FROM ({FITTING_CHANGES} AND {CONCERNS_LIST} LIMIT $7) fitting");
        let query = self.bind_changes(select(&sql), filter, &Window::first(MOST_CHANGES as usize)).await?;
        let counted: RowCount = self.first(query).await?.unwrap_or_default();
        Ok(RowCount::up_to(MOST_CHANGES, counted.shown))
    }

    async fn bind_changes<'q>(
        &self,
        query: Select<'q>,
        filter: &'q ChangeFilter,
        window: &Window,
    ) -> Result<Select<'q>> {
        // The list's latest scan is looked up first, or the query would be planned for every scan's partition.
        let latest = match &filter.list {
            Some(list) => self.scan_dates(list, 1).await?.pop().map(|(scan, _)| scan),
            None => None,
        };
        let (above, below, from) = match filter.since {
            Some(Since::Cursor(id)) => (id.max(window.above()), i64::MAX, None),
            Some(Since::Time(time)) => (window.above(), i64::MAX, Some(time)),
            None => (-1, window.below(), None),
        };
        let notices = Vec::from_iter(ChangeKind::ALL.iter().filter(|kind| kind.is_notice()).map(|kind| kind.as_str()));
        let query = query.bind(filter.scan).bind(&filter.list).bind(filter.target.as_ref().map(Target::as_str));
        let query = query.bind(filter.kind.map(ChangeKind::as_str)).bind(filter.channel.map(Channel::as_str));
        let query = query.bind(below).bind(window.rows()).bind(above).bind(from).bind(notices);
        Ok(query.bind(filter.search.as_deref().map(search_text)).bind(latest))
    }

    /// False for a cursor that this database never gave out, which would silently hide the changes to come.
    pub async fn knows_cursor(&self, since: Since) -> Result<bool> {
        let Since::Cursor(id) = since else { return Ok(true) };
        let query = "SELECT $1::bigint <= coalesce(pg_sequence_last_value(pg_get_serial_sequence('changes', 'id')), 0)";
        Ok(sqlx::query_scalar(query).bind(id).fetch_one(&self.pool).await?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn since_is_a_cursor_a_date_or_a_time() {
        let morning = Since::Time("2026-03-01T00:00:00Z".parse().unwrap());
        for typed in ["2026-03-01", "2026-03-01 00:00", "2026-03-01T00:00:00", "2026-03-01T02:00:00 02:00"] {
            assert_eq!(typed.parse::<Since>().unwrap(), morning, "{typed}");
        }
        assert_eq!("17\n".parse::<Since>().unwrap(), Since::Cursor(17));
        assert!(
            ["yesterday", "2026-13-01", "12:30", "-1", "-9999-01-01", "5~2"]
                .iter()
                .all(|typed| typed.parse::<Since>().is_err())
        );
    }
}
