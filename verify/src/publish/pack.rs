//! Packs a skill, with nothing in the archive that depends on the machine, the user or the time.

use std::io::{self, Cursor, Write};

use bytes::Bytes;
use flate2::{Compression, GzBuilder};
use zip::write::SimpleFileOptions;

use super::folder::{FolderFile, SkillFolder};

pub(super) struct Artifact {
    /// The entry's `type`.
    pub(super) kind: &'static str,
    /// What follows the skill's name in its `url`.
    pub(super) ending: &'static str,
    pub(super) bytes: Bytes,
}

pub(super) fn pack(skill: &SkillFolder) -> io::Result<Artifact> {
    if let Some(skill_md) = skill.skill_md().filter(|_| skill.files.len() == 1) {
        return Ok(Artifact { kind: "skill-md", ending: "/SKILL.md", bytes: skill_md.clone() });
    }
    // npm `skills` reads no tar extension for long names, so a path that ustar cannot hold needs a zip.
    let fits_ustar = skill.files.keys().all(|path| tar::Header::new_ustar().set_path(path).is_ok());
    let (ending, bytes) = if fits_ustar { (".tar.gz", tar_gz(skill)?) } else { (".zip", zip(skill)?) };
    Ok(Artifact { kind: "archive", ending, bytes: bytes.into() })
}

fn mode(file: &FolderFile) -> u32 {
    if file.is_executable { 0o755 } else { 0o644 }
}

/// 1980-01-02, which is also after the first day that a zip can hold, in any time zone.
const MODIFIED: u64 = 315_619_200;

fn tar_gz(skill: &SkillFolder) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzBuilder::new().write(Vec::new(), Compression::default()));
    for (path, file) in &skill.files {
        let mut header = tar::Header::new_ustar();
        header.set_path(path)?;
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(file.bytes.len() as u64);
        header.set_mode(mode(file));
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(MODIFIED);
        header.set_cksum();
        archive.append(&header, &*file.bytes)?;
    }
    archive.into_inner()?.finish()
}

fn zip(skill: &SkillFolder) -> io::Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().system(zip::System::Unix).last_modified_time(zip::DateTime::default());
    for (path, file) in &skill.files {
        archive.start_file(path, options.unix_permissions(mode(file)))?;
        archive.write_all(&file.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
