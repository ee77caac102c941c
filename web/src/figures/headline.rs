//! The overview's answer in words: how many domains publish, what that leaves out, and whether it grows.

use std::cmp::Ordering;

use askama::Template;
use skillcensus_crawler::statistics::{Facet, MemberNote, Stage};

use super::draft::{count_of, counts};
use super::scope::Scope;
use crate::app::App;
use crate::problem::Result;
use crate::view::text::{Number, Time};
use crate::view::{links, text};

#[derive(Template)]
#[template(path = "parts/headline.html")]
pub(crate) struct Headline<'a> {
    scope: &'a Scope,
    only_over_mcp: u32,
    /// Over the charts' period or, if no domain was checked throughout that, since the scan before.
    growth: Option<Growth>,
}

impl askama::filters::HtmlSafe for Headline<'_> {}

impl<'a> Headline<'a> {
    pub(crate) async fn of(app: &App, scope: &'a Scope) -> Result<Self> {
        let first = scope.history.iter().find(|scan| scan.totals.as_ref().is_some_and(|totals| totals.saw_indexes()));
        let first = first.filter(|_| scope.totals.saw_indexes()).map_or(scope.scan.id, |scan| scan.id);
        let period = match &app.read.panel(&scope.scan.list, first, scope.scan.id).await?[..] {
            [from, .., to] if to.size > 0 => {
                let (size, before, now) = (to.size, from.publishing, to.publishing);
                Some(Growth { from: from.scan, since: from.started_at.as_day(), size, before, now })
            }
            _ => None,
        };
        let last_step = scope.panel().map(|(panel, since)| {
            let (size, before, now) = (panel.size, panel.publishing_before, panel.publishing_now);
            Growth { from: panel.previous_scan, since, size, before, now }
        });
        let growth = period.or(last_step);
        Ok(Self { scope, only_over_mcp: count_of(&counts(app, scope, Facet::Mcp).await?, "only"), growth })
    }

    /// Whether a scan since `from` asked at other places than this one. Growth counts only those that all asked.
    fn have_places_changed(&self, from: &i32) -> bool {
        let places = self.scope.scan.plan.place_labels();
        self.scope.history.iter().any(|scan| scan.id >= *from && scan.plan.place_labels() != places)
    }
}

/// The publishers among the `size` domains that every scan could check, from the scan `from` to the page's.
struct Growth {
    from: i32,
    since: String,
    size: u32,
    before: u32,
    now: u32,
}

impl Growth {
    fn direction(&self) -> &'static str {
        match self.now.cmp(&self.before) {
            Ordering::Greater => "grown",
            Ordering::Less => "fallen",
            Ordering::Equal => "not changed",
        }
    }
}
