//! Where the server listens.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use skillcensus_verify::model::Sha256;

use super::account::Account;
use super::error::{Result, at};

pub(super) const ROLE: &str = "skillcensus";
/// It only names the socket's file: no TCP port is opened.
const PORT: u16 = 5432;
/// A socket's whole path may have 103 bytes on macOS.
const MAX_FOLDER_BYTES: usize = 85;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) struct Socket {
    pub(super) folder: PathBuf,
}

impl Socket {
    /// In the cluster's own folder if that path is short and plain, else in a folder under /tmp named after it.
    pub(super) fn prepare(cluster: &Path) -> Result<Self> {
        let account = Account::for_cluster(cluster)?;
        let cluster = cluster.canonicalize().map_err(at(cluster))?;
        let bytes = cluster.as_os_str().as_bytes();
        let is_plain = bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"/._- ".contains(byte));
        let folder = if is_plain && bytes.len() <= MAX_FOLDER_BYTES {
            cluster
        } else {
            format!("/tmp/skillcensus-{}-{}", account.uid, &Sha256::of(bytes).hex()[..16]).into()
        };
        account.make_private_folder(&folder)?;
        Ok(Self { folder })
    }

    pub(super) fn accepts(&self) -> bool {
        UnixStream::connect(self.folder.join(format!(".s.PGSQL.{PORT}"))).is_ok()
    }

    /// Whether the server behind it is this cluster's. A copied cluster's pid file still names the original's socket.
    pub(super) fn serves(&self, cluster: &Path) -> bool {
        let lock = fs::read_to_string(self.lock_file()).unwrap_or_default();
        let identity = |path: &Path| fs::metadata(path).ok().map(|found| (found.dev(), found.ino(), found.uid()));
        let owner = fs::metadata(&self.folder).ok().map(|found| found.uid());
        let served = lock.lines().nth(1).and_then(|path| identity(Path::new(path)));
        served.is_some_and(|served| Some(served) == identity(cluster) && Some(served.2) == owner)
    }

    pub(super) fn lock_file(&self) -> PathBuf {
        self.folder.join(format!(".s.PGSQL.{PORT}.lock"))
    }

    pub(super) fn server_options(&self) -> String {
        format!("-p {PORT} -k '{}'", self.folder.display())
    }

    pub(super) fn url(&self, database: &str) -> String {
        let host = percent_encode(self.folder.as_os_str().as_bytes(), ESCAPED);
        format!("postgres://{ROLE}@localhost:{PORT}/{database}?host={host}&sslmode=disable")
    }
}
