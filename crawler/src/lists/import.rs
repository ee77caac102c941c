//! Stores a list. Either the whole import succeeds, or nothing changes.

use std::io;

use skillcensus_verify::model::{Sha256, Target};
use tokio::sync::mpsc;

use super::{ImportCounts, ListError, ListOptions, ListReader, ListSource, Provenance, Result};
use crate::net::Net;
use crate::store::lists::import::NewEdition;
use crate::store::{Store, StoreError};

const CHUNK_ROWS: usize = 20_000;
type MemberChunk = Vec<(Target, Option<i32>)>;

#[derive(Clone, Debug)]
pub struct Imported {
    pub counts: ImportCounts,
    pub hash: Sha256,
    /// False if the list had exactly these members already.
    pub changed: bool,
}

pub fn check_name(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " .-_".contains(c)) && name == name.trim();
    if is_plain && (1..=64).contains(&name.chars().count()) { Ok(()) } else { Err(ListError::Name) }
}

/// Makes the list's members those of `source`, for scans that start later. On failure the list stays as it was.
pub async fn import(store: &Store, name: &str, source: ListSource, options: &ListOptions) -> Result<Imported> {
    import_as(store, name, source, options, false).await
}

async fn import_as(
    store: &Store,
    name: &str,
    source: ListSource,
    options: &ListOptions,
    is_refresh: bool,
) -> Result<Imported> {
    check_name(name)?;
    let url = match &source {
        ListSource::Url(_, url) => Some((url.to_string(), serde_json::to_value(options).map_err(StoreError::from)?)),
        _ => None,
    };
    let (provenance, is_bundled) = (Provenance::of(&source), matches!(source, ListSource::Seeds));
    let reader = ListReader::open(source, options).await?;
    let mut staging = store.stage_members().await?;
    let (sender, mut chunks) = mpsc::channel(2);
    let reading = tokio::task::spawn_blocking(move || send_members(reader, &sender));
    while let Some(chunk) = chunks.recv().await {
        staging.add(&chunk).await?;
    }
    let (counts, hash) = reading.await.map_err(io::Error::other)??;
    let changed = staging
        .commit(&NewEdition {
            list: name,
            hash,
            curated: options.curated,
            public: options.public,
            is_refresh,
            source: url,
            provenance,
            is_bundled,
        })
        .await?;
    Ok(Imported { counts, hash, changed })
}

fn send_members(mut reader: ListReader, sender: &mpsc::Sender<MemberChunk>) -> Result<(ImportCounts, Sha256)> {
    let send = |chunk| sender.blocking_send(chunk).map_err(|_| io::Error::other("the import was abandoned"));
    let mut chunk = Vec::new();
    while let Some(row) = reader.next_row()? {
        chunk.extend(row.map(|member| (member.target, member.rank)));
        if chunk.len() == CHUNK_ROWS {
            send(std::mem::take(&mut chunk))?;
        }
    }
    send(chunk)?;
    Ok((reader.counts.clone(), reader.hash()))
}

/// Fetches a list again from its URL, with the options of its last import. None if it came from no URL. A download
/// that differs too much from the list is refused.
pub async fn refresh(store: &Store, net: &Net, name: &str) -> Result<Option<Imported>> {
    let Some((url, options)) = store.list_source(name).await? else { return Ok(None) };
    let url = url.parse().map_err(|error| StoreError::Unreadable(format!("the list's URL: {error}")))?;
    let options = serde_json::from_value(options).map_err(StoreError::from)?;
    import_as(store, name, ListSource::Url(net.clone(), url), &options, true).await.map(Some)
}
