//! Web Bot Auth: HTTP message signatures (RFC 9421) by which a site can check that a request comes from this census.
//!
//! It follows the form that Cloudflare documents, in which `Signature-Agent` is a quoted string.

use std::fmt;
use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ring::rand::SystemRandom;
use ring::signature::{Ed25519KeyPair, KeyPair};
use sha2::{Digest, Sha256};
use url::{Position, Url};

pub const DIRECTORY_PATH: &str = "/.well-known/http-message-signatures-directory";
pub const DIRECTORY_MEDIA_TYPE: &str = "application/http-message-signatures-directory+json";
/// Short, because whoever receives a signature can replay it to the same host until it expires.
const REQUEST_SECONDS: u64 = 60;
/// Longer than any cache may keep the directory.
const DIRECTORY_SECONDS: u64 = 3600;

/// An Ed25519 key. Nothing reads its private half back.
pub struct SigningKey {
    pair: Ed25519KeyPair,
    id: String,
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SigningKey").field(&self.id).finish()
    }
}

pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    ring::rand::generate(&SystemRandom::new()).expect("the system has a source of randomness").expose()
}

impl SigningKey {
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        let pair = Ed25519KeyPair::from_seed_unchecked(seed).expect("any 32 bytes are a seed");
        Self { id: URL_SAFE_NO_PAD.encode(Sha256::digest(public_jwk(&pair))), pair }
    }

    /// The thumbprint of its public half (RFC 7638), by which signatures name it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The signature of `message`, in base64.
    pub fn sign(&self, message: &str) -> String {
        STANDARD.encode(self.pair.sign(message.as_bytes()))
    }

    /// The headers that sign one request to `url`, on behalf of the census at `public_url`.
    pub fn request_headers(&self, url: &Url, public_url: &Url, now: SystemTime) -> [(&'static str, String); 3] {
        let agent = format!("\"{}\"", public_url.origin().ascii_serialization());
        let covered = [("\"@authority\"", authority(url)), ("\"signature-agent\"", &*agent)];
        let parameters = self.parameters("web-bot-auth", now, REQUEST_SECONDS, &STANDARD.encode(random_bytes::<64>()));
        let (input, signature) = self.sign_components("sig1", &covered, &parameters);
        [("signature-agent", agent), ("signature-input", input), ("signature", signature)]
    }

    fn parameters(&self, tag: &str, now: SystemTime, lifetime: u64, nonce: &str) -> String {
        let created = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let (id, expires) = (&self.id, created + lifetime);
        format!(r#"created={created};keyid="{id}";alg="ed25519";expires={expires};nonce="{nonce}";tag="{tag}""#)
    }

    /// One member each of `Signature-Input` and `Signature`, over the `covered` names and values.
    fn sign_components(&self, label: &str, covered: &[(&str, &str)], parameters: &str) -> (String, String) {
        let input = format!("({});{parameters}", Vec::from_iter(covered.iter().map(|(name, _)| *name)).join(" "));
        let lines = String::from_iter(covered.iter().map(|(name, value)| format!("{name}: {value}\n")));
        let signature = self.sign(&format!("{lines}\"@signature-params\": {input}"));
        (format!("{label}={input}"), format!("{label}=:{signature}:"))
    }
}

/// The public keys as a JSON Web Key Set.
pub fn directory_body(keys: &[SigningKey]) -> String {
    format!(r#"{{"keys":[{}]}}"#, Vec::from_iter(keys.iter().map(|key| public_jwk(&key.pair))).join(","))
}

/// The headers in which each key vouches for the directory. They cover the authority of `public_url`, and never the
/// one that a request names: otherwise anyone could have us vouch for a copy of the directory on their own host.
pub fn directory_headers(keys: &[SigningKey], public_url: &Url, now: SystemTime) -> [(&'static str, String); 2] {
    let sign = |(key, number): (&SigningKey, u32)| {
        let nonce = STANDARD.encode(random_bytes::<64>());
        let parameters = key.parameters("http-message-signatures-directory", now, DIRECTORY_SECONDS, &nonce);
        key.sign_components(&format!("sig{number}"), &[("\"@authority\";req", authority(public_url))], &parameters)
    };
    let (inputs, signatures): (Vec<_>, Vec<_>) = keys.iter().zip(1..).map(sign).unzip();
    [("signature-input", inputs.join(", ")), ("signature", signatures.join(", "))]
}

/// The members are those that a thumbprint covers, in its order.
fn public_jwk(pair: &Ed25519KeyPair) -> String {
    format!(r#"{{"crv":"Ed25519","kty":"OKP","x":"{}"}}"#, URL_SAFE_NO_PAD.encode(pair.public_key()))
}

/// The host, and the port unless it is the scheme's default.
fn authority(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// The test key of RFC 9421, appendix B.1.4.
    fn published_key() -> SigningKey {
        let seed = URL_SAFE_NO_PAD.decode("n4Ni-HpISpVObnQMW0wOhCKROaIKqKtW_2ZYb2p9KcU").unwrap();
        SigningKey::from_seed(&seed.try_into().unwrap())
    }

    /// The values are those of web_bot_auth_architecture_v1.json in Cloudflare's repository web-bot-auth.
    #[test]
    fn the_published_vectors_are_reproduced() {
        let (key, created) = (published_key(), UNIX_EPOCH + Duration::from_secs(1_735_689_600));
        assert_eq!(key.id(), "poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U");
        let covered = [("\"@authority\"", "example.com"), ("\"signature-agent\"", "signature-agent.test")];
        for (count, nonce, expected) in [
            (
                1,
                "gubxywVx7hzbYKatLgzuKDllDAIXAkz41PydU7aOY7vT+Mb3GJNxW0qD4zJ+IOQ1NVtg+BNbTCRUMt1Ojr5BgA==",
                "sig1=:uz2SAv+VIemw+Oo890bhYh6Xf5qZdLUgv6/PbiQfCFXcX/vt1A8Pf7OcgL2yUDUYXFtffNpkEr5W6dldqFrkDg==:",
            ),
            (
                2,
                "ZO3/XMEZjrvSnLtAP9M7jK0WGQf3J+pbmQRUpKDhF9/jsNCWqUh2sq+TH4WTX3/GpNoSZUa8eNWMKqxWp2/c2g==",
                "sig2=:bcWij+p0SZDQ0hF7Bk8scjEVRMJZlk1EzEHEHUzT58VbPWRrdIRYJgYerlC4fZ01v/hlsbnLvLDrrA5fBeb1CA==:",
            ),
        ] {
            let parameters = key.parameters("web-bot-auth", created, 3600, nonce);
            assert_eq!(key.sign_components(&format!("sig{count}"), &covered[..count], &parameters).1, expected);
        }
    }

    #[test]
    fn an_authority_has_a_port_only_if_that_is_not_the_default() {
        for (url, expected) in
            [("https://A.test:443/x", "a.test"), ("https://a.test:8443", "a.test:8443"), ("http://[::1]:80", "[::1]")]
        {
            assert_eq!(authority(&url.parse().unwrap()), expected);
        }
    }

    #[test]
    fn the_agent_is_the_public_origin_and_no_nonce_comes_twice() {
        let (url, public_url) = ("https://a.test".parse().unwrap(), "https://census.test/skills/".parse().unwrap());
        let [first, second] = [(); 2].map(|()| published_key().request_headers(&url, &public_url, UNIX_EPOCH));
        assert_eq!(first[0], ("signature-agent", "\"https://census.test\"".to_owned()));
        assert_ne!(first[1], second[1]);
    }
}
