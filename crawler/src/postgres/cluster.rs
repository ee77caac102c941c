//! Creating, starting and stopping the server of one data folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::account::{self, Account};
use super::error::{LaunchError, Result, at};
use super::lock_files;
use super::programs::{self, Programs};
use super::socket::{ROLE, Socket};

const DATABASE: &str = "postgres";
const PID_FILE: &str = "postmaster.pid";
/// Lies in the data folder from a [`Cluster::stop`] to the next start.
const STOP_MARKER: &str = "postgres.stopped";
const LOG: &str = "server.log";
/// Long enough for recovery after a crash in the middle of a large scan.
const PATIENCE: Duration = Duration::from_secs(300);

/// Appended to a new cluster's postgresql.conf, where its owner may change them.
const SETTINGS: &str = "
listen_addresses = ''
unix_socket_permissions = 0700
shared_buffers = 256MB
work_mem = 16MB
max_wal_size = 2GB
random_page_cost = 1.1
jit = off
log_checkpoints = off
max_locks_per_transaction = 512
";
const SCRATCH_SETTINGS: &str = "
fsync = off
full_page_writes = off
shared_buffers = 64MB
max_connections = 400
";

/// The user's data folder. Root's is outside its home, which the server's unprivileged user cannot enter.
pub fn default_data_dir() -> Result<PathBuf> {
    let parent = if account::is_root() { Some(PathBuf::from("/var/lib")) } else { dirs::data_local_dir() };
    let homeless = || LaunchError::Unsuitable("this user has no home folder: set SKILLCENSUS_DATA_DIR".into());
    parent.map(|parent| parent.join("skillcensus")).ok_or_else(homeless)
}

/// The private database under one data folder.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub(super) data_dir: PathBuf,
    pub(super) bin_dir: Option<PathBuf>,
    /// Whether its data is thrown away afterwards, and so need not survive a power cut.
    pub(super) is_scratch: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClusterState {
    NotCreated,
    Stopped,
    /// Starting, recovering or shutting down.
    Changing,
    Running {
        pid: u32,
        url: String,
    },
}

impl Cluster {
    /// `bin_dir` is the folder of PostgreSQL's programs. Without it they are looked for, or else downloaded.
    pub fn new(data_dir: &Path, bin_dir: Option<&Path>) -> Result<Self> {
        let absolute = |path| std::path::absolute(path).map_err(at(path));
        Ok(Self { data_dir: absolute(data_dir)?, bin_dir: bin_dir.map(absolute).transpose()?, is_scratch: false })
    }

    /// PostgreSQL's own folder, which holds the data, postgresql.conf and server.log.
    pub fn folder(&self) -> PathBuf {
        self.data_dir.join("postgres")
    }

    pub fn state(&self) -> Result<ClusterState> {
        if self.major_version()?.is_none() {
            return Ok(ClusterState::NotCreated);
        }
        // The file survives a crash and its process id may be reused, so only the socket proves that a server lives.
        let pid_file = fs::read_to_string(self.folder().join(PID_FILE)).unwrap_or_default();
        let lines: Vec<&str> = pid_file.lines().map(str::trim).collect();
        let [pid, _, _, _, socket, ref rest @ ..] = lines[..] else { return Ok(ClusterState::Stopped) };
        let socket = Socket { folder: socket.into() };
        if !socket.accepts() || !socket.serves(&self.folder()) {
            return Ok(ClusterState::Stopped);
        }
        Ok(match (pid.parse(), rest.last()) {
            (Ok(pid), Some(&"ready")) => ClusterState::Running { pid, url: socket.url(DATABASE) },
            _ => ClusterState::Changing,
        })
    }

    /// Creates and starts whatever is missing, and gives the connection URL, which stays the same over restarts.
    pub fn start(&self) -> Result<String> {
        if let ClusterState::Running { url, .. } = self.state()? {
            return Ok(url);
        }
        let _lock = self.lock()?;
        let deadline = Instant::now() + PATIENCE;
        let mut failed_starts = 0;
        while Instant::now() < deadline {
            match self.state()? {
                ClusterState::Running { url, .. } => return Ok(url),
                ClusterState::NotCreated => self.create()?,
                ClusterState::Changing => sleep(Duration::from_millis(50)),
                ClusterState::Stopped => match self.launch() {
                    // The processes of a server that was just killed take a moment to let go of its memory.
                    Err(LaunchError::Program { .. }) if failed_starts < 4 => {
                        failed_starts += 1;
                        sleep(Duration::from_millis(500));
                    }
                    launched => launched?,
                },
            }
        }
        Err(LaunchError::Unsuitable(format!("PostgreSQL is not ready: see {}", self.folder().join(LOG).display())))
    }

