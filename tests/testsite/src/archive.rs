//! Builds archives, including ones that no well-behaved tool would write.

use std::io::{Cursor, Write};

use tar::EntryType;
use zip::write::SimpleFileOptions;

#[derive(Clone, Copy)]
pub enum Member<'a> {
    File(&'a [u8]),
    Executable(&'a [u8]),
    Folder,
    Symlink(&'a str),
    HardLink(&'a str),
    Device,
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A brotli stream that stores 1 to 65,536 bytes as they are.
pub fn brotli(bytes: &[u8]) -> Vec<u8> {
    const IS_UNCOMPRESSED: u32 = 1 << 20;
    const LAST_AND_EMPTY: u8 = 0b11;
    let header = (bytes.len() as u32 - 1) << 4 | IS_UNCOMPRESSED;
    [&header.to_le_bytes()[..3], bytes, &[LAST_AND_EMPTY]].concat()
}

pub fn tar_gz(members: &[(&str, Member)]) -> Vec<u8> {
    gzip(&tar(members, 0))
}

/// An uncompressed tar whose members were all modified at `time`. Paths are written as given, up to 100 bytes.
pub fn tar(members: &[(&str, Member)], time: u64) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, member) in members {
        let (kind, mode, data, link): (_, _, &[u8], _) = match *member {
            Member::File(data) => (EntryType::Regular, 0o644, data, ""),
            Member::Executable(data) => (EntryType::Regular, 0o755, data, ""),
            Member::Folder => (EntryType::Directory, 0o755, b"", ""),
            Member::Symlink(to) => (EntryType::Symlink, 0o777, b"", to),
            Member::HardLink(to) => (EntryType::Link, 0o644, b"", to),
            Member::Device => (EntryType::Char, 0o644, b"", ""),
        };
        let mut header = tar::Header::new_ustar();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.as_old_mut().linkname[..link.len()].copy_from_slice(link.as_bytes());
        header.set_entry_type(kind);
        header.set_mode(mode);
        header.set_mtime(time);
        header.set_size(data.len() as u64);
        header.set_cksum();
        archive.append(&header, data).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn zip(members: &[(&str, Member)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    for (path, member) in members {
        match *member {
            Member::File(data) | Member::Executable(data) => {
                let mode = if matches!(member, Member::Executable(_)) { 0o755 } else { 0o644 };
                archive.start_file(*path, options.unix_permissions(mode)).unwrap();
                archive.write_all(data).unwrap();
            }
            Member::Folder => archive.add_directory(*path, options).unwrap(),
            Member::Symlink(to) => archive.add_symlink(*path, to, options).unwrap(),
            Member::HardLink(_) | Member::Device => panic!("a zip cannot hold {path}"),
        }
    }
    archive.finish().unwrap().into_inner()
}

/// An uncompressed tar whose long paths are split over ustar's two fields, or else put in GNU's extra members.
pub fn long_name_tar(files: &[(&str, &[u8])], is_ustar: bool) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, data) in files {
        let mut header = if is_ustar { tar::Header::new_ustar() } else { tar::Header::new_gnu() };
        header.set_size(data.len() as u64);
        archive.append_data(&mut header, path, *data).unwrap();
    }
    archive.into_inner().unwrap()
}
