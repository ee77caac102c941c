//! One scan's results, filtered.
//!
//! A filter picks cohorts (see the schema), and so knows at once how many results fit. A top-level domain or a search
//! is no part of a cohort: then we walk whichever side is sure to fill a page soon.

use std::fmt::Display;

use chrono::{DateTime, Utc};
use serde::Deserialize;

use super::domains::{names_that_fit, search_text};
use super::paging::PAGE_BYTES;
use super::{Cursor, Observation, Page, Reader, Result, Window, select};
use crate::model::{Status, Target};
use crate::store::{Facet, Stratum, read_report};

/// Up to this many results are simply read through. With more, at least one in 150 of a million-target list fits, so
/// walking the targets fills a page in about as many steps.
const FEW: i64 = 7_000;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ResultFilter {
    pub stratum: Stratum,
    pub tld: Option<String>,
    /// The start of any target, or any part of a publisher's.
    pub search: Option<String>,
    pub conclusive: Option<bool>,
    /// Whether any platform generated its index.
    pub generated: Option<bool>,
    facets: Vec<String>,
}

impl ResultFilter {
    pub fn new(stratum: Stratum) -> Self {
        Self { stratum, tld: None, search: None, conclusive: None, generated: None, facets: Vec::new() }
    }

    pub fn require(&mut self, facet: Facet, value: impl Display) {
        self.facets.push(facet.of(value));
    }
}

/// A result without its report.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct ResultRow {
    pub target: Target,
    pub status: Status,
    pub rank: Option<i32>,
    pub skills: u32,
    checked_at: DateTime<Utc>,
    facets: Vec<String>,
    target_id: i32,
    report_id: i32,
    report_bytes: i64,
}

impl ResultRow {
    pub fn values(&self, facet: Facet) -> impl Iterator<Item = &str> {
        self.facets.iter().filter_map(move |stored| stored.strip_prefix(facet.as_str())?.strip_prefix(':'))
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
        let sql = "
            SELECT coalesce(array_agg(id), '{}'), coalesce(sum(targets), 0) FROM cohorts
            WHERE scan_id = $1 AND stratum = $2 AND facets @> $3
              AND ($4 IS NULL OR $4 = ('stage:conclusive' = ANY (facets)))
              AND ($5 IS NULL OR $5 = EXISTS (SELECT FROM unnest(facets) f WHERE starts_with(f, 'platform:')))";
        let query = sqlx::query_as(sql).bind(scan).bind(filter.stratum.as_str()).bind(&filter.facets);
        let query = query.bind(filter.conclusive).bind(filter.generated);
        let (cohorts, fitting): (Vec<i32>, i64) = query.fetch_one(&self.pool).await?;

        let tld = filter.tld.as_ref().map(|tld| tld.trim().trim_start_matches('.').to_lowercase());
        let is_narrowed = tld.is_some() || filter.search.is_some();
        let ids = match (&filter.search, &tld) {
            (None, None) => merging_cohorts(),
            (Some(_), _) if fitting <= FEW => reading_names(),
            (Some(_), _) => walking_names(),
            (None, Some(tld)) if fitting <= FEW && self.has_targets(tld, fitting).await? => reading_for_a_tld(),
            (None, Some(_)) => walking_a_tld(),
        };
        let order = if filter.search.is_some() { "t.name" } else { "t.id" };
        let sql = format!(
            "SELECT t.name AS target, p.status, r.rank, p.skills, r.checked_at, c.facets, r.target_id, r.report_id,
                    octet_length(p.body) AS report_bytes
             FROM ({ids} ORDER BY 1 LIMIT $5) page (sort_key, id)
             JOIN targets t ON t.id = page.id
             JOIN results r ON r.scan_id = $1 AND r.target_id = page.id
             JOIN reports p ON p.id = r.report_id
             JOIN cohorts c ON c.id = r.cohort_id
             ORDER BY {order}"
        );
        let query = select(&sql).bind(scan).bind(cohorts).bind(window.above()).bind(window.text()).bind(window.rows());
        let rows = self.all(query.bind(tld).bind(filter.search.as_deref().map(search_text))).await?;
        Ok((window.page(rows, |row: &ResultRow| row.cursor(filter)), Some(fitting).filter(|_| !is_narrowed)))
    }

