//! Domain lists: from the files that people bring to targets in the store. docs/lists.md has the rules.

mod cells;
mod import;
mod layout;
mod provenance;
mod reader;
mod records;
mod registry;
mod sample;
mod seeds;
mod source;
#[cfg(test)]
mod tests;
mod unpack;

use std::io;

pub use import::{Imported, check_name, import, refresh};
pub use provenance::Provenance;
pub use reader::{ImportCounts, ListMember, ListReader, ListRow, RejectedRow};
pub use seeds::{SEEDS, import_seeds, update_seeds};
use serde::{Deserialize, Serialize};
pub use source::ListSource;

use crate::store::StoreError;

/// How to read a list. If the list came from a URL, these options are stored with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListOptions {
    /// Someone chose the members, so the list is not a sample and gets no rates. `None` leaves the list as it is.
    #[serde(skip)]
    pub curated: Option<bool>,
    /// Anyone may see it. `None` leaves the list as it is, and makes a new one public only if it comes from a URL.
    #[serde(skip)]
    pub public: Option<bool>,
    pub keep_paths: bool,
    /// Keeps only the ranks up to this one. In a list with no ranks, it keeps the first this many targets.
    pub top: Option<u32>,
    /// The column of targets: its heading, or its number from 1.
    pub column: Option<String>,
    /// The column of ranks, named in the same way, or `none` to ignore ranks.
    pub rank_column: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ListError {
    #[error("it cannot be read: {0}")]
    Read(io::Error),
    #[error("{0}")]
    Download(String),
    /// The message names the cause and the remedy.
    #[error("{0}")]
    Unusable(String),
    #[error("a list's name is 1 to 64 letters, digits, spaces, dots, hyphens or underscores")]
    Name,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<io::Error> for ListError {
    fn from(error: io::Error) -> Self {
        Self::Read(error)
    }
}

type Result<T> = std::result::Result<T, ListError>;

fn unusable<T>(message: impl Into<String>) -> Result<T> {
    Err(ListError::Unusable(message.into()))
}
