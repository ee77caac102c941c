//! The study as a zip file that is sent while it is being made.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, BufWriter, Seek, Write};

use bytes::Bytes;
use futures_util::{Stream, stream};
use tokio::sync::mpsc;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::tables::StudyTable;
use super::walk;
use crate::export::error::{Result, encoding};
use crate::store::Store;

const FOLDER: &str = "study";
const CHUNK_BYTES: usize = 64 << 10;

/// A zip file of the folder that [`super::write_study`] writes. Dropping the stream stops the work.
pub fn study_archive(store: &Store, licence: Option<&str>) -> impl Stream<Item = Result<Bytes>> + Send + use<> {
    let (store, licence) = (store.clone(), licence.map(str::to_owned));
    let (sender, receiver) = mpsc::channel(2);
    let work = tokio::task::spawn_blocking(move || write(&store, licence, Chunks(sender)));
    stream::try_unfold((receiver, work), |(mut receiver, work)| async move {
        match receiver.recv().await {
            Some(chunk) => Ok(Some((chunk, (receiver, work)))),
            None => work.await.map_err(encoding)?.map(|()| None),
        }
    })
}

/// A zip file takes one member at a time. The results go straight into it, and the others wait in temporary files.
fn write(store: &Store, licence: Option<String>, chunks: Chunks) -> Result<()> {
    let sender = chunks.0.clone();
    let mut zip = ZipWriter::new_stream(BufWriter::with_capacity(CHUNK_BYTES, chunks));
    // With no time of day in it, the same study gives the same bytes, and a download can be resumed.
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored).large_file(true);
    let (first, mut waiting) = (StudyTable::Results.file_name(), BTreeMap::new());
    zip.start_file(format!("{FOLDER}/{first}"), options).map_err(encoding)?;
    walk::write(store, None, licence, &mut |name, bytes| match waiting.entry(name.to_owned()) {
        _ if sender.is_closed() => Err(io::ErrorKind::BrokenPipe.into()),
        _ if name == first => zip.write_all(bytes),
        Entry::Occupied(file) => std::fs::File::write_all(file.into_mut(), bytes),
        Entry::Vacant(place) => place.insert(tempfile::tempfile()?).write_all(bytes),
    })?;
    for (name, mut file) in waiting {
        zip.start_file(format!("{FOLDER}/{name}"), options).map_err(encoding)?;
        file.rewind().and_then(|()| io::copy(&mut file, &mut zip)).map_err(encoding)?;
    }
    zip.finish().map_err(encoding)?.flush().map_err(encoding)
}

struct Chunks(mpsc::Sender<Bytes>);

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        self.0.blocking_send(Bytes::copy_from_slice(chunk)).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
