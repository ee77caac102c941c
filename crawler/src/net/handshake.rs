//! Finds out why a server refused our TLS handshake with alert 40.
//!
//! That alert has two common causes. A CDN sends it for a name that it has no certificate for, and then no client
//! gets through. An old server sends it when it shares no cipher with us, though it does with Node. So we send one
//! more greeting, which offers what Node offers, and hang up as soon as the server has replied.

use std::io;
use std::net::SocketAddr;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const HANDSHAKE_RECORD: u8 = 22;
const CLIENT_HELLO: u8 = 1;
const SERVER_HELLO: u8 = 2;
const TLS_1_2: u16 = 0x0303;
const TLS_1_3: u16 = 0x0304;
const X25519: u16 = 29;

/// IANA's numbers: TLS 1.3; ECDHE with GCM and ChaCha20, and with CBC; DHE; RSA key exchange.
const CIPHER_SUITES: [&[u16]; 5] = [
    &[0x1301, 0x1302, 0x1303],
    &[0xc02b, 0xc02c, 0xc02f, 0xc030, 0xcca8, 0xcca9],
    &[0xc009, 0xc00a, 0xc013, 0xc014, 0xc023, 0xc024, 0xc027, 0xc028],
    &[0x0033, 0x0039, 0x0067, 0x006b, 0x009e, 0x009f, 0xccaa],
    &[0x002f, 0x0035, 0x003c, 0x003d, 0x009c, 0x009d],
];
/// X25519, P-256, P-384, P-521, X448, and two finite-field groups.
const GROUPS: [u16; 7] = [X25519, 23, 24, 25, 30, 256, 257];
/// ECDSA, EdDSA, RSA-PSS and RSA.
const SIGNATURE_SCHEMES: [u16; 14] =
    [0x0403, 0x0503, 0x0603, 0x0807, 0x0808, 0x0804, 0x0805, 0x0806, 0x0809, 0x080a, 0x080b, 0x0401, 0x0501, 0x0601];

/// Whether the server goes on with a client that offers more than we can speak. `name` is `None` for an IP address.
pub(super) async fn accepts_wider_offer(sockets: &[SocketAddr], name: Option<&str>) -> io::Result<bool> {
    let mut stream = TcpStream::connect(sockets).await?;
    stream.write_all(&client_hello(name)).await?;
    // An alert is shorter than this, so its first byte must be enough.
    let mut start = [0; 11];
    stream.read_exact(&mut start[..1]).await?;
    if start[0] != HANDSHAKE_RECORD {
        return Ok(false);
    }
    stream.read_exact(&mut start[1..]).await?;
    Ok(start[5] == SERVER_HELLO && u16::from_be_bytes([start[9], start[10]]) >= TLS_1_2)
}

/// As RFC 8446 lays it out in section 4.1.2.
fn client_hello(name: Option<&str>) -> Vec<u8> {
    let numbers = |list: &[u16]| Vec::from_iter(list.iter().flat_map(|number| number.to_be_bytes()));
    let random = crate::signing::random_bytes::<32>();
    let server_name = name.map(|name| [vec![0], with_length(2, name.trim_end_matches('.').as_bytes())].concat());
    let key_share = [numbers(&[X25519]), with_length(2, &random)].concat();
    let extensions = server_name.map(|name| (0, with_length(2, &name))).into_iter().chain([
        (10, with_length(2, &numbers(&GROUPS))),
        // Uncompressed points.
        (11, with_length(1, &[0])),
        (13, with_length(2, &numbers(&SIGNATURE_SCHEMES))),
        // The extended master secret.
        (23, Vec::new()),
        (43, with_length(1, &numbers(&[TLS_1_3, TLS_1_2]))),
        (51, with_length(2, &key_share)),
        // Secure renegotiation.
        (0xff01, with_length(1, &[])),
    ]);
    let extensions = Vec::from_iter(extensions.flat_map(|(id, data)| [numbers(&[id]), with_length(2, &data)].concat()));
    let (no_session, no_compression) = (with_length(1, &[]), with_length(1, &[0]));
    let suites = with_length(2, &numbers(&CIPHER_SUITES.concat()));
    let hello = [numbers(&[TLS_1_2]), random.into(), no_session, suites, no_compression, with_length(2, &extensions)];
    let message = [vec![CLIENT_HELLO], with_length(3, &hello.concat())].concat();
    [vec![HANDSHAKE_RECORD, 3, 1], with_length(2, &message)].concat()
}

/// `data`, after its length in `width` bytes.
fn with_length(width: usize, data: &[u8]) -> Vec<u8> {
    [&(data.len() as u32).to_be_bytes()[4 - width..], data].concat()
}

#[cfg(test)]
mod tests {
    use rustls::CipherSuite;
    use rustls::server::Acceptor;

    use super::*;

    #[test]
    fn a_tls_server_can_read_the_greeting() {
        for (name, expected) in [(Some("alpha.test."), Some("alpha.test")), (None, None)] {
            let mut acceptor = Acceptor::default();
            acceptor.read_tls(&mut &client_hello(name)[..]).unwrap();
            let accepted = acceptor.accept().ok().flatten().unwrap();
            let hello = accepted.client_hello();
            assert_eq!(hello.server_name(), expected);
            assert!(hello.cipher_suites().contains(&CipherSuite::TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA));
        }
    }
}
