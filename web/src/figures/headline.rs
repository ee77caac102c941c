//! The overview's answer in words: how many domains publish, what that leaves out, and whether it grows.

use std::cmp::Ordering;

use askama::Template;
use skillcensus_crawler::statistics::{Facet, MemberNote, Panel, Stage};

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
}

impl askama::filters::HtmlSafe for Headline<'_> {}

impl<'a> Headline<'a> {
    pub(crate) async fn of(app: &App, scope: &'a Scope) -> Result<Self> {
        Ok(Self { scope, only_over_mcp: count_of(&counts(app, scope, Facet::Mcp).await?, "only") })
    }

    fn direction(panel: &Panel) -> &'static str {
        match panel.publishing_now.cmp(&panel.publishing_before) {
            Ordering::Greater => "grown",
            Ordering::Less => "fallen",
            Ordering::Equal => "not changed",
        }
    }

    /// The sum of the changes in the panels that lie within the charts' period, if there are several, and its first day.
    fn change_over_the_period(&self) -> Option<(i64, String)> {
        let first = self.scope.history.iter().find(|scan| scan.totals.as_ref().is_some_and(|it| it.saw_indexes()))?;
        // Each panel leads back to the next, so that no stretch of time counts twice.
        let panel_of = |id| self.scope.history.iter().find(|scan| scan.id == id)?.totals.as_ref()?.panel;
        let panels = std::iter::successors(panel_of(self.scope.scan.id), |panel| panel_of(panel.previous_scan));
        let panels = panels.filter(|panel| panel.size > 0 && panel.previous_scan >= first.id);
        let changes = Vec::from_iter(panels.map(|panel| panel.publishing_now.wide() - panel.publishing_before.wide()));
        (changes.len() > 1).then(|| (changes.iter().sum(), first.started_at.as_day()))
    }
}
