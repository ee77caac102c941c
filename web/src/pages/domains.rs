//! Finding domains, and one domain's page.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use chrono::{TimeDelta, Utc};
use skillcensus_crawler::statistics::{Facet, Stage, Stratum};
use skillcensus_crawler::store::queue::ScanState;
use skillcensus_crawler::store::read::{ChangeFilter, Check, is_mcp_error};
use skillcensus_crawler::store::read::{Domain, Observation, ResultRow, SkillFilter, Visit, Window};
use skillcensus_verify::model::{EndpointStatus, Severity, Sha256, Status, Target};
use skillcensus_verify::rules;

use super::checks::CheckForm;
use super::skills::SkillList;
use crate::app::App;
use crate::figures::{Choice, ChoiceOfScan, counts};
use crate::http::{BaseUrl, Path, Query};
use crate::lookup::{find_report, find_site, name_to_search, no_result};
use crate::params;
use crate::params::{HISTORY_SHOWN, Paging, ResultParams, Ruleset, Search, parse_target};
use crate::problem::Result;
use crate::view::changes::ChangeTable;
use crate::view::forms::Filters;
use crate::view::layout::{Layout, PageResult, Pager};
use crate::view::links;
use crate::view::links::Link;
use crate::view::report::{ReportView, download_correction};
use crate::view::scan::Progress;
use crate::view::text;
use crate::view::text::{Number, Time};
use crate::view::total::Total;
use crate::view::words::{self, SiteLabel};

/// A result this old has missed two weekly scans.
const OUTDATED: TimeDelta = TimeDelta::days(15);

#[derive(Template)]
#[template(path = "parts/results.html")]
pub(super) struct ResultTable {
    pub(super) rows: Vec<ResultRow>,
    pub(super) scan: i32,
}

impl askama::filters::HtmlSafe for ResultTable {}

/// A result's codes, the most severe first, without those that are only for information.
fn faults(row: &ResultRow) -> Vec<&'static rules::Rule> {
    let rules = row.values(Facet::Code).filter_map(rules::find);
    let mut faults: Vec<_> = rules.filter(|rule| rule.severity != Severity::Info).collect();
    faults.sort_by_key(|rule| rule.severity);
    faults
}

/// For a member whose root has no index, the best status among its other places.
fn status_elsewhere(row: &ResultRow) -> Option<&str> {
    row.values(Facet::Best).next().filter(|_| !row.status.is_publishing())
}

fn has_mcp_error(row: &ResultRow) -> bool {
    row.values(Facet::Fault).any(is_mcp_error)
}

fn serves_mcp(row: &ResultRow) -> bool {
    row.values(Facet::Mcp).any(|status| status == EndpointStatus::ServesSkills.as_str())
}

#[derive(Template)]
#[template(path = "domains.html")]
struct DomainsPage<'a> {
    choice: &'a Choice,
    progress: Option<Progress<'a>>,
    found: Option<(Filters, Total, ResultTable, Pager)>,
}

pub(super) async fn list(
    app: App,
    ChoiceOfScan(choice): ChoiceOfScan,
    Query(params): Query<ResultParams>,
    window: Window,
) -> PageResult {
    let mut filter = params.filter()?;
    if let Some(typed) = &filter.search {
        filter.search = Some(name_to_search(&app, typed).await?);
    }
    let mut page = DomainsPage { choice: &choice, progress: None, found: None };
    let layout = Layout::new(&app, "/domains", "Domains").keeping(choice.link());
    let Some(scope) = &choice.scope else { return layout.around(&page) };
    page.progress = choice.progress(&app).await?;
    let rows = app.read.results_by_rank(scope.scan.id, &filter, &window).await?;
    let total = Total { noun: "domain", count: app.read.count_results(scope.scan.id, &filter).await? };
    let mut codes: Vec<_> = counts(&app, scope, Facet::Code).await?.into_iter().map(|count| count.value).collect();
    codes.sort();
    let filters = Filters::new(&choice.here)
        .carrying("list")
        .carrying("scan")
        .text("Search", "q", "example.org")
        .choice(("Status", "status", "Any"), Status::ALL)
        .choice(("Stage", "stage", "Any"), Stage::ALL)
        .choice(("Finding", "code", "Any"), codes)
        .choice(("Rank", "band", "Any"), scope.totals.bands.keys())
        .choice(("Found as", "stratum", "on the list"), scope.totals.strata.keys())
        .text("Ending", "tld", "org");
    // The next page stays with this scan, even if a newer one completes meanwhile.
    let pager = Pager::new(&choice.here.with("scan", scope.scan.id), rows.next.as_ref());
    page.found = Some((filters, total, ResultTable { rows: rows.data, scan: scope.scan.id }, pager));
    layout.around(&page)
}

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage {
    q: String,
    target: Option<Target>,
    domains: Vec<Domain>,
    pager: Pager,
    skills: SkillList,
}

pub(super) async fn search(
    app: App,
    here: Link,
    Query(Search { q }): Query<Search>,
    Query(paging): Query<Paging>,
) -> Result<Response> {
    let Some(q) = params::search(q.as_deref())? else { return Ok(Redirect::to("/domains").into_response()) };
    if let Some(digest) = Sha256::parse_typed(&q) {
        return Ok(super::digests::sightings(&app, &here, digest, &paging.window()?).await?.into_response());
    }
    let target = Target::parse(&q).ok().filter(|target| q.contains('.') && !target.is_address());
    if let Some(site) = find_site(&app, &q).await? {
        return Ok(Redirect::to(&links::domain(site)).into_response());
    }
    let domains = app.read.domains(&name_to_search(&app, &q).await?, &paging.window()?).await?;
    let filter = SkillFilter { search: Some(q.clone()), listed: Some(true), ..SkillFilter::default() };
    let skills = SkillList(app.read.skills(&filter, &Window::first(8)).await?.data, None);
    let page = SearchPage { pager: Pager::new(&here, domains.next.as_ref()), domains: domains.data, q, target, skills };
    Ok(Layout::new(&app, "", "Search").around(&page)?.into_response())
}

