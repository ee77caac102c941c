//! What an opt-out covers, and which targets are withheld from every page and export because of it.

use std::collections::BTreeSet;
use std::net::IpAddr;

use serde::Deserialize;
use skillcensus_verify::model::{FailureKind, Plan, Report, Request, Status, Target};
use skillcensus_verify::rules;
use url::Url;

use crate::net::Exclusions;

/// A host that a publisher's content came from, or by way of.
#[derive(Debug, Deserialize)]
pub(crate) struct ContentSource {
    pub(crate) host: String,
    /// Empty if it is not known.
    pub(crate) address: String,
}

impl ContentSource {
    pub(crate) fn is_covered_by(&self, exclusions: &Exclusions) -> bool {
        exclusions.covers_host(&self.host) || exclusions.covers_host(&self.address)
    }
}

pub(crate) fn host_of(url: &str) -> Option<String> {
    Some(Url::parse(url).ok()?.host_str()?.trim_matches(['[', ']']).to_owned())
}

/// The URL that was asked for, and each that it was redirected to.
pub(crate) fn hops(request: &Request) -> impl Iterator<Item = &str> {
    [&*request.url].into_iter().chain(request.redirects.iter().map(|hop| &*hop.to))
}

/// `peers` are the hosts that answered, with their addresses.
pub(crate) fn content_sources(report: &Report, peers: &[(String, IpAddr)]) -> Vec<ContentSource> {
    let is_content =
        |request: &&Request| matches!(request.status, Some(200..300)) && !request.url.ends_with("/robots.txt");
    let hosts = BTreeSet::from_iter(report.requests.iter().filter(is_content).flat_map(hops).filter_map(host_of));
    let source = |host: String| {
        let address = peers.iter().find(|(peer, _)| *peer == host).map(|(_, address)| address.to_string());
        ContentSource { host, address: address.unwrap_or_default() }
    };
    hosts.into_iter().map(source).collect()
}

/// Whether the target is excluded, or any of the `sources` of its content.
pub(crate) fn covers(exclusions: &Exclusions, target: &Target, sources: &[ContentSource]) -> bool {
    exclusions.covers(target) || sources.iter().any(|source| source.is_covered_by(exclusions))
}

/// Whether a report tells of a site that is excluded. `addresses` are those that answered.
pub(crate) fn covers_report(exclusions: &Exclusions, report: &Report, addresses: &[IpAddr]) -> bool {
    let is_in_range = addresses.iter().any(|address| exclusions.covers_address(*address));
    reveals_site(report) && (is_in_range || covers(exclusions, &report.target, &content_sources(report, &[])))
}

/// Whether the target is excluded, or does nothing but lead to a host that is.
pub(crate) fn has_opted_out(report: &Report, answered: bool) -> bool {
    (!answered || report.status == Status::Blocked && !report.is_publisher())
        && report.findings.iter().any(|finding| finding.code == FailureKind::OptedOut.as_str())
}

/// For a report that readers may see: an opt-out then reads just as any other address that we do not dial.
pub(crate) fn conceal_opt_outs(report: &mut Report) {
    let Some(rule) = rules::find(FailureKind::AddressRefused.as_str()) else { return };
    let is_refusal = |code: &str| code == rule.code || code == FailureKind::OptedOut.as_str();
    for finding in report.findings.iter_mut().filter(|finding| is_refusal(&finding.code)) {
        (finding.code, finding.message, finding.fix) = (rule.code.into(), rule.summary.into(), rule.fix.into());
    }
    let failures = report.requests.iter_mut().filter_map(|request| request.failure.as_mut());
    failures.filter(|code| is_refusal(code)).for_each(|code| *code = rule.code.into());
}

/// What stands in for a result that was purged.
pub(crate) fn purged_report(target: &Target) -> Report {
    let mut report = rules::not_examined(target, &Plan::default());
    report.status = Status::Blocked;
    for finding in &mut report.findings {
        finding.code = FailureKind::OptedOut.to_string();
    }
    conceal_opt_outs(&mut report);
    report
}

/// Whether a target is withheld after a scan. Only a scan learns that a domain lies in an excluded range, or has left it.
pub(crate) fn is_withheld_after_scan(was_withheld: bool, opted_out: bool, status: Status) -> bool {
    if was_withheld { !status.is_conclusive() } else { opted_out }
}

/// Whether a report tells anything about its site, beyond that we did not look.
pub(crate) fn reveals_site(report: &Report) -> bool {
    report.status != Status::Blocked || report.requests.iter().any(|request| request.status.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::opt_outs::exclusion::combine;

    #[test]
    fn a_result_is_covered_by_wherever_its_content_came_from() {
        let request = |url, to: &[&str], status| {
            let redirects = Vec::from_iter(to.iter().map(|to| serde_json::json!({"status": 302, "to": to})));
            serde_json::json!({"method": "GET", "url": url, "redirects": redirects, "status": status})
        };
        let report = serde_json::json!({
            "target": "alpha.test", "status": "valid", "findings": [], "skills": [], "indexes": [], "mcp": [], "links": [],
            "requests": [
                request("https://alpha.test/index.json", &["https://cdn.beta.test/index.json"], 200),
                request("https://gamma.test/robots.txt", &[], 200),
                request("https://gamma.test/SKILL.md", &[], 404),
            ],
        });
        let (report, addresses) = (serde_json::from_value(report).unwrap(), ["192.0.2.7".parse().unwrap()]);
        for (excluded, expected) in [
            ("alpha.test", true),
            ("beta.test", true),
            ("192.0.2.0/24", true),
            ("gamma.test", false),
            ("ta.test", false),
            ("192.0.3.0/24", false),
        ] {
            assert_eq!(
                covers_report(&combine([excluded.parse().unwrap()]), &report, &addresses),
                expected,
                "{excluded}"
            );
        }
    }

    #[test]
    fn a_scan_withholds_a_target_that_opted_out_until_it_answers_again() {
        for (was_withheld, opted_out, status, expected) in [
            (false, false, Status::Valid, false),
            (false, true, Status::Blocked, true),
            (true, true, Status::Blocked, true),
            (true, false, Status::Unreachable, true),
            (true, false, Status::Absent, false),
        ] {
            assert_eq!(is_withheld_after_scan(was_withheld, opted_out, status), expected, "{status}");
        }
    }

    #[test]
    fn a_name_that_leads_to_an_excluded_site_has_opted_out_too() {
        for (status, code, answer, expected) in [
            ("blocked", "opted-out", None, (true, false)),
            ("blocked", "opted-out", Some(302), (true, true)),
            ("unreachable", "timeout", None, (false, true)),
        ] {
            let report = serde_json::json!({
                "target": "alpha.test", "status": status, "skills": [], "indexes": [], "mcp": [], "links": [],
                "findings": [{"code": code, "severity": "unobserved", "source": "site", "message": "", "fix": ""}],
                "requests": [{"method": "GET", "url": "", "redirects": [], "status": answer}],
            });
            let report = serde_json::from_value(report).unwrap();
            assert_eq!((has_opted_out(&report, answer.is_some()), reveals_site(&report)), expected, "{code}");
        }
    }
}
