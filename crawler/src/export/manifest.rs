//! What a scan's files are, and how to tell that a copy is whole.

use std::pin::pin;

use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use serde::{Deserialize, Serialize};
use sha2::Digest;
use skillcensus_verify::model::{Plan, Sha256};
use tokio::sync::Mutex;
use utoipa::ToSchema;

use super::encoder::Encoder;
use super::error::{Result, encoding};
use super::kinds::{ExportFormat, ExportTable};
use super::{complete_scan, encode, file_name_for};
use crate::lists::Provenance;
use crate::statistics::Totals;
use crate::store::read::Scan;
use crate::store::{Store, StoreError};

pub(super) const GENERATOR: &str = concat!("skillcensus ", env!("CARGO_PKG_VERSION"));
pub(super) const RIGHTS: &str =
    "Skills' names, descriptions and other quoted text remain their publishers', whatever the licence.";

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Manifest {
    pub scan: i32,
    /// The program that writes these files. Another version may write other bytes.
    pub generator: String,
    /// True for a demonstration's data.
    pub simulated: bool,
    pub list: ManifestList,
    pub ruleset: i32,
    pub plan: Plan,
    pub subdomains: Vec<String>,
    pub paths: Vec<String>,
    /// The version of skillcensus that began the scan; null before 0.2.0.
    pub version: Option<String>,
    pub started_at: DateTime<Utc>,
    pub finished_at: Option<DateTime<Utc>>,
    /// As at the scan's end, so they still count the withheld targets.
    pub totals: Totals,
    /// Targets that have opted out, and are in no file.
    pub withheld: i64,
    /// When the results of the targets that had never published were dropped. If it is set, those are in no file, though
    /// the totals count them.
    pub pruned_at: Option<DateTime<Utc>>,
    /// The operator's licence for the data; null if none is set.
    pub licence: Option<String>,
    pub rights: String,
    pub files: Vec<ManifestFile>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ManifestList {
    pub name: String,
    /// Of its members and their ranks when the scan began.
    pub hash: Sha256,
    pub targets: u32,
    /// A curated list is no sample, and supports no rate.
    pub curated: bool,
    #[serde(flatten)]
    pub source: Provenance,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ManifestFile {
    pub name: String,
    pub table: ExportTable,
    pub format: ExportFormat,
    pub rows: u64,
    pub bytes: u64,
    pub sha256: Sha256,
}

/// The first call reads the whole scan, and so does the first after one of its sites opts out. Later calls are quick.
pub async fn manifest(store: &Store, scan: i32, licence: Option<&str>) -> Result<Manifest> {
    complete_scan(store, scan).await?;
    let (withheld, files) = match kept_files(store, scan).await? {
        (withheld, _, Some(files)) => (withheld, files),
        // This runs in a task of its own, so that the work is kept even if the caller gives up waiting.
        _ => tokio::spawn(measure_and_keep(store.clone(), scan)).await.map_err(encoding)??,
    };
    let found = complete_scan(store, scan).await?;
    Ok(Manifest {
        scan,
        generator: GENERATOR.into(),
        simulated: store.is_simulated().await?,
        list: ManifestList {
            name: found.list,
            hash: found.list_hash,
            targets: found.list_size,
            curated: found.curated,
            source: found.list_source,
        },
        ruleset: found.ruleset,
        plan: found.plan,
        subdomains: found.subdomains,
        paths: found.paths,
        version: found.version,
        started_at: found.started_at,
        finished_at: found.finished_at,
        totals: found.totals.unwrap_or_default(),
        withheld,
        pruned_at: found.pruned_at,
        licence: licence.map(str::to_owned),
        rights: RIGHTS.into(),
        files,
    })
}

/// Gives the number of withheld targets, a key made of everything that the files' bytes depend on, and the files'
/// measurements if they have been stored under that key.
async fn kept_files(store: &Store, scan: i32) -> Result<(i64, String, Option<Vec<ManifestFile>>)> {
    let (withheld, which) = store.scan_fingerprint(scan).await?;
    let valid_for = format!("{} {which}", *super::LAYOUT);
    let files = store.export_files(scan, &valid_for).await?.and_then(|files| serde_json::from_value(files).ok());
    Ok((withheld, valid_for, files))
}

async fn measure_and_keep(store: Store, scan: i32) -> Result<(i64, Vec<ManifestFile>)> {
    // Callers take turns, so that many requests at once cause only one measurement.
    static TURN: Mutex<()> = Mutex::const_new(());
    let _turn = TURN.lock().await;
    // If a site opts out while we measure, the key changes, and the loop measures again.
    loop {
        let valid_for = match kept_files(&store, scan).await? {
            (withheld, _, Some(files)) => return Ok((withheld, files)),
            (_, valid_for, None) => valid_for,
        };
        let files = serde_json::to_value(measure(&store, scan).await?).map_err(StoreError::from)?;
        store.store_export_files(scan, &valid_for, files).await?;
    }
}

async fn measure(store: &Store, scan: i32) -> Result<Vec<ManifestFile>> {
    let (scan, mut files) = (complete_scan(store, scan).await?, Vec::new());
    // The tables are measured one at a time, because each Parquet file holds a row group in memory while it is written.
    for &table in ExportTable::ALL {
        files.extend(measure_table(store, &scan, table).await?);
    }
    Ok(files)
}

async fn measure_table(store: &Store, scan: &Scan, table: ExportTable) -> Result<Vec<ManifestFile>> {
    let encoders = ExportFormat::ALL.iter().map(|&format| Encoder::new(table, format)).collect::<Result<_>>()?;
    let mut sums = vec![(sha2::Sha256::new(), 0, 0); ExportFormat::ALL.len()];
    let mut pages = pin!(encode(store.clone(), scan, table, encoders));
    while let Some(pieces) = pages.try_next().await? {
        for ((hash, bytes, rows), (piece, rows_so_far)) in sums.iter_mut().zip(pieces) {
            hash.update(&piece);
            *bytes += piece.len() as u64;
            *rows = rows_so_far;
        }
    }
    let files = ExportFormat::ALL.iter().zip(sums).map(|(&format, (hash, bytes, rows))| {
        let sha256 = <[u8; 32]>::from(hash.finalize()).into();
        ManifestFile { name: file_name_for(scan, table, format), table, format, rows, bytes, sha256 }
    });
    Ok(files.collect())
}
