//! The other targets that a site points at.

use url::Url;

use super::page::is_link_to_an_index;
use crate::model::{Evidence, Target};

/// Bounds the further targets that one site can have us scan.
const MAX_LINKS: usize = 4;

/// Where links to an index and AI catalogs point, unless that is an index that was asked for anyway.
pub(super) fn links(evidence: &Evidence) -> Vec<Target> {
    let Some(seen) = &evidence.well_known else { return Vec::new() };
    let mut urls = Vec::new();
    for fetch in evidence.robots.first().into_iter().chain([&seen.current, &seen.old]) {
        let Some(response) = fetch.response() else { continue };
        let in_page = response.page.iter().flat_map(|page| &page.links).map(String::as_str);
        let references = header_links(response.header("link").unwrap_or_default()).chain(in_page);
        urls.extend(references.filter_map(|to| Some(String::from(Url::parse(fetch.final_url()).ok()?.join(to).ok()?))));
    }
    urls.extend(evidence.nearby.iter().flat_map(|nearby| nearby.links.iter().cloned()));
    urls.extend(evidence.mcp.iter().flat_map(|mcp| mcp.named_indexes.iter().cloned()));

    let asked = [&seen.current, &seen.old].into_iter().flat_map(|index| [&*index.url, index.final_url()]);
    let is_asked = |target: &Target| {
        *target == evidence.target || asked.clone().any(|url| target_of(url).as_ref() == Some(target))
    };
    let mut targets = Vec::new();
    for target in urls.iter().filter_map(|url| target_of(url)) {
        if targets.len() < MAX_LINKS && !is_asked(&target) && !targets.contains(&target) {
            targets.push(target);
        }
    }
    targets
}

/// A target is a base path, so only an index in a well-known place can be named as one.
fn target_of(url: &str) -> Option<Target> {
    Url::parse(url).ok().filter(|url| url.path().contains("/.well-known/"))?.as_str().parse().ok()
}

pub(super) fn header_links(header: &str) -> impl Iterator<Item = &str> {
    header.split('<').filter_map(|link| {
        let (reference, parameters) = link.split_once('>')?;
        let mut parameters = parameters.split(';').filter_map(|parameter| parameter.split_once('='));
        let relations = parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("rel")).unwrap_or_default().1;
        is_link_to_an_index(reference, relations.trim_matches([' ', '"', ','])).then_some(reference)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_taken_for_our_relation_or_for_where_it_points() {
        let header = r#"</llms.txt>; rel="llms-txt", </a,b>; type="x"; REL="help agent-skills", </c>;rel=agent-skills-index, </d/.well-known/skills/index.json?v=1>; rel=describedby"#;
        assert_eq!(Vec::from_iter(header_links(header)), ["/a,b", "/c", "/d/.well-known/skills/index.json?v=1"]);
    }
}
