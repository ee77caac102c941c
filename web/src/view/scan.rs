//! A scan's progress, and the changes that scans find.

use askama::Template;
use skillcensus_crawler::model::{Channel, Status};
use skillcensus_crawler::store::read::{Change, Scan};
use skillcensus_crawler::store::{ChangeKind, ScanState};

use super::links::{self, Link};
use super::text::{self, Number, Time};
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

/// Where a scan that is not complete stands.
#[derive(Template)]
#[template(path = "parts/progress.html")]
pub(crate) struct Progress<'a> {
    scan: &'a Scan,
    here: &'a Link,
    has_workers: bool,
    reloads: bool,
}

impl askama::filters::HtmlSafe for Progress<'_> {}

impl<'a> Progress<'a> {
    /// Set `may_reload` only on a page that is mainly about the progress, because a reload disturbs someone reading.
    pub(crate) async fn new(app: &App, scan: &'a Scan, here: &'a Link, may_reload: bool) -> Result<Self> {
        let reloads = may_reload && !scan.state.is_finished() && here.get("live") != "off";
        Ok(Self { scan, here, has_workers: app.read.has_workers().await?, reloads })
    }

    pub(crate) fn reload_seconds(&self) -> Option<u32> {
        self.reloads.then_some(if self.scan.state == ScanState::Paused { 30 } else { 5 })
    }
}

#[derive(Template)]
#[template(path = "parts/changes.html")]
pub(crate) struct ChangeTable {
    pub(crate) changes: Vec<Change>,
    pub(crate) names_targets: bool,
}

impl askama::filters::HtmlSafe for ChangeTable {}

/// What happened, worded to follow the target's name, as in "example.org stopped publishing skills".
pub(crate) fn describe(change: &Change) -> String {
    let skill = change.skill.as_deref().unwrap_or("a skill");
    let detail = change.detail.as_deref().unwrap_or_default();
    let over = if change.channel == Channel::Mcp { " over MCP" } else { "" };
    let statuses = if detail.is_empty() { String::new() } else { format!(" ({detail})") };
    match change.kind {
        ChangeKind::Adopted => format!("began to publish skills{over}{statuses}"),
        ChangeKind::Withdrawn => format!("stopped publishing skills{over}{statuses}"),
        ChangeKind::Migrated => format!("moved to v0.2.0{statuses}"),
        ChangeKind::Broke => format!("now has an error{over}{statuses}"),
        ChangeKind::Fixed => format!("no longer has an error{over}{statuses}"),
        ChangeKind::SkillAdded => format!("added {skill}{over}"),
        ChangeKind::SkillRemoved => format!("removed {skill}{over}"),
        ChangeKind::SkillChanged => format!("changed {skill}{over}"),
        ChangeKind::ExposureAdded => format!("added {detail} to {skill}{over}"),
        kind => format!("{kind}{over}{statuses}"),
    }
}

/// The page that shows a change best, and what to call it.
pub(crate) fn evidence(change: &Change) -> (String, &'static str) {
    match (change.skill_id, change.version) {
        (Some(id), Some(number @ 2..)) => (format!("/skills/{id}/versions/{number}/diff"), "Diff"),
        (Some(id), _) => (format!("/skills/{id}"), "Skill"),
        _ => (links::result(&change.target, change.scan), "Report"),
    }
}
