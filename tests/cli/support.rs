//! Running the binary against a database of the test's own.

use std::ffi::OsStr;
use std::fs;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Output};

use skillcensus_crawler::net::{Net, NetOptions};
use skillcensus_crawler::postgres::scratch_database;
use tempfile::TempDir;
use testweb::TestWeb;

/// The binary, deaf to the settings of whoever runs the tests.
pub(crate) fn skillcensus() -> Command {
    // .ci/try-archive names the binary from a release archive.
    let binary = std::env::var_os("INSTALLED_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_skillcensus").into());
    let mut command = Command::new(binary);
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text == "DATABASE_URL" || text.starts_with("SKILLCENSUS_") && text != "SKILLCENSUS_POSTGRES_BIN" {
            command.env_remove(name);
        }
    }
    // A command that was given no database must fail, not open the user's own.
    command.env("SKILLCENSUS_DATA_DIR", "/dev/null/no-database");
    command
}

/// What a finished command left.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    /// Its standard output, given that it succeeded.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }

    /// Its standard error, given that it exited with `code`.
    #[track_caller]
    pub(crate) fn failed(self, code: i32) -> String {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self.stderr
    }
}

pub(crate) fn run(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

/// A client in this process that reaches `web` and nothing else.
pub(crate) fn net(web: &TestWeb) -> Net {
    let options = NetOptions {
        resolver: Some(web.resolver),
        ca_cert: Some(web.ca_cert()),
        allow_net: vec![testweb::ALLOWED.parse().unwrap()],
        https_port: Some(web.https_port),
        http_port: Some(web.http_port),
        ..NetOptions::default()
    };
    Net::new(options).unwrap()
}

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

    /// Where commands find the file `name`.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

/// A data folder for the private server, which is stopped even if the test fails.
pub(crate) struct DataDir {
    path: PathBuf,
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
