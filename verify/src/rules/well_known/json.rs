//! JSON values that stay as they were written, so that each knows its place in the index.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserializer;
use serde_json::value::RawValue;

/// A JSON value that has been checked for syntax and nothing else.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a>(pub(super) &'a RawValue);

pub(crate) type Object<'a> = BTreeMap<String, Json<'a>>;

impl<'a> Json<'a> {
    pub(super) fn source(self) -> &'a str {
        self.0.get()
    }

    /// Half a surrogate pair, which cutting a JavaScript string leaves, is valid JSON, so strings are read as bytes.
    pub(super) fn text(self) -> Option<String> {
        struct Lossy;
        impl serde::de::Visitor<'_> for Lossy {
            type Value = String;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
                Ok(String::from_utf8_lossy(bytes).into_owned())
            }
        }
        serde_json::Deserializer::from_str(self.source()).deserialize_bytes(Lossy).ok()
    }

    /// A string's text, or any other value as it is written.
    pub(super) fn shown(self) -> String {
        self.text().unwrap_or_else(|| self.source().to_owned())
    }

    pub(super) fn array(self) -> Option<Vec<Self>> {
        Some(serde_json::from_str::<Vec<_>>(self.source()).ok()?.into_iter().map(Self).collect())
    }

    /// Without its null members, which are as good as absent.
    pub(super) fn object(self) -> Option<Object<'a>> {
        let members = serde_json::from_str::<BTreeMap<_, &RawValue>>(self.source()).ok()?;
        Some(members.into_iter().filter(|(_, raw)| raw.get() != "null").map(|(key, raw)| (key, Self(raw))).collect())
    }

    /// Whether it is an object with this key, even if the value is null.
    pub(super) fn has(self, key: &str) -> bool {
        serde_json::from_str::<BTreeMap<String, &RawValue>>(self.source())
            .is_ok_and(|members| members.contains_key(key))
    }

    pub(super) fn kind(self) -> &'static str {
        match self.source().as_bytes()[0] {
            b'{' => "an object",
            b'[' => "an array",
            b'"' => "a string",
            b'n' => "null",
            b't' | b'f' => "a boolean",
            _ => "a number",
        }
    }
}
