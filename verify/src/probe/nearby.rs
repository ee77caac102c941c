//! Looks for an index in the places where publishers put one by mistake. Only `check` does so, never a scan.

use url::Url;

use super::context::{ProbeContext, below, home_of};
use super::{Cap, FetchRequest, Fetcher};
use crate::model::{Fetch, NearbySearch, WellKnown};
use crate::rules::nearby::{home_page_links, is_an_index};
use crate::rules::{Answer, answer};

/// From the target's base path, the likeliest first.
const NEIGHBOURS: [&str; 13] = [
    ".well-known/agent-skills.json",
    ".well-known/agent-skills",
    ".well-known/agent-skills/",
    ".well-known/skills",
    ".well-known/skills.json",
    ".well-known/agent-skills/index.json/",
    ".well-known/agent-skills/skills.json",
    ".well-known/agent_skills/index.json",
    ".well-known/agentskills/index.json",
    "well-known/agent-skills/index.json",
    "agent-skills/index.json",
    "skills/index.json",
    "docs/.well-known/agent-skills/index.json",
];
const AT_THE_ROOT: [&str; 2] = ["/.well-known/agent-skills/index.json", "/.well-known/skills/index.json"];

/// `None` unless the site has answered that it has no index.
pub(super) async fn probe<F: Fetcher>(
    context: &mut ProbeContext<'_, F>,
    seen: &WellKnown,
) -> Result<Option<NearbySearch>, F::Fault> {
    let has_none = |index: &Fetch| index.body().is_none() && !matches!(answer(index), Answer::Unobserved(_));
    if !has_none(&seen.current) || !has_none(&seen.old) {
        return Ok(None);
    }
    let limits = context.plan.limits;
    // The indexes may have been asked of `www.`, in place of the target's own host.
    let Ok(base) = Url::parse(&seen.current.url).and_then(|index| index.join("../..")) else { return Ok(None) };
    let home = context.fetcher.fetch(FetchRequest::get(base.clone(), Cap::of_index(limits))).await?;
    let links = home_page_links(&home);
    let mut nearby = NearbySearch { asked: vec![context.forget_body(home)], links, index: None };
    let at_the_root = AT_THE_ROOT.iter().filter(|_| base.path() != "/").map(|path| below(&base, path));
    let root = context.target.root();
    let without_www = AT_THE_ROOT.iter().filter(|_| root.host() != context.target.host());
    let without_www = without_www.map(|path| below(&home_of(&root), path));
    for url in Vec::from_iter(at_the_root.chain(without_www).chain(NEIGHBOURS.map(|path| below(&base, path)))) {
        let fetch = context.fetcher.fetch(FetchRequest::get(url, Cap::of_index(limits))).await?;
        let (is_index, fetch) = F::compute(fetch.bytes().len(), move || (is_an_index(&fetch, limits), fetch)).await;
        nearby.index = is_index.then(|| fetch.url.clone());
        // These are guesses, so stop if the site is slow or rate-limits us.
        let is_overloaded = matches!(answer(&fetch), Answer::Unobserved(failure) if failure.kind.may_pass());
        nearby.asked.push(context.forget_body(fetch));
        if is_index || is_overloaded {
            break;
        }
    }
    Ok(Some(nearby))
}
