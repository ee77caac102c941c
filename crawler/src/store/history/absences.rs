//! What pruned scans saw of the targets that began to publish only later. Without it, an adoption could go unrecorded.

use skillcensus_verify::model::Channel;
use sqlx::PgConnection;

use super::replay::CountedResult;
use crate::store::Result;
use crate::store::summaries::member_sets::absent_members;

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
            let result = CountedResult::pruned(scan, counted_as, ruleset, started_at);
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
