//! How it unpacks archives. Its readers are its own, and know less than `tar` and `unzip` do.

use std::collections::HashSet;
use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::skill_md;
use crate::clients::model::{Verdict, accepts, rejects, uncertain};
use crate::model::Body;
use crate::rules::ArchiveFormat;
use crate::rules::cache::{FileCache, ITEM_BYTES};
use crate::rules::contents::SKILL_MD;
use crate::rules::examined::ExaminedSkill;
use crate::rules::registry::ARTIFACT_MEDIA_TYPE;
use crate::rules::wording::{quote, some_of};

const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 50 << 20;
const BLOCK: usize = 512;
const ZIP_UTF8_FLAG: usize = 1 << 11;
/// The id of the extra field in which Info-ZIP gives a name as UTF-8.
const ZIP_UNICODE_PATH: &[u8] = b"up";
const REPACK: &str = "Pack it with `tar -czf ../NAME.tar.gz *` inside the skill's folder, and update the digest.";

/// The paths that it writes, or why it gives up.
type Unpacked = Result<HashSet<String>, Verdict>;

/// `None` if it installs the skill whole. The rules must have read `bytes` to the end, which bounds the work here.
pub(super) fn objection(Body { sha256, bytes }: &Body, examined: &ExaminedSkill, cache: &FileCache) -> Option<Verdict> {
    let container = ArchiveFormat::of(bytes)?;
    if container == ArchiveFormat::TarGz && is_taken_for_zip(examined) {
        let fix = "Serve it as application/gzip, under a name that ends in .tar.gz.";
        return Some(
            rejects("It believes a zip's media type or ending, and cannot read this tar as one.").with_fix(fix),
        );
    }
    let unpack = || if container == ArchiveFormat::Zip { unpack_zip(bytes) } else { unpack_tar(bytes) };
    let unpacked = cache.get_large(*sha256, "", unpack, |it| it.as_ref().map_or(0, HashSet::len) * ITEM_BYTES);
    let paths = match &*unpacked {
        Ok(paths) => paths,
        Err(outcome) => return Some(outcome.clone()),
    };
    if !paths.contains(SKILL_MD) {
        return Some(rejects("It finds no SKILL.md at the archive's root.").with_fix(REPACK));
    }
    let Some(skill_md) = &examined.contents.skill_md else { return Some(uncertain("Its SKILL.md was not examined.")) };
    let files = examined.contents.files.iter().map(|file| &file.path);
    let lost = Vec::from_iter(files.filter(|path| !paths.contains(*path)));
    skill_md::objection(skill_md, cache).or_else(|| {
        let (why, fix) = match container {
            ArchiveFormat::TarGz => (
                "it reads only the 100 bytes that a tar header has for a name, and no GNU or PAX extension",
                "Shorten the paths to 100 bytes, or pack with `tar --format=ustar`, or as a zip. Then update the digest.",
            ),
            ArchiveFormat::Zip => (
                "the zip does not mark its names as UTF-8",
                "Give the files ASCII names, or pack them as a .tar.gz. Then update the digest.",
            ),
        };
        let reason = format!("It installs the skill without {}, because {why}.", some_of(&lost));
        (!lost.is_empty()).then(|| accepts(reason).with_fix(fix))
    })
}

fn is_taken_for_zip(examined: &ExaminedSkill) -> bool {
    let media_type = examined.finding_of(&ARTIFACT_MEDIA_TYPE).and_then(|finding| finding.found.as_deref());
    media_type.is_some_and(|found| found.contains("application/zip"))
        || examined.skill.url.as_ref().is_some_and(|url| url.to_lowercase().ends_with(".zip"))
}

fn has_link() -> Verdict {
    rejects("It refuses an archive that holds any link.")
        .with_fix("Pack the files themselves, with `tar --dereference --hard-dereference`, and update the digest.")
}

fn check_limits(members: usize, bytes: u64) -> Result<(), Verdict> {
    let fix = "Move the bulk of the files out of the skill, and have SKILL.md say where to download them.";
    if members > MAX_FILES {
        Err(rejects("It refuses an archive of more than 1,000 files. In a zip, folders count too.").with_fix(fix))
    } else if bytes > MAX_BYTES {
        Err(rejects("It refuses an archive that unpacks to more than 50 MiB.").with_fix(fix))
    } else {
        Ok(())
    }
}

