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

    pub(crate) fn is_empty(&self) -> bool {
        self.domains.is_empty() && self.ranges.is_empty()
    }

    pub(crate) fn covers(&self, target: &Target) -> bool {
        self.covers_host(target.host())
    }

    /// Going by how it is written: which range a name lies in, only DNS can tell.
    pub(crate) fn covers_host(&self, host: &str) -> bool {
        if self.is_empty() {
            return false;
        }
        let host = host.trim_matches(['[', ']']).trim_end_matches('.');
        if let Ok(address) = host.parse() {
            return self.covers_address(address);
        }
        // A registrable domain and its `www.` host are one site.
        let is_twin_excluded =
            || self.domains.contains(&format!("www.{host}")) && Target::from_stored(host.to_owned()).www().is_some();
        successors(Some(host), |name| Some(name.split_once('.')?.1)).any(|name| self.domains.contains(name))
            || is_twin_excluded()
    }

    pub(crate) fn covers_peer(&self, host: &str, address: IpAddr) -> bool {
        self.covers_host(host) || self.covers_address(address)
    }

    pub(crate) fn covers_address(&self, address: IpAddr) -> bool {
        self.ranges.iter().any(|range| range.contains(&address.to_canonical()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_www_host_covers_its_bare_domain_but_no_other_host_or_owner() {
        let exclusions = Exclusions::new(["www.alpha.test", "www.github.io"].map(String::from), []);
        for (host, covered) in [("alpha.test", true), ("shop.alpha.test", false), ("github.io", false)] {
            assert_eq!(exclusions.covers_host(host), covered, "{host}");
        }
    }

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
