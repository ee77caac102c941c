//! Scans: their progress, what they froze, their downloads, and their rejudged results.

use askama::Template;
use skillcensus_crawler::export::{Format, Table};
use skillcensus_crawler::statistics::Stage;
use skillcensus_crawler::store::queue::ScanState;
use skillcensus_crawler::store::read::{Rejudged, Rejudgement, Scan, Window};

use super::boards::Grid;
use crate::app::App;
use crate::figures::Scope;
use crate::http::{Path, Query};
use crate::lookup::{find_rejudgement, find_scan, refuse_unknown_list};
use crate::params::{Differs, ScanParams};
use crate::view::forms::Filters;
use crate::view::layout::{Layout, PageResult, Pager};
use crate::view::links::Link;
use crate::view::quality::QualityPanel;
use crate::view::scan::state_of;
use crate::view::scan::{Progress, StatusBar};
use crate::view::text::{Number, Time};
use crate::view::total::Total;
use crate::view::words;
use crate::view::{links, text};

#[derive(Template)]
#[template(path = "scans.html")]
struct ScansPage<'a> {
    under_way: Vec<Progress<'a>>,
    has_workers: bool,
    filters: Filters,
    scans: &'a [Scan],
    pager: Pager,
}

pub(super) async fn list(app: App, here: Link, Query(params): Query<ScanParams>, window: Window) -> PageResult {
    let lists = app.read.lists().await?;
    refuse_unknown_list(&lists, params.list.as_deref())?;
    let scans = app.read.scans(&params.filter(), &window).await?;
    let mut under_way = Vec::new();
    for scan in &scans.data {
        if !scan.state.is_finished() {
            under_way.push(Progress::new(&app, scan, &here, false).await?);
        }
    }
    let filters = Filters::new(&here)
        .carrying("scan")
        .choice(("List", "list", "Any"), lists.iter().map(|list| &list.name))
        .choice(("State", "state", "Any"), ScanState::ALL);
    let layout = Layout::new(&app, "/scans", "Scans").keeping(&here);
    let has_workers = under_way.first().is_some_and(|progress| progress.has_workers);
    layout.around(&ScansPage {
        under_way,
        has_workers,
        filters,
        scans: &scans.data,
        pager: Pager::new(&here, scans.next.as_ref()),
    })
}

#[derive(Template)]
#[template(path = "scan.html")]
struct ScanPage<'a> {
    scan: &'a Scan,
    progress: Option<Progress<'a>>,
    has_workers: bool,
    /// The list's latest complete scan, if this is an earlier one.
    newest: Option<i32>,
    quality: QualityPanel,
    figures: Grid,
    rejudgements: Vec<Rejudgement>,
}

/// What one row of a download stands for.
fn row_of(table: &Table) -> &'static str {
    match table {
        Table::Domains => "A row for each domain, with its status",
        Table::Skills => "A row for each entry of an index or MCP listing, so two for a skill at both paths",
        Table::Findings => "A row for each error, warning or note",
    }
}

pub(super) async fn show(app: App, here: Link, Path(id): Path<String>) -> PageResult {
    let scope = Scope::of(find_scan(&app, &id).await?);
    let scan = &scope.scan;
    let progress = if scope.is_complete() { None } else { Some(Progress::new(&app, scan, &here, true).await?) };
    let figures = Grid::of(&app, &scope, &[&["funnel", "statuses"], &["strata"]], false).await?;
    let layout = Layout::new(&app, "/scans", format!("Scan {}", scan.id)).keeping(&scope.link);
    let layout = layout.reloading(progress.as_ref().and_then(Progress::reload_seconds));
    let quality = QualityPanel::new(app.read.quality(scan).await?, scan.curated);
    let newest = app.read.scan_dates(&scan.list, 1).await?.pop().map(|(id, _)| id).filter(|id| *id > scan.id);
    let has_workers = progress.as_ref().is_some_and(|progress| progress.has_workers);
    layout.around(&ScanPage {
        scan,
        progress,
        has_workers,
        newest,
        quality,
        figures,
        rejudgements: app.read.rejudgements(scan.id).await?,
    })
}

#[derive(Template)]
#[template(path = "rejudged.html")]
struct RejudgedPage {
    scan: Scan,
    ruleset: i32,
    here: Link,
    total: Total,
    rows: Vec<Rejudged>,
    pager: Pager,
}

pub(super) async fn rejudged(
    app: App,
    here: Link,
    Path((id, ruleset)): Path<(String, i32)>,
    Query(Differs { differs }): Query<Differs>,
    window: Window,
) -> PageResult {
    let scan = find_scan(&app, &id).await?;
    find_rejudgement(&app, scan.id, ruleset).await?;
    let rows = app.read.rejudged(scan.id, ruleset, differs, &window).await?;
    let total = Total { noun: "report", count: app.read.count_rejudged(scan.id, ruleset, differs).await? };
    let layout = Layout::new(&app, "/scans", format!("Scan {}, judged again", scan.id));
    let layout = layout.keeping(&links::domains_of(scan.id));
    let pager = Pager::new(&here.at(&format!("/scans/{}/rejudged/{ruleset}", scan.id)), rows.next.as_ref());
    layout.around(&RejudgedPage { scan, ruleset, total, pager, here, rows: rows.data })
}
