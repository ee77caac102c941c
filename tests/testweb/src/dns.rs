//! Just enough of a DNS server.

use std::net::Ipv6Addr;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use crate::{CANARY, CLOSED, Network, State};

const HEADER_BYTES: usize = 12;
const TYPE_A: [u8; 2] = [0, 1];
const TYPE_AAAA: [u8; 2] = [0, 28];
const TYPE_CNAME: u8 = 5;
const SERVER_FAILURE: u8 = 2;
const NO_SUCH_NAME: u8 = 3;

/// How the resolver behaves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Resolver {
    #[default]
    Well,
    Down,
    /// It has lost its uplink, and knows only the names that it has answered for before.
    CacheOnly,
    DeniesEveryName,
    /// It ignores any question that is not for an address.
    AddressesOnly,
}

pub(crate) async fn serve(socket: std::net::UdpSocket, state: Arc<State>) {
    socket.set_nonblocking(true).unwrap();
    let socket = tokio::net::UdpSocket::from_std(socket).unwrap();
    let mut query = [0; 1500];
    while let Ok((length, sender)) = socket.recv_from(&mut query).await {
        if let Some(answer) = answer(&query[..length], &state) {
            let _ = socket.send_to(&answer, sender).await;
        }
    }
}

fn answer(query: &[u8], state: &State) -> Option<Vec<u8>> {
    let mut labels = Vec::new();
    let mut at = HEADER_BYTES;
    while let length @ 1.. = usize::from(*query.get(at)?) {
        labels.push(String::from_utf8_lossy(query.get(at + 1..at + 1 + length)?).to_lowercase());
        at += 1 + length;
    }
    let question = query.get(HEADER_BYTES..at + 5)?;
    let (name, kind) = (labels.join("."), &query[at + 1..at + 3]);
    state.query_count.fetch_add(1, Ordering::SeqCst);
    let found = state.site(&name);
    let site = found.as_ref().map(|site| (site.network, site.address));
    if state.generator.get().is_none() {
        state.queries.lock().unwrap().push(name.clone());
    }
    let resolver = *state.resolver.lock().unwrap();
    let (code, address) = match (resolver, site) {
        (Resolver::Down, _) | (_, Some((Network::SilentNameServer, _))) => return None,
        (Resolver::AddressesOnly, _) if kind != TYPE_A && kind != TYPE_AAAA => return None,
        (Resolver::CacheOnly, _) if !state.resolved.lock().unwrap().contains(&name) => (SERVER_FAILURE, None),
        (Resolver::DeniesEveryName, _) | (_, None | Some((Network::NoSuchName, _))) => (NO_SUCH_NAME, None),
        (_, Some((Network::ServerFailure, _))) => (SERVER_FAILURE, None),
        (_, Some((Network::OnlyIpv6Works, _))) if kind == TYPE_AAAA => (0, Some(Ipv6Addr::LOCALHOST.octets().to_vec())),
        _ if kind != TYPE_A => (0, None),
        (_, Some((Network::Refused | Network::OnlyIpv6Works, _))) => (0, Some(CLOSED.octets().to_vec())),
        (_, Some((Network::Canary, _))) => (0, Some(CANARY.octets().to_vec())),
        (_, Some((_, address))) => (0, address.map(|address| address.octets().to_vec())),
    };
    if resolver == Resolver::Well && state.generator.get().is_none() {
        state.resolved.lock().unwrap().insert(name);
    }
    let others = found.iter().filter(|_| address.is_some() && kind == TYPE_A).flat_map(|site| &site.other_addresses);
    let addresses = Vec::from_iter(address.iter().cloned().chain(others.map(|other| other.octets().to_vec())));
    let cname = found.as_ref().and_then(|site| site.cname.as_ref()).filter(|_| !addresses.is_empty());
    let records = addresses.len() as u8 + u8::from(cname.is_some());
    let mut answer = vec![query[0], query[1], 0x81, 0x80 | code, 0, 1, 0, records, 0, 0, 0, 0];
    answer.extend(question);
    let mut owner = HEADER_BYTES as u8;
    if let Some(cname) = cname {
        answer.extend([0xc0, owner, 0, TYPE_CNAME, 0, 1, 0, 0, 0, 0, 0, cname.len() as u8 + 2]);
        owner = answer.len() as u8;
        answer.extend(
            cname.split('.').chain([""]).flat_map(|label| [label.len() as u8].into_iter().chain(label.bytes())),
        );
    }
    for address in addresses {
        // The owner's name, the question's type, IN, and no time to live: a test may change the site at any moment.
        answer.extend([0xc0, owner, kind[0], kind[1], 0, 1, 0, 0, 0, 0, 0, address.len() as u8]);
        answer.extend(address);
    }
    Some(answer)
}