#[derive(Template)]
#[template(path = "domain.html")]
struct DomainPage<'a> {
    seen: &'a Observation,
    view: ReportView<'a>,
    /// Newest first.
    history: Vec<Visit>,
    changes: ChangeTable,
    origin: String,
    is_rejudged: bool,
    is_permalink: bool,
    state: Option<ScanState>,
    /// The member that it is a place of.
    member: Option<Target>,
    /// For a target with no index: the hosts of its domain that have one, and that its report does not name.
    relatives: Vec<Domain>,
    /// A check that someone asked for after this result.
    check: Option<Check>,
}

fn label(visit: &Visit) -> SiteLabel {
    SiteLabel::new(visit.status, visit.serves_mcp_skills, visit.has_mcp_error)
}

impl DomainPage<'_> {
    fn page_of(&self, place: &Target) -> String {
        if self.is_permalink { links::result(place, self.seen.scan) } else { links::domain(place) }
    }

    fn visit(&self) -> Option<&Visit> {
        self.history.iter().find(|visit| visit.scan == self.seen.scan)
    }

    fn newer(&self) -> Option<&Visit> {
        let is_probed = |status| status != Status::NotProbed;
        let comparable =
            self.history.iter().filter(|visit| is_probed(visit.status) || !is_probed(self.seen.report.status));
        comparable.max_by_key(|visit| visit.scan).filter(|visit| self.is_permalink && visit.scan > self.seen.scan)
    }

    fn is_outdated(&self) -> bool {
        Utc::now() - self.seen.checked_at > OUTDATED
    }
}

pub(super) async fn latest(app: App, origin: BaseUrl, Path(target): Path<String>) -> Result<Response> {
    let target = parse_target(&target)?;
    match app.read.report(&target, None, None).await? {
        Some(seen) => Ok(show(&app, origin, &seen, false, None).await?.into_response()),
        None => {
            let (trouble, nearby) = (Some(no_result(&target).detail), find_site(&app, target.as_str()).await?);
            let form = CheckForm { typed: target.as_str(), trouble, nearby };
            Ok((StatusCode::NOT_FOUND, Layout::new(&app, "/domains", "No result").around(&form)?).into_response())
        }
    }
}

pub(super) async fn past(
    app: App,
    origin: BaseUrl,
    Path((target, scan)): Path<(String, i32)>,
    Query(Ruleset { ruleset }): Query<Ruleset>,
) -> PageResult {
    show(&app, origin, &find_report(&app, &target, Some(scan), ruleset).await?, true, ruleset).await
}

async fn show(
    app: &App,
    BaseUrl(origin): BaseUrl,
    seen: &Observation,
    is_permalink: bool,
    ruleset: Option<i32>,
) -> PageResult {
    let target = &seen.report.target;
    let skills = SkillFilter { target: Some(target.clone()), ..SkillFilter::default() };
    let known = if seen.report.skills.is_empty() {
        Vec::new()
    } else {
        app.read.skills(&skills, &Window::first(500)).await?.data
    };
    let changes = ChangeFilter { target: Some(target.clone()), ..ChangeFilter::default() };
    let permalink = links::result(target, seen.scan);
    let query = ruleset.map(|ruleset| format!("?ruleset={ruleset}")).unwrap_or_default();
    let (json_href, correction_href) = (format!("/api/v1{permalink}{query}"), format!("{permalink}/index.json{query}"));
    let json_href = if seen.mcp_scan.is_some() { format!("/api/v1{}", links::domain(target)) } else { json_href };
    let past_scan = is_permalink.then_some(seen.scan);
    let member = app.read.member_of(target, seen.scan).await?;
    let is_bare = !is_permalink && !seen.report.status.is_publishing() && target.is_organisation();
    let mut relatives = if is_bare { app.read.publishing_relatives(target).await? } else { Vec::new() };
    relatives.retain(|relative| seen.report.elsewhere.iter().all(|place| place.target != relative.target));
    let page = DomainPage {
        member,
        relatives,
        check: if is_permalink { None } else { app.read.check_since(target, seen.checked_at).await? },
        seen,
        view: ReportView { report: &seen.report, known, past_scan, json_href, correction_href },
        history: app.read.history(target, &Window::first(HISTORY_SHOWN)).await?.data,
        changes: ChangeTable {
            changes: app.read.changes(&changes, &Window::first(10)).await?.data,
            names_targets: false,
        },
        origin,
        is_rejudged: ruleset.is_some(),
        is_permalink,
        state: app.read.scan(seen.scan).await?.map(|scan| scan.state),
    };
    let feed = format!("{}/changes.atom", links::domain(target));
    let chosen = past_scan.map(links::domains_of).unwrap_or_default();
    Layout::new(app, "/domains", target.as_str()).keeping(&chosen).with_feed(feed).around(&page)
}

pub(super) async fn correction(
    app: App,
    Path((target, scan)): Path<(String, i32)>,
    Query(Ruleset { ruleset }): Query<Ruleset>,
) -> Result<Response> {
    download_correction(Some(find_report(&app, &target, Some(scan), ruleset).await?.report))
}
