//! Throwaway servers, for tests, the demo and the benchmark.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::blocking::block_on;
use super::cluster::Cluster;
use super::error::{LaunchError, Result, at};
use super::socket::Socket;
use crate::locked;

/// Waits until its standard input closes, which happens however our process ends, and then clears up.
const JANITOR: &str = r#"
read -r _
if pid=$(head -n 1 "$1/postgres/postmaster.pid") && kill -QUIT "$pid"; then
  for _ in $(seq 100); do [ -e "$1/postgres/postmaster.pid" ] && sleep 0.1; done
fi
rm -rf "$1"
"#;

/// The URL of a new, empty database in a server that this process shares, and that ends with it.
pub fn scratch_database() -> Result<String> {
    static SHARED: Mutex<Option<ScratchServer>> = Mutex::new(None);
    let mut shared = locked(&SHARED);
    match &*shared {
        Some(server) => server.new_database(),
        None => shared.insert(ScratchServer::start()?).new_database(),
    }
}

/// A server that is stopped and deleted when this is dropped or the process ends, even by `kill -9`.
#[derive(Debug)]
pub struct ScratchServer {
    cluster: Cluster,
    url: String,
    janitor: Child,
}

impl ScratchServer {
    /// A quick server that does not wait for the disk.
    pub fn start() -> Result<Self> {
        Self::start_as(true)
    }

    /// A server with the settings of the real private database, for measurements.
    pub fn start_durable() -> Result<Self> {
        Self::start_as(false)
    }

    fn start_as(is_scratch: bool) -> Result<Self> {
        // Not TMPDIR: it may be too long for a socket, or closed to the user that root runs the server as.
        let parent = Path::new("/tmp");
        let data_dir = tempfile::Builder::new().prefix("skillcensus-").tempdir_in(parent).map_err(at(parent))?.keep();
        let mut janitor = Command::new("/bin/sh");
        janitor.args(["-c", JANITOR, "janitor"]).arg(&data_dir).process_group(0);
        janitor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let janitor = janitor.spawn().map_err(at(Path::new("/bin/sh")))?;

        let bin_dir = std::env::var_os("SKILLCENSUS_POSTGRES_BIN").map(PathBuf::from);
        let mut server = Self { cluster: Cluster { data_dir, bin_dir, is_scratch }, url: String::new(), janitor };
        server.url = server.cluster.start()?;
        Ok(server)
    }

    /// Of its first database, which is empty at the start.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// For stopping and starting it again. Its URLs stay valid.
    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// The URL of one more empty database.
    pub fn new_database(&self) -> Result<String> {
        static CREATED: AtomicU32 = AtomicU32::new(0);
        let name = format!("scratch_{}", CREATED.fetch_add(1, Ordering::Relaxed));
        let socket = Socket::prepare(&self.cluster.folder())?;
        block_on(async {
            let mut connection = PgConnection::connect(&self.url).await?;
            sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&mut connection).await?;
            Ok(connection.close().await?)
        })
        .map_err(|error| LaunchError::Program { program: "CREATE DATABASE".into(), output: error.to_string() })?;
        Ok(socket.url(&name))
    }
}

impl Drop for ScratchServer {
    fn drop(&mut self) {
        // Waiting closes the janitor's standard input.
        let _ = self.janitor.wait();
    }
}
