//! Finding what a request names, or saying that there is no such thing.

use skillcensus_crawler::store::queue::ScanState;
use skillcensus_crawler::store::read::{
    Change, ChangeFilter, KnownSkill, List, Observation, Page, Scan, ScanFilter, Version, Window,
};
use skillcensus_verify::model::Target;
use skillcensus_verify::rules;
use skillcensus_verify::rules::Rule;

use crate::app::App;
use crate::params::parse_target;
use crate::problem::{Problem, Result};

/// How many segments of a pasted address we try as a base path.
const BASE_PATH_DEPTH: usize = 3;

/// `id` is a number, or `latest` for the newest complete scan of any list.
pub(crate) async fn find_scan(app: &App, id: &str) -> Result<Scan> {
    let scan = if id == "latest" {
        let complete = ScanFilter { state: Some(ScanState::Complete), ..ScanFilter::default() };
        app.read.scans(&complete, &Window::first(1)).await?.data.pop()
    } else {
        app.read.scan(id.parse().map_err(|_| Problem::bad_request("A scan's id is a number, or `latest`."))?).await?
    };
    scan.ok_or_else(|| Problem::not_found("There is no such scan."))
}

/// A target that opted out gets the same answer as one never scanned, so that we do not reveal who has opted out.
pub(crate) fn no_result(target: &Target) -> Problem {
    Problem::not_found(format!("There is no such result for {target}: no complete scan has one to show."))
}

/// The scanned target that someone means by a name or a pasted address. It may have a shorter path, or differ by `www.`.
pub(crate) async fn find_site(app: &App, typed: &str) -> Result<Option<Target>> {
    let Ok(target) = Target::parse(typed) else { return Ok(None) };
    let shorter = target.as_str().match_indices('/').take(BASE_PATH_DEPTH + 1).map(|(at, _)| &target.as_str()[..at]);
    let shorter = Vec::from_iter(shorter.filter(|_| target.mcp_endpoint().is_none()).flat_map(Target::parse));
    let root = target.root();
    for one in [target].into_iter().chain(shorter.into_iter().rev()).chain([root.clone()]).chain(root.www()) {
        if app.read.domain(&one).await?.is_some_and(|domain| domain.scan.is_some()) {
            return Ok(Some(one));
        }
    }
    Ok(None)
}

/// The text to search names for. It is a scanned site if `typed` means one. Otherwise the scheme, the path and `www.` are
/// taken off, unless some name matches with them.
pub(crate) async fn name_to_search(app: &App, typed: &str) -> Result<String> {
    if let Some(site) = find_site(app, typed).await? {
        return Ok(site.to_string());
    }
    let typed = typed.trim().to_lowercase();
    let host = typed.split_once("://").map_or(&*typed, |(_, rest)| rest).split(['/', '?', '#']).next().unwrap_or("");
    let bare = host.strip_prefix("www.").unwrap_or(host);
    if bare.is_empty() || bare == typed {
        return Ok(typed);
    }
    for name in [&*typed, host] {
        if !app.read.domains(name, &Window::first(1)).await?.data.is_empty() {
            return Ok(name.to_owned());
        }
    }
    Ok(bare.to_owned())
}

/// An empty page would suggest that the list has nothing to show.
pub(crate) fn refuse_unknown_list(lists: &[List], name: Option<&str>) -> Result<()> {
    let is_known = name.is_none_or(|name| lists.iter().any(|list| list.name == name));
    is_known.then_some(()).ok_or_else(|| Problem::not_found("There is no such list."))
}

pub(crate) async fn find_rejudgement(app: &App, scan: i32, ruleset: i32) -> Result<()> {
    let is_there = app.read.rejudgements(scan).await?.iter().any(|again| again.ruleset == ruleset);
    is_there.then_some(()).ok_or_else(|| Problem::not_found("This scan was not judged again under that ruleset."))
}

pub(crate) async fn find_report(
    app: &App,
    target: &str,
    scan: Option<i32>,
    ruleset: Option<i32>,
) -> Result<Observation> {
    let target = parse_target(target)?;
    if let Some(seen) = app.read.report(&target, scan, ruleset).await? {
        return Ok(seen);
    }
    match scan {
        Some(scan) if app.read.scan(scan).await?.is_some_and(|scan| scan.pruned_at.is_some()) => {
            Err(Problem::not_found(format!(
                "There is no such result for {target}. Scan {scan} was pruned, and keeps only publishers' results."
            )))
        }
        _ => Err(no_result(&target)),
    }
}

/// Whoever follows a misspelt list or target would otherwise be told for ever that nothing has changed.
pub(crate) async fn find_changes(app: &App, filter: &ChangeFilter, window: &Window) -> Result<Page<Change>> {
    if filter.list.is_some() {
        refuse_unknown_list(&app.read.lists().await?, filter.list.as_deref())?;
    }
    let is_known = match (&filter.target, &filter.search) {
        (Some(target), _) => app.read.domain(target).await?.is_some(),
        (None, Some(search)) => !app.read.domains(search, &Window::first(1)).await?.data.is_empty(),
        (None, None) => true,
    };
    match filter.since {
        _ if !is_known => Err(Problem::not_found("There is no such target on any list.")),
        Some(since) if !app.read.knows_cursor(since).await? => {
            Err(Problem::bad_request("`since` is no cursor of this census. A date is written as in 2026-03-01."))
        }
        _ => Ok(app.read.changes(filter, window).await?),
    }
}

pub(crate) async fn find_skill(app: &App, id: i32) -> Result<KnownSkill> {
    app.read.skill(id).await?.ok_or_else(|| Problem::not_found("There is no such skill."))
}

pub(crate) async fn find_version(app: &App, skill: &KnownSkill, number: i32) -> Result<Version> {
    app.read.version(skill, number).await?.ok_or_else(|| Problem::not_found("This skill has no such version."))
}

pub(crate) fn find_rule(code: &str) -> Result<&'static Rule> {
    rules::find(code).ok_or_else(|| Problem::not_found("There is no such finding code."))
}
