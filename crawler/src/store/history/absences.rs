//! What a scan saw of a target that began to publish only later, where it has no row: it was pruned, or the target was a
//! guess that found nothing. Without this, an adoption would go unrecorded.

use skillcensus_verify::model::{Channel, Plan, Target};
use sqlx::PgConnection;
use sqlx::types::Json;

use super::replay::CountedResult;
use crate::store::Result;
use crate::store::summaries::member_sets::absent_members;
use crate::store::write::reports::read_report;

/// For each pruned scan that counts: a result with no findings, and the sorted ids of the publishers that it saw not to
/// publish an index, and not to serve skills over MCP.
pub(super) struct Absences(Vec<(CountedResult, Vec<i32>, Vec<i32>)>);

impl Absences {
    pub(super) async fn load(db: &mut PgConnection) -> Result<Self> {
        let query = "
            SELECT id, counted_as, ruleset, started_at FROM scans WHERE pruned_at IS NOT NULL AND counted_as IS NOT NULL";
        let scans: Vec<(_, _, _, _)> = sqlx::query_as(query).fetch_all(&mut *db).await?;
        let query = sqlx::query_scalar("SELECT target_id FROM publishers ORDER BY target_id");
        let publishers: Vec<i32> = query.fetch_all(&mut *db).await?;
        let mut absences = Vec::new();
        for (scan, counted_as, ruleset, started_at) in scans {
            let mut absent_on = async |channel| {
                let absent = absent_members(db, scan, channel).await?;
                Result::<_>::Ok(Vec::from_iter(publishers.iter().copied().filter(|id| absent.contains(*id))))
            };
            let result = CountedResult::without_row(scan, counted_as, ruleset, started_at);
            absences.push((result, absent_on(Channel::WellKnown).await?, absent_on(Channel::Mcp).await?));
        }
        Ok(Self(absences))
    }

    /// Adds the results that pruning took from those of a target, in their order.
    pub(super) fn restore(&self, target: i32, results: &mut Vec<CountedResult>) {
        for (pruned, without_index, without_mcp) in &self.0 {
            let [has_no_index, has_no_mcp] = [without_index, without_mcp].map(|ids| ids.binary_search(&target).is_ok());
            if let Err(at) = results.binary_search_by_key(&pruned.counted_as, |result| result.counted_as)
                && (has_no_index || has_no_mcp)
            {
                results.insert(at, pruned.finding_nothing(has_no_index, has_no_mcp));
            }
        }
    }
}

/// Puts an absence before a place's first result, if the last scan of its member looked there.
pub(super) async fn add_last_look(
    db: &mut PgConnection,
    id: i32,
    place: &Target,
    results: &mut Vec<CountedResult>,
) -> Result<()> {
    let Some(first) = results.first() else { return Ok(()) };
    let query = "
        SELECT scans.id, counted_as, ruleset, checked_at, plan, (SELECT name FROM targets WHERE id = member_id),
               (SELECT body FROM reports WHERE id = report_id)
        FROM places, scans, LATERAL (
            SELECT checked_at, report_id, cohort_id FROM results WHERE scan_id = scans.id AND target_id = member_id LIMIT 1) result
        WHERE places.scan_id = $1 AND places.target_id = $2 AND member_id <> $2 AND counted_as < $3
          AND plan -> 'channels' ? 'well-known' AND (SELECT stratum = 'list' FROM cohorts WHERE id = cohort_id)
        ORDER BY counted_as DESC LIMIT 1";
    let query = sqlx::query_as::<_, (_, _, _, _, Json<Plan>, String, String)>(query).bind(first.scan).bind(id);
    let last = query.bind(first.counted_as).fetch_optional(db).await?;
    let Some((scan, counted_as, ruleset, checked_at, plan, member, body)) = last else { return Ok(()) };
    let root = read_report(&member, &body)?;
    // A root that was purged, or that we failed to examine, has no requests.
    let has_looked = !root.requests.is_empty() && !root.unseen_places.contains(place);
    if has_looked && plan.guesses(&root.target).iter().any(|guess| guess.target == *place) {
        results
            .insert(0, CountedResult::without_row(scan, counted_as, ruleset, checked_at).finding_nothing(true, false));
    }
    Ok(())
}
