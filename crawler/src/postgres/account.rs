//! The user that the server runs as. PostgreSQL refuses to run as root.

use std::fs::{self, DirBuilder, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use nix::unistd::{User, getegid, geteuid};

use super::error::{LaunchError, Result, at};

/// The users that root may run the server as, in order of preference. If neither exists, the first is added.
const SERVICE_USERS: [&str; 2] = ["skillcensus", "postgres"];

pub(super) fn is_root() -> bool {
    geteuid().is_root()
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Account {
    pub(super) uid: u32,
    gid: u32,
}

impl Account {
    /// The current user. For root it is the cluster's owner, or a service user if there is no cluster yet.
    pub(super) fn for_cluster(folder: &Path) -> Result<Self> {
        if !is_root() {
            return Ok(Self { uid: geteuid().as_raw(), gid: getegid().as_raw() });
        }
        match fs::metadata(folder).ok().filter(|owner| owner.uid() != 0) {
            Some(owner) => Ok(Self { uid: owner.uid(), gid: owner.gid() }),
            None => Self::service_user(),
        }
    }

    fn named(name: &str) -> Option<Self> {
        User::from_name(name).ok().flatten().map(|user| Self { uid: user.uid.as_raw(), gid: user.gid.as_raw() })
    }

    fn service_user() -> Result<Self> {
        let find = || SERVICE_USERS.into_iter().find_map(Self::named);
        let add = || {
            tracing::warn!("PostgreSQL does not run as root: adding the system user {}", SERVICE_USERS[0]);
            let flags = ["--system", "--no-create-home", "--shell", "/bin/false", SERVICE_USERS[0]];
            Command::new("/usr/sbin/useradd").args(flags).output().ok().and_then(|_| find())
        };
        find().or_else(add).ok_or_else(|| {
            LaunchError::Unsuitable("PostgreSQL does not run as root: add a user named skillcensus for it".into())
        })
    }

    /// Unrelated daemons share the user `nobody`, and each could read and change the census. Root therefore gives a
    /// stopped cluster of that user to a service user.
    pub(super) fn avoid_nobody(folder: &Path) -> Result<()> {
        let uid = Self::for_cluster(folder)?.uid;
        if Self::named("nobody").is_none_or(|nobody| nobody.uid != uid) {
            return Ok(());
        }
        if !is_root() {
            return Err(LaunchError::Unsuitable(
                "the private database does not run as the shared user nobody: use another user, or set DATABASE_URL"
                    .into(),
            ));
        }
        let Self { uid, gid } = Self::service_user()?;
        let output = Command::new("chown").args(["-hR", &format!("{uid}:{gid}")]).arg(folder).output();
        match output.map_err(at(folder))? {
            output if output.status.success() => Ok(()),
            output => Err(LaunchError::of_program("chown", &output.stderr)),
        }
    }

    pub(super) fn command(self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir("/");
        if is_root() {
            command.uid(self.uid).gid(self.gid);
        }
        command
    }

    /// Lets this user pass through our data folder. The folders above it are not ours to open up.
    pub(super) fn let_into(self, data_dir: &Path) -> Result<()> {
        let can_enter =
            |folder: &Path| self.command(Path::new("/bin/sh")).args(["-c", ":"]).current_dir(folder).status().is_ok();
        if !is_root() || can_enter(data_dir) {
            return Ok(());
        }
        if let Some(closed) = data_dir.ancestors().skip(1).take_while(|folder| !can_enter(folder)).last() {
            return Err(LaunchError::Unsuitable(format!(
                "PostgreSQL does not run as root, and its user (id {}) may not enter {}. \
                 Set SKILLCENSUS_DATA_DIR to a folder outside it, such as /var/lib/skillcensus",
                self.uid,
                closed.display()
            )));
        }
        let mode = fs::metadata(data_dir).map_err(at(data_dir))?.mode();
        fs::set_permissions(data_dir, Permissions::from_mode(mode | 0o011)).map_err(at(data_dir))
    }

    /// Creates a folder for this user alone, or makes sure that the one already there is such a folder.
    pub(super) fn make_private_folder(self, path: &Path) -> Result<()> {
        match DirBuilder::new().mode(0o700).create(path) {
            Ok(()) if is_root() => lchown(path, Some(self.uid), Some(self.gid)).map_err(at(path)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                let found = fs::symlink_metadata(path).map_err(at(path))?;
                if found.is_dir() && found.uid() == self.uid && found.mode() & 0o077 == 0 {
                    return Ok(());
                }
                let path = path.display();
                Err(LaunchError::Unsuitable(format!("{path} must be a folder of user {} with mode 700", self.uid)))
            }
            created => created.map_err(at(path)),
        }
    }
}
