//! A file or folder, by the path that its user knows and by where it really is.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;

#[derive(Clone)]
pub(super) struct DiskEntry {
    /// Starts with the folder as the user typed it.
    pub(super) path: PathBuf,
    /// From that folder.
    pub(super) relative: PathBuf,
    /// Absolute, with every link resolved except the entry itself.
    pub(super) location: PathBuf,
    /// Where a link leads. For anything else, and for a broken link, it equals `location`.
    pub(super) target: PathBuf,
    pub(super) is_dir: bool,
}

impl DiskEntry {
    pub(super) fn root(folder: &Path) -> anyhow::Result<Self> {
        let target = folder.canonicalize().with_context(|| format!("cannot read {}", folder.display()))?;
        Ok(Self { path: folder.to_owned(), relative: PathBuf::new(), location: target.clone(), target, is_dir: true })
    }

    /// `.` has no name of its own, so it takes its folder's.
    pub(super) fn name(&self) -> String {
        self.path.file_name().or(self.target.file_name()).unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn is_link(&self) -> bool {
        self.location != self.target
    }

    /// In the same order on every machine.
    pub(super) fn children(&self) -> io::Result<Vec<Self>> {
        let mut children = Vec::new();
        for child in fs::read_dir(&self.target)? {
            let child = child?;
            let (name, kind, location) = (child.file_name(), child.file_type()?, child.path());
            let resolved = kind.is_symlink().then(|| location.canonicalize().ok()).flatten();
            let is_dir = resolved.as_ref().map_or(kind.is_dir(), |target| target.is_dir());
            let target = resolved.unwrap_or_else(|| location.clone());
            children.push(Self {
                path: self.path.join(&name),
                relative: self.relative.join(&name),
                location,
                target,
                is_dir,
            });
        }
        children.sort_by(|a, b| a.location.cmp(&b.location));
        Ok(children)
    }
}
