//! A file, perhaps compressed, as a stream of text.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use encoding_rs_io::DecodeReaderBytes;
use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;

use super::{Result, unusable};

/// The limit on a file's size, both packed and unpacked. It leaves room for a few hundred million rows.
pub(super) const MAX_BYTES: u64 = 8 << 30;

pub(super) type TextStream = Box<dyn Read + Send>;

pub(super) fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than {} GiB", MAX_BYTES >> 30))
}

pub(super) fn text(mut file: File) -> Result<TextStream> {
    if file.metadata()?.len() > MAX_BYTES {
        return Err(too_large().into());
    }
    let mut magic = Vec::new();
    (&file).take(4).read_to_end(&mut magic)?;
    file.rewind()?;
    let bytes: TextStream = match magic[..] {
        [0x1f, 0x8b, ..] => Box::new(CappedReader(MultiGzDecoder::new(BufReader::new(file)).take(MAX_BYTES))),
        [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6] => Box::new(only_member(file)?),
        _ => Box::new(file),
    };
    Ok(Box::new(DecodeReaderBytes::new(bytes)))
}

fn only_member(file: File) -> Result<File> {
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(io::Error::other)?;
    let mut names = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index).map_err(io::Error::other)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        if matches!(&*name, "[Content_Types].xml" | "mimetype" | "Index/Document.iwa") {
            return unusable("it is a spreadsheet's own file: save the sheet as CSV, and import that");
        }
        // This skips folders, and the hidden files that macOS adds.
        if name.rsplit('/').next().is_some_and(|last| !last.is_empty() && !last.starts_with('.')) {
            names.push((index, name));
        }
    }
    let [(index, _)] = names[..] else {
        let some: Vec<_> = names.iter().take(5).map(|(_, name)| name).collect();
        return unusable(format!("the zip holds {} files {some:?}: unpack it, and import the list", names.len()));
    };
    let mut unpacked = tempfile::tempfile()?;
    let member = archive.by_index(index).map_err(io::Error::other)?;
    if member.size() > MAX_BYTES {
        return Err(too_large().into());
    }
    io::copy(&mut CappedReader(member.take(MAX_BYTES)), &mut unpacked)?;
    unpacked.rewind()?;
    Ok(unpacked)
}

/// A reader that fails when it reaches its limit. With `Take` alone, the limit would look like the end of the file.
struct CappedReader<R>(io::Take<R>);

impl<R: Read> Read for CappedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.limit() == 0 { Err(too_large()) } else { self.0.read(buffer) }
    }
}
