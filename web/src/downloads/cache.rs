//! Writes each download to disk once, as fast as the database allows, and serves every reader from that file.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::TryStreamExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::task::spawn_blocking;

use super::version::{Download, Exporter, FileVersion};
use crate::problem::{Problem, Result};

const TABLES_WRITTEN_AT_ONCE: usize = 2;
/// Each holds a file descriptor.
const MAX_FILES: usize = 100;
const TIME_TO_IDLE: Duration = Duration::from_hours(24);
/// Readers that have taken nothing for this long no longer keep a file from being evicted.
const STALLED_AFTER: Duration = Duration::from_mins(10);
const CHUNK_BYTES: u64 = 256 << 10;

pub(crate) struct DownloadCache {
    pub(super) exporter: Exporter,
    files: Mutex<HashMap<FileVersion, Arc<CachedFile>>>,
    capacity_bytes: u64,
    table_writers: Semaphore,
    /// The study takes minutes, so no table waits behind it.
    study_writer: Semaphore,
}

/// It has no name on disk, so nothing is left when it is dropped or the process dies. Each reader holds a [`Weak`] to it.
pub(super) struct CachedFile {
    file: File,
    progress: watch::Sender<WriteProgress>,
    last_read: Mutex<Instant>,
}

#[derive(Clone, Default)]
struct WriteProgress {
    bytes: u64,
    outcome: Option<Result<()>>,
}

impl DownloadCache {
    pub(crate) fn new(exporter: Exporter, capacity_bytes: u64) -> Arc<Self> {
        let (table_writers, study_writer) = (Semaphore::new(TABLES_WRITTEN_AT_ONCE), Semaphore::new(1));
        Arc::new(Self { exporter, files: Mutex::default(), capacity_bytes, table_writers, study_writer })
    }

    /// Writing a file holds the client's `permit` to the end, even if the client leaves, so that one client can queue
    /// only a few.
    pub(super) fn open(
        self: &Arc<Self>,
        version: &FileVersion,
        permit: &Arc<OwnedSemaphorePermit>,
    ) -> Result<(Arc<CachedFile>, Weak<CachedFile>)> {
        let mut files = self.files();
        if let Some(file) = files.get(version) {
            *file.last_read() = Instant::now();
            return Ok((file.clone(), Arc::downgrade(file)));
        }
        let file = tempfile::tempfile().map_err(disk_error)?;
        let file = Arc::new(CachedFile { file, progress: Default::default(), last_read: Instant::now().into() });
        files.insert(version.clone(), file.clone());
        let (cache, version, written, permit) = (self.clone(), version.clone(), file.clone(), permit.clone());
        tokio::spawn(async move {
            let outcome = tokio::spawn(cache.clone().write(version.clone(), written.clone())).await;
            let outcome = outcome.map_err(Problem::internal).flatten();
            match outcome {
                Ok(()) => cache.evict(),
                Err(_) => drop(cache.files().remove(&version)),
            }
            drop(permit);
            written.progress.send_modify(|progress| progress.outcome = Some(outcome));
        });
        Ok((file.clone(), Arc::downgrade(&file)))
    }

    /// Deletes the files that are out of date, which may hold a site that has opted out, and those that nobody reads.
    pub(crate) async fn remove_stale(&self) {
        self.files().retain(|_, file| file.last_read().elapsed() < TIME_TO_IDLE);
        self.evict();
        let versions = Vec::from_iter(self.files().keys().cloned());
        for version in versions {
            let is_stale = match self.exporter.current_version(version.download).await {
                Ok(current) => current.fingerprint != version.fingerprint,
                // An outage of the database says nothing about the file.
                Err(problem) => problem.status < 500,
            };
            if is_stale {
                self.files().remove(&version);
            }
        }
    }

    async fn write(self: Arc<Self>, version: FileVersion, file: Arc<CachedFile>) -> Result<()> {
        let writers = if version.download == Download::Study { &self.study_writer } else { &self.table_writers };
        let _writer = writers.acquire().await.map_err(Problem::internal)?;
        self.exporter.ensure_current(&version).await?;
        let mut pieces = self.exporter.stream(version.download).await?;
        let mut gzip = version.is_gzipped.then(|| GzEncoder::new(Vec::new(), Compression::fast()));
        while let Some(piece) = pieces.try_next().await? {
            let file = file.clone();
            gzip = blocking_io(move || {
                let Some(mut gzip) = gzip else { return file.append(&piece).map(|()| None) };
                gzip.write_all(&piece)?;
                file.append(&std::mem::take(gzip.get_mut())).map(|()| Some(gzip))
            })
            .await?;
        }
        if let Some(gzip) = gzip {
            blocking_io(move || file.append(&gzip.finish()?)).await?;
        }
        self.exporter.ensure_current(&version).await
    }

    /// Deletes the least recently read files until the rest fit. Those in use stay, and so does the last one read, so
    /// that a file larger than the cache can still be resumed.
    fn evict(&self) {
        let mut files = self.files();
        let mut by_age = Vec::from_iter(files.iter().map(|(version, file)| (*file.last_read(), version.clone())));
        by_age.sort_by_key(|(last_read, _)| *last_read);
        by_age.pop();
        for (_, version) in by_age {
            let bytes: u64 = files.values().map(|file| file.progress.borrow().bytes).sum();
            if (files.len() > MAX_FILES || bytes > self.capacity_bytes) && !files[&version].is_in_use() {
                files.remove(&version);
            }
        }
    }

    fn files(&self) -> MutexGuard<'_, HashMap<FileVersion, Arc<CachedFile>>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl CachedFile {
    /// Waits until it is whole.
    pub(super) async fn length(&self) -> Result<u64> {
        self.wait_for_byte(u64::MAX).await
    }

    /// The next bytes from `start`, short of `end`, as soon as they are written. Empty at the end of the file.
    pub(super) async fn read(self: Arc<Self>, start: u64, end: u64) -> Result<Bytes> {
        let length = self.wait_for_byte(start).await?.min(end).saturating_sub(start).min(CHUNK_BYTES);
        *self.last_read() = Instant::now();
        let read = move || {
            let mut chunk = vec![0; length as usize];
            self.file.read_exact_at(&mut chunk, start).map(|()| chunk.into())
        };
        blocking_io(read).await
    }

    /// Gives the number of bytes so far.
    async fn wait_for_byte(&self, at: u64) -> Result<u64> {
        let mut progress = self.progress.subscribe();
        let now = progress.wait_for(|now| now.bytes > at || now.outcome.is_some()).await.map_err(Problem::internal)?;
        now.outcome.clone().transpose().map(|_| now.bytes)
    }

    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        (&self.file).write_all(bytes)?;
        self.progress.send_modify(|progress| progress.bytes += bytes.len() as u64);
        Ok(())
    }

    fn last_read(&self) -> MutexGuard<'_, Instant> {
        self.last_read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_in_use(self: &Arc<Self>) -> bool {
        let is_being_read = Arc::weak_count(self) > 0 && self.last_read().elapsed() < STALLED_AFTER;
        is_being_read || self.progress.borrow().outcome.is_none()
    }
}

async fn blocking_io<T: Send + 'static>(work: impl FnOnce() -> io::Result<T> + Send + 'static) -> Result<T> {
    spawn_blocking(work).await.map_err(Problem::internal)?.map_err(disk_error)
}

fn disk_error(error: io::Error) -> Problem {
    let folder = std::env::temp_dir();
    tracing::error!(%error, ?folder, "cannot cache a download; make room there, or name another folder in TMPDIR");
    Problem::unavailable("The server has no room for this download. Try again later.")
}