    async fn has_targets(&self, tld: &str, more_than: i64) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT FROM targets WHERE tld = $1 ORDER BY id OFFSET $2)";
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
        let mut bytes = 0;
        let fitting = page.data.iter().take_while(|row| {
            bytes += row.report_bytes;
            bytes <= PAGE_BYTES
        });
        let length = fitting.count().max(1);
        let page = page.cut(length, |row| row.cursor(filter));
        let sql = "SELECT body FROM unnest($1) WITH ORDINALITY AS wanted (id, n) JOIN reports USING (id) ORDER BY n";
        let ids: Vec<i32> = page.data.iter().map(|row| row.report_id).collect();
        let bodies: Vec<String> = sqlx::query_scalar(sql).bind(ids).persistent(false).fetch_all(&self.pool).await?;
        let observe = |(row, body): (&ResultRow, String)| {
            let report = read_report(row.target.as_str(), &body)?;
            let (rank, checked_at, stratum) = (row.rank, row.checked_at, filter.stratum);
            Ok(Observation { report, scan: scan.id, ruleset: scan.ruleset, checked_at, rank, stratum })
        };
        Ok(Page { data: page.data.iter().zip(bodies).map(observe).collect::<Result<_>>()?, next: page.next })
    }
}

// Each of these gives rows of (sort key, target id), from: $1 the scan, $2 the cohorts, $3 the last id seen, $4 the
// last name seen, $5 the page's length, $6 the top-level domain or null, $7 the search or null.

fn merging_cohorts() -> String {
    "SELECT r.target_id, r.target_id FROM unnest($2) c (id), LATERAL (
         SELECT target_id FROM results
         WHERE cohort_id = c.id AND target_id > $3 AND target_id NOT IN (SELECT id FROM targets WHERE withheld)
         ORDER BY target_id LIMIT $5) r"
        .to_owned()
}

/// Few results are mostly publishers', whose names are at hand without a look-up each.
fn reading_names() -> String {
    "SELECT n.name, n.id FROM (
         SELECT name, id FROM (
             SELECT coalesce(p.name, (SELECT name FROM targets WHERE id = target_id)) AS name, target_id AS id,
                    p.name IS NOT NULL AS is_publisher
             FROM results LEFT JOIN publishers p USING (target_id) WHERE cohort_id = ANY ($2) OFFSET 0) named
         WHERE name > $4 AND (starts_with(name, $7) OR is_publisher AND strpos(name, $7) > 0) ORDER BY name OFFSET 0) n,
         LATERAL (SELECT * FROM targets WHERE id = n.id LIMIT 1) t
     WHERE NOT t.withheld AND ($6 IS NULL OR t.tld = $6)"
        .to_owned()
}

/// The ids are sorted before their targets are looked up, so that the look-ups end when the page is full.
fn reading_for_a_tld() -> String {
    "SELECT r.target_id, r.target_id
     FROM (SELECT target_id FROM results WHERE cohort_id = ANY ($2) AND target_id > $3 ORDER BY 1 OFFSET 0) r,
          LATERAL (SELECT * FROM targets WHERE id = r.target_id LIMIT 1) t
     WHERE NOT t.withheld AND t.tld = $6"
        .to_owned()
}

/// `LIMIT 1` keeps this a probe for each target, whatever the planner believes about a scan that has just begun.
const IS_IN_A_COHORT: &str =
    "(SELECT cohort_id FROM results WHERE scan_id = $1 AND target_id = t.id LIMIT 1) = ANY ($2)";

fn walking_names() -> String {
    names_that_fit("$7", "$4", "$5", &format!("($6 IS NULL OR t.tld = $6) AND {IS_IN_A_COHORT}"))
}

/// Ids follow ranks, so a band's results lie together: the walk starts at the first that fits, and ends at the last.
fn walking_a_tld() -> String {
    format!(
        "SELECT t.id, t.id FROM targets t
         WHERE t.tld = $6 AND NOT t.withheld AND {IS_IN_A_COHORT}
           AND t.id >= (SELECT min((SELECT min(target_id) FROM results WHERE cohort_id = c AND target_id > $3))
                        FROM unnest($2) c)
           AND t.id <= (SELECT max((SELECT max(target_id) FROM results WHERE cohort_id = c)) FROM unnest($2) c)"
    )
}
