//! Holds the files of a build until every skill has passed, on disk if they are many.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use skillcensus_verify::model::Sha256;
use skillcensus_verify::publish::Tree;
use tempfile::SpooledTempFile;

const IN_MEMORY_BYTES: usize = 16 << 20;

pub(super) struct Spool {
    bytes: SpooledTempFile,
    files: BTreeMap<String, SpooledFile>,
}

struct SpooledFile {
    start: u64,
    size: u64,
    sha256: Sha256,
}

impl Spool {
    pub(super) fn new() -> Self {
        Self { bytes: SpooledTempFile::new(IN_MEMORY_BYTES), files: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, tree: Tree) -> anyhow::Result<()> {
        for (path, bytes) in tree {
            let start = self.bytes.seek(SeekFrom::End(0))?;
            let failed = |error| anyhow::anyhow!("cannot write in {}: {error}", std::env::temp_dir().display());
            self.bytes.write_all(&bytes).map_err(failed)?;
            self.files.insert(path, SpooledFile { start, size: bytes.len() as u64, sha256: Sha256::of(&bytes) });
        }
        Ok(())
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }

    /// Whether `file` has the bytes of `path` already.
    pub(super) fn is_at(&self, path: &str, file: &Path) -> bool {
        let SpooledFile { size, sha256, .. } = &self.files[path];
        file.metadata().is_ok_and(|found| found.is_file() && found.len() == *size)
            && fs::read(file).is_ok_and(|found| Sha256::of(found) == *sha256)
    }

    pub(super) fn copy(&mut self, path: &str, to: &Path) -> io::Result<()> {
        let SpooledFile { start, size, .. } = self.files[path];
        self.bytes.seek(SeekFrom::Start(start))?;
        io::copy(&mut (&mut self.bytes).take(size), &mut File::create(to)?).map(drop)
    }
}
