//! One scan's results, filtered.
//!
//! A filter picks cohorts (see the schema), and so knows at once how many results fit. A top-level domain or a search
//! is no part of a cohort. For those we read the cohorts' results if they are few, and otherwise walk the targets.

use std::fmt::Display;

use chrono::{DateTime, Utc};
use serde::Deserialize;
use skillcensus_verify::model::{Status, Target};

use super::domains::{PUBLISHERS_THAT_CONTAIN, TARGETS_THAT_START, search_text};
use super::paging::PAGE_BYTES;
use super::{Cursor, Observation, Page, Reader, Window, select, select_ids};
use crate::statistics::{Facet, Stratum};
use crate::store::opt_outs::redaction::Redactor;
use crate::store::{Result, StoreError, count_that_fit};

/// Up to this many results are simply read through. With more, at least one in 150 of a million-target list fits, so
/// walking the targets fills a page in about as many steps.
pub(super) const FEW: i64 = 7_000;

#[derive(Clone, Debug, Default)]
pub struct ResultFilter {
    pub stratum: Stratum,
    pub tld: Option<String>,
    /// The start of any target, or any part of a publisher's.
    pub search: Option<String>,
    pub conclusive: Option<bool>,
    /// Whether any platform generated its index.
    pub generated: Option<bool>,
    pub(super) facets: Vec<String>,
    is_unranked: bool,
}

impl ResultFilter {
    pub fn new(stratum: Stratum) -> Self {
        Self { stratum, ..Self::default() }
    }

    pub fn require(&mut self, facet: Facet, value: impl Display) {
        self.facets.push(facet.of(value));
    }

    pub(super) fn unranked(&self) -> Self {
        Self { is_unranked: true, ..self.clone() }
    }

    pub(super) fn spelled_tld(&self) -> Option<String> {
        self.tld.as_ref().map(|tld| tld.trim().trim_start_matches('.').to_lowercase())
    }

    pub(super) fn conditions(&self) -> usize {
        let others = [self.tld.is_some(), self.conclusive.is_some(), self.generated.is_some()];
        self.facets.len() + others.into_iter().filter(|is_set| *is_set).count()
    }
}

/// A result without its report.
#[derive(Clone, Debug, Deserialize)]
pub struct ResultRow {
    pub target: Target,
    pub status: Status,
    pub rank: Option<i32>,
    pub skills: u32,
    checked_at: DateTime<Utc>,
    facets: Vec<String>,
    pub(super) target_id: i32,
    report_id: i32,
    report_bytes: usize,
}

impl ResultRow {
    pub fn values(&self, facet: Facet) -> impl Iterator<Item = &str> {
        facet.values_in(&self.facets)
    }

    fn cursor(&self, filter: &ResultFilter) -> Cursor {
        Cursor::new(self.target_id, if filter.search.is_some() { self.target.as_str() } else { "" })
    }
}

impl Reader {
    /// In the order of first import, or by name for a search. With it comes the number that fit, if it is known.
    pub async fn results(
        &self,
        scan: i32,
        filter: &ResultFilter,
        window: &Window,
    ) -> Result<(Page<ResultRow>, Option<i64>)> {
        let (cohorts, fitting) = self.fitting_cohorts(scan, filter).await?;
        let shown = match fitting {
            0 => Some(0),
            _ if filter.tld.is_some() || filter.search.is_some() => None,
            _ => Some(fitting - self.withheld_in(scan, &cohorts, None).await?),
        };
        let targets = self.targets_in(scan, (cohorts, fitting), filter, window).await?;
        Ok((window.page(self.rows_of(scan, &targets).await?, |row| row.cursor(filter)), shown))
    }

