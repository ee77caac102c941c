//! Enums whose values are spelled the same way in JSON, SQL, URLs and flags.

/// A word that is not one of an enum's values.
#[derive(Debug, thiserror::Error)]
#[error("expected one of {}", known.join(", "))]
pub struct UnknownWord {
    #[doc(hidden)]
    pub known: &'static [&'static str],
}

/// Declares an enum with `ALL`, `as_str`, `Display`, `FromStr`, serde and an OpenAPI schema.
///
/// `$word` is a `tt`, because utoipa silently ignores a rename that reaches it as a `literal`.
#[doc(hidden)]
#[macro_export]
macro_rules! words {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($(#[$note:meta])* $variant:ident = $word:tt,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        $visibility enum $name {
            $($(#[$note])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            $visibility const ALL: &[Self] = &[$(Self::$variant),+];

            $visibility const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::model::UnknownWord;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|value| value.as_str().eq_ignore_ascii_case(text.trim()));
                found.copied().ok_or($crate::model::UnknownWord { known: &[$($word),+] })
            }
        }
    };
}
