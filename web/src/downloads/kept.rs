//! Makes each download once, at the database's pace and not a reader's, and keeps it on disk for whoever asks next.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::TryStreamExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::task::spawn_blocking;

use super::edition::{Content, Edition, Source};
use crate::problem::{Problem, Result};

const TABLES_MADE_AT_ONCE: usize = 2;
/// Each holds a file descriptor.
const MOST_FILES: usize = 100;
const KEPT_UNREAD_FOR: Duration = Duration::from_hours(24);
const CHUNK_BYTES: u64 = 256 << 10;

pub(crate) struct KeptFiles {
    pub(super) source: Source,
    /// Each with the time at which it was last read.
    files: Mutex<HashMap<Edition, (Arc<KeptFile>, Instant)>>,
    room_in_bytes: u64,
    table_makers: Semaphore,
    /// The study takes minutes, so no table waits behind it.
    study_maker: Semaphore,
}

/// It has no name on disk, so nothing is left when it is dropped or the process dies.
pub(super) struct KeptFile {
    file: File,
    progress: watch::Sender<Progress>,
}

#[derive(Clone, Default)]
struct Progress {
    bytes: u64,
    outcome: Option<Result<()>>,
}

impl KeptFiles {
    pub(crate) fn new(source: Source, room_in_bytes: u64) -> Arc<Self> {
        let (table_makers, study_maker) = (Semaphore::new(TABLES_MADE_AT_ONCE), Semaphore::new(1));
        Arc::new(Self { source, files: Mutex::default(), room_in_bytes, table_makers, study_maker })
    }

    /// A file that has to be made holds the client's `turn` until it is whole, even if the client leaves. One client can
    /// therefore put only a few in the queue.
    pub(super) fn get(self: &Arc<Self>, edition: &Edition, turn: &Arc<OwnedSemaphorePermit>) -> Result<Arc<KeptFile>> {
        let mut files = self.files();
        if let Some((file, read_at)) = files.get_mut(edition) {
            *read_at = Instant::now();
            return Ok(file.clone());
        }
        let file =
            Arc::new(KeptFile { file: tempfile::tempfile().map_err(disk_trouble)?, progress: Default::default() });
        files.insert(edition.clone(), (file.clone(), Instant::now()));
        let (kept, edition, made, turn) = (self.clone(), edition.clone(), file.clone(), turn.clone());
        tokio::spawn(async move {
            let outcome = tokio::spawn(kept.clone().make(edition.clone(), made.clone())).await;
            let outcome = outcome.map_err(Problem::internal).flatten();
            match outcome {
                Ok(()) => kept.make_room_beside(&edition),
                Err(_) => drop(kept.files().remove(&edition)),
            }
            drop(turn);
            made.progress.send_modify(|progress| progress.outcome = Some(outcome));
        });
        Ok(file)
    }

    /// Deletes the files that are out of date, which may hold a site that has opted out, and those that nobody reads.
    pub(crate) async fn tidy(&self) {
        self.files().retain(|_, (_, read_at)| read_at.elapsed() < KEPT_UNREAD_FOR);
        let editions = Vec::from_iter(self.files().keys().cloned());
        for edition in editions {
            if self.source.ensure_current(&edition).await.is_err() {
                self.files().remove(&edition);
            }
        }
    }

    async fn make(self: Arc<Self>, edition: Edition, file: Arc<KeptFile>) -> Result<()> {
        let makers = if edition.content == Content::Study { &self.study_maker } else { &self.table_makers };
        let _maker = makers.acquire().await.map_err(Problem::internal)?;
        self.source.ensure_current(&edition).await?;
        let mut pieces = self.source.pieces(edition.content).await?;
        let mut gzip = edition.is_gzipped.then(|| GzEncoder::new(Vec::new(), Compression::fast()));
        while let Some(piece) = pieces.try_next().await? {
            let file = file.clone();
            gzip = off_the_runtime(move || {
                let Some(mut gzip) = gzip else { return file.append(&piece).map(|()| None) };
                gzip.write_all(&piece)?;
                file.append(&std::mem::take(gzip.get_mut())).map(|()| Some(gzip))
            })
            .await?;
        }
        if let Some(gzip) = gzip {
            off_the_runtime(move || file.append(&gzip.finish()?)).await?;
        }
        self.source.ensure_current(&edition).await
    }

    /// Deletes the whole files that were read longest ago. `newest` stays, however large it is.
    fn make_room_beside(&self, newest: &Edition) {
        let mut files = self.files();
        while files.len() > MOST_FILES
            || files.values().map(|(file, _)| file.progress.borrow().bytes).sum::<u64>() > self.room_in_bytes
        {
            let whole = files.iter().filter(|(edition, (file, _))| *edition != newest && file.is_whole());
            let Some(oldest) = whole.min_by_key(|(_, (_, read_at))| read_at).map(|(edition, _)| edition.clone()) else {
                return;
            };
            files.remove(&oldest);
        }
    }

    fn files(&self) -> MutexGuard<'_, HashMap<Edition, (Arc<KeptFile>, Instant)>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl KeptFile {
    /// Waits until it is whole.
    pub(super) async fn length(&self) -> Result<u64> {
        self.wait_for_byte(u64::MAX).await
    }

    /// The next bytes from `start`, short of `end`, as soon as they are made. Empty at the end of the file.
    pub(super) async fn read(self: Arc<Self>, start: u64, end: u64) -> Result<Bytes> {
        let length = self.wait_for_byte(start).await?.min(end).saturating_sub(start).min(CHUNK_BYTES);
        let read = move || {
            let mut chunk = vec![0; length as usize];
            self.file.read_exact_at(&mut chunk, start).map(|()| chunk.into())
        };
        off_the_runtime(read).await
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

    fn is_whole(&self) -> bool {
        self.progress.borrow().outcome.is_some()
    }
}

async fn off_the_runtime<T: Send + 'static>(work: impl FnOnce() -> io::Result<T> + Send + 'static) -> Result<T> {
    spawn_blocking(work).await.map_err(Problem::internal)?.map_err(disk_trouble)
}

fn disk_trouble(error: io::Error) -> Problem {
    let folder = std::env::temp_dir();
    tracing::error!(%error, ?folder, "cannot keep a download; make room there, or name another folder in TMPDIR");
    Problem::unavailable("The server has no room for this download. Try again later.")
}
