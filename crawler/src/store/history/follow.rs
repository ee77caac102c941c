//! Loads one publisher's reports, and takes one channel's history through them.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use skillcensus_verify::changes::{ChannelHistory, DetectedChange, NewVersion, RetiredSkill, SkillSummary};
use skillcensus_verify::model::{Channel, Report, Target};
use skillcensus_verify::rules::RULESET;
use sqlx::PgConnection;

use super::replay::{CountedResult, followed};
use crate::store::Result;
use crate::store::write::evidence::judge_again;
use crate::store::write::reports::load_report;

pub(super) struct Publisher<'a> {
    pub(super) id: i32,
    pub(super) target: &'a Target,
    /// The report that was read last, and its id. Weeks in which nothing changed share one.
    pub(super) last_read: Option<(i32, Report)>,
}

/// A history, and while it awaits a second opinion, the last scan whose result stands.
pub(super) type StoredHistory = (ChannelHistory, Option<i32>);

/// What there is to store for one channel of one publisher.
pub(super) struct HistoryUpdate {
    pub(super) target_id: i32,
    pub(super) channel: Channel,
    /// Whether it went through all the results, so that `skills` has every skill.
    pub(super) is_from_the_start: bool,
    /// `None` if it is as stored.
    pub(super) history: Option<StoredHistory>,
    /// Each with the result that showed it, and the scan that it was compared with.
    pub(super) changes: Vec<(CountedResult, i32, DetectedChange)>,
    /// Each with its result, and whether it is stored only if the skill has no such version yet.
    pub(super) versions: Vec<(CountedResult, NewVersion, bool)>,
    /// Those that differ, each with when it first did and the scan in which it last did while it was listed.
    pub(super) skills: BTreeMap<String, (SkillSummary, DateTime<Utc>, Option<i32>)>,
    /// The skills that have left the history, or with `None` have come back into it.
    pub(super) retired: BTreeMap<String, Option<RetiredSkill>>,
}

impl HistoryUpdate {
    /// Gives `history` back what it knew of the skills that return in `report`.
    async fn recall(&mut self, db: &mut PgConnection, history: &mut ChannelHistory, report: &Report) -> Result<()> {
        let (at_hand, others): (Vec<_>, Vec<_>) =
            history.names_to_recall(report).into_iter().partition(|name| self.retired.contains_key(*name));
        for name in at_hand {
            if let Some(Some(skill)) = self.retired.insert(name.to_owned(), None) {
                history.recall(name.to_owned(), skill);
            }
        }
        if !others.is_empty() && !self.is_from_the_start {
            let query =
                "SELECT name, json FROM retired_skills WHERE target_id = $1 AND channel = $2 AND name = ANY ($3)";
            let query = sqlx::query_as::<_, (String, String)>(query).bind(self.target_id).bind(self.channel.as_str());
            for (name, json) in query.bind(others).fetch_all(db).await? {
                self.retired.insert(name.clone(), None);
                history.recall(name, serde_json::from_str(&json)?);
            }
        }
        Ok(())
    }
}

impl Publisher<'_> {
    async fn report(&mut self, db: &mut PgConnection, id: i32) -> Result<&Report> {
        let read = match self.last_read.take().filter(|(known, _)| *known == id) {
            Some(read) => read,
            None => (id, load_report(db, self.target.as_str(), id).await?),
        };
        Ok(&self.last_read.insert(read).1)
    }
}

/// Gives what the results add from the scan that was counted at `place` onwards. Without a `stored` history, it first
/// goes through the earlier results to make one.
pub(super) async fn follow(
    db: &mut PgConnection,
    publisher: &mut Publisher<'_>,
    channel: Channel,
    results: &[CountedResult],
    stored: Option<StoredHistory>,
    place: i32,
) -> Result<HistoryUpdate> {
    let (mut history, mut trusted) = stored.clone().unwrap_or((ChannelHistory::new(channel), None));
    let (changes, versions, skills, retired) = Default::default();
    let is_from_the_start = stored.is_none();
    let mut update = HistoryUpdate {
        target_id: publisher.id,
        channel,
        is_from_the_start,
        history: None,
        changes,
        versions,
        skills,
        retired,
    };
    let mut known = history.skills();
    for (result, last) in followed(results, channel) {
        let is_new = result.counted_as >= place;
        if !is_new && stored.is_some() {
            continue;
        }
        let is_first_of_ruleset = |last: &CountedResult| last.ruleset != RULESET && result.ruleset == RULESET;
        if let Some(last) = last.filter(|last| is_first_of_ruleset(last) && result.is_conclusive(channel))
            && let Some(report) = judge_again(db, last.evidence_id).await?
        {
            update.recall(db, &mut history, &report).await?;
            let versions = history.reinterpret(&report, RULESET).versions.into_iter().filter(|_| is_new);
            update.versions.extend(versions.map(|version| (last, version, true)));
        }
        let previous = trusted.or(last.map(|last| last.scan));
        let step = match result.report_id {
            Some(id) => {
                let report = publisher.report(db, id).await?;
                update.recall(db, &mut history, report).await?;
                history.observe(report, result.ruleset)
            }
            None => history.observe(&result.bare_report(publisher.target), result.ruleset),
        };
        trusted = previous.filter(|_| history.awaits_second_opinion());
        if is_new {
            update.changes.extend(step.changes.into_iter().filter_map(|change| Some((result, previous?, change))));
            update.versions.extend(step.versions.into_iter().map(|version| (result, version, false)));
        }
        let now = history.skills();
        for (name, skill) in now.iter().filter(|(name, skill)| known.get(*name) != Some(skill)) {
            let (first_seen_at, scan) = update.skills.get(name).map_or((result.checked_at, None), |row| (row.1, row.2));
            update
                .skills
                .insert(name.clone(), (skill.clone(), first_seen_at, skill.listed.then_some(result.scan).or(scan)));
        }
        known = now;
        update.retired.extend(history.retire().into_iter().map(|(name, skill)| (name, Some(skill))));
    }
    update.history = Some((history, trusted)).filter(|now| stored.as_ref() != Some(now));
    Ok(update)
}
