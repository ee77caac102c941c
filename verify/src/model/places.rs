//! The places other than its root at which an organisation may publish.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Channel, Plan, Status, Target};

/// The label of an organisation's root.
pub const ROOT: &str = "root";
/// The label of a place that a link on the same registrable domain points at.
pub const LINKED: &str = "link";

/// A host or a path at which we look for an organisation's index.
#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    pub target: Target,
    /// The same for every organisation, such as `docs.` or `/docs`.
    pub label: String,
}

impl Guess {
    pub fn is_path(&self) -> bool {
        self.label.starts_with('/')
    }
}

/// Another place of the same organisation that has an index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OtherPlace {
    pub target: Target,
    pub status: Status,
}

impl Target {
    /// The place at which an index lies. A domain and its `www.` host are one place.
    pub fn of_index(url: &str) -> Option<Self> {
        Self::parse(url).ok().as_ref().map(Self::without_www)
    }

    pub fn without_www(&self) -> Self {
        let bare = self.as_str().strip_prefix("www.").filter(|_| self.root().host() != self.host());
        Self::from_stored(bare.unwrap_or(self.as_str()).to_owned())
    }

    /// Whether it is a registrable domain or its `www.` host, with no path.
    pub fn is_organisation(&self) -> bool {
        self.as_str() == self.authority() && self.root().www().is_some()
    }

    /// The two targets that stand for the organisation on whose domain it lies: the bare one, and then its `www.`.
    pub fn organisation(&self) -> Vec<Self> {
        let port = &self.authority()[self.host().len()..];
        let bare = Self::from_stored(format!("{}{port}", self.registrable_domain()));
        bare.www().map(|www| vec![bare, www]).unwrap_or_default()
    }
}

impl Plan {
    /// Where else to look for `member`'s index, hosts first. A guess never leaves the registrable domain.
    pub fn guesses(&self, member: &Target) -> Vec<Guess> {
        if !self.looks_further() || !member.is_organisation() {
            return Vec::new();
        }
        let root = member.root();
        let hosts = self.subdomains.iter().filter_map(|label| Some((root.with_subdomain(label)?, format!("{label}."))));
        let paths = self.paths.iter().map(|path| (Target::from_stored(format!("{member}{path}")), path.clone()));
        let is_own = |target: &Target| target != member && target.registrable_domain() == root.host();
        hosts.chain(paths).filter(|(target, _)| is_own(target)).map(|(target, label)| Guess { target, label }).collect()
    }

    /// The labels of the places, other than the root, whose indexes count for their organisation.
    pub fn place_labels(&self) -> BTreeSet<String> {
        self.guessed_labels().chain(self.looks_further().then(|| LINKED.to_owned())).collect()
    }

    pub fn guessed_labels(&self) -> impl Iterator<Item = String> {
        let hosts = self.subdomains.iter().map(|label| format!("{label}."));
        hosts.chain(self.paths.iter().cloned()).filter(|_| self.looks_further())
    }

    pub fn looks_further(&self) -> bool {
        self.channels.contains(&Channel::WellKnown) && self.subdomains.len() + self.paths.len() > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_organisation_gets_guesses_and_only_on_its_own_domain() {
        let plan =
            Plan { subdomains: vec!["docs".into(), "www".into()], paths: vec!["/docs".into()], ..Plan::default() };
        for (member, guesses) in [
            ("alpha.co.uk", "docs.alpha.co.uk www.alpha.co.uk alpha.co.uk/docs"),
            ("www.alpha.test:8443", "docs.alpha.test:8443 www.alpha.test:8443/docs"),
            ("shop.alpha.test", ""),
            ("alpha.test/blog", ""),
            ("github.io", ""),
            ("192.0.2.7", ""),
            ("mcp+https://alpha.test/", ""),
        ] {
            let found = plan.guesses(&member.parse().unwrap());
            assert_eq!(Vec::from_iter(found.iter().map(|guess| guess.target.as_str())).join(" "), guesses);
        }
    }
}
