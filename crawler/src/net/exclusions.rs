//! Who has opted out.

use std::collections::HashSet;
use std::iter::successors;
use std::net::IpAddr;

use ipnet::IpNet;
use skillcensus_verify::model::Target;

/// Domains (with everything below them) and address ranges that must not be contacted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Exclusions {
    domains: HashSet<String>,
    ranges: Vec<IpNet>,
}

impl Exclusions {
    /// Domains are in lower case and IDNA form.
    pub(crate) fn new(domains: impl IntoIterator<Item = String>, ranges: impl IntoIterator<Item = IpNet>) -> Self {
        Self { domains: domains.into_iter().collect(), ranges: ranges.into_iter().collect() }
    }

    /// Going by its name alone: which range a domain lies in, only DNS can tell.
    pub(crate) fn covers(&self, target: &Target) -> bool {
        match target.host().trim_matches(['[', ']']).parse() {
            Ok(address) => self.covers_address(address),
            Err(_) => self.covers_host(target.host()),
        }
    }

    pub(crate) fn covers_host(&self, host: &str) -> bool {
        !self.domains.is_empty()
            && successors(Some(host.trim_end_matches('.')), |name| Some(name.split_once('.')?.1))
                .any(|name| self.domains.contains(name))
    }

    pub(crate) fn covers_address(&self, address: IpAddr) -> bool {
        self.ranges.iter().any(|range| range.contains(&address.to_canonical()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_covers_its_subdomains_and_no_lookalike() {
        let exclusions = Exclusions::new(["alpha.test".to_owned()], []);
        for (host, covered) in
            [("alpha.test", true), ("a.b.alpha.test.", true), ("notalpha.test", false), ("alpha.test.example", false)]
        {
            assert_eq!(exclusions.covers_host(host), covered, "{host}");
        }
    }
}
