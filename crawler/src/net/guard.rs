//! Which addresses and ports may be dialled.

use std::net::IpAddr;
use std::sync::LazyLock;

use ipnet::IpNet;

/// From IANA's registries of special-purpose addresses: whatever is not globally reachable, and the IPv6 ranges
/// that tunnel to an IPv4 address, which may be a private one.
static SPECIAL: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let ranges = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 \
        192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 \
        2001::/23 2001:db8::/32 2002::/16 3fff::/20";
    // Azure serves its machines' private configuration from this public address.
    ranges.split(' ').chain(["168.63.129.16/32"]).map(|range| range.parse().expect("a valid range")).collect()
});

pub(super) fn permits_address(address: IpAddr, allowed: &[IpNet]) -> bool {
    let address = address.to_canonical();
    allowed.iter().any(|range| range.contains(&address)) || is_public(address)
}

fn is_public(address: IpAddr) -> bool {
    let is_global_unicast = match address {
        IpAddr::V4(_) => true,
        IpAddr::V6(address) => address.segments()[0] >> 13 == 0b001,
    };
    is_global_unicast && !SPECIAL.iter().any(|range| range.contains(&address))
}

/// The other system ports belong to protocols, such as mail, that a crafted URL could be made to speak.
pub(super) fn permits_port(port: u16) -> bool {
    matches!(port, 80 | 443 | 1024..)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn permits(address: &str, allowed: &[IpNet]) -> bool {
        permits_address(address.parse().unwrap(), allowed)
    }

    #[test]
    fn special_addresses_are_refused_in_every_spelling() {
        let special = "0.0.0.0 10.1.2.3 100.127.255.255 127.0.0.1 169.254.169.254 172.31.0.1 192.168.0.1 198.19.0.1 \
            224.0.0.1 255.255.255.255 168.63.129.16 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: \
            2001::1 2001:db8::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1";
        for address in special.split(' ') {
            assert!(!permits(address, &[]), "{address}");
        }
    }

    #[test]
    fn their_public_neighbours_are_not() {
        for address in ["9.255.255.255", "100.128.0.0", "172.32.0.1", "223.255.255.1", "::ffff:11.0.0.1", "2600::1"] {
            assert!(permits(address, &[]), "{address}");
        }
    }

    #[test]
    fn an_allowed_range_opens_only_itself() {
        let allowed = ["127.77.0.0/16".parse().unwrap()];
        assert!(permits("127.77.3.4", &allowed) && permits("::ffff:127.77.3.4", &allowed));
        assert!(!permits("127.78.0.1", &allowed) && !permits("::1", &allowed));
    }

    #[test]
    fn only_web_ports_and_high_ports_are_dialled() {
        assert_eq!([0, 25, 80, 443, 1023, 8443].map(permits_port), [false, false, true, true, false, true]);
    }
}
