//! The one TLS configuration that every connection shares.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use rustls::client::Resumption;
// aws-lc-rs does X25519 in half the time, which only a scan notices. Using it for the rest made a scan no quicker.
#[cfg(feature = "census")]
use rustls::crypto::aws_lc_rs::kx_group::X25519;
#[cfg(not(feature = "census"))]
use rustls::crypto::ring::kx_group::X25519;
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{CipherSuite, ClientConfig, RootCertStore};

use super::SetupError;

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, and we fetch only what is public")]
pub(super) fn provider() -> CryptoProvider {
    // The first group's key is made for every handshake, so the cheapest, which nearly every server takes, leads.
    let kx_groups = vec![X25519, ring::kx_group::SECP256R1, ring::kx_group::SECP384R1];
    let mut provider = CryptoProvider { kx_groups, ..ring::default_provider() };
    // Its key schedule uses SHA-256, which processors accelerate; the suite that leads by default uses SHA-384.
    provider.cipher_suites.sort_by_key(|suite| suite.suite() != CipherSuite::TLS13_AES_128_GCM_SHA256);
    provider
}

/// For libraries that make TLS clients of their own, which panic without a process-wide provider.
pub fn install_tls_provider() {
    // It fails only if one is installed already.
    let _ = provider().install_default();
}

/// Mozilla's roots, which Node has built in and a system may lack, and the system's own.
fn trusted_roots() -> RootCertStore {
    let mut roots = RootCertStore::from_iter(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    // The two sets are nearly the same, and every handshake looks through all the roots.
    let mut seen = HashSet::new();
    roots.roots.retain(|root| seen.insert(root.clone()));
    roots
}

pub(super) fn client_config(extra_root: Option<&Path>) -> Result<ClientConfig, SetupError> {
    let mut roots = trusted_roots();
    if let Some(path) = extra_root {
        add_roots(&mut roots, path)
            .map_err(|reason| SetupError::Certificate { path: path.to_owned(), reason: reason.to_string() })?;
    }
    let mut provider = provider();
    provider.signature_verification_algorithms.all = super::certificate_cache::chain_algorithms();
    let mut config = ClientConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .expect("the provider supports the default versions")
        .with_root_certificates(roots)
        .with_no_client_auth();
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    // A host is met once a week, so tickets would only cost memory.
    config.resumption = Resumption::disabled();
    Ok(config)
}

fn add_roots(roots: &mut RootCertStore, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let before = roots.len();
    for certificate in CertificateDer::pem_file_iter(path)? {
        roots.add(certificate?)?;
    }
    if roots.len() == before { Err("it holds no PEM certificate".into()) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_root_of_mozillas_is_trusted_and_listed_once() {
        let trusted = super::trusted_roots().roots;
        let times_listed = |root| trusted.iter().filter(|other| *other == root).count();
        assert!(webpki_roots::TLS_SERVER_ROOTS.iter().all(|root| times_listed(root) == 1));
    }
}
