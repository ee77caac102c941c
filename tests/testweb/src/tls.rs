//! A throwaway certificate authority, which issues each site's certificate when it is first asked for.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rcgen::{
    BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair, PKCS_ECDSA_P256_SHA256, date_time_ymd,
};
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use rustls::server::{Acceptor, ClientHello, ResolvesServerCert};
use rustls::sign::{CertifiedKey, SigningKey};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::{Network, State};

struct Authority {
    /// As on the web, sites' certificates come from an intermediate authority, and not from the root.
    issuer: Issuer<'static, KeyPair>,
    intermediate: CertificateDer<'static>,
    /// One key serves every site, because making one costs more than a handshake.
    key: KeyPair,
    signer: Arc<dyn SigningKey>,
    issued: Mutex<HashMap<(String, bool), Arc<CertifiedKey>>>,
    state: Arc<State>,
}

/// The authority's certificate as PEM, and an acceptor for every site.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, which loopback does not need")]
pub(crate) fn acceptor(state: Arc<State>) -> (String, tokio_rustls::TlsAcceptor) {
    // The default is P-384, which few sites use and which costs several times as much.
    let new_key = || KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256).unwrap();
    let [(root, root_key), (middle, middle_key)] = ["Test web root", "Test web authority"].map(|name| {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, name);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        (params, new_key())
    });
    let pem = root.self_signed(&root_key).unwrap().pem();
    let intermediate = middle.signed_by(&middle_key, &Issuer::new(root, root_key)).unwrap().into();
    let (issuer, key) = (Issuer::new(middle, middle_key), new_key());
    let signer = ring::sign::any_supported_type(&PrivatePkcs8KeyDer::from(key.serialize_der()).into()).unwrap();
    let authority = Authority { issuer, intermediate, key, signer, issued: Mutex::default(), state };
    // As common servers order them. The provider's own order would ask each client to start again with P-384.
    let kx_groups = vec![ring::kx_group::X25519, ring::kx_group::SECP256R1];
    let provider = CryptoProvider { kx_groups, ..ring::default_provider() };
    let config = rustls::ServerConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(authority));
    (pem, Arc::new(config).into())
}

/// Sends alert 40, or only the start of a ServerHello if the client offers what this site needs.
pub(crate) async fn refuse_handshake(mut socket: TcpStream, network: Network) -> std::io::Result<()> {
    let (mut acceptor, mut greeting) = (Acceptor::default(), [0; 4096]);
    let length = socket.read(&mut greeting).await?;
    acceptor.read_tls(&mut &greeting[..length])?;
    let cbc = rustls::CipherSuite::TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA;
    let offers_cbc =
        acceptor.accept().ok().flatten().is_some_and(|it| it.client_hello().cipher_suites().contains(&cbc));
    let goes_on = offers_cbc && network == Network::OnlyCbcCiphers;
    socket.write_all(if goes_on { &[22, 3, 3, 0, 42, 2, 0, 0, 38, 3, 3] } else { &[21, 3, 3, 0, 2, 2, 40] }).await
}

impl Authority {
    fn issue(&self, name: &str, is_expired: bool) -> Arc<CertifiedKey> {
        let mut params = CertificateParams::new([name.to_owned()]).unwrap();
        if is_expired {
            params.not_after = date_time_ymd(2001, 1, 1);
        }
        let certificate = params.signed_by(&self.key, &self.issuer).unwrap();
        Arc::new(CertifiedKey::new(vec![certificate.into(), self.intermediate.clone()], self.signer.clone()))
    }
}

impl ResolvesServerCert for Authority {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let site = self.state.site(hello.server_name()?)?;
        let name = if site.network == Network::WrongCertificate { "someone-else.test" } else { &site.host };
        let is_expired = site.network == Network::ExpiredCertificate;
        if self.state.generator.get().is_some() {
            return Some(self.issue(name, is_expired));
        }
        let mut issued = self.issued.lock().unwrap();
        Some(issued.entry((name.to_owned(), is_expired)).or_insert_with(|| self.issue(name, is_expired)).clone())
    }
}

impl std::fmt::Debug for Authority {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Authority")
    }
}