    /// The ids of the targets that fit, up to one more than the window's limit. It takes what [`Self::fitting_cohorts`] gave.
    pub(super) async fn targets_in(
        &self,
        scan: i32,
        (cohorts, fitting): (Vec<i32>, i64),
        filter: &ResultFilter,
        window: &Window,
    ) -> Result<Vec<i32>> {
        let tld = filter.spelled_tld();
        let sql = match (&filter.search, &tld) {
            _ if fitting == 0 => return Ok(Vec::new()),
            (None, None) => MERGING_COHORTS.to_owned(),
            (Some(_), _) if fitting <= FEW => READING_NAMES.to_owned(),
            (Some(_), _) => format!(
                "SELECT id FROM (
                     ({TARGETS_THAT_START} AND ($7::text IS NULL OR tld = $7) AND {IS_IN_A_COHORT} ORDER BY name LIMIT $3)
                     UNION
                     ({PUBLISHERS_THAT_CONTAIN} AND ($7 IS NULL OR tld = $7) AND {IS_IN_A_COHORT} ORDER BY name LIMIT $3)
                 ) found ORDER BY name LIMIT $3"
            ),
            (None, Some(tld)) if fitting <= FEW && self.has_targets(tld, fitting).await? => READING_FOR_A_TLD.to_owned(),
            (None, Some(_)) => format!("{WALKING_A_TLD} AND {IS_IN_A_COHORT} ORDER BY id LIMIT $3"),
        };
        let query = select_ids(&sql).bind(filter.search.as_deref().map(search_text)).bind(window.text());
        let query = query.bind(window.rows()).bind(scan).bind(cohorts).bind(window.above()).bind(tld);
        Ok(query.fetch_all(&self.pool).await?)
    }

    /// The results of these targets, in the same order.
    pub(super) async fn rows_of(&self, scan: i32, targets: &[i32]) -> Result<Vec<ResultRow>> {
        if targets.is_empty() {
            return Ok(Vec::new());
        }
        // Written as look-ups, since choosing among the orders of five joins takes longer than doing them.
        let sql = "
            SELECT (SELECT name FROM visible_targets WHERE id = target_id) AS target, status, rank, skills, checked_at,
                   (SELECT facets FROM cohorts WHERE id = cohort_id), target_id, report_id, report_bytes
            FROM unnest($2::int[]) WITH ORDINALITY AS wanted (id, place), LATERAL (
                SELECT * FROM results WHERE scan_id = $1 AND target_id = wanted.id LIMIT 1) result, LATERAL (
                SELECT status, skills, octet_length(body) AS report_bytes FROM reports WHERE id = report_id LIMIT 1) report
            ORDER BY place";
        self.all(select(sql).bind(scan).bind(targets)).await
    }

    /// Their ids, and how many results they hold.
    pub(super) async fn fitting_cohorts(&self, scan: i32, filter: &ResultFilter) -> Result<(Vec<i32>, i64)> {
        let sql = "
            SELECT coalesce(array_agg(id), '{}'), coalesce(sum(targets - pruned), 0) FROM cohorts
            WHERE scan_id = $1 AND targets > pruned AND stratum = $2 AND facets @> $3
              AND ($4::bool IS NULL OR $4 = ('stage:conclusive' = ANY (facets)))
              AND ($5::bool IS NULL OR $5 = EXISTS (SELECT FROM unnest(facets) facet WHERE starts_with(facet, 'platform:')))
              AND NOT ($6 AND EXISTS (SELECT FROM unnest(facets) facet WHERE starts_with(facet, 'band:')))";
        let query = sqlx::query_as(sql).bind(scan).bind(filter.stratum.as_str()).bind(&filter.facets);
        Ok(query.bind(filter.conclusive).bind(filter.generated).bind(filter.is_unranked).fetch_one(&self.pool).await?)
    }

    /// A count that included these would let a reader learn, filter by filter, what we found of a withheld site.
    pub(super) async fn withheld_in(&self, scan: i32, cohorts: &[i32], tld: Option<&str>) -> Result<i64> {
        let sql = "
            SELECT count(*) FROM withheld_targets targets WHERE ($3::text IS NULL OR tld = $3)
            AND (SELECT cohort_id FROM results WHERE scan_id = $1 AND target_id = targets.id LIMIT 1) = ANY ($2)";
        Ok(sqlx::query_scalar(sql).bind(scan).bind(cohorts).bind(tld).fetch_one(&self.pool).await?)
    }

    pub(super) async fn has_targets(&self, tld: &str, more_than: i64) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT FROM visible_targets WHERE tld = $1 ORDER BY id OFFSET $2)";
        Ok(sqlx::query_scalar(sql).bind(tld).bind(more_than).persistent(false).fetch_one(&self.pool).await?)
    }

    /// As [`Self::results`], with the reports. A page of large reports ends early.
    pub async fn reports(
        &self,
        scan: &super::Scan,
        filter: &ResultFilter,
        window: &Window,
    ) -> Result<Page<Observation>> {
        let (page, _) = self.results(scan.id, filter, window).await?;
        let length = count_that_fit(page.data.iter().map(|row| row.report_bytes), PAGE_BYTES);
        let page = page.cut(length, |row| row.cursor(filter));
        let sql = "SELECT body FROM unnest($1::int[]) WITH ORDINALITY AS wanted (id, place) JOIN reports USING (id) ORDER BY place";
        let ids: Vec<i32> = page.data.iter().map(|row| row.report_id).collect();
        let bodies: Vec<String> = sqlx::query_scalar(sql).bind(ids).persistent(false).fetch_all(&self.pool).await?;
        let (scan, ruleset, stratum) = (scan.id, scan.ruleset, filter.stratum);
        let redactor = Redactor::load(&self.pool).await?;
        let observe = move |(row, body): (&ResultRow, String)| {
            let report = redactor.report(row.target.as_str(), &body)?;
            Ok(Observation {
                report,
                scan,
                ruleset,
                checked_at: row.checked_at,
                rank: row.rank,
                stratum,
                mcp_scan: None,
            })
        };
        // Megabytes of reports would hold up every other request on this thread.
        let reading =
            tokio::task::spawn_blocking(move || page.data.iter().zip(bodies).map(observe).collect::<Result<_>>());
        let data = reading.await.map_err(|error| StoreError::Unreadable(error.to_string()))??;
        Ok(Page { data, next: page.next })
    }
}

