//! Totals that were added up as a scan's results were stored. They count opted-out targets too, as they were cited.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Cursor, Page, Reader, Scan, Window, select, select_prepared};
use crate::statistics::{Facet, Funnel, Rate, Stratum};
use crate::store::Result;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Count {
    /// For `schema`, `type` and `field`, as the site wrote it.
    pub value: String,
    pub domains: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TldRow {
    /// Empty for targets that are addresses.
    pub tld: String,
    pub funnel: Funnel,
    pub adoption: Option<Rate>,
    /// Its members that refused us, of all that are listed. Null for a scan from before 0.2.0.
    pub refused: Option<Rate>,
}

/// One complete scan's counts of one facet.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TrendPoint {
    pub scan: i32,
    pub started_at: DateTime<Utc>,
    /// Domains for each value. A value that none has is left out.
    pub counts: BTreeMap<String, u32>,
}

/// The facets of kind $3 that any visible target has in `scans.id`. A site writes its own `schema`, `type` and `field`
/// values, which may name it, so such a value is given only while it is among these.
const SHOWN_FACETS: &str = "
    SELECT unnest(facets) FROM cohorts WHERE EXISTS (SELECT FROM unnest(facets) AS own WHERE starts_with(own, $3 || ':')) AND (
        SELECT true FROM visible_results WHERE scan_id = scans.id AND cohort_id = cohorts.id
        ORDER BY target_id LIMIT 1) AND scan_id = scans.id";

impl Reader {
    /// The commonest first; but by value while the scan runs, since a ranking would shift between pages.
    pub async fn counts(&self, scan: &Scan, stratum: Stratum, facet: Facet, window: &Window) -> Result<Page<Count>> {
        // No count is 0, so that number marks a cursor from before the scan finished.
        let is_ranked = window.after.as_ref().map_or(scan.state.is_finished(), |cursor| cursor.number > 0);
        let sql = format!(
            "SELECT value, targets AS domains FROM facet_counts, substr(facet, length($3) + 2) AS value, (SELECT $1::int AS id) scans
            WHERE scan_id = $1 AND stratum = $2 AND facet >= $3 || ':' AND facet < $3 || ';'
              AND (-targets * $4, facet) > (-$5::bigint, $3 || ':' || $6)
              AND ($3 NOT IN ('schema', 'type', 'field') OR (facet IN ({SHOWN_FACETS})) IS TRUE)
            ORDER BY -targets * $4, facet LIMIT $7"
        );
        let query =
            select_prepared(&sql).bind(scan.id).bind(stratum.as_str()).bind(facet.as_str()).bind(i32::from(is_ranked));
        let rows = self.all(query.bind(window.below()).bind(window.text()).bind(window.rows())).await?;
        Ok(window.page(rows, |row: &Count| Cursor::new(row.domains * u32::from(is_ranked), &row.value)))
    }

    /// The largest first. Empty until the scan is complete.
    pub async fn tlds(&self, scan: i32, window: &Window) -> Result<Page<TldRow>> {
        let sql = "
            SELECT tld, slice->'funnel' AS funnel, slice->'adoption' AS adoption, slice->'refused' AS refused FROM tld_totals
            WHERE scan_id = $1 AND (-listed, tld) > (-$2::bigint, $3) ORDER BY listed DESC, tld LIMIT $4";
        let rows =
            self.all(select(sql).bind(scan).bind(window.below()).bind(window.text()).bind(window.rows())).await?;
        Ok(window.page(rows, |row: &TldRow| Cursor::new(row.funnel.listed, &row.tld)))
    }

    /// A list's complete scans up to `newest`, newest first.
    pub async fn trend(&self, list: &str, newest: i32, facet: Facet, window: &Window) -> Result<Page<TrendPoint>> {
        let sql = format!(
            "SELECT scans.id AS scan, started_at, (
                SELECT coalesce(json_object_agg(substr(facet, length($3) + 2), targets), '{{}}') FROM facet_counts
                WHERE scan_id = scans.id AND stratum = 'list' AND facet >= $3 || ':' AND facet < $3 || ';'
                  AND ($3 NOT IN ('schema', 'type', 'field') OR (facet IN ({SHOWN_FACETS})) IS TRUE)) AS counts
            FROM scans JOIN lists ON lists.id = scans.list_id
            WHERE name = $1 AND state = 'complete' AND scans.id <= $2 AND scans.id < $4 ORDER BY scans.id DESC LIMIT $5"
        );
        let query =
            select_prepared(&sql).bind(list).bind(newest).bind(facet.as_str()).bind(window.below()).bind(window.rows());
        Ok(window.page(self.all(query).await?, |point: &TrendPoint| Cursor::at(point.scan)))
    }
}
