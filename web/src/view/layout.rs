//! The frame around every page.

use askama::{DynTemplate, Template};
use axum::response::Html;
use skillcensus_crawler::store::read::Cursor;

use super::links::Link;
use super::text;
use crate::app::App;
use crate::assets;
use crate::problem::Result;

/// A page's path and name.
type Section = (&'static str, &'static str);

/// Each tab's name and its pages. A tab opens its first page.
const TABS: [(&str, &[Section]); 6] = [
    ("Overview", &[("/", "Overview")]),
    ("Skills", &[("/skills", "Find a skill"), ("/exposures", "Before you install"), ("/changes", "Changes")]),
    ("Domains", &[("/domains", "Domains")]),
    ("Adoption", &[("/adoption", "In indexes"), ("/mcp", "Over MCP")]),
    ("Faults", &[("/failures", "What goes wrong"), ("/clients", "What clients accept")]),
    (
        "Data",
        &[
            ("/study", "Download"),
            ("/scans", "Scans"),
            ("/api", "API"),
            ("/cite", "How to cite"),
            ("/methodology", "Method"),
            ("/glossary", "Glossary"),
        ],
    ),
];

pub(crate) type PageResult = Result<Html<String>>;

#[derive(Template)]
#[template(path = "layout.html")]
pub(crate) struct Layout<'a> {
    app: &'a App,
    title: String,
    tab: &'a str,
    scope: Link,
    feed: String,
    reload_seconds: Option<u32>,
    body: String,
}

impl<'a> Layout<'a> {
    /// `tab` is the path of the section that the page belongs to.
    pub(crate) fn new(app: &'a App, tab: &'a str, title: impl Into<String>) -> Self {
        let feed = "/changes.atom".to_owned();
        Self { app, title: title.into(), tab, scope: Link::default(), feed, reload_seconds: None, body: String::new() }
    }

    /// Makes the frame's links keep the list, scan and weeks that `chosen` names. A scan implies its list.
    pub(crate) fn keeping(self, chosen: &Link) -> Self {
        let kept = if chosen.get("scan").is_empty() { "list" } else { "scan" };
        Self { scope: chosen.only(&[kept, "weeks"]), ..self }
    }

    pub(crate) fn with_feed(self, feed: String) -> Self {
        Self { feed, ..self }
    }

    /// Makes the browser reload the page after so many seconds, which keeps it up to date without a script.
    pub(crate) fn reloading(self, reload_seconds: Option<u32>) -> Self {
        Self { reload_seconds, ..self }
    }

    pub(crate) fn around(self, body: &dyn DynTemplate) -> PageResult {
        Ok(Html(text::reveal(&Self { body: body.dyn_render()?, ..self }.render()?)))
    }

    fn tabs(&self) -> impl Iterator<Item = (Link, &'static str, bool)> {
        TABS.into_iter().map(|(name, pages)| (self.scope.at(pages[0].0), name, self.is_among(pages)))
    }

    /// The pages of the current tab, if it has several.
    fn sections(&self) -> Vec<(Link, &'static str, bool)> {
        let pages =
            TABS.iter().filter(|(_, pages)| pages.len() > 1 && self.is_among(pages)).flat_map(|(_, pages)| *pages);
        pages.map(|&(path, name)| (self.scope.at(path), name, path == self.tab)).collect()
    }

    fn is_among(&self, pages: &[Section]) -> bool {
        pages.iter().any(|(path, _)| *path == self.tab)
    }
}

#[derive(Template)]
#[template(path = "parts/pager.html")]
pub(crate) struct Pager {
    first: Option<Link>,
    next: Option<Link>,
}

impl askama::filters::HtmlSafe for Pager {}

impl Pager {
    pub(crate) fn new(here: &Link, next: Option<&Cursor>) -> Self {
        let first = (!here.get("cursor").is_empty()).then(|| here.without("cursor"));
        Self { first, next: next.map(|cursor| here.with("cursor", cursor)) }
    }
}
