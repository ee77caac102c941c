//! Changes, as a page and as Atom feeds.

use askama::Template;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use chrono::DateTime;
use serde::Deserialize;
use skillcensus_crawler::model::Channel;
use skillcensus_crawler::store::ChangeKind;
use skillcensus_crawler::store::read::{Change, Window};

use crate::http::{Origin, Path, Query};
use crate::lookup::no_result;
use crate::params::{ChangeParams, Paging, parse_target};
use crate::problem::Result;
use crate::site::Site;
use crate::view::forms::Filters;
use crate::view::layout::{Layout, Pager, Shown};
use crate::view::links::Link;
use crate::view::scan::{Changes, describe, evidence};
use crate::view::text;

/// A week's changes all arrive at once, so a feed holds many.
const FEED_ENTRIES: usize = 500;

#[derive(Deserialize)]
pub(super) struct OfScan {
    scan: Option<i32>,
}

#[derive(Template)]
#[template(path = "changes.html")]
struct ChangesPage {
    filters: Filters,
    changes: Changes,
    pager: Pager,
    feed: Link,
}

pub(super) async fn list(
    State(site): State<Site>,
    here: Link,
    Query(OfScan { scan }): Query<OfScan>,
    Query(params): Query<ChangeParams>,
    Query(paging): Query<Paging>,
) -> Shown {
    let changes = site.read.changes(&params.filter(scan)?, &paging.window()?).await?;
    let filters = Filters::new(&here)
        .text("Domain", "target", "example.org")
        .choice(("Kind", "kind", "Any"), ChangeKind::ALL)
        .choice(("Channel", "channel", "Any"), Channel::ALL)
        .choice(("List", "list", "Any"), site.read.lists().await?.iter().map(|list| &list.name));
    let feed = here.only(&["target", "kind", "channel", "list"]).at("/changes.atom");
    let (pager, changes) =
        (Pager::new(&here, changes.next.as_ref()), Changes { changes: changes.data, names_targets: true });
    Layout::new(&site, "/changes", "Changes").with_feed(feed.to_string()).around(&ChangesPage {
        filters,
        changes,
        pager,
        feed,
    })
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
}

pub(super) async fn feed(
    State(site): State<Site>,
    Origin(origin): Origin,
    here: Link,
    Query(params): Query<ChangeParams>,
) -> Result<Response> {
    let changes = site.read.changes(&params.filter(None)?, &Window::first(FEED_ENTRIES)).await?.data;
    let updated = changes.iter().map(|change| change.seen_at).max().unwrap_or(DateTime::UNIX_EPOCH).to_rfc3339();
    let subject = params.target.unwrap_or_else(|| "the web".to_owned());
    let feed = Feed { origin, here, subject, is_simulated: site.is_simulated, updated, changes };
    Ok(([(CONTENT_TYPE, "application/atom+xml; charset=utf-8")], text::reveal(&feed.render()?)).into_response())
}

pub(super) async fn feed_of_domain(
    site: State<Site>,
    origin: Origin,
    here: Link,
    Path(target): Path<String>,
    Query(params): Query<ChangeParams>,
) -> Result<Response> {
    let target = parse_target(&target)?;
    if site.read.newest_visit(&target).await?.is_none() {
        return Err(no_result(&target));
    }
    feed(site, origin, here, Query(ChangeParams { target: Some(target.to_string()), ..params })).await
}
