//! Changes, as a page and as Atom feeds.

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use chrono::DateTime;
use serde::Deserialize;
use skillcensus_crawler::store::read::{Change, ChangeFilter, Window};
use skillcensus_verify::changes::ChangeKind;
use skillcensus_verify::model::Channel;

use crate::app::App;
use crate::http::{BaseUrl, Path, Query};
use crate::lookup::{find_changes, find_scan, find_site, name_to_search, no_result};
use crate::params::{ChangeParams, parse_target};
use crate::problem::Result;
use crate::view::changes::{ChangeTable, describe, evidence};
use crate::view::forms::Filters;
use crate::view::layout::{Layout, PageResult, Pager};
use crate::view::links::Link;
use crate::view::text;
use crate::view::total::Total;

/// A week's changes all arrive at once, so a feed holds many.
const FEED_ENTRIES: usize = 500;

#[derive(Deserialize)]
pub(super) struct OfScan {
    scan: Option<String>,
}

#[derive(Template)]
#[template(path = "changes.html")]
struct ChangesPage {
    filters: Filters,
    total: Total,
    changes: ChangeTable,
    pager: Pager,
    feed: Link,
}

/// Takes `target` as people type it: the name or an address of a site that we know, or else any part of a name.
async fn forgiving_filter(app: &App, mut params: ChangeParams, scan: Option<i32>) -> Result<ChangeFilter> {
    let typed = params.target.take().filter(|typed| !typed.trim().is_empty());
    let mut filter = params.filter(scan)?;
    if let Some(typed) = typed {
        filter.target = find_site(app, &typed).await?;
        if filter.target.is_none() {
            filter.search = Some(name_to_search(app, &typed).await?);
        }
    }
    Ok(filter)
}

pub(super) async fn list(
    app: App,
    here: Link,
    Query(OfScan { scan }): Query<OfScan>,
    Query(params): Query<ChangeParams>,
    window: Window,
) -> PageResult {
    let scan = if let Some(id) = scan { Some(find_scan(&app, &id).await?.id) } else { None };
    let here = here.with_some("scan", scan);
    let lists = app.read.lists().await?;
    let filter = forgiving_filter(&app, params, scan).await?;
    let changes = find_changes(&app, &filter, &window).await?;
    let total = Total { noun: "change", count: app.read.count_changes(&filter).await? };
    let filters = Filters::new(&here)
        .text("Domain", "target", "Part of a name")
        .text("Since", "since", "1 Mar 2026")
        .choice(("Kind", "kind", "Any"), ChangeKind::ALL)
        .choice(("Where", "channel", "Any"), Channel::ALL)
        .choice(("List", "list", "Any"), lists.iter().map(|list| &list.name));
    let feed = here.only(&["target", "kind", "channel", "list"]).at("/changes.atom");
    let layout = Layout::new(&app, "/changes", "Changes").keeping(&here).with_feed(feed.to_string());
    let pager = Pager::new(&here, changes.next.as_ref());
    let changes = ChangeTable { changes: changes.data, names_targets: true };
    layout.around(&ChangesPage { filters, total, changes, pager, feed })
}

#[derive(Template)]
#[template(path = "changes.xml")]
struct Feed {
    origin: String,
    here: Link,
    subject: String,
    is_simulated: bool,
    updated: String,
    changes: Vec<Change>,
    /// The entries that did not fit, as RFC 5005 pages a feed.
    next: Option<Link>,
}

pub(super) async fn feed(
    app: App,
    BaseUrl(origin): BaseUrl,
    here: Link,
    Query(params): Query<ChangeParams>,
    window: Window,
) -> Result<Response> {
    let subject = params.target.clone().or(params.list.clone()).unwrap_or_else(|| "the web".to_owned());
    let filter = forgiving_filter(&app, params, None).await?;
    let page = find_changes(&app, &filter, &window.with_limit(FEED_ENTRIES)).await?;
    let (changes, next) = (page.data, page.next.map(|cursor| here.with("cursor", cursor)));
    let updated = changes.iter().map(|change| change.seen_at).max().unwrap_or(DateTime::UNIX_EPOCH).to_rfc3339();
    let feed = Feed { origin, here, subject, is_simulated: app.is_simulated, updated, changes, next };
    Ok(([(CONTENT_TYPE, "application/atom+xml; charset=utf-8")], text::reveal(&feed.render()?)).into_response())
}

pub(super) async fn feed_of_domain(
    app: App,
    origin: BaseUrl,
    here: Link,
    Path(target): Path<String>,
    Query(params): Query<ChangeParams>,
    window: Window,
) -> Result<Response> {
    let target = parse_target(&target)?;
    if app.read.newest_visit(&target).await?.is_none() {
        return Err(no_result(&target));
    }
    feed(app, origin, here, Query(ChangeParams { target: Some(target.to_string()), ..params }), window).await
}
