//! What an opt-out covers, and which targets are withheld from every page and export because of it.

use std::collections::BTreeSet;
use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use ipnet::{IpNet, Ipv4Net};
use skillcensus_verify::model::{FailureKind, Plan, Report, Request, Status, Target, TargetError};
use skillcensus_verify::rules;
use url::Url;

use crate::net::Exclusions;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exclusion {
    /// With everything below it.
    Domain(String),
    Range(IpNet),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ExclusionError {
    #[error("not a domain or an address range: {0}")]
    Target(TargetError),
    #[error("not an address range: the prefix length is wrong")]
    Prefix,
}

impl FromStr for Exclusion {
    type Err = ExclusionError;

    /// Takes a range, an address, or the host of anything that is a target. A leading `*.` changes nothing.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let address = |text: &str| text.trim_matches(['[', ']']).parse::<IpAddr>().ok();
        let range = match text.split_once('/') {
            Some((start, _)) if address(start).is_some() => {
                text.parse::<IpNet>().map_err(|_| ExclusionError::Prefix)?
            }
            _ if let Some(address) = address(text) => address.into(),
            _ => {
                let target = Target::parse(text.trim_start_matches(['*', '.'])).map_err(ExclusionError::Target)?;
                let Some(address) = address(target.host()) else { return Ok(Self::Domain(target.host().to_owned())) };
                address.into()
            }
        };
        // Addresses are compared in their IPv4 form wherever they have one.
        let unmapped = match (range, range.addr().to_canonical()) {
            (IpNet::V6(_), IpAddr::V4(start)) => {
                range.prefix_len().checked_sub(96).and_then(|bits| Ipv4Net::new(start, bits).ok())
            }
            _ => None,
        };
        Ok(Self::Range(unmapped.map_or(range, IpNet::V4).trunc()))
    }
}

impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Domain(domain) => f.pad(domain),
            Self::Range(range) => f.pad(&range.to_string()),
        }
    }
}

pub(crate) fn combine(exclusions: impl IntoIterator<Item = Exclusion>) -> Exclusions {
    let (mut domains, mut ranges) = (Vec::new(), Vec::new());
    for exclusion in exclusions {
        match exclusion {
            Exclusion::Domain(domain) => domains.push(domain),
            Exclusion::Range(range) => ranges.push(range),
        }
    }
    Exclusions::new(domains, ranges)
}

/// The hosts and addresses that a result's content came from or by way of, sorted.
pub(crate) fn content_sources(report: &Report, addresses: &[IpAddr]) -> Vec<String> {
    let is_content =
        |request: &&Request| matches!(request.status, Some(200..300)) && !request.url.ends_with("/robots.txt");
    let answered = report.requests.iter().filter(is_content);
    let urls = answered.flat_map(|request| request.redirects.iter().map(|hop| &hop.to).chain([&request.url]));
    let hosts = urls.filter_map(|url| Some(Url::parse(url).ok()?.host_str()?.trim_matches(['[', ']']).to_owned()));
    Vec::from_iter(BTreeSet::from_iter(hosts.chain(addresses.iter().map(IpAddr::to_string))))
}

/// Whether the target is excluded, or any of the `sources` of its content.
pub(crate) fn covers(exclusions: &Exclusions, target: &Target, sources: &[String]) -> bool {
    let is_covered = |source: &String| match source.parse() {
        Ok(address) => exclusions.covers_address(address),
        Err(_) => exclusions.covers_host(source),
    };
    exclusions.covers(target) || sources.iter().any(is_covered)
}

/// Whether a report tells of a site that is excluded. `addresses` are those that answered.
pub(crate) fn covers_report(exclusions: &Exclusions, report: &Report, addresses: &[IpAddr]) -> bool {
    reveals_site(report) && covers(exclusions, &report.target, &content_sources(report, addresses))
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
pub(crate) fn is_withheld_after_scan(was_withheld: bool, opted_out: bool, status: Status, is_excluded: bool) -> bool {
    // An excluded domain stays withheld even if it answered just before its worker heard of the exclusion.
    if was_withheld { is_excluded || !status.is_conclusive() } else { opted_out }
}

/// Whether a report tells anything about its site, beyond that we did not look.
pub(crate) fn reveals_site(report: &Report) -> bool {
    report.status != Status::Blocked || report.requests.iter().any(|request| request.status.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exclusions_are_read_as_people_send_them() {
        for (typed, stored) in [
            (" https://Alpha.test:8443/docs ", "alpha.test"),
            ("*.alpha.test", "alpha.test"),
            ("bücher.test.", "xn--bcher-kva.test"),
            ("192.0.2.77/24", "192.0.2.0/24"),
            ("https://192.0.2.7/", "192.0.2.7/32"),
            ("2001:db8::1", "2001:db8::1/128"),
            ("::ffff:192.0.2.0/120", "192.0.2.0/24"),
        ] {
            assert_eq!(typed.parse::<Exclusion>().unwrap().to_string(), stored, "{typed}");
        }
        assert_eq!("192.0.2.0/33".parse::<Exclusion>(), Err(ExclusionError::Prefix));
        assert_eq!("com".parse::<Exclusion>(), Err(ExclusionError::Target(TargetError::SingleLabel)));
    }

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
        for (was_withheld, opted_out, status, is_excluded, expected) in [
            (false, false, Status::Valid, false, false),
            (false, true, Status::Blocked, false, true),
            (true, true, Status::Blocked, false, true),
            (true, false, Status::Unreachable, false, true),
            (true, false, Status::Absent, false, false),
            (true, false, Status::Valid, true, true),
        ] {
            assert_eq!(is_withheld_after_scan(was_withheld, opted_out, status, is_excluded), expected, "{status}");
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
