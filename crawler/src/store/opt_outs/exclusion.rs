//! A domain or an address range, as an operator types it.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use ipnet::{IpNet, Ipv4Net};
use skillcensus_verify::model::{Target, TargetError};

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
}
