//! Puts the channels' verdicts together into one report.

use url::Url;

use super::budget::Budget;
use super::page::is_skills_relation;
use super::registry::NOT_EXAMINED;
use super::wording::clip;
use super::{Answer, ServedDigest, answer, mcp, well_known};
use crate::clients;
use crate::model::{Channel, Evidence, Fetch, Plan, Report, Request, Snapshot, Status, Target};

/// A site cannot send us on more errands than this.
const MAX_LINKS: usize = 4;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    pub report: Report,
    /// One for each distinct `snapshot` among the report's skills.
    pub snapshots: Vec<Snapshot>,
}

fn blank(target: &Target) -> Report {
    Report {
        target: target.clone(),
        status: Status::NotProbed,
        findings: Vec::new(),
        skills: Vec::new(),
        indexes: Vec::new(),
        mcp: Vec::new(),
        mcp_conclusive: None,
        platform: None,
        links: Vec::new(),
        correction: None,
        requests: Vec::new(),
    }
}

/// The report of a target whose examination failed on our side.
pub fn not_examined(target: &Target, plan: &Plan) -> Report {
    Report {
        status: if plan.channels.contains(&Channel::WellKnown) { Status::Unreachable } else { Status::NotProbed },
        findings: vec![NOT_EXAMINED.finding(NOT_EXAMINED.summary)],
        mcp_conclusive: plan.channels.contains(&Channel::Mcp).then_some(false),
        ..blank(target)
    }
}

/// `earlier` has what the target is known to have served before, by which a stale digest is recognised. It may be empty.
pub fn judge(evidence: &Evidence, earlier: &[ServedDigest]) -> Judgement {
    let requests = evidence.fetches().map(|(fetch, rpc)| request(fetch, rpc)).collect();
    let mut report = Report { links: links(evidence), requests, ..blank(&evidence.target) };
    let mut budget = Budget::new(evidence.limits);
    let mut entries = Vec::new();
    if let Some(seen) = &evidence.well_known {
        let mut indexes = well_known::judge(seen, earlier, &mut budget, &mut report);
        clients::rule_on_indexes(&mut indexes);
        entries.extend(indexes.finish(&mut report));
    }
    if let Some(seen) = &evidence.mcp {
        let mut skills = mcp::judge(seen, earlier, &mut budget, &mut report);
        skills.iter_mut().for_each(clients::rule_on_mcp_skill);
        entries.extend(skills);
    }

    let mut snapshots = Vec::new();
    for entry in entries {
        let (skill, findings, snapshot) = entry.finish(&mut budget);
        report.skills.push(skill);
        report.findings.extend(findings);
        snapshots.extend(snapshot);
    }
    snapshots.sort_by_key(|snapshot| snapshot.id);
    snapshots.dedup_by_key(|snapshot| snapshot.id);
    report.findings.sort_by_key(|finding| finding.severity);
    Judgement { report, snapshots }
}

fn request(fetch: &Fetch, rpc: Option<&str>) -> Request {
    let response = fetch.response();
    let failure = match answer(fetch) {
        // JSON-RPC has its own use for the statuses, such as 202 for a notification.
        Answer::Unobserved(failure) if rpc.is_none() || response.is_none() => Some(failure.kind.to_string()),
        _ => None,
    };
    Request {
        method: fetch.method.clone(),
        url: fetch.url.clone(),
        rpc: rpc.map(str::to_owned),
        redirects: fetch.redirects.clone(),
        status: response.map(|response| response.status),
        content_type: response.and_then(|response| response.header("content-type")).map(|kind| clip(kind, 200)),
        failure,
    }
}

/// Where `rel="agent-skills"` links point, unless that is an index that was asked for anyway.
fn links(evidence: &Evidence) -> Vec<Target> {
    let mut targets = Vec::new();
    let Some(seen) = &evidence.well_known else { return targets };
    let indexes = [&seen.current, &seen.old];
    for fetch in evidence.robots.first().into_iter().chain(indexes) {
        let Some(response) = fetch.response() else { continue };
        let in_page = response.page.iter().flat_map(|page| &page.links).map(String::as_str);
        for reference in header_links(response.header("link").unwrap_or_default()).chain(in_page) {
            let url = Url::parse(fetch.final_url()).and_then(|base| base.join(reference));
            // A target is a base path, so only an index in a well-known place can be named as one.
            let target =
                url.ok().filter(|url| url.path().contains("/.well-known/")).and_then(|url| url.as_str().parse().ok());
            let is_asked = |target: &Target| {
                let asked = indexes
                    .iter()
                    .flat_map(|index| [&*index.url, index.final_url()])
                    .filter(|url| url.contains("/.well-known/"));
                *target == evidence.target
                    || asked.filter_map(|url| Target::parse(url).ok()).any(|asked| asked == *target)
            };
            targets.extend(target.filter(|target| !is_asked(target) && !targets.contains(target)));
        }
    }
    targets.truncate(MAX_LINKS);
    targets
}

fn header_links(header: &str) -> impl Iterator<Item = &str> {
    header.split('<').filter_map(|link| {
        let (reference, parameters) = link.split_once('>')?;
        let mut parameters = parameters.split(';').filter_map(|parameter| parameter.split_once('='));
        let (_, relations) = parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("rel"))?;
        is_skills_relation(relations.trim_matches([' ', '"', ','])).then_some(reference)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_with_our_relation_are_taken() {
        let header =
            r#"</llms.txt>; rel="llms-txt", </a,b>; type="x"; REL="help agent-skills", </c>;rel=agent-skills-index"#;
        assert_eq!(Vec::from_iter(header_links(header)), ["/a,b", "/c"]);
    }
}
