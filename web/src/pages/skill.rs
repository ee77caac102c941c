//! One skill: how to install it, its files, and what changed between its versions.

use std::collections::HashSet;

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use skillcensus_crawler::store::read::{File, KnownSkill, Page, SkillFilter, Version, Window};
use skillcensus_verify::changes::Flaw;
use skillcensus_verify::model::{Channel, DigestVerdict, Severity, Sha256, Skill, Source};

use super::skills::name;
use crate::app::App;
use crate::http::{Path, Query};
use crate::lookup::{find_skill, find_version, no_result};
use crate::params::HISTORY_SHOWN;
use crate::problem::{Problem, Result};
use crate::view::diff::{self, FileDiff};
use crate::view::layout::{Layout, PageResult, Pager};
use crate::view::links::{self, Link};
use crate::view::report::place;
use crate::view::skill::SkillView;
use crate::view::text::{Number, Time};
use crate::view::words;

const ELSEWHERE: usize = 10;
const DIFF_LINES: usize = 2000;

#[derive(Deserialize)]
pub(super) struct FileChoice {
    version: Option<i32>,
    file: Option<i32>,
    /// Shows the skill as this scan saw it.
    scan: Option<i32>,
    source: Option<Source>,
}

struct OpenVersion {
    version: Version,
    files: Vec<File>,
    pager: Pager,
    file: Option<File>,
    text: Option<String>,
    flaw: Option<(&'static str, &'static str)>,
}

#[derive(Template)]
#[template(path = "skill.html")]
struct SkillPage<'a> {
    skill: KnownSkill,
    here: Link,
    /// Its entry in the report of `scan`.
    entry: Option<&'a Skill>,
    view: Option<SkillView<'a>>,
    /// The version that was asked for, if that has been retracted.
    retracted: Option<i32>,
    scan: i32,
    /// Whether it is shown as it was in some scan or version, and not as it is.
    is_past: bool,
    versions: Vec<Version>,
    opened: Option<OpenVersion>,
    /// Other sites' copies of the skill, then their skills of the same name. Each has a heading and a link to them all.
    elsewhere: Vec<(&'static str, Page<KnownSkill>, Link)>,
}

impl SkillPage<'_> {
    /// Its description, digest and place: as they were in the scan that is shown, or else as last seen.
    fn heading(&self) -> (Option<&str>, DigestVerdict, Source) {
        match &self.entry {
            Some(entry) if self.is_past || entry.source != self.skill.source => {
                (entry.description.as_deref(), entry.digest, entry.source)
            }
            _ => (self.skill.description.as_deref(), self.skill.digest, self.skill.source),
        }
    }
}

/// What to say of a version that is not sound, and the class of that notice.
async fn explain_flaw(
    app: &App,
    skill: &KnownSkill,
    version: &Version,
) -> Result<Option<(&'static str, &'static str)>> {
    let Some(flaw) = version.flaw else { return Ok(None) };
    if flaw == Flaw::DigestMismatch {
        let text = "These bytes failed their digest, so a client that checks it refuses them. We did not examine them further.";
        return Ok(Some(("error", text)));
    }
    let seen = app.read.report(&skill.target, Some(version.scan), None).await?;
    let mut findings = seen.iter().flat_map(|seen| &seen.report.findings);
    let has_error = findings.any(|it| it.severity == Severity::Error && it.skill.as_ref() == Some(&skill.name));
    Ok(Some(match skill.channel {
        Channel::Mcp if !has_error => {
            ("neutral", "This server does not list a skill's files, so we have only its SKILL.md.")
        }
        _ => (
            "error",
            "This is not the whole skill: a file that it lists was missing, or its archive could not be used.",
        ),
    }))
}

/// A number that the skill has had, but whose version went with a retracted scan. A feed may still link to it.
async fn is_retracted(app: &App, skill: &KnownSkill, number: i32) -> Result<bool> {
    Ok((1..=skill.last_version).contains(&number) && app.read.version(skill, number).await?.is_none())
}

