//! Explains an absent index by what was found near where it should be.

use scraper::{Html, Selector};
use url::Url;

use super::links::header_links;
use super::registry::{INDEX_ELSEWHERE, INDEX_NOT_FOUND};
use super::well_known::{Entry, FetchedIndex, KEEP_DOT_FOLDERS, gained_a_slash};
use super::wording::clip;
use super::{Answer, answer};
use crate::model::{Fetch, Finding, Limits, NearbySearch, Source, Target, WellKnown};

const MAX_LINKS: usize = 4;
/// Parsing deeply nested HTML takes quadratic time, so only the tags that mention skills are parsed.
const MAX_TAGS: usize = 50;
const MAX_TAG_BYTES: usize = 2000;

/// Whether it is an index with an entry to install, which an agent card or a portfolio's list of skills is not.
pub(crate) fn is_an_index(fetch: &Fetch, limits: Limits) -> bool {
    let is_entry = |entry: &Entry| {
        ["digest", "sha256", "files"].iter().any(|key| entry.fields.contains_key(*key))
            || entry.text("url").is_some_and(|url| url.ends_with(".md"))
    };
    let document = FetchedIndex::read(fetch, Source::AgentSkills, limits).and_then(|index| index.document.ok());
    document.is_some_and(|document| document.has_known_schema() || document.entries.iter().any(is_entry))
}

/// The indexes that a home page links to, by `rel="agent-skills"` or by their address.
pub(crate) fn home_page_links(home: &Fetch) -> Vec<String> {
    let (Answer::Found(response), Ok(base)) = (answer(home), Url::parse(home.final_url())) else { return Vec::new() };
    let html = String::from_utf8_lossy(home.bytes());
    let tags = html.split('<').filter_map(|tag| Some(tag.split_once('>')?.0));
    let tags =
        tags.filter(|tag| tag.len() <= MAX_TAG_BYTES && tag.contains("skills") && tag.contains("href")).take(MAX_TAGS);
    let fragment = Html::parse_fragment(&String::from_iter(tags.map(|tag| format!("<{tag}>"))));
    let selector = Selector::parse("a[href], link[href]").expect("valid CSS");
    let is_index = |href: &&str| href.ends_with("skills/index.json") || href.ends_with("/agent-skills.json");
    let by_address = fragment.select(&selector).filter_map(|element| element.attr("href")).filter(is_index);
    let by_relation = response.page.iter().flat_map(|page| &page.links).map(String::as_str);
    let references = header_links(response.header("link").unwrap_or_default()).chain(by_relation).chain(by_address);
    let mut links = Vec::new();
    for url in references.filter_map(|reference| base.join(reference).ok()).filter(super::is_fetchable) {
        links.extend(Some(clip(url.as_str(), 500)).filter(|url| !links.contains(url) && links.len() < MAX_LINKS));
    }
    links
}

/// `None` if another finding explains the absence already.
pub(super) fn explain(nearby: &NearbySearch, seen: &WellKnown) -> Option<Finding> {
    let right = &seen.current.url;
    let elsewhere = |message: String, url: &str, fix: String| {
        Some(INDEX_ELSEWHERE.finding(message).expecting(right).but_found(url).with_fix(fix).at(url))
    };
    let move_it = |message: String, url: &str| {
        let fix = match Target::parse(url).ok().filter(|_| is_in_a_well_known_place(url)) {
            Some(target) => format!(
                "Give clients, and `skillcensus check`, the address {target}. Or also serve the index at {right}."
            ),
            None => format!("Serve it at {right}, with each `url` still leading to its file."),
        };
        elsewhere(message, url, fix)
    };
    let is_asked =
        |url: &&String| [&seen.current, &seen.old].iter().any(|index| **url == index.url || *url == index.final_url());
    let is_root = |url: &str| Url::parse(url).is_ok_and(|url| url.path().starts_with("/.well-known/"));
    let host = |url: &str| Url::parse(url).ok().and_then(|url| url.host_str().map(str::to_owned));
    let is_root_index = |url: &str| is_root(url) && is_in_a_well_known_place(url);
    let is_other_root = |url: &str| is_root_index(url) && (!is_root(right) || host(url) != host(right));
    let at_the_root = Vec::from_iter(nearby.asked.iter().filter(|fetch| is_other_root(&fetch.url)));
    let root_has_none =
        !at_the_root.is_empty() && at_the_root.iter().all(|fetch| !matches!(answer(fetch), Answer::Unobserved(_)));
    match (nearby.index.as_deref(), nearby.links.iter().find(|url| !is_asked(url))) {
        (Some(url), _) if url.ends_with(".json/") => {
            let fix = "Exempt /.well-known/ from the rule that adds a trailing slash.".to_owned();
            elsewhere(format!("The index is served only with a slash added, at {url}."), url, fix)
        }
        (Some(url), _) if url.contains("/well-known/") => {
            let fix = format!("Name the folder .well-known, with its dot. {KEEP_DOT_FOLDERS}");
            elsewhere(format!("The index is at {url}, in a folder that has lost its dot."), url, fix)
        }
        (Some(url), _) if is_other_root(url) => {
            move_it(format!("There is no index at this address, but there is one at the site's root: {url}."), url)
        }
        (Some(url), _) => move_it(format!("There is an index at {url}, where clients do not look."), url),
        (None, Some(url)) => {
            move_it(format!("The home page links to an index at {url}, where clients do not look."), url)
        }
        (None, None) if gained_a_slash(&seen.current) => None,
        (None, None) => match (nearby.links.first(), answer(&seen.current)) {
            (Some(url), _) => {
                Some(INDEX_NOT_FOUND.finding(format!("The home page links to {url}, which gives no index.")).at(url))
            }
            (None, Answer::Missing(403)) => {
                let message = "There is no public index: an object store answers AccessDenied, as for a missing file.";
                let fix = "Upload the index, with its name in the same letter case, and let the public read it.";
                Some(INDEX_NOT_FOUND.finding(message).with_fix(fix).at(right))
            }
            (None, _) if root_has_none => {
                Some(INDEX_NOT_FOUND.finding("There is no index at this address, nor at the site's root.").at(right))
            }
            (None, Answer::Missing(_)) => Some(INDEX_NOT_FOUND.finding(INDEX_NOT_FOUND.summary).at(right)),
            (None, _) => None,
        },
    }
}

pub(crate) fn is_in_a_well_known_place(url: &str) -> bool {
    url.ends_with("/.well-known/agent-skills/index.json") || url.ends_with("/.well-known/skills/index.json")
}
