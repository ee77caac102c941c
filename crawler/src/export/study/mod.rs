//! The whole study as one folder of Parquet tables. docs/dictionary.md has the columns.
//!
//! It is written on a thread of its own, in one pass over each scan, and holds one row group of each table at a time.

mod archive;
mod files;
mod pruned;
mod results;
mod tables;
mod walk;
mod withheld;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

pub use archive::study_archive;
pub use files::{STUDY_DICTIONARY, STUDY_QUERIES};

use super::error::{Result, encoding};
use crate::store::Store;

pub(super) fn headings() -> impl Iterator<Item = Vec<(&'static str, super::columns::Kind)>> {
    tables::StudyTable::ALL.iter().map(|table| table.headings())
}

/// Writes the files of every list's study, or of one's, into a folder that exists, and gives their names. The manifest is the last.
pub async fn write_study(
    store: &Store,
    list: Option<&str>,
    licence: Option<&str>,
    folder: PathBuf,
) -> Result<Vec<String>> {
    let (store, list, licence) = (store.clone(), list.map(str::to_owned), licence.map(str::to_owned));
    let work = move || {
        let mut open = HashMap::new();
        walk::write(&store, list.as_deref(), licence, &mut |name, bytes| match open.entry(name.to_owned()) {
            Entry::Occupied(file) => File::write_all(file.into_mut(), bytes),
            Entry::Vacant(place) => place.insert(File::create(folder.join(name))?).write_all(bytes),
        })
    };
    tokio::task::spawn_blocking(work).await.map_err(encoding)?
}
