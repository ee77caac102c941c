//! The counts that grow as a scan's results are stored.

use std::collections::HashMap;

use ipnet::IpNet;
use skillcensus_verify::model::Sha256;
use sqlx::PgConnection;
use sqlx::types::Json;

use crate::statistics::{Cohort, Stratum, group_into_cohorts};
use crate::store::{Result, column};

/// How many of the networks that refused a scan most are kept and shown.
pub(crate) const NETWORKS_KEPT: i64 = 10;

/// A stored result, and the facets that it is to be counted by.
pub(crate) struct Recounted {
    pub(crate) target_id: i32,
    pub(crate) stratum: Stratum,
    pub(crate) rank: Option<i32>,
    /// Without the band, which follows from the rank.
    pub(crate) facets: Vec<String>,
}

/// Takes each result's stratum, rank and facets. Adds them to the scan's cohorts and counts, and gives each one's cohort.
pub(crate) async fn add(
    db: &mut PgConnection,
    scan: i32,
    rows: Vec<(Stratum, Option<i32>, &[String])>,
) -> Result<Vec<i32>> {
    let (cohorts, positions) = group_into_cohorts(rows);
    let hash = |cohort: &Cohort| *Sha256::of(format!("{}\0{}", cohort.stratum, cohort.facets.join("\0"))).as_bytes();
    // Updating first spares an id for each cohort that exists already. The scan's lock keeps other writers out.
    let query = "
        WITH batch AS (
            SELECT hash, stratum, facets, targets
            FROM ROWS FROM (unnest($2::bytea[]), jsonb_to_recordset($3) AS (stratum text, facets text[], targets int))
                AS given (hash, stratum, facets, targets)
        ), counted AS (
            INSERT INTO facet_counts (scan_id, stratum, facet, targets)
            SELECT $1, stratum, facet, sum(targets) FROM batch, unnest(facets) AS facet GROUP BY stratum, facet
            ON CONFLICT (scan_id, stratum, facet) DO UPDATE SET targets = facet_counts.targets + excluded.targets
        ), grown AS (
            UPDATE cohorts SET targets = cohorts.targets + batch.targets FROM batch
            WHERE cohorts.scan_id = $1 AND cohorts.hash = batch.hash RETURNING cohorts.hash, cohorts.id
        ), added AS (
            INSERT INTO cohorts (scan_id, hash, stratum, facets, targets)
            SELECT $1, hash, stratum, facets, targets FROM batch WHERE hash NOT IN (SELECT hash FROM grown)
            RETURNING hash, id
        )
        SELECT hash, id FROM grown UNION ALL SELECT hash, id FROM added";
    let hashes = column(&cohorts, hash);
    let ids = sqlx::query_as(query).bind(scan).bind(&hashes).bind(Json(&cohorts)).fetch_all(db).await?;
    let ids: HashMap<[u8; 32], i32> = ids.into_iter().collect();
    Ok(column(&positions, |position| ids[&hashes[*position]]))
}

/// Moves results out of their cohorts and counts, and into those that their new facets call for.
pub(crate) async fn recount(db: &mut PgConnection, scan: i32, results: &[Recounted]) -> Result<()> {
    let targets = column(results, |result| result.target_id);
    let cohorts = add(db, scan, column(results, |it| (it.stratum, it.rank, &it.facets[..]))).await?;
    let query = "
        WITH leaving AS (
            SELECT cohort_id, count(*) FROM results WHERE scan_id = $1 AND target_id = ANY ($2) GROUP BY cohort_id
        ), shrunk AS (
            UPDATE cohorts SET targets = targets - count FROM leaving WHERE id = cohort_id RETURNING stratum, facets, count
        ), uncounted AS (
            UPDATE facet_counts SET targets = targets - lost.count
            FROM (SELECT stratum, facet, sum(count) AS count FROM shrunk, unnest(facets) AS facet GROUP BY stratum, facet) lost
            WHERE scan_id = $1 AND facet_counts.stratum = lost.stratum AND facet_counts.facet = lost.facet COLLATE \"C\"
        )
        UPDATE results SET cohort_id = given.cohort FROM unnest($2::int[], $3::int[]) AS given (target, cohort)
        WHERE scan_id = $1 AND target_id = given.target AND target_id = ANY ($2)";
    sqlx::query(query).bind(scan).bind(targets).bind(cohorts).persistent(false).execute(&mut *db).await?;
    let query = "
        WITH emptied AS (DELETE FROM cohorts WHERE scan_id = $1 AND targets = 0)
        DELETE FROM facet_counts WHERE scan_id = $1 AND targets = 0";
    sqlx::query(query).bind(scan).execute(db).await?;
    Ok(())
}

pub(crate) async fn add_refusals(db: &mut PgConnection, scan: i32, networks: &[IpNet]) -> Result<()> {
    if !networks.is_empty() {
        let query = "
            INSERT INTO refusals (scan_id, network, targets)
            SELECT $1, network::cidr, count(*) FROM unnest($2::inet[]) AS network GROUP BY network
            ON CONFLICT (scan_id, network) DO UPDATE SET targets = refusals.targets + excluded.targets";
        sqlx::query(query).bind(scan).bind(networks).execute(db).await?;
    }
    Ok(())
}

/// A finished scan keeps only the largest networks.
pub(crate) async fn trim_refusals(db: &mut PgConnection, scan: i32) -> Result<()> {
    let query = "
        DELETE FROM refusals WHERE scan_id = $1 AND network NOT IN (
            SELECT network FROM refusals WHERE scan_id = $1 ORDER BY targets DESC, network LIMIT $2)";
    sqlx::query(query).bind(scan).bind(NETWORKS_KEPT).execute(db).await?;
    Ok(())
}
