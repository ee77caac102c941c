//! Works out who sent a request, so that rate limits can be counted for each sender.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;

/// The sender of a request: an IPv4 address, or an IPv6 /64 network, because one subscriber holds a whole /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Requester(IpAddr);

impl Requester {
    /// Each trusted proxy vouches only for the hop before it, so `X-Forwarded-For` is read from the right.
    pub(crate) fn behind(proxies: &[IpNet], peer: IpAddr, headers: &HeaderMap) -> Self {
        let lines = headers.get_all("x-forwarded-for").into_iter();
        let mut hops = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b',')).rev().map_while(parse_hop);
        let mut address = peer.to_canonical();
        while proxies.iter().any(|proxy| proxy.contains(&address))
            && let Some(hop) = hops.next()
        {
            address = hop.to_canonical();
        }
        Self(match address {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }

    /// Whether this is a proxy's own address, under which all its readers are counted as one. Either the proxy names no
    /// reader, or it is not trusted to.
    pub(crate) fn is_proxy(self, proxies: &[IpNet], has_public_url: bool, headers: &HeaderMap) -> bool {
        let is_trusted = proxies.iter().any(|proxy| proxy.contains(&self.0));
        // An IPv6 address has been cut to its /64, which leaves nothing of `::1`.
        let is_loopback = self.0 == Ipv4Addr::LOCALHOST || self.0.is_unspecified();
        let is_private = matches!(self.0, IpAddr::V4(address) if address.is_private());
        let is_forwarded = headers.contains_key("x-forwarded-for");
        match proxies {
            [] => is_loopback && has_public_url || (is_loopback || is_private) && is_forwarded,
            _ => is_trusted || is_loopback,
        }
    }
}

fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn requester(peer: &str, forwarded: &[&str]) -> String {
        let name = axum::http::HeaderName::from_static("x-forwarded-for");
        let headers = forwarded.iter().map(|line| (name.clone(), line.as_bytes().try_into().unwrap())).collect();
        Requester::behind(&["10.0.0.0/8".parse().unwrap()], peer.parse().unwrap(), &headers).0.to_string()
    }

    #[test]
    fn forwarded_addresses_are_believed_only_from_a_proxy() {
        assert_eq!(requester("192.0.2.1", &["198.51.100.7"]), "192.0.2.1");
        assert_eq!(requester("10.0.0.1", &["198.51.100.7"]), "198.51.100.7");
        assert_eq!(requester("::ffff:10.0.0.1", &["198.51.100.7:4711"]), "198.51.100.7");
        assert_eq!(requester("10.0.0.1", &[]), "10.0.0.1");
    }

    #[test]
    fn what_the_client_wrote_in_the_header_is_ignored() {
        assert_eq!(requester("10.0.0.1", &["203.0.113.9, 198.51.100.7, 10.0.0.2"]), "198.51.100.7");
        assert_eq!(requester("10.0.0.1", &["203.0.113.9", "198.51.100.7"]), "198.51.100.7");
        assert_eq!(requester("10.0.0.1", &["é, 198.51.100.7"]), "198.51.100.7");
        assert_eq!(requester("10.0.0.1", &["203.0.113.9, unknown"]), "10.0.0.1");
    }

    #[test]
    fn a_proxy_that_hides_its_readers_is_noticed() {
        for (trusted, has_public_url, peer, forwarded, is_proxy) in [
            (None, false, "127.0.0.1", None, false),
            (None, true, "::1", None, true),
            (None, false, "172.18.0.1", Some("198.51.100.7"), true),
            (None, true, "192.0.2.1", Some("198.51.100.7"), false),
            (Some("10.0.0.1/32"), false, "10.0.0.1", None, true),
            (Some("10.0.0.1/32"), true, "10.0.0.1", Some("10.9.9.9"), false),
        ] {
            let proxies = Vec::from_iter(trusted.map(|range| range.parse().unwrap()));
            let headers =
                HeaderMap::from_iter(forwarded.map(|it| ("x-forwarded-for".parse().unwrap(), it.parse().unwrap())));
            let requester = Requester::behind(&proxies, peer.parse().unwrap(), &headers);
            assert_eq!(requester.is_proxy(&proxies, has_public_url, &headers), is_proxy, "{peer} {forwarded:?}");
        }
    }

    #[test]
    fn one_ipv6_network_is_one_client() {
        assert_eq!(requester("2001:db8:0:1:aaaa::1", &[]), "2001:db8:0:1::");
    }
}
