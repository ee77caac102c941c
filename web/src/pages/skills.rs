//! Finding skills, reading them, and comparing their versions.

use askama::Template;
use serde::Deserialize;
use skillcensus_crawler::store::read::{File, KnownSkill, Page, Scan, SkillFilter, Version, Window};
use skillcensus_verify::changes::Flaw;
use skillcensus_verify::model::{Channel, DigestVerdict, ExposureKind, Skill, Source};

use crate::app::App;
use crate::figures::{Choice, ChoiceOfScan};
use crate::http::{Path, Query};
use crate::lookup::{find_skill, find_version, no_result};
use crate::params::{HISTORY_SHOWN, Paging, SkillParams};
use crate::problem::{Problem, Result};
use crate::view::diff::FileDiff;
use crate::view::forms::Filters;
use crate::view::layout::{Layout, PageResult, Pager};
use crate::view::links::Link;
use crate::view::report::{SkillFacts, is_same_skill, place};
use crate::view::text::{Number, Time};
use crate::view::total::Total;
use crate::view::{diff, links};

const ELSEWHERE: usize = 10;
const DIFF_LINES: usize = 2000;

/// Skills, and the scan as of which they are shown, if any.
#[derive(Template)]
#[template(path = "parts/skills.html")]
pub(super) struct SkillList(pub(super) Vec<KnownSkill>, pub(super) Option<i32>);

impl askama::filters::HtmlSafe for SkillList {}

fn name(skill: &KnownSkill) -> &str {
    if skill.name.is_empty() { "(no name)" } else { &skill.name }
}

#[derive(Template)]
#[template(path = "skills.html")]
struct SkillsPage {
    scan: Option<Scan>,
    filters: Filters,
    total: Total,
    skills: SkillList,
    pager: Pager,
}

pub(super) async fn list(app: App, ChoiceOfScan(choice): ChoiceOfScan, window: Window) -> PageResult {
    let Choice { here, scope, .. } = choice;
    // `ChoiceOfScan` has parsed `scan`, which may be `latest` here but not in `SkillParams`.
    let Query(mut params) = Query::<SkillParams>::parse(&here.without("scan").query())?;
    let is_chosen = params.needs_scan() || !here.only(&["list", "scan"]).pairs.is_empty();
    let scan = scope.filter(|_| is_chosen).map(|scope| scope.scan);
    // A list that was never scanned has no skills, and no scan has the id 0.
    params.scan = is_chosen.then(|| scan.as_ref().map_or(0, |scan| scan.id));
    let mut filter = params.filter()?;
    // Someone who looks for a string may have installed a skill that has since been taken down.
    filter.listed = filter.listed.or((filter.text.is_none() && !is_chosen).then_some(true));
    let (skills, count) = app.read.counted_skills(&filter, &window).await?;
    let total = Total { noun: "skill", count };
    let filters = Filters::new(&here)
        .text("Search", "q", "Words of the name, description or text")
        .text("Exact text", "text", "In any file or version")
        .choice(("Channel", "channel", "Any"), Channel::ALL)
        .choice(("Digest", "digest", "Any"), DigestVerdict::ALL)
        .choice(("Exposes", "exposure", "Any"), ExposureKind::ALL);
    let pinned = scan.iter().fold(here.clone(), |here, scan| here.with("scan", scan.id));
    let pager = Pager::new(&pinned, skills.next.as_ref());
    let page = SkillsPage { scan, filters, total, pager, skills: SkillList(skills.data, params.scan) };
    Layout::new(&app, "/skills", "Skills").keeping(&here).around(&page)
}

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
}

