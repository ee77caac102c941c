//! Check my site.

use askama::Template;
use axum::extract::State;
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use skillcensus_crawler::store::read::Check;

use super::domains::download_correction;
use crate::checks::{self, CHECKS_OF_A_SITE_AN_HOUR};
use crate::http::{Client, Form, Path};
use crate::problem::{Problem, Result};
use crate::site::Site;
use crate::view::layout::{Layout, Shown};
use crate::view::links::Link;
use crate::view::report::ReportView;
use crate::view::text::Time;

const TITLE: &str = "Check my site";

#[derive(Template)]
#[template(path = "check_form.html")]
pub(super) struct CheckForm<'a> {
    typed: &'a str,
    trouble: Option<String>,
}

impl<'a> CheckForm<'a> {
    pub(super) fn new(typed: &'a str, trouble: Option<String>) -> Self {
        Self { typed, trouble }
    }
}

#[derive(Deserialize)]
pub(super) struct Submission {
    target: String,
}

pub(super) async fn form(State(site): State<Site>, here: Link) -> Shown {
    Layout::new(&site, "", TITLE).around(&CheckForm::new(here.get("target"), None))
}

pub(super) async fn submit(
    State(site): State<Site>,
    client: Client,
    headers: HeaderMap,
    Form(Submission { target }): Form<Submission>,
) -> Result<Response> {
    // Another site's page could otherwise spend each of its visitors' allowance on a victim.
    let queued = if headers.get("sec-fetch-site").is_some_and(|from| from == "cross-site") {
        Err(Problem::new(StatusCode::FORBIDDEN, "That came from another site. Send it from here if you meant it."))
    } else {
        checks::queue(&site, client, &target).await
    };
    match queued {
        Ok(id) => Ok(Redirect::to(&format!("/checks/{id}")).into_response()),
        Err(problem) => {
            let form = Layout::new(&site, "", TITLE).around(&CheckForm::new(&target, Some(problem.detail.clone())))?;
            let refusal = problem.into_response();
            let wait = refusal.headers().get(RETRY_AFTER).map(|seconds| [(RETRY_AFTER, seconds.clone())]);
            Ok((refusal.status(), wait, form).into_response())
        }
    }
}

#[derive(Template)]
#[template(path = "check.html")]
struct CheckPage<'a> {
    check: &'a Check,
    view: Option<ReportView<'a>>,
    has_workers: bool,
}

pub(super) async fn show(State(site): State<Site>, Path(id): Path<String>) -> Shown {
    let check = checks::find(&site, &id).await?;
    let view = check.report.as_ref().map(|report| ReportView {
        report,
        known: Vec::new(),
        json_href: format!("/api/v1/checks/{}", check.id),
        correction_href: format!("/checks/{}/index.json", check.id),
    });
    let page = CheckPage { check: &check, view, has_workers: site.read.has_workers().await? };
    let layout = Layout::new(&site, "", format!("Check of {}", check.target));
    layout.reloading((!check.is_finished()).then_some(2)).around(&page)
}

pub(super) async fn correction(State(site): State<Site>, Path(id): Path<String>) -> Result<Response> {
    download_correction(checks::find(&site, &id).await?.report)
}
