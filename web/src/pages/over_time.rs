//! The rows behind the figures that span many scans: a panel's members, and the faults in a lifetime.

use askama::Template;
use serde::Deserialize;
use skillcensus_crawler::statistics::{FaultGroup, FaultOutcome};
use skillcensus_crawler::store::queue::ScanState;
use skillcensus_crawler::store::read::{FaultFilter, FaultRow, Scan, Window};
use skillcensus_verify::model::Channel;

use super::domains::ResultTable;
use crate::app::App;
use crate::figures::{Choice, ChoiceOfScan, Scope};
use crate::http::{Path, Query};
use crate::lookup::{find_rule, find_scan};
use crate::problem::{Problem, Result};
use crate::view::layout::{Layout, PageResult, Pager};
use crate::view::links;
use crate::view::text::{Number, Time};
use crate::view::total::Total;
use crate::view::{text, words};

fn complete_scan(choice: &Choice) -> Result<&Scan> {
    let scan = choice.scope.as_ref().map(|scope| &scope.scan).filter(|scan| scan.state == ScanState::Complete);
    scan.ok_or_else(|| Problem::not_found("Only a complete scan has this figure."))
}

#[derive(Deserialize)]
pub(super) struct PanelParams {
    from: Option<i32>,
    to: Option<i32>,
    publishing: Option<bool>,
}

#[derive(Template)]
#[template(path = "panel.html")]
struct PanelPage<'a> {
    scan: &'a Scan,
    from: Option<i32>,
    to: i32,
    only_publishers: bool,
    total: Total,
    table: ResultTable,
    pager: Pager,
}

pub(super) async fn panel(
    app: App,
    ChoiceOfScan(mut choice): ChoiceOfScan,
    Query(params): Query<PanelParams>,
    window: Window,
) -> PageResult {
    if let Some(to) = params.to.filter(|_| choice.here.only(&["list", "scan"]).pairs.is_empty()) {
        choice.scope = Some(Scope::of(find_scan(&app, &to.to_string()).await?));
    }
    let scan = complete_scan(&choice)?;
    let (from, to, only_publishers) = (params.from, params.to.unwrap_or(scan.id), params.publishing == Some(true));
    let members = app.read.panel_members(scan, from.unwrap_or(0)..=to, only_publishers, &window).await?;
    let (rows, count) = members
        .ok_or_else(|| Problem::bad_request("`scan` must be a scan from `from` to `to` that looked for indexes."))?;
    let pager = Pager::new(&choice.here.with("scan", scan.id), rows.next.as_ref());
    let (total, table) = (Total { noun: "domain", count }, ResultTable { rows: rows.data, scan: scan.id });
    let layout = Layout::new(&app, "/adoption", "The same domains").keeping(&links::domains_of(scan.id));
    layout.around(&PanelPage { scan, from, to, only_publishers, total, table, pager })
}

#[derive(Deserialize)]
pub(super) struct FaultParams {
    channel: Option<Channel>,
    group: Option<FaultGroup>,
    min_days: Option<u32>,
    max_days: Option<u32>,
}

#[derive(Template)]
#[template(path = "faults.html")]
struct FaultsPage<'a> {
    scan: &'a Scan,
    filter: FaultFilter,
    total: Total,
    rows: Vec<FaultRow>,
    pager: Pager,
}

impl FaultsPage<'_> {
    fn which(&self) -> &'static str {
        match self.filter.group {
            FaultGroup::Fixed => "that began and were fixed",
            FaultGroup::Unfixed => "that began, and that we did not see fixed,",
            FaultGroup::Withdrawn => "that began, and whose site then stopped publishing,",
            FaultGroup::NotFixed => "that began, and that we did not see fixed or whose site withdrew,",
            FaultGroup::UnknownAge => "that were already there when we first could look,",
            FaultGroup::Followed => "that began",
        }
    }

    fn ages(&self) -> Option<String> {
        match (*self.filter.days.start(), *self.filter.days.end()) {
            (0, u32::MAX) => None,
            (least, u32::MAX) => Some(format!("at least {}", least.counted("day"))),
            (least, most) if least == most => Some(format!("exactly {}", least.counted("day"))),
            (least, most) => Some(format!("{least} to {}", most.counted("day"))),
        }
    }
}

pub(super) async fn faults(
    app: App,
    Path(code): Path<String>,
    ChoiceOfScan(choice): ChoiceOfScan,
    Query(params): Query<FaultParams>,
    window: Window,
) -> PageResult {
    let (rule, scan) = (find_rule(&code)?, complete_scan(&choice)?);
    let (channel, group) = (params.channel.unwrap_or(Channel::WellKnown), params.group.unwrap_or(FaultGroup::Followed));
    let days = params.min_days.unwrap_or(0)..=params.max_days.unwrap_or(u32::MAX);
    let filter = FaultFilter { code: rule.code.to_owned(), channel, group, days };
    let (rows, count) = app.read.faults(scan.id, &filter, &window).await?;
    let here = choice.here.with("scan", scan.id);
    let (total, pager) = (Total { noun: "fault", count }, Pager::new(&here, rows.next.as_ref()));
    let layout = Layout::new(&app, "/failures", format!("Faults of {}", rule.code)).keeping(&here);
    layout.around(&FaultsPage { scan, filter, total, rows: rows.data, pager })
}