#[derive(Template)]
#[template(path = "skill.html")]
struct SkillPage {
    skill: KnownSkill,
    here: Link,
    /// Its entry in the report of `scan`.
    entry: Option<Skill>,
    scan: i32,
    /// Whether it is shown as it was in some scan or version, and not as it is.
    is_past: bool,
    versions: Vec<Version>,
    opened: Option<OpenVersion>,
    /// Other sites' copies of the skill, then their skills of the same name. Each has a heading and a link to them all.
    elsewhere: Vec<(&'static str, Page<KnownSkill>, Link)>,
}

impl SkillPage {
    fn past_scan(&self) -> Option<i32> {
        self.is_past.then_some(self.scan)
    }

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

fn explain_flaw(flaw: &Flaw) -> &'static str {
    match flaw {
        Flaw::DigestMismatch => {
            "These bytes failed their digest, so a client that checks it refuses them. We did not examine them further."
        }
        Flaw::Incomplete => {
            "This is not the whole skill: a file that it lists was missing, or its archive could not be used."
        }
    }
}

pub(super) async fn show(
    app: App,
    here: Link,
    Path(id): Path<i32>,
    Query(chosen): Query<FileChoice>,
    Query(paging): Query<Paging>,
) -> PageResult {
    let (skill, window) = (find_skill(&app, id).await?, paging.window()?);
    let versions = app.read.versions(&skill, &Window::first(HISTORY_SHOWN)).await?.data;
    let numbered = match chosen.version {
        Some(number) => Some(find_version(&app, &skill, number).await?),
        None => None,
    };
    let is_past = numbered.is_some() || chosen.scan.is_some();
    let scan = numbered.as_ref().map(|version| version.scan).or(chosen.scan);
    let scan = scan.or(chosen.source.is_none().then_some(skill.scan));
    let seen = app.read.report(&skill.target, scan, None).await?.ok_or_else(|| no_result(&skill.target))?;
    let source = numbered.as_ref().and_then(|version| version.source).or(chosen.source).unwrap_or(skill.source);
    let entries = seen.report.skills.into_iter().filter(|entry| is_same_skill(&skill, entry));
    let entry = entries.min_by_key(|entry| entry.source != source);
    let version = match &entry {
        _ if numbered.is_some() => numbered,
        _ if !is_past && chosen.source.is_none() => app.read.current_version(&skill).await?,
        Some(entry) => app.read.version_of(&skill, entry, seen.checked_at).await?,
        None => return Err(Problem::not_found("The site did not list this skill in that scan.")),
    };
    let (mut opened, mut elsewhere) = (None, Vec::new());
    if let Some(version) = version {
        let (files, file) = (app.read.files(&version, &window).await?, app.read.file(&version, chosen.file).await?);
        let text = match &file {
            Some(file) => app.read.text(file).await?,
            None if chosen.file.is_some() => return Err(Problem::not_found("This version has no such file.")),
            None => None,
        };
        elsewhere = copies_and_namesakes(&app, &skill, &version).await?;
        opened =
            Some(OpenVersion { version, pager: Pager::new(&here, files.next.as_ref()), files: files.data, file, text });
    }
    let layout = Layout::new(&app, "/skills", format!("{} from {}", name(&skill), skill.target)).keeping(&here);
    layout.around(&SkillPage { skill, here, entry, scan: seen.scan, is_past, versions, opened, elsewhere })
}

async fn copies_and_namesakes(
    app: &App,
    skill: &KnownSkill,
    version: &Version,
) -> Result<Vec<(&'static str, Page<KnownSkill>, Link)>> {
    let listed = || SkillFilter { listed: Some(true), ..SkillFilter::default() };
    let copies = SkillFilter { content: Some(version.content), ..listed() };
    let namesakes = SkillFilter { name: Some(skill.name.clone()), other_content: Some(version.content), ..listed() };
    let mut found = Vec::new();
    for (heading, filter, all) in [
        ("The same files elsewhere", copies, Link::to("/skills").with("content", version.content)),
        ("The same name, other content", namesakes, Link::to("/skills").with("name", &skill.name)),
    ] {
        let mut page = app.read.skills(&filter, &Window::first(ELSEWHERE)).await?;
        page.data.retain(|other| other.target != skill.target);
        found.push((heading, page, all));
    }
    Ok(found)
}

#[derive(Template)]
#[template(path = "diff.html")]
struct DiffPage {
    skill: KnownSkill,
    version: Version,
    files: Vec<FileDiff>,
    pager: Pager,
}

pub(super) async fn diff(
    app: App,
    here: Link,
    Path((id, number)): Path<(i32, i32)>,
    Query(paging): Query<Paging>,
) -> PageResult {
    let (skill, window) = (find_skill(&app, id).await?, paging.window()?);
    let version = find_version(&app, &skill, number).await?;
    let files = diff::against_previous(&app, &version, &window).await?;
    let layout = Layout::new(&app, "/skills", format!("Version {number} of {}", name(&skill)));
    layout.around(&DiffPage { skill, version, pager: Pager::new(&here, files.next.as_ref()), files: files.data })
}
