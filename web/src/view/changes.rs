//! The changes that scans find, in words and as a table.

use askama::Template;
use skillcensus_crawler::store::read::Change;
use skillcensus_verify::changes::ChangeKind;
use skillcensus_verify::model::{Channel, Source};

use super::text::Time;
use super::{links, text};

#[derive(Template)]
#[template(path = "parts/changes.html")]
pub(crate) struct ChangeTable {
    pub(crate) changes: Vec<Change>,
    pub(crate) names_targets: bool,
}

impl askama::filters::HtmlSafe for ChangeTable {}

/// What happened, worded to follow the target's name, as in "example.org stopped publishing skills".
pub fn describe(change: &Change) -> String {
    let skill = change.skill.as_deref().unwrap_or("a skill");
    let detail = change.detail.as_deref().unwrap_or_default();
    let over = match (change.channel, change.source) {
        (Channel::Mcp, _) => " over MCP",
        (_, Some(Source::Skills)) => " at the old path",
        _ => "",
    };
    let of_skill = change.skill.as_ref().map(|skill| format!(" in {skill}")).unwrap_or_default();
    let statuses = if detail.is_empty() { String::new() } else { format!(" ({detail})") };
    match change.kind {
        ChangeKind::Adopted => format!("began to publish skills{over}{statuses}"),
        ChangeKind::Withdrawn => format!("stopped publishing skills{over}{statuses}"),
        ChangeKind::Migrated => format!("moved to v0.2.0{statuses}"),
        ChangeKind::Broke => format!("now has an error{of_skill}{over}{statuses}"),
        ChangeKind::Fixed => format!("no longer has an error{of_skill}{over}{statuses}"),
        ChangeKind::SkillAdded => format!("added {skill}{over}"),
        ChangeKind::SkillRemoved => format!("removed {skill}{over}"),
        ChangeKind::SkillChanged => format!("changed {skill}{over}"),
        ChangeKind::ExposureAdded => format!("added {detail} to {skill}{over}"),
        ChangeKind::ServedChanged => format!("changed {skill}{over}, which no longer matches its digest"),
        ChangeKind::DescriptionChanged => format!("changed the description of {skill}{over}"),
        ChangeKind::OutOfSight if change.previous_scan == change.scan => {
            format!("could not be seen{statuses}, and we have no earlier view of it")
        }
        ChangeKind::BackInSight if change.previous_scan == change.scan => {
            format!("is in our sight for the first time{statuses}")
        }
        ChangeKind::OutOfSight if change.skill.is_some() => {
            format!("has had {skill} out of our sight{over} for two scans running")
        }
        ChangeKind::OutOfSight => format!("has been out of our sight{over} for two scans running"),
        ChangeKind::BackInSight if change.skill.is_some() => format!("has {skill} back in our sight{over}"),
        ChangeKind::BackInSight => format!("is back in our sight{over}"),
    }
}

/// The page that shows a change best, and what to call it.
pub(crate) fn evidence(change: &Change) -> (String, &'static str) {
    let is_about_files =
        matches!(change.kind, ChangeKind::SkillChanged | ChangeKind::ServedChanged | ChangeKind::ExposureAdded);
    match (change.skill_id, change.version) {
        (Some(id), Some(number @ 2..)) if is_about_files => (format!("/skills/{id}/versions/{number}/diff"), "Diff"),
        (Some(id), _) if change.kind == ChangeKind::SkillRemoved => (format!("/skills/{id}"), "Skill"),
        (Some(id), _) => (links::skill(id, Some(change.scan), change.source).to_string(), "Skill"),
        _ => (links::result(&change.target, change.scan), "Report"),
    }
}
