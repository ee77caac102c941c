//! Finding domains, and one domain's page.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Redirect, Response};
use chrono::{TimeDelta, Utc};
use skillcensus_crawler::model::{Report, Severity, Status, Target};
use skillcensus_crawler::rules;
use skillcensus_crawler::store::read::{Domain, Observation, ResultRow, SkillFilter, Visit, Window};
use skillcensus_crawler::store::{Facet, Stage, Stratum};

use super::checks::CheckForm;
use super::skills::SkillList;
use crate::figures::{Choice, counts};
use crate::http::{Origin, Path, Query};
use crate::lookup::{find_report, no_result};
use crate::params::{self, ChangeParams, HISTORY_SHOWN, Paging, ResultParams, Ruleset, Search, parse_target};
use crate::problem::{Problem, Result};
use crate::site::Site;
use crate::view::forms::Filters;
use crate::view::layout::{Layout, Pager, Shown};
use crate::view::links::{self, Link};
use crate::view::report::ReportView;
use crate::view::scan::{Changes, Progress};
use crate::view::text::{Number, Time};

/// Two weekly scans have been missed.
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

fn serves_mcp(row: &ResultRow) -> bool {
    row.values(Facet::Mcp).any(|status| status == "serves-skills")
}

#[derive(Template)]
#[template(path = "domains.html")]
struct DomainsPage<'a> {
    choice: &'a Choice,
    progress: Option<Progress<'a>>,
    found: Option<(Filters, ResultTable, Pager)>,
    count: Option<i64>,
}

pub(super) async fn list(
    State(site): State<Site>,
    choice: Choice,
    Query(params): Query<ResultParams>,
    Query(paging): Query<Paging>,
) -> Shown {
    let (filter, window) = (params.filter()?, paging.window()?);
    let mut page = DomainsPage { choice: &choice, progress: None, found: None, count: None };
    let layout = Layout::new(&site, "/domains", "Domains");
    let Some(scope) = &choice.scope else { return layout.around(&page) };
    if !scope.is_complete() {
        page.progress = Some(Progress::new(&site, &scope.scan, &choice.here, false).await?);
    }
    let (rows, count) = site.read.results(scope.scan.id, &filter, &window).await?;
    let mut codes: Vec<_> = counts(&site, scope, Facet::Code).await?.into_iter().map(|count| count.value).collect();
    codes.sort();
    let filters = Filters::new(&choice.here)
        .text("Search", "q", "example.org")
        .choice(("Status", "status", "Any"), Status::ALL)
        .choice(("Stage", "stage", "Any"), Stage::ALL)
        .choice(("Finding", "code", "Any"), codes)
        .choice(("Rank", "band", "Any"), scope.totals.bands.keys())
        .choice(("Reached by", "stratum", "list"), scope.totals.strata.keys())
        .text("TLD", "tld", "org");
    // The next page stays with this scan, even if a newer one completes meanwhile.
    let pager = Pager::new(&choice.here.with("scan", scope.scan.id), rows.next.as_ref());
    (page.found, page.count) = (Some((filters, ResultTable { rows: rows.data, scan: scope.scan.id }, pager)), count);
    layout.keeping(&scope.link).around(&page)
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
    State(site): State<Site>,
    here: Link,
    Query(Search { q }): Query<Search>,
    Query(paging): Query<Paging>,
) -> Result<Response> {
    let Some(q) = params::search(q.as_deref())? else { return Ok(Redirect::to("/domains").into_response()) };
    let target = Target::parse(&q).ok().filter(|target| q.contains('.') && !target.is_address());
    let domains = site.read.domains(&q, &paging.window()?).await?;
    if let Some(exact) = domains.data.iter().find(|one| one.scan.is_some() && Some(&one.target) == target.as_ref()) {
        return Ok(Redirect::to(&links::domain(&exact.target)).into_response());
    }
    let mut filter = SkillFilter::default();
    (filter.search, filter.listed) = (Some(q.clone()), Some(true));
    let skills = SkillList(site.read.skills(&filter, &Window::first(8)).await?.data);
    let page = SearchPage { pager: Pager::new(&here, domains.next.as_ref()), domains: domains.data, q, target, skills };
    Ok(Layout::new(&site, "", "Search").around(&page)?.into_response())
}

