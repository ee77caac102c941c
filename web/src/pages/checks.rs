//! Check my site.

use askama::Template;
use axum::Form;
use axum::extract::rejection::FormRejection;
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use skillcensus_crawler::store::lists::{Admission, LONG_TAIL};
use skillcensus_crawler::store::read::Check;
use skillcensus_verify::model::Status;
use skillcensus_verify::model::Target;

use crate::app::App;
use crate::checks;
use crate::http::Path;
use crate::limits::CHECKS_OF_A_SITE_AN_HOUR;
use crate::problem::{Problem, Result};
use crate::requester::Requester;
use crate::view::layout::{Layout, PageResult};
use crate::view::links;
use crate::view::links::Link;
use crate::view::report::{ReportView, download_correction};
use crate::view::text::Time;
use crate::view::words::SiteLabel;

const TITLE: &str = "Check my site";

#[derive(Template)]
#[template(path = "check_form.html")]
pub(super) struct CheckForm<'a> {
    pub(super) typed: &'a str,
    pub(super) trouble: Option<String>,
    /// A scanned site that may be the one meant.
    pub(super) nearby: Option<Target>,
}

#[derive(Deserialize)]
pub(super) struct Submission {
    target: String,
    /// The target is one of ours, and not what someone pasted.
    #[serde(default)]
    literal: bool,
}

/// People paste an MCP server's address as their client has it, without our `mcp+`.
fn as_meant(typed: &str) -> String {
    let site = Target::parse(typed).ok().filter(|it| it.mcp_endpoint().is_none() && it.as_str().ends_with("/mcp"));
    let scheme = if typed.contains("://") { "" } else { "https://" };
    if site.is_some() && !typed.contains("/.well-known/") {
        format!("mcp+{scheme}{}", typed.trim())
    } else {
        typed.to_owned()
    }
}

pub(super) async fn form(app: App, here: Link) -> PageResult {
    Layout::new(&app, "", TITLE).around(&CheckForm { typed: here.get("target"), trouble: None, nearby: None })
}

pub(super) async fn submit(
    app: App,
    requester: Requester,
    headers: HeaderMap,
    body: Result<Form<Submission>, FormRejection>,
) -> Result<Response> {
    let Form(Submission { target, literal }) =
        body.map_err(|refusal| Problem::new(refusal.status(), refusal.body_text()))?;
    let queued = match refuse_other_sites(&headers) {
        Ok(()) => checks::queue(&app, requester, &if literal { target.clone() } else { as_meant(&target) }).await,
        Err(problem) => Err(problem),
    };
    match queued {
        Ok(id) => Ok(Redirect::to(&format!("/checks/{id}")).into_response()),
        Err(problem) => {
            let form = CheckForm { typed: &target, trouble: Some(problem.detail.clone()), nearby: None };
            let form = Layout::new(&app, "", TITLE).around(&form)?;
            let refusal = problem.into_response();
            let wait = refusal.headers().get(RETRY_AFTER).map(|seconds| [(RETRY_AFTER, seconds.clone())]);
            Ok((refusal.status(), wait, form).into_response())
        }
    }
}

/// Otherwise a page on another site could make each of its visitors send our forms, with some victim's name in them.
fn refuse_other_sites(headers: &HeaderMap) -> Result<()> {
    if headers.get("sec-fetch-site").is_some_and(|from| from == "cross-site") {
        return Err(Problem::new(
            StatusCode::FORBIDDEN,
            "That came from another site. Send it from here if you meant it.",
        ));
    }
    Ok(())
}

#[derive(Template)]
#[template(path = "check.html")]
struct CheckPage<'a> {
    check: &'a Check,
    view: Option<ReportView<'a>>,
    has_workers: bool,
    /// `None` if the long-tail list is not offered.
    admission: Option<Admission>,
}

impl CheckPage<'_> {
    /// No scan need have seen another place, so its link leads to the form.
    fn page_of(&self, place: &Target) -> Link {
        Link::to("/check").with("target", place)
    }

    /// If we found no skills, the other way in which the address can be read, and what to call that.
    fn other_reading(&self) -> Option<(Target, &'static str)> {
        let target = &self.check.report.as_ref().filter(|report| !report.is_publisher())?.target;
        let may_be_a_server = target.host().starts_with("mcp.") || target.without_path() != *target;
        match target.mcp_endpoint() {
            Some(url) => Some((Target::parse(url).ok()?, "a website")),
            None => Some((
                Target::parse(&format!("mcp+https://{target}")).ok().filter(|_| may_be_a_server)?,
                "an MCP server",
            )),
        }
    }

    /// The root of the site, if a page's address or a `www.` name was typed, and we found no index for it anywhere.
    fn root(&self) -> Option<Target> {
        let report =
            self.check.report.as_ref().filter(|report| !report.is_publisher() && report.elsewhere.is_empty())?;
        let is_explained = report.findings.iter().any(|finding| finding.code == "index-elsewhere");
        Some(report.target.root()).filter(|root| *root != report.target && !is_explained)
    }
}

pub(super) async fn show(app: App, Path(id): Path<String>) -> PageResult {
    let check = checks::find(&app, &id).await?;
    let view = check.report.as_ref().map(|report| ReportView {
        report,
        known: Vec::new(),
        past_scan: None,
        json_href: format!("/api/v1/checks/{}", check.id),
        correction_href: format!("/checks/{}/index.json", check.id),
    });
    let admission = match checks::is_for_long_tail(&app, &check) {
        true => Some(app.store.long_tail_admission(&check.target, app.settings.long_tail).await?),
        false => None,
    };
    let admission = admission.filter(|admission| *admission != Admission::NameTaken);
    let page = CheckPage { check: &check, view, admission, has_workers: app.read.has_workers().await? };
    let layout = Layout::new(&app, "", format!("Check of {}", check.target));
    layout.reloading((!check.is_finished()).then_some(2)).around(&page)
}

/// The check's page then says whether the site is on the list or, if not, why.
pub(super) async fn add_to_long_tail(app: App, headers: HeaderMap, Path(id): Path<String>) -> Result<Redirect> {
    refuse_other_sites(&headers)?;
    let check = checks::find(&app, &id).await?;
    if !checks::is_for_long_tail(&app, &check) {
        return Err(Problem::new(StatusCode::CONFLICT, "This site cannot be added to the weekly scans."));
    }
    // Adding waits for any import that is under way, so we first rule out the requests that would be refused.
    if app.store.long_tail_admission(&check.target, app.settings.long_tail).await? == Admission::Admitted {
        app.store.add_to_long_tail(&check.target, app.settings.long_tail).await?;
    }
    Ok(Redirect::to(&format!("/checks/{}#weekly", check.id)))
}

pub(super) async fn correction(app: App, Path(id): Path<String>) -> Result<Response> {
    download_correction(checks::find(&app, &id).await?.report)
}
