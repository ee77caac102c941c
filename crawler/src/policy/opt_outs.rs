//! What an opt-out covers, and which targets are withheld from every page and export because of it.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use ipnet::{IpNet, Ipv4Net};

use crate::model::FailureKind;
use crate::model::{Report, Status, Target, TargetError};
use crate::net::Exclusions;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exclusion {
    /// With everything below it.
    Domain(String),
    Range(IpNet),
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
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

/// The ids of the targets that become `withheld`, or stop being so, now that `edited` was added or lifted.
pub(crate) fn targets_to_mark(
    candidates: impl IntoIterator<Item = (i32, Target)>,
    edited: &Exclusion,
    in_force: &Exclusions,
    withheld: bool,
) -> Vec<i32> {
    let edited = combine([edited.clone()]);
    let is_marked = |target: &Target| edited.covers(target) && in_force.covers(target) == withheld;
    candidates.into_iter().filter(|(_, target)| is_marked(target)).map(|(id, _)| id).collect()
}

/// Whether the target itself is excluded, rather than some host that it led to.
pub(crate) fn has_opted_out(report: &Report, answered: bool) -> bool {
    !answered && report.findings.iter().any(|finding| finding.code == FailureKind::OptedOut.as_str())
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
    fn lifting_an_exclusion_shows_only_what_no_other_covers() {
        for (in_force, withheld, expected) in
            [("alpha.test", true, &[0, 1][..]), ("docs.alpha.test", false, &[0]), ("beta.test", false, &[0, 1])]
        {
            let targets =
                (0..).zip(["alpha.test", "docs.alpha.test", "notalpha.test"].map(|name| name.parse().unwrap()));
            let in_force = combine([in_force.parse().unwrap()]);
            assert_eq!(targets_to_mark(targets, &"alpha.test".parse().unwrap(), &in_force, withheld), expected);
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
    fn only_a_site_that_was_never_asked_counts_as_opted_out_and_unrevealed() {
        for (status, code, answer, expected) in [
            ("blocked", "opted-out", None, (true, false)),
            ("blocked", "opted-out", Some(302), (false, true)),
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
