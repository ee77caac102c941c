//! Walks the members of either kind of archive.

use std::cell::Cell;
use std::io::{self, Cursor, Read};

use flate2::bufread::GzDecoder;
use tar::EntryType;
use zip::result::ZipError;

use crate::model::{Failure, FailureKind};
use crate::rules::ArchiveFormat;

pub(super) const MAX_PATH_BYTES: usize = 1024;
/// The tar reader holds long names and PAX records in memory, so what lies between two files is bounded.
const MAX_HEADER_BYTES: u64 = 1 << 20;

#[derive(Debug, PartialEq)]
pub(super) enum MemberKind {
    File,
    Folder,
    Symlink(String),
    HardLink(String),
    Special,
}

pub(super) struct ArchiveMember<'a> {
    pub(super) path: String,
    pub(super) kind: MemberKind,
    /// As the header claims.
    pub(super) size: u64,
    pub(super) is_executable: bool,
    pub(super) content: &'a mut dyn Read,
}

/// Why a walk ended early.
#[derive(Debug, thiserror::Error)]
pub(super) enum WalkError {
    #[error("{0}")]
    Damaged(String),
    #[error("{}", .0.detail)]
    Limit(Failure),
}

// The libraries' own words are meant for programmers.
impl From<io::Error> for WalkError {
    fn from(error: io::Error) -> Self {
        Self::Damaged(match error.kind() {
            io::ErrorKind::UnexpectedEof => "it ends too early, as after an upload that was cut short".to_owned(),
            _ => "its bytes are damaged, or what was compressed is no archive".to_owned(),
        })
    }
}

impl From<ZipError> for WalkError {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::InvalidArchive(_) => Self::Damaged("the zip's list of files is damaged or cut off".to_owned()),
            _ => Self::Damaged("the zip is encrypted, or compressed by another method than deflate".to_owned()),
        }
    }
}

pub(super) fn over(limit: impl std::fmt::Display, unit_and_flag: &str) -> WalkError {
    WalkError::Limit(FailureKind::TooLarge.because(format!("it is over our limit of {limit} {unit_and_flag}")))
}

pub(super) fn walk(
    container: ArchiveFormat,
    bytes: &[u8],
    max_members: usize,
    visit: impl FnMut(ArchiveMember) -> Result<(), WalkError>,
) -> Result<(), WalkError> {
    match container {
        ArchiveFormat::TarGz => {
            let allowance = Cell::new(MAX_HEADER_BYTES);
            walk_tar(bytes, &allowance, visit).map_err(|stop| match allowance.get() {
                0 => over(MAX_HEADER_BYTES, "bytes between two members"),
                _ => stop,
            })
        }
        ArchiveFormat::Zip => walk_zip(bytes, max_members, visit),
    }
}

/// Unzips one gzip member after another, within an allowance. Padding after the last is ignored, as `tar` does.
struct Unzipped<'a> {
    member: GzDecoder<&'a [u8]>,
    allowance: &'a Cell<u64>,
}

impl Read for Unzipped<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.member.read(buffer)?;
            let rest = *self.member.get_ref();
            if length == 0 && !buffer.is_empty() && ArchiveFormat::of(rest) == Some(ArchiveFormat::TarGz) {
                self.member = GzDecoder::new(rest);
                continue;
            }
            self.allowance.set(self.allowance.get().saturating_sub(length as u64));
            return if self.allowance.get() == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(length) };
        }
    }
}

fn walk_tar(
    bytes: &[u8],
    allowance: &Cell<u64>,
    mut visit: impl FnMut(ArchiveMember) -> Result<(), WalkError>,
) -> Result<(), WalkError> {
    let mut start = [0; 2];
    if GzDecoder::new(bytes).read_exact(&mut start).is_ok() && ArchiveFormat::of(&start).is_some() {
        return Err(WalkError::Damaged("it was gzipped twice".to_owned()));
    }
    let mut archive = tar::Archive::new(Unzipped { member: GzDecoder::new(bytes), allowance });
    for entry in archive.entries()? {
        let mut entry = entry?;
        let link = || String::from_utf8_lossy(&entry.link_name_bytes().unwrap_or_default()).into_owned();
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let kind = match entry.header().entry_type() {
            EntryType::XGlobalHeader => continue,
            EntryType::Symlink => MemberKind::Symlink(link()),
            EntryType::Link => MemberKind::HardLink(link()),
            EntryType::Char | EntryType::Block | EntryType::Fifo => MemberKind::Special,
            kind if kind == EntryType::Directory || path.ends_with('/') => MemberKind::Folder,
            _ => MemberKind::File,
        };
        let (size, is_executable) = (entry.size(), entry.header().mode().is_ok_and(|mode| mode & 0o111 != 0));
        allowance.set(size.saturating_add(MAX_HEADER_BYTES));
        visit(ArchiveMember { path, kind, size, is_executable, content: &mut entry })?;
        io::copy(&mut entry, &mut io::sink())?;
        allowance.set(MAX_HEADER_BYTES);
    }
    // The gzip checksum comes last.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(())
}

fn walk_zip(
    bytes: &[u8],
    max_members: usize,
    mut visit: impl FnMut(ArchiveMember) -> Result<(), WalkError>,
) -> Result<(), WalkError> {
    // Opening a zip loads its whole directory, so the records are counted first. Zips inside it may add to the count.
    if bytes.windows(4).filter(|four| four == b"PK\x01\x02").count() > max_members.saturating_mul(4) {
        return Err(over(max_members, "members (--max-members)"));
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    for index in 0..archive.len() {
        let mut file = archive.by_index(index)?;
        let path = String::from_utf8_lossy(file.name_raw()).into_owned();
        let mode = file.unix_mode().unwrap_or(0);
        let kind = match mode >> 12 {
            0o12 => {
                let mut target = Vec::new();
                (&mut file).take(MAX_PATH_BYTES as u64 + 1).read_to_end(&mut target)?;
                MemberKind::Symlink(String::from_utf8_lossy(&target).into_owned())
            }
            0o02 | 0o06 => MemberKind::Special,
            _ if file.is_dir() => MemberKind::Folder,
            _ => MemberKind::File,
        };
        visit(ArchiveMember { path, kind, size: file.size(), is_executable: mode & 0o111 != 0, content: &mut file })?;
    }
    Ok(())
}
