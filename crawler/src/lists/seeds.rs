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
    let options = ListOptions { curated: Some(true), public: Some(true), keep_paths: true, ..ListOptions::default() };
    import(store, SEEDS, ListSource::Seeds, &options).await
}

/// Gives a stored list of seeds the members of this release, unless the operator has replaced or deleted it.
pub async fn update_seeds(store: &Store) -> Result<()> {
    if store.is_bundled(SEEDS).await? && import_seeds(store).await?.changed {
        tracing::info!(list = SEEDS, "updated the bundled list");
    }
    Ok(())
}