pub(super) async fn show(
    app: App,
    here: Link,
    Path(id): Path<i32>,
    Query(chosen): Query<FileChoice>,
    window: Window,
) -> PageResult {
    let skill = find_skill(&app, id).await?;
    let versions = app.read.versions(&skill, &Window::first(HISTORY_SHOWN)).await?.data;
    let mut retracted = None;
    let numbered = match chosen.version {
        Some(number) if is_retracted(&app, &skill, number).await? => {
            retracted = Some(number);
            None
        }
        Some(number) => Some(find_version(&app, &skill, number).await?),
        None => None,
    };
    let is_past = numbered.is_some() || chosen.scan.is_some();
    let scan = numbered.as_ref().map(|version| version.scan).or(chosen.scan);
    // The latest report has every copy that is served now. Only an earlier one can tell of a skill that is gone.
    let latest = if scan.is_none() { app.read.report(&skill.target, None, None).await? } else { None };
    let latest = latest.filter(|seen| seen.report.listed_skill(skill.channel, &skill.name).is_some());
    let seen = match latest {
        Some(seen) => seen,
        None => app
            .read
            .report(&skill.target, scan.or(Some(skill.scan)), None)
            .await?
            .ok_or_else(|| no_result(&skill.target))?,
    };
    let source = numbered.as_ref().and_then(|version| version.source).or(chosen.source).unwrap_or(skill.source);
    let listed = seen.report.listed_skill(skill.channel, &skill.name);
    let entry = listed.iter().flat_map(|listed| &listed.copies).copied().min_by_key(|entry| entry.source != source);
    let scan = seen.mcp_scan.filter(|_| skill.channel == Channel::Mcp).unwrap_or(seen.scan);
    let view = listed.map(|listed| SkillView::new(listed, Some(skill.id), is_past.then_some(scan)));
    let version = match &entry {
        _ if numbered.is_some() => numbered,
        _ if !is_past && chosen.source.is_none() => app.read.current_version(&skill).await?,
        Some(entry) => app.read.version_of(&skill, entry, seen.checked_at).await?,
        None => return Err(Problem::not_found("The site did not list this skill in that scan.")),
    };
    let elsewhere = copies_and_namesakes(&app, &skill, version.as_ref().map(|version| version.content)).await?;
    let mut opened = None;
    if let Some(version) = version {
        let (files, file) = (app.read.files(&version, &window).await?, app.read.file(&version, chosen.file).await?);
        let text = match &file {
            Some(file) => app.read.text(file).await?,
            None if chosen.file.is_some() => return Err(Problem::not_found("This version has no such file.")),
            None => None,
        };
        let flaw = explain_flaw(&app, &skill, &version).await?;
        opened = Some(OpenVersion {
            version,
            pager: Pager::new(&here, files.next.as_ref()),
            files: files.data,
            file,
            text,
            flaw,
        });
    }
    let layout = Layout::new(&app, "/skills", format!("{} from {}", name(&skill), skill.target)).keeping(&here);
    layout.around(&SkillPage { skill, here, entry, view, retracted, scan, is_past, versions, opened, elsewhere })
}

async fn copies_and_namesakes(
    app: &App,
    skill: &KnownSkill,
    content: Option<Sha256>,
) -> Result<Vec<(&'static str, Page<KnownSkill>, Link)>> {
    let listed = || SkillFilter { listed: Some(true), ..SkillFilter::default() };
    let copies = content.map(|content| {
        let filter = SkillFilter { content: Some(content), ..listed() };
        ("The same files elsewhere", filter, Link::to("/skills").with("content", content))
    });
    let namesakes = SkillFilter { name: Some(skill.name.clone()), other_content: content, ..listed() };
    let namesakes =
        ("The same name, with other or unverified files", namesakes, Link::to("/skills").with("name", &skill.name));
    let mut found = Vec::new();
    for (heading, filter, all) in copies.into_iter().chain([namesakes]) {
        let mut page = app.read.skills(&filter, &Window::first(ELSEWHERE)).await?;
        // A site may list the name both in its index and over MCP.
        let mut sites = HashSet::from([skill.target.clone()]);
        page.data.retain(|other| sites.insert(other.target.clone()));
        found.push((heading, page, all));
    }
    Ok(found)
}

#[derive(Template)]
#[template(path = "diff.html")]
struct DiffPage {
    skill: KnownSkill,
    version: Version,
    flaw: Option<(&'static str, &'static str)>,
    files: Vec<FileDiff>,
    pager: Pager,
}

pub(super) async fn diff(
    app: App,
    here: Link,
    Path((id, number)): Path<(i32, i32)>,
    window: Window,
) -> Result<Response> {
    let skill = find_skill(&app, id).await?;
    if is_retracted(&app, &skill, number).await? {
        return Ok(Redirect::to(&format!("/skills/{id}?version={number}")).into_response());
    }
    let version = find_version(&app, &skill, number).await?;
    let flaw = explain_flaw(&app, &skill, &version).await?;
    let files = diff::against_previous(&app, &version, &window).await?;
    let layout = Layout::new(&app, "/skills", format!("Version {number} of {}", name(&skill)));
    let page = DiffPage { skill, version, flaw, pager: Pager::new(&here, files.next.as_ref()), files: files.data };
    Ok(layout.around(&page)?.into_response())
}