    /// Disconnects every client and shuts down cleanly. Says whether a server was running.
    pub fn stop(&self) -> Result<bool> {
        if matches!(self.state()?, ClusterState::NotCreated | ClusterState::Stopped) {
            return Ok(false);
        }
        let _lock = self.lock()?;
        if self.state()? != ClusterState::Stopped {
            let marker = self.data_dir.join(STOP_MARKER);
            File::create(&marker).map_err(at(&marker))?;
            programs::run(self.pg_ctl()?.args(["stop", "--mode=fast"]))?;
        }
        Ok(true)
    }

    /// Whether it is down because someone stopped it, and not because it crashed.
    pub fn was_stopped(&self) -> bool {
        self.data_dir.join(STOP_MARKER).exists()
    }

    fn major_version(&self) -> Result<Option<u32>> {
        let path = self.folder().join("PG_VERSION");
        match fs::read_to_string(&path) {
            Ok(text) => text.trim().parse().map(Some).map_err(io::Error::other).map_err(at(&path)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(at(&self.folder())(error)),
        }
    }

    /// Makes commands that start at the same moment take turns.
    fn lock(&self) -> Result<File> {
        fs::create_dir_all(&self.data_dir).map_err(at(&self.data_dir))?;
        let path = self.data_dir.join("postgres.lock");
        File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(at(&path))
    }

    fn programs(&self) -> Result<Programs> {
        let account = Account::for_cluster(&self.folder())?;
        account.let_into(&self.data_dir)?;
        let downloads = if self.is_scratch { default_data_dir().ok() } else { None };
        let downloads = downloads.as_deref().unwrap_or(&self.data_dir);
        Programs::find(self.bin_dir.as_deref(), downloads, self.major_version()?, account)
    }

    /// Builds the cluster beside its final place, so that an interrupted first run leaves no half of one.
    fn create(&self) -> Result<()> {
        Account::avoid_nobody(&self.folder())?;
        let programs = self.programs()?;
        let draft = self.data_dir.join("postgres.new");
        if draft.exists() {
            fs::remove_dir_all(&draft).map_err(at(&draft))?;
        }
        programs.account.make_private_folder(&draft)?;
        let mut initdb = programs.command("initdb");
        initdb.env("PGDATA", &draft).args(["--username", ROLE, "--encoding=UTF8", "--no-locale"]);
        initdb.args(["--auth-local=trust", "--auth-host=reject"]).args(self.is_scratch.then_some("--no-sync"));
        programs::run(&mut initdb)?;

        let settings = [SETTINGS, if self.is_scratch { SCRATCH_SETTINGS } else { "" }].concat();
        let path = draft.join("postgresql.conf");
        let mut file = File::options().append(true).open(&path).map_err(at(&path))?;
        file.write_all(settings.as_bytes()).and_then(|()| file.sync_all()).map_err(at(&path))?;
        fs::rename(&draft, self.folder()).map_err(at(&self.folder()))
    }

    fn launch(&self) -> Result<()> {
        let folder = self.folder();
        Account::avoid_nobody(&folder)?;
        let mut pg_ctl = self.pg_ctl()?;
        let socket = Socket::prepare(&folder)?;
        for lock_file in [folder.join(PID_FILE), socket.lock_file()] {
            lock_files::remove_if_stale(&lock_file, &folder)?;
        }
        let _ = fs::remove_file(self.data_dir.join(STOP_MARKER));
        // Only the previous run's log is kept. There may be none.
        let _ = fs::rename(folder.join(LOG), folder.join("server.log.old"));
        pg_ctl.args(["start", "--log", LOG, "-o", &socket.server_options()]);
        programs::run(&mut pg_ctl).map_err(|error| match fs::read_to_string(folder.join(LOG)) {
            Ok(output) if !output.is_empty() => LaunchError::Program { program: "postgres".into(), output },
            _ => error,
        })
    }

    fn pg_ctl(&self) -> Result<Command> {
        let mut command = self.programs()?.command("pg_ctl");
        // pg_ctl passes its arguments through a shell, so the path goes by the environment. A process group of its
        // own keeps this terminal's Ctrl-C from a server that other commands share.
        command.env("PGDATA", self.folder()).current_dir(self.folder()).process_group(0);
        command.args(["--wait", "--timeout", &PATIENCE.as_secs().to_string()]);
        Ok(command)
    }
}