/// Without empty and `.` segments.
fn normal_path(path: &str) -> Result<String, Verdict> {
    let segments = Vec::from_iter(path.split('/').filter(|segment| !matches!(*segment, "" | ".")));
    let has_drive = matches!(path.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b':', ..]);
    if path.starts_with('/') || has_drive || path.contains(['\\', '\0']) || segments.contains(&"..") {
        let fix = "Rename it, with / between folders and no drive letter, and update the digest.";
        return Err(rejects(format!("It refuses an archive with the path {}.", quote(path))).with_fix(fix));
    }
    Ok(segments.join("/"))
}

fn unpack_tar(bytes: &[u8]) -> Unpacked {
    let (mut tar, mut header) = (MultiGzDecoder::new(bytes), [0; BLOCK]);
    let (mut paths, mut total) = (HashSet::new(), 0);
    while tar.read_exact(&mut header).is_ok() && header != [0; BLOCK] {
        let field = |start: usize, length: usize| {
            String::from_utf8_lossy(header[start..start + length].split(|byte| *byte == 0).next().unwrap_or_default())
        };
        let size = field(124, 12);
        let size = u64::from_str_radix(Some(size.trim()).filter(|size| !size.is_empty()).unwrap_or("0"), 8)
            .map_err(|_| rejects("It reads a member's size only in octal.").with_fix(REPACK))?;
        let (name, prefix) = (field(0, 100), field(345, 155));
        let path = if prefix.is_empty() { name.into_owned() } else { format!("{prefix}/{name}") };
        match header[156] {
            b'1' | b'2' => return Err(has_link()),
            b'0' | 0 if path.split('/').any(|segment| segment == ".") => {
                return Err(
                    rejects("It refuses a tar whose paths hold ./, as they do when . is packed.").with_fix(REPACK)
                );
            }
            b'0' | 0 => {
                total += size;
                paths.insert(normal_path(&path)?);
                check_limits(paths.len(), total)?;
            }
            _ => {}
        }
        // A header that `tar` reads otherwise could claim any size.
        let content = size.min(MAX_BYTES).next_multiple_of(BLOCK as u64);
        if io::copy(&mut (&mut tar).take(content), &mut io::sink()).is_err() || size > MAX_BYTES {
            return Err(uncertain("It may read this tar otherwise than we do."));
        }
    }
    Ok(paths)
}

/// Reads the zip's directory, for the flags that a library does not show.
fn unpack_zip(bytes: &[u8]) -> Unpacked {
    let number = |at: usize, length: usize| {
        let field =
            bytes.get(at..at + length).ok_or_else(|| uncertain("It may read this zip otherwise than we do."))?;
        Ok(field.iter().rev().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    };
    let is_end = |at: &usize| {
        bytes[*at..].starts_with(b"PK\x05\x06")
            && number(at + 20, 2).is_ok_and(|comment| at + 22 + comment == bytes.len())
    };
    let end = (0..bytes.len()).rev().take(22 + usize::from(u16::MAX)).find(is_end);
    let end = end.ok_or_else(|| rejects("It refuses a zip with anything after its end.").with_fix(REPACK))?;
    let (mut members, mut at) = (number(end + 10, 2)?, number(end + 16, 4)?);
    if members == usize::from(u16::MAX) || at == u32::MAX as usize {
        // Zip64 keeps both in a larger record, which the 20 bytes before the end point to.
        let larger = number(end.saturating_sub(12), 4)?;
        (members, at) = (number(larger + 32, 4)?, number(larger + 48, 4)?);
    }
    let (mut paths, mut total) = (HashSet::new(), 0);
    check_limits(members, 0)?;
    for _ in 0..members {
        let (name_start, name_length, extra_length) = (at + 46, number(at + 28, 2)?, number(at + 30, 2)?);
        let record = bytes.get(name_start..name_start + name_length + extra_length).unwrap_or_default();
        let (name, extra) = record.split_at_checked(name_length).unwrap_or_default();
        if !matches!(number(at + 40, 2)? >> 12, 0 | 0o04 | 0o10) {
            return Err(has_link());
        }
        let path = normal_path(&String::from_utf8_lossy(name).replace('\\', "/"))?;
        let is_marked = number(at + 8, 2)? & ZIP_UTF8_FLAG != 0 || extra.windows(2).any(|id| id == ZIP_UNICODE_PATH);
        // A name that is not UTF-8 at all is in the old code page, which it reads rightly.
        if is_marked || name.is_ascii() || str::from_utf8(name).is_err() {
            paths.insert(path);
        }
        total += Some(number(at + 24, 4)? as u64).filter(|size| *size != u64::from(u32::MAX)).unwrap_or(0);
        check_limits(members, total)?;
        at = name_start + name_length + extra_length + number(at + 32, 2)?;
    }
    Ok(paths)
}
