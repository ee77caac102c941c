//! Why an export fails.

use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Store(#[from] StoreError),
    /// An incomplete scan is refused, because a reader could mistake its file for the whole scan.
    #[error("scan {0} is not complete, so it cannot be exported")]
    Incomplete(i32),
    #[error("scan {0} was pruned while it was being exported; export it again")]
    PrunedMeanwhile(i32),
    #[error("there is no complete scan to export; `skillcensus scans` shows those that are stored")]
    NoCompleteScan,
    #[error("the export could not be written: {0}")]
    Encoding(String),
}

pub(super) type Result<T> = std::result::Result<T, ExportError>;

pub(super) fn encoding(error: impl std::fmt::Display) -> ExportError {
    ExportError::Encoding(error.to_string())
}
