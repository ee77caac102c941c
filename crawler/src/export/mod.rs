//! Whole scans as files, in constant memory. docs/dictionary.md has the columns.
//!
//! The same scan always gives the same bytes, until it is pruned or a site in it opts out.
//! The manifest's checksums and resumed downloads rely on that.

mod columns;
mod encoder;
mod error;
mod kinds;
mod manifest;
mod parquet;
mod spreadsheet;
mod study;

use std::sync::LazyLock;

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt, stream};
use skillcensus_verify::model::Sha256;
use skillcensus_verify::rules::RULESET;

use self::encoder::{Encoder, LazyResult};
use self::error::{Result, encoding};
use self::manifest::GENERATOR;
use crate::store::Store;
use crate::store::queue::ScanState;
use crate::store::read::Scan;

pub use self::error::ExportError;
pub use self::kinds::{ExportFormat as Format, ExportTable as Table};
pub use self::manifest::{Manifest, ManifestFile, ManifestList, manifest};
pub use self::spreadsheet::spreadsheet_safe;
pub use self::study::{STUDY_DICTIONARY, STUDY_QUERIES, study_archive, write_study};

/// A digest of what this build writes. Two builds with one version number may still differ in their columns.
static LAYOUT: LazyLock<Sha256> = LazyLock::new(|| {
    let headings = Table::ALL.iter().map(|&table| columns::headings(table)).chain(study::headings());
    let columns =
        Vec::from_iter(headings.map(|table| Vec::from_iter(table.into_iter().map(|(name, kind)| (name, kind as u8)))));
    Sha256::of(format!("{GENERATOR} {RULESET} {columns:?} {STUDY_DICTIONARY} {STUDY_QUERIES}"))
});

/// A pruned scan's files say so, since a reader could mistake them for the whole scan.
pub fn file_name_for(scan: &Scan, table: Table, format: Format) -> String {
    let pruned = if scan.pruned_at.is_some() { "-pruned" } else { "" };
    format!("scan-{}-{table}{pruned}.{format}", scan.id)
}

/// Text that stays the same for as long as the bytes of a complete scan's files do.
pub async fn scan_fingerprint(store: &Store, scan: i32) -> Result<String> {
    complete_scan(store, scan).await?;
    Ok(format!("{} {}", *LAYOUT, store.scan_fingerprint(scan).await?.1))
}

/// Text that stays the same for as long as the bytes of the study's files do.
pub async fn study_fingerprint(store: &Store, licence: Option<&str>) -> Result<String> {
    Ok(format!("{} {} {licence:?}", *LAYOUT, store.study_fingerprint().await?))
}

/// One table of a complete scan. In the text formats every piece ends with a whole row.
pub async fn stream(
    store: &Store,
    scan: i32,
    table: Table,
    format: Format,
) -> Result<impl Stream<Item = Result<Bytes>> + Send + use<>> {
    let scan = complete_scan(store, scan).await?;
    let pieces = encode(store.clone(), &scan, table, vec![Encoder::new(table, format)?]);
    Ok(pieces.try_filter_map(|mut pieces| async move {
        Ok(pieces.pop().map(|(bytes, _)| bytes).filter(|bytes| !bytes.is_empty()))
    }))
}

async fn complete_scan(store: &Store, scan: i32) -> Result<Scan> {
    let found = store.scan(scan).await?;
    if found.state == ScanState::Complete { Ok(found) } else { Err(ExportError::Incomplete(scan)) }
}

/// Reads the scan once. For each page of results, it gives each encoder's new bytes and its number of rows so far.
fn encode(
    store: Store,
    scan: &Scan,
    table: Table,
    encoders: Vec<Encoder>,
) -> impl Stream<Item = Result<Vec<(Bytes, u64)>>> + Send + use<> {
    let (scan, pruned_at) = (scan.id, scan.pruned_at);
    stream::try_unfold((store, encoders, Some(0)), move |(store, mut encoders, after)| async move {
        let Some(after) = after else { return Ok(None) };
        let page = store.export_page(scan, after, table == Table::Skills).await?;
        if page.is_empty() && complete_scan(&store, scan).await?.pruned_at != pruned_at {
            return Err(ExportError::PrunedMeanwhile(scan));
        }
        let work = move || {
            let next = page.last().map(|result| result.target_id);
            for result in page {
                let result = LazyResult::new(scan, result);
                encoders.iter_mut().try_for_each(|encoder| encoder.write(&result))?;
            }
            let pieces = encoders.iter_mut().map(|encoder| encoder.take(next.is_none())).collect::<Result<_>>()?;
            Ok(Some((pieces, (store, encoders, next))))
        };
        tokio::task::spawn_blocking(work).await.map_err(encoding)?
    })
}
