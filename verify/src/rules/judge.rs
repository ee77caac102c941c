//! Puts the channels' verdicts together into one report.

use super::budget::Budget;
use super::links::links;
use super::registry::{INDEX_ELSEWHERE, NOT_EXAMINED};
use super::undefined::UndefinedFields;
use super::wording::clip;
use super::{Answer, ServedDigest, answer, mcp, nearby, unobserved, well_known, www};
use crate::clients;
use crate::model::{Channel, Evidence, Fetch, Plan, Report, Request, Snapshot, Status, Target};

#[derive(Clone, Debug)]
pub struct Judgement {
    pub report: Report,
    /// One for each distinct `snapshot` among the report's skills.
    pub snapshots: Vec<Snapshot>,
}

/// The report of a target whose examination failed on our side.
pub fn not_examined(target: &Target, plan: &Plan) -> Report {
    Report {
        target: target.clone(),
        status: if plan.channels.contains(&Channel::WellKnown) { Status::Unreachable } else { Status::NotProbed },
        findings: vec![NOT_EXAMINED.finding(NOT_EXAMINED.summary)],
        mcp_conclusive: plan.channels.contains(&Channel::Mcp).then_some(false),
        ..Report::default()
    }
}

/// `earlier` has what the target is known to have served before, by which a stale digest is recognised. It may be empty.
pub fn judge(evidence: &Evidence, earlier: &[ServedDigest]) -> Judgement {
    let requests =
        evidence.fetches().filter(|(fetch, _)| was_sent(fetch)).map(|(fetch, rpc)| request(fetch, rpc)).collect();
    let mut report = Report { target: evidence.target.clone(), links: links(evidence), requests, ..Report::default() };
    let mut budget = Budget::new(evidence.limits);
    let mut entries = Vec::new();
    let mut undefined = UndefinedFields::default();
    if let Some(seen) = &evidence.well_known {
        let at_the_paths = well_known::judge(seen, evidence.robots.first(), earlier, &mut budget, &mut report);
        for mut indexes in [at_the_paths, well_known::judge_cataloged(seen, earlier, &mut budget, &mut report)] {
            clients::judge_indexes(&mut indexes, &budget.cache);
            undefined.note_indexes(&indexes);
            entries.extend(indexes.finish(&mut report));
        }
    }
    if let Some(seen) = &evidence.mcp {
        let mut skills = mcp::judge(seen, earlier, &mut budget, &mut report);
        skills.iter_mut().for_each(clients::judge_mcp_skill);
        entries.extend(skills);
    }

    if let Some((near, seen)) = evidence.nearby.as_ref().zip(evidence.well_known.as_ref()) {
        // A site that serves skills another way, as over MCP, is told only of an index at a wrong path.
        let finding = nearby::explain(near, seen).filter(|finding| entries.is_empty() || finding.is(&INDEX_ELSEWHERE));
        report.findings.extend(finding);
    }

    let mut snapshots = Vec::new();
    for entry in entries {
        undefined.note_skill(&entry);
        let (skill, findings, snapshot) = entry.finish(&mut budget);
        report.skills.push(skill);
        report.findings.extend(findings);
        snapshots.extend(snapshot);
    }
    report.hosted_on = evidence.cname.as_deref().and_then(well_known::hosting_platform).map(str::to_owned);
    report.undefined_fields = undefined.finish();
    snapshots.sort_by_key(|snapshot| snapshot.id);
    snapshots.dedup_by_key(|snapshot| snapshot.id);
    report.findings.extend(www::finding(evidence, &report));
    unobserved::explain(&mut report.findings, evidence);
    report.findings.sort_by_key(|finding| finding.severity);
    Judgement { report, snapshots }
}

fn was_sent(fetch: &Fetch) -> bool {
    !fetch.redirects.is_empty() || fetch.failure().is_none_or(|failure| !failure.is_unsent)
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
        status: fetch.status(),
        content_type: response.and_then(|response| response.header("content-type")).map(|kind| clip(kind, 200)),
        failure,
    }
}
