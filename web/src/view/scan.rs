//! A scan's progress.

use askama::Template;
use skillcensus_crawler::store::queue::ScanState;
use skillcensus_crawler::store::read::Scan;
use skillcensus_verify::model::Status;

use super::links::Link;
use super::text;
use super::text::{Number, Time};
use crate::app::App;
use crate::problem::Result;

/// A bar whose length stands for the whole list, with a coloured segment for each status.
#[derive(Template)]
#[template(path = "parts/status_bar.html")]
pub(crate) struct StatusBar<'a>(pub(crate) &'a Scan);

impl askama::filters::HtmlSafe for StatusBar<'_> {}

impl StatusBar<'_> {
    /// Each status, with its left edge and width in percent.
    fn segments(&self) -> Vec<(Status, String, String)> {
        let percent = |count| format!("{:.2}", 100.0 * text::fraction(count, self.0.list_size.max(self.0.checked)));
        let mut before = 0;
        let segments = self.0.counts.iter().map(|(status, count)| {
            before += count;
            (*status, percent(before - count), percent(*count))
        });
        segments.collect()
    }
}

/// The colour and the word for a scan's state. Without a worker, no scan is running.
pub(crate) fn state_of(scan: &Scan, has_workers: &bool) -> (&'static str, &'static str) {
    match scan.state {
        ScanState::Running if !has_workers => ("paused", "stopped"),
        state => (state.as_str(), state.as_str()),
    }
}

/// Where a scan that is not complete stands.
#[derive(Template)]
#[template(path = "parts/progress.html")]
pub(crate) struct Progress<'a> {
    scan: &'a Scan,
    here: &'a Link,
    pub(crate) has_workers: bool,
    reloads: bool,
    /// Whether the reader may be the operator, who can run a command.
    is_private: bool,
}

impl askama::filters::HtmlSafe for Progress<'_> {}

impl<'a> Progress<'a> {
    /// Set `may_reload` only on a page that is mainly about the progress, because a reload disturbs someone reading.
    pub(crate) async fn new(app: &App, scan: &'a Scan, here: &'a Link, may_reload: bool) -> Result<Self> {
        let reloads = may_reload && !scan.state.is_finished() && here.get("live") != "off";
        Ok(Self {
            scan,
            here,
            has_workers: app.read.has_workers().await?,
            reloads,
            is_private: !app.settings.faces_the_public,
        })
    }

    pub(crate) fn reload_seconds(&self) -> Option<u32> {
        self.reloads.then_some(if self.scan.state == ScanState::Paused { 30 } else { 5 })
    }
}
