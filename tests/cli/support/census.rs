//! A database of the test's own, and the commands that run against it.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use skillcensus_crawler::postgres::{ClientTools, Cluster, default_data_dir, scratch_database};
use skillcensus_crawler::store::Store;
use tempfile::TempDir;

use super::binary::{Ran, run, skillcensus};

/// A temporary folder that the user whom root borrows for PostgreSQL can enter.
pub(crate) fn open_folder() -> TempDir {
    let folder = tempfile::tempdir_in("/tmp").unwrap();
    fs::set_permissions(folder.path(), Permissions::from_mode(0o755)).unwrap();
    folder
}

/// An installation with an empty database, and a folder in which its commands run.
pub(crate) struct Census {
    pub(crate) url: String,
    folder: TempDir,
}

impl Census {
    pub(crate) fn new() -> Self {
        Self::at(&scratch_database().unwrap())
    }

    /// For a test that brings a `ScratchServer`, in order to restart it.
    pub(crate) fn at(url: &str) -> Self {
        Self { url: url.to_owned(), folder: open_folder() }
    }

    pub(crate) fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = skillcensus();
        command.env("DATABASE_URL", &self.url).current_dir(self.folder.path()).args(args);
        command
    }

    pub(crate) fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
        run(&mut self.command(args))
    }

    /// `pg_dump` for this database. It is not on PATH if PostgreSQL was downloaded.
    pub(crate) fn pg_dump(&self) -> Command {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let major = runtime.block_on(async { Store::connect(&self.url).await?.server_major_version().await }).unwrap();
        let bin_dir = std::env::var_os("SKILLCENSUS_POSTGRES_BIN").map(PathBuf::from);
        let cluster = Cluster::new(&default_data_dir().unwrap(), bin_dir.as_deref()).unwrap();
        ClientTools::find(&cluster, &self.url, major).unwrap().command("pg_dump")
    }

    /// Where commands find the file `name`.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

/// A data folder for the private server, which is stopped even if the test fails.
pub(crate) struct DataDir {
    pub(crate) path: PathBuf,
    parent: TempDir,
}

impl DataDir {
    pub(crate) fn named(name: &str) -> Self {
        let parent = open_folder();
        Self { path: parent.path().join(name), parent }
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = skillcensus();
        // PGPORT stands for the settings of a user who has another server.
        command.env("SKILLCENSUS_DATA_DIR", &self.path).env("PGPORT", "1").current_dir(&self.parent).args(args);
        command
    }

    pub(crate) fn db(&self, action: &str) -> Command {
        self.command(&["db", action])
    }
}

impl Drop for DataDir {
    fn drop(&mut self) {
        let _ = self.db("stop").output();
    }
}
