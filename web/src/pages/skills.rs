//! Finding skills.

use askama::Template;
use skillcensus_crawler::store::read::{KnownSkill, Scan, Window};
use skillcensus_verify::model::{Channel, DigestVerdict, ExposureKind};

use crate::app::App;
use crate::figures::{Choice, ChoiceOfScan};
use crate::http::Query;
use crate::params::SkillParams;
use crate::view::forms::Filters;
use crate::view::layout::{Layout, PageResult, Pager};
use crate::view::scan::Progress;
use crate::view::text::{self, Time};
use crate::view::total::Total;
use crate::view::{links, words};

/// Skills, and the scan as of which they are shown, if any.
#[derive(Template)]
#[template(path = "parts/skills.html")]
pub(super) struct SkillList(pub(super) Vec<KnownSkill>, pub(super) Option<i32>);

impl askama::filters::HtmlSafe for SkillList {}

pub(super) fn name(skill: &KnownSkill) -> &str {
    if skill.name.is_empty() { "(no name)" } else { &skill.name }
}

#[derive(Template)]
#[template(path = "skills.html")]
struct SkillsPage<'a> {
    choice: &'a Choice,
    progress: Option<Progress<'a>>,
    scan: Option<&'a Scan>,
    filters: Filters,
    total: Total,
    skills: SkillList,
    pager: Pager,
}

pub(super) async fn list(app: App, ChoiceOfScan(choice): ChoiceOfScan, window: Window) -> PageResult {
    let here = &choice.here;
    // `ChoiceOfScan` has parsed `scan`, which may be `latest` here but not in `SkillParams`.
    let Query(mut params) = Query::<SkillParams>::parse(&here.without("scan").query())?;
    let is_chosen = params.needs_scan() || !here.only(&["list", "scan"]).pairs.is_empty();
    let scan = choice.scope.as_ref().filter(|_| is_chosen).map(|scope| &scope.scan);
    // A list that was never scanned has no skills, and no scan has the id 0.
    params.scan = is_chosen.then(|| scan.map_or(0, |scan| scan.id));
    let mut filter = params.filter()?;
    // Someone who looks for a string may have installed a skill that has since been taken down.
    filter.listed = filter.listed.or((filter.text.is_none() && !is_chosen).then_some(true));
    let (mut skills, count) = app.read.counted_skills(&filter, &window).await?;
    let client = params.client.as_ref().or(params.rejection.as_ref()).and_then(|it| it.split(':').next());
    skills.data.iter_mut().for_each(|skill| skill.rejections.retain(|it| it.split(':').next() == client));
    let progress = if is_chosen { choice.progress(&app).await? } else { None };
    let total = Total { noun: "skill", count };
    let filters = Filters::new(here)
        .text("Search", "q", "Words of the name, description or text")
        .text("Exact text", "text", "In any file or version")
        .choice(("Where", "channel", "Any"), Channel::ALL)
        .choice(("Digest", "digest", "Any"), DigestVerdict::ALL)
        .choice(("Exposes", "exposure", "Any"), ExposureKind::ALL);
    let pager = Pager::new(&here.with_some("scan", scan.map(|scan| scan.id)), skills.next.as_ref());
    let page = SkillsPage {
        choice: &choice,
        progress,
        scan,
        filters,
        total,
        pager,
        skills: SkillList(skills.data, params.scan),
    };
    Layout::new(&app, "/skills", "Skills").keeping(here).around(&page)
}
