//! The list that is built into the binary.

use super::{Imported, ListOptions, ListSource, Result, import};
use crate::store::Store;

/// The name that it is stored under.
pub const SEEDS: &str = "seeds";

pub(super) const TEXT: &str = concat!(
    include_str!("../../../seeds/publishers.txt"),
    include_str!("../../../seeds/citestat-survey.txt"),
    include_str!("../../../seeds/platforms.txt"),
);

pub async fn import_seeds(store: &Store) -> Result<Imported> {
    import(
        store,
        SEEDS,
        ListSource::Bytes(TEXT.into()),
        &ListOptions { curated: Some(true), public: Some(true), ..ListOptions::default() },
    )
    .await
}
