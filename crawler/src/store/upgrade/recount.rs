//! Counting again, from their reports, the scans that an earlier release counted wrongly.

use skillcensus_verify::model::Severity;
use skillcensus_verify::rules::RULES;
use sqlx::PgConnection;

use crate::statistics::{Cohort, Facet, PublisherTally, Stratum, facets_of};
use crate::store::Result;
use crate::store::summaries::counts::{Recounted, recount};
use crate::store::summaries::{self, figures};
use crate::store::write::reports::load_report;

pub(super) async fn run(db: &mut PgConnection) -> Result<()> {
    let query = sqlx::query_as("SELECT id, state = 'complete' FROM scans ORDER BY id FOR NO KEY UPDATE");
    for (scan, is_complete) in query.fetch_all(&mut *db).await? {
        let (tally, mut publishers, mut results) =
            (figures::tally(db, scan).await?, PublisherTally::default(), Vec::new());
        let cohorts = Vec::from_iter(tally.cohorts.iter().filter(|(_, it)| may_be_miscounted(it)).map(|(id, _)| *id));
        let query = "
            SELECT target_id, (SELECT name FROM targets WHERE id = target_id), rank, report_id, cohort_id
            FROM results WHERE scan_id = $1 AND cohort_id = ANY ($2) ORDER BY target_id";
        let rows: Vec<(_, String, _, _, i32)> =
            sqlx::query_as(query).bind(scan).bind(cohorts).fetch_all(&mut *db).await?;
        for (target_id, target, rank, report, cohort) in rows {
            let (report, cohort) = (load_report(db, &target, report).await?, &tally.cohorts[&cohort]);
            if cohort.stratum == Stratum::List {
                publishers.add(&report, Some(target_id));
            }
            // A purged result no longer says what was counted, and so keeps its facets.
            if cohort.has(Facet::Status, report.status) {
                results.push(Recounted { target_id, stratum: cohort.stratum, rank, facets: facets_of(&report) });
            }
        }
        recount(db, scan, &results).await?;
        if is_complete {
            summaries::rewrite_skills(db, scan, &publishers).await?;
        }
    }
    Ok(())
}

/// Whether it has skills, errors or warnings.
fn may_be_miscounted(cohort: &Cohort) -> bool {
    let mut faults = RULES.iter().filter(|rule| matches!(rule.severity, Severity::Error | Severity::Warning));
    Facet::Client.values_in(&cohort.facets).next().is_some() || faults.any(|rule| cohort.has(Facet::Code, rule.code))
}