// There are five ways to find the ids of a page's targets. They all take: $1 the search or null, $2 the last name seen,
// $3 the page's length, $4 the scan, $5 the cohorts, $6 the last id seen, $7 the top-level domain or null.

const MERGING_COHORTS: &str = "
    SELECT target_id FROM unnest($5::int[]) cohort (id), LATERAL (
        SELECT target_id FROM visible_results WHERE scan_id = $4 AND cohort_id = cohort.id AND target_id > $6
        ORDER BY target_id LIMIT $3) result
    ORDER BY target_id LIMIT $3";

/// When few results fit, most are publishers, and `publishers` gives their names without a look-up for each.
const READING_NAMES: &str = "
    WITH named AS (
        SELECT coalesce(publishers.name, (SELECT name FROM visible_targets WHERE id = target_id)) AS name, target_id AS id,
               publishers.name IS NOT NULL AS is_publisher
        FROM results LEFT JOIN visible_publishers publishers USING (target_id) WHERE scan_id = $4 AND cohort_id = ANY ($5) OFFSET 0
    ), matching AS (
        SELECT name, id FROM named
        WHERE name > $2 AND (starts_with(name, $1) OR is_publisher AND strpos(name, $1) > 0) ORDER BY name OFFSET 0
    )
    SELECT id FROM matching, LATERAL (SELECT tld FROM visible_targets WHERE id = matching.id LIMIT 1) target
    WHERE ($7::text IS NULL OR tld = $7) ORDER BY name LIMIT $3";

/// The ids are sorted before their targets are looked up, so that the look-ups end when the page is full.
const READING_FOR_A_TLD: &str = "
    WITH sorted AS (
        SELECT target_id FROM results WHERE scan_id = $4 AND cohort_id = ANY ($5) AND target_id > $6
        ORDER BY target_id OFFSET 0
    )
    SELECT target_id FROM sorted, LATERAL (SELECT tld FROM visible_targets WHERE id = sorted.target_id LIMIT 1) target
    WHERE tld = $7 ORDER BY target_id LIMIT $3";

/// `LIMIT 1` keeps this a look-up for each target, whatever the planner believes about a scan that has just begun.
const IS_IN_A_COHORT: &str =
    "(SELECT cohort_id FROM results WHERE scan_id = $4 AND target_id = target.id LIMIT 1) = ANY ($5)";

/// Ids follow ranks, so a band's results lie together: the walk starts at the first that fits, and ends at the last.
const WALKING_A_TLD: &str = "
    SELECT id FROM visible_targets target WHERE tld = $7
    AND id >= (SELECT min(target_id) FROM unnest($5::int[]) cohort, LATERAL (
        SELECT target_id FROM results WHERE scan_id = $4 AND cohort_id = cohort AND target_id > $6
        ORDER BY target_id LIMIT 1) first)
    AND id <= (SELECT max(target_id) FROM unnest($5) cohort, LATERAL (
        SELECT target_id FROM results WHERE scan_id = $4 AND cohort_id = cohort ORDER BY target_id DESC LIMIT 1) last)";
