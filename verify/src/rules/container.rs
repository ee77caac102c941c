//! The two kinds of archive.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Container {
    TarGz,
    Zip,
}

impl Container {
    /// By the first bytes, which cannot be mislabelled.
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x1f, 0x8b, ..] => Some(Self::TarGz),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            _ => None,
        }
    }

    pub(crate) fn media_type(self) -> &'static str {
        match self {
            Self::TarGz => "application/gzip",
            Self::Zip => "application/zip",
        }
    }
}

/// Details that the specification allows and some clients do not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    pub(crate) has_links: bool,
}
