//! One scan's results as readers see them: in the order of rank, and with their total.

use super::results::FEW;
use super::{Cursor, Page, Reader, ResultFilter, ResultRow, RowCount, Window, select_ids};
use crate::statistics::{Band, Facet, Stratum};
use crate::store::Result;

/// Where no total is stored, we count this far.
const MOST_COUNTED: usize = 500;
/// No figure has more conditions than this. With more, a reader could learn what we found of one withheld site.
const CONDITIONS_OF_A_FIGURE: usize = 2;

// Both take: $1 the last rank seen, $2 the last id seen, $3 the page's length, $4 the scan, $5 the cohorts, and $6 the
// top-level domain or null.

/// `rank / 1024` is the key of the index, so each cohort sorts only the ranks near the page.
const WALKING_RANKS: &str = "
    SELECT target_id FROM unnest($5::int[]) cohort (id), LATERAL (
        SELECT rank, target_id FROM visible_results
        WHERE scan_id = $4 AND cohort_id = cohort.id AND rank IS NOT NULL AND rank / 1024 >= $1::int / 1024
          AND (rank, target_id) > ($1, $2::bigint)
          AND ($6::text IS NULL OR (SELECT tld FROM visible_targets WHERE id = target_id) = $6)
        ORDER BY rank / 1024, rank, target_id LIMIT $3) result
    ORDER BY rank, target_id LIMIT $3";

const RANKING_A_SMALL_TLD: &str = "
    SELECT id FROM visible_targets targets, LATERAL (
        SELECT rank, cohort_id FROM results WHERE scan_id = $4 AND target_id = targets.id LIMIT 1) result
    WHERE tld = $6 AND cohort_id = ANY ($5) AND (rank, id) > ($1::int, $2::bigint)
    ORDER BY rank, id LIMIT $3";

impl Reader {
    /// The best rank first, and then those with none. A search gives its results by name.
    pub async fn results_by_rank(&self, scan: i32, filter: &ResultFilter, window: &Window) -> Result<Page<ResultRow>> {
        if filter.search.is_some() {
            return Ok(self.results(scan, filter, window).await?.0);
        }
        // A cursor's text is its row's rank, if it has one.
        let last_rank = if window.after.is_some() { window.text().parse().ok() } else { Some(i32::MIN) };
        let mut targets = match last_rank {
            Some(rank) => self.ranked_targets(scan, filter, rank, window).await?,
            None => Vec::new(),
        };
        let wanted = window.rows() as usize - targets.len();
        if wanted > 0 {
            let rest = Window::new(wanted, window.after.clone().filter(|_| last_rank.is_none()));
            let unranked = self.fitting_cohorts(scan, &filter.unranked()).await?;
            targets.extend(self.targets_in(scan, unranked, filter, &rest).await?);
        }
        let rank = |row: &ResultRow| row.rank.map(|rank| rank.to_string()).unwrap_or_default();
        Ok(window.page(self.rows_of(scan, &targets).await?, |row| Cursor::new(row.target_id, &rank(row))))
    }

    /// A band's cohorts are read only if the bands before it leave room on the page.
    async fn ranked_targets(
        &self,
        scan: i32,
        filter: &ResultFilter,
        last_rank: i32,
        window: &Window,
    ) -> Result<Vec<i32>> {
        let sql = match filter.spelled_tld() {
            Some(tld) if !self.has_targets(&tld, FEW).await? => RANKING_A_SMALL_TLD,
            _ => WALKING_RANKS,
        };
        let mut targets = Vec::new();
        for band in Band::ALL.iter().filter(|band| **band >= Band::of(last_rank)) {
            let (mut in_band, wanted) = (filter.clone(), window.rows() - targets.len() as i64);
            if wanted == 0 {
                break;
            }
            in_band.require(Facet::Band, band);
            let (cohorts, fitting) = self.fitting_cohorts(scan, &in_band).await?;
            if fitting > 0 {
                let query = select_ids(sql).bind(last_rank).bind(window.above()).bind(wanted).bind(scan).bind(cohorts);
                targets.extend(query.bind(filter.spelled_tld()).fetch_all(&self.pool).await?);
            }
        }
        Ok(targets)
    }

    pub async fn count_results(&self, scan: i32, filter: &ResultFilter) -> Result<RowCount> {
        let (cohorts, fitting) = self.fitting_cohorts(scan, filter).await?;
        let tld = filter.spelled_tld();
        let total = match &tld {
            _ if filter.search.is_some() => None,
            Some(tld) => self.total_of_tld(scan, filter, tld).await?,
            None => Some(fitting),
        };
        let Some(total) = total else {
            let targets = self.targets_in(scan, (cohorts, fitting), filter, &Window::first(MOST_COUNTED)).await?;
            return Ok(RowCount::up_to(MOST_COUNTED as i64, targets.len() as i64));
        };
        let withheld = self.withheld_in(scan, &cohorts, tld.as_deref()).await?;
        let is_figure = filter.conditions() <= CONDITIONS_OF_A_FIGURE;
        Ok(RowCount { shown: total - withheld, has_more: false, withheld: if is_figure { withheld } else { 0 } })
    }

    /// It is stored for each stage of the funnel.
    async fn total_of_tld(&self, scan: i32, filter: &ResultFilter, tld: &str) -> Result<Option<i64>> {
        let stage = match (filter.stratum, filter.conditions(), Facet::Stage.values_in(&filter.facets).next()) {
            (Stratum::List, 1, _) => "listed",
            (Stratum::List, 2, Some(stage)) => stage,
            _ => return Ok(None),
        };
        let sql = "
            SELECT (slice -> 'funnel' ->> $3::text)::bigint FROM tld_totals JOIN scans ON id = scan_id
            WHERE id = $1 AND tld = $2 AND pruned_at IS NULL";
        Ok(sqlx::query_scalar(sql)
            .bind(scan)
            .bind(tld)
            .bind(stage.replace('-', "_"))
            .fetch_optional(&self.pool)
            .await?)
    }
}
