//! SHA-256 digests, and fetched bodies with their digests.

use std::borrow::Cow;
use std::fmt;

use bytes::Bytes;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::Digest;

/// Written as `sha256:` and 64 lower-case hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(value_type = String, pattern = "^sha256:[0-9a-f]{64}$"))]
pub struct Sha256([u8; 32]);

impl Sha256 {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(sha2::Sha256::digest(bytes).into())
    }

    /// Reads only the specification's exact spelling.
    pub fn parse(text: &str) -> Option<Self> {
        let hex = text.strip_prefix("sha256:")?;
        Self::from_hex(hex).filter(|_| !hex.bytes().any(|digit| digit.is_ascii_uppercase()))
    }

    /// Reads a digest as people paste it: in either case, with or without `sha256:` and the quotes of JSON.
    pub fn parse_typed(text: &str) -> Option<Self> {
        let text = text.trim().trim_matches(['"', ',']).to_ascii_lowercase();
        Self::from_hex(text.strip_prefix("sha256:").unwrap_or(&text))
    }

    /// Reads 64 hex digits in either case.
    pub(crate) fn from_hex(hex: &str) -> Option<Self> {
        let digits: &[u8; 64] = hex.as_bytes().try_into().ok()?;
        let mut bytes = [0; 32];
        for (byte, pair) in bytes.iter_mut().zip(digits.chunks(2)) {
            *byte = (char::from(pair[0]).to_digit(16)? * 16 + char::from(pair[1]).to_digit(16)?) as u8;
        }
        Some(Self(bytes))
    }

    pub fn hex(&self) -> String {
        self.to_string().split_off("sha256:".len())
    }

    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl From<[u8; 32]> for Sha256 {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

impl fmt::Display for Sha256 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("sha256:")?;
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Sha256 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Sha256 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Sha256 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&Cow::<str>::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("not a digest"))
    }
}

/// Fetched bytes. It serialises as the digest alone, because bodies are stored apart, once each.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Body {
    pub sha256: Sha256,
    #[serde(skip)]
    pub bytes: Bytes,
}

impl Body {
    pub fn new(bytes: impl Into<Bytes>) -> Self {
        let bytes = bytes.into();
        Self { sha256: Sha256::of(&bytes), bytes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ABC: &str = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    #[test]
    fn a_digest_reads_back_as_it_was_written() {
        assert_eq!(Sha256::of("abc").to_string(), ABC);
        assert_eq!(Sha256::parse(ABC), Some(Sha256::of("abc")));
    }

    #[test]
    fn only_the_exact_spelling_is_a_digest() {
        let upper = format!("sha256:{}", ABC[7..].to_uppercase());
        let signed = format!("sha256:+a{}", &ABC[9..]);
        for text in [&ABC[7..], &ABC[..70], &upper, &signed, &format!("{ABC}\n"), ""] {
            assert_eq!(Sha256::parse(text), None, "{text}");
        }
    }
}
