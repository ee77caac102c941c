//! Counting again, from their reports, the scans that an earlier release stored.

use skillcensus_verify::model::Severity;
use skillcensus_verify::rules::RULES;
use sqlx::PgConnection;
use sqlx::types::Json;

use crate::statistics::{Cohort, Facet, PublisherTally, Stratum, facets_of};
use crate::store::summaries::skill_cohorts;
use crate::store::write::reports::read_report;
use crate::store::write::results::add_to_cohorts;
use crate::store::{Lock, Result, column};

/// Reports in memory at once.
const PAGE: i64 = 100;

pub(crate) async fn recount_if_marked(db: &mut PgConnection) -> Result<()> {
    if sqlx::query("DELETE FROM marks WHERE key = 'miscounted'").execute(&mut *db).await?.rows_affected() == 0 {
        return Ok(());
    }
    tracing::warn!("counting the stored scans' publishers again for this version; a large census takes some minutes");
    Lock::History.take(db).await?;
    let query = sqlx::query_as("SELECT id, state = 'complete' FROM scans ORDER BY id FOR NO KEY UPDATE");
    for (scan, is_complete) in query.fetch_all(&mut *db).await? {
        let mut publishers = PublisherTally::default();
        for (id, Json(cohort)) in dissolve_cohorts(db, scan).await? {
            regroup(db, scan, id, &cohort, &mut publishers).await?;
        }
        sqlx::query("DELETE FROM facet_counts WHERE scan_id = $1 AND targets = 0").bind(scan).execute(&mut *db).await?;
        if is_complete {
            // An export's manifest may repeat the totals.
            let query = "
                WITH no_files AS (DELETE FROM export_files WHERE scan_id = $1),
                     no_cohorts AS (DELETE FROM skill_cohorts WHERE scan_id = $1)
                UPDATE scans SET totals = jsonb_set(totals, '{skills,clients}', $2) WHERE id = $1";
            sqlx::query(query).bind(scan).bind(Json(publishers.skill_totals().clients)).execute(&mut *db).await?;
            skill_cohorts::record(db, scan, &publishers).await?;
        }
    }
    Ok(())
}

/// Deletes, and takes out of the counts, each cohort that has skills, errors or warnings. Gives them by id.
async fn dissolve_cohorts(db: &mut PgConnection, scan: i32) -> Result<Vec<(i32, Json<Cohort>)>> {
    let faults = RULES.iter().filter(|rule| matches!(rule.severity, Severity::Error | Severity::Warning));
    let query = "
        WITH dissolved AS (
            DELETE FROM cohorts WHERE scan_id = $1
            AND (facets && $2 OR EXISTS (SELECT FROM unnest(facets) facet WHERE starts_with(facet, 'client:')))
            RETURNING id, stratum, facets, targets
        ), uncounted AS (
            UPDATE facet_counts SET targets = facet_counts.targets - lost.targets
            FROM (SELECT stratum, facet, sum(targets) AS targets FROM dissolved, unnest(facets) AS facet
                  GROUP BY stratum, facet) lost
            WHERE scan_id = $1 AND facet_counts.stratum = lost.stratum AND facet_counts.facet = lost.facet COLLATE \"C\"
        )
        SELECT id, to_json(dissolved) FROM dissolved ORDER BY id";
    let codes = Vec::from_iter(faults.map(|rule| Facet::Code.of(rule.code)));
    Ok(sqlx::query_as(query).bind(scan).bind(codes).fetch_all(db).await?)
}

/// Puts the results of a dissolved cohort into the cohorts that their reports call for today.
async fn regroup(
    db: &mut PgConnection,
    scan: i32,
    id: i32,
    dissolved: &Cohort,
    publishers: &mut PublisherTally,
) -> Result<()> {
    let (mut after, stratum) = (0, dissolved.stratum);
    let mut as_counted = dissolved.facets.clone();
    as_counted.retain(|facet| !facet.starts_with(&Facet::Band.of("")));
    loop {
        let query = "
            SELECT target_id, rank, (SELECT name FROM targets WHERE id = target_id),
                   (SELECT body FROM reports WHERE id = report_id)
            FROM results WHERE scan_id = $4 AND cohort_id = $1 AND target_id > $2 ORDER BY target_id LIMIT $3";
        let query = sqlx::query_as(query).bind(id).bind(after).bind(PAGE).bind(scan);
        let rows: Vec<(i32, Option<i32>, String, String)> = query.fetch_all(&mut *db).await?;
        let Some((last, ..)) = rows.last() else { return Ok(()) };
        after = *last;
        let mut results = Vec::new();
        for (_, rank, target, body) in &rows {
            let report = read_report(target, body)?;
            if stratum == Stratum::List {
                publishers.add(&report);
            }
            // A purged result no longer says what was counted, and so keeps its facets.
            let is_purged = !dissolved.has(Facet::Status, report.status);
            results.push((*rank, if is_purged { as_counted.clone() } else { facets_of(&report) }));
        }
        let cohorts =
            add_to_cohorts(db, scan, column(&results, |(rank, facets)| (stratum, *rank, &facets[..]))).await?;
        let query = "
            UPDATE results SET cohort_id = given.cohort FROM unnest($2::int[], $3::int[]) AS given (target, cohort)
            WHERE scan_id = $1 AND target_id = given.target AND target_id = ANY ($2)";
        sqlx::query(query).bind(scan).bind(column(&rows, |(id, ..)| *id)).bind(cohorts).execute(&mut *db).await?;
    }
}