#[derive(Template)]
#[template(path = "domain.html")]
struct DomainPage<'a> {
    seen: &'a Observation,
    view: ReportView<'a>,
    /// Newest first.
    history: Vec<Visit>,
    changes: Changes,
    origin: String,
    is_rejudged: bool,
}

impl DomainPage<'_> {
    fn visit(&self) -> Option<&Visit> {
        self.history.iter().find(|visit| visit.scan == self.seen.scan)
    }

    fn newer(&self) -> Option<&Visit> {
        self.history.first().filter(|visit| visit.scan > self.seen.scan)
    }

    fn is_outdated(&self) -> bool {
        Utc::now() - self.seen.checked_at > OUTDATED
    }
}

pub(super) async fn latest(State(site): State<Site>, origin: Origin, Path(target): Path<String>) -> Result<Response> {
    let target = parse_target(&target)?;
    match site.read.report(&target, None, None).await? {
        Some(seen) => Ok(show(&site, origin, &seen, None).await?.into_response()),
        None => {
            let form = CheckForm::new(target.as_str(), Some(no_result(&target).detail));
            Ok((StatusCode::NOT_FOUND, Layout::new(&site, "/domains", "No result").around(&form)?).into_response())
        }
    }
}

pub(super) async fn past(
    State(site): State<Site>,
    origin: Origin,
    Path((target, scan)): Path<(String, i32)>,
    Query(Ruleset { ruleset }): Query<Ruleset>,
) -> Shown {
    show(&site, origin, &find_report(&site, &target, Some(scan), ruleset).await?, ruleset).await
}

async fn show(site: &Site, Origin(origin): Origin, seen: &Observation, ruleset: Option<i32>) -> Shown {
    let target = &seen.report.target;
    let mut skills = SkillFilter::default();
    skills.target = Some(target.clone());
    let known = if seen.report.skills.is_empty() {
        Vec::new()
    } else {
        site.read.skills(&skills, &Window::first(500)).await?.data
    };
    let changes = ChangeParams { target: Some(target.to_string()), ..ChangeParams::default() }.filter(None)?;
    let permalink = links::result(target, seen.scan);
    let query = ruleset.map(|ruleset| format!("?ruleset={ruleset}")).unwrap_or_default();
    let (json_href, correction_href) = (format!("/api/v1{permalink}{query}"), format!("{permalink}/index.json{query}"));
    let page = DomainPage {
        seen,
        view: ReportView { report: &seen.report, known, json_href, correction_href },
        history: site.read.history(target, &Window::first(HISTORY_SHOWN)).await?.data,
        changes: Changes { changes: site.read.changes(&changes, &Window::first(10)).await?.data, names_targets: false },
        origin,
        is_rejudged: ruleset.is_some(),
    };
    let feed = format!("{}/changes.atom", links::domain(target));
    Layout::new(site, "/domains", target.as_str()).with_feed(feed).around(&page)
}

pub(super) async fn correction(
    State(site): State<Site>,
    Path((target, scan)): Path<(String, i32)>,
    Query(Ruleset { ruleset }): Query<Ruleset>,
) -> Result<Response> {
    download_correction(Some(find_report(&site, &target, Some(scan), ruleset).await?.report))
}

/// As an attachment, since it quotes the site.
pub(super) fn download_correction(report: Option<Report>) -> Result<Response> {
    let correction = report.and_then(|report| report.correction);
    let correction = correction.ok_or_else(|| Problem::not_found("This report has no corrected index."))?;
    let headers = [(CONTENT_TYPE, "application/json"), (CONTENT_DISPOSITION, "attachment; filename=\"index.json\"")];
    Ok((headers, correction.index_json).into_response())
}
