//! Just enough of a DNS server: one A record a site.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use crate::{CANARY, CLOSED, Network, State};

const HEADER_BYTES: usize = 12;
const TYPE_A: [u8; 2] = [0, 1];
const SERVER_FAILURE: u8 = 2;
const NO_SUCH_NAME: u8 = 3;

pub(crate) async fn serve(socket: std::net::UdpSocket, state: Arc<State>) {
    socket.set_nonblocking(true).unwrap();
    let socket = tokio::net::UdpSocket::from_std(socket).unwrap();
    let mut query = [0; 1500];
    while let Ok((length, sender)) = socket.recv_from(&mut query).await {
        if !state.dns_is_down.load(Ordering::SeqCst)
            && let Some(answer) = answer(&query[..length], &state)
        {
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
    let (code, address) = match state.site(&labels.join(".")).map(|site| (site.network, site.address)) {
        None if labels.is_empty() => (0, None),
        None | Some((Network::NoSuchName, _)) => (NO_SUCH_NAME, None),
        Some((Network::ServerFailure, _)) => (SERVER_FAILURE, None),
        Some((Network::Refused, _)) => (0, Some(CLOSED)),
        Some((Network::Canary, _)) => (0, Some(CANARY)),
        Some((_, address)) => (0, address),
    };
    let address = address.filter(|_| query[at + 1..at + 3] == TYPE_A);
    let mut answer = vec![query[0], query[1], 0x81, 0x80 | code, 0, 1, 0, address.is_some().into(), 0, 0, 0, 0];
    answer.extend(question);
    if let Some(address) = address {
        // The question's name, A, IN, and no time to live: a test may change the site at any moment.
        answer.extend([0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4]);
        answer.extend(address.octets());
    }
    Some(answer)
}
