//! Finding and running PostgreSQL's programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use super::account::Account;
use super::download;
use super::error::{LaunchError, Result, at};

const OLDEST_MAJOR: u32 = 14;

/// Where packages put a folder for each version: the parent, and how those folders' names start.
const VERSIONED_FOLDERS: [(&str, &str); 7] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/usr/libexec", "postgresql"),
    ("/usr/lib", "postgresql"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
    ("/Applications/Postgres.app/Contents/Versions", ""),
];

pub(super) struct Programs {
    bin_dir: PathBuf,
    pub(super) account: Account,
}

impl Programs {
    /// `major` is an existing cluster's version, which only programs of the same version can open.
    pub(super) fn find(chosen: Option<&Path>, downloads: &Path, major: Option<u32>, account: Account) -> Result<Self> {
        let fitting = |bin_dir: PathBuf| {
            let programs = Self { bin_dir, account };
            let found = programs.major_version()?;
            major.map_or(found >= OLDEST_MAJOR, |major| found == major).then_some(programs)
        };
        let wanted = match major {
            Some(major) => format!("PostgreSQL {major} (the version that made this database)"),
            None => format!("PostgreSQL {OLDEST_MAJOR} or later"),
        };
        let missing = |cause| LaunchError::NotInstalled { cause, install: install_command(major) };

        if let Some(chosen) = chosen {
            let cause = format!("{} holds no {wanted} that user {} can run", chosen.display(), account.uid);
            return fitting(chosen.to_owned()).ok_or_else(|| missing(cause));
        }
        if let Some(programs) = installed().chain([download::bin_dir(downloads)]).find_map(fitting) {
            return Ok(programs);
        }
        if major.is_some_and(|major| major != download::MAJOR) {
            return Err(missing(format!("{wanted} is not installed")));
        }
        let bin_dir = download::fetch(downloads)
            .map_err(|error| missing(format!("{wanted} is not installed, and downloading it failed ({error})")))?;
        let downloaded = Self { bin_dir, account };
        match run(downloaded.command("postgres").arg("--version")) {
            Ok(()) => Ok(downloaded),
            Err(error) => Err(missing(format!("the downloaded PostgreSQL does not run on this system: {error}"))),
        }
    }

    pub(super) fn command(&self, program: &str) -> Command {
        let mut command = self.account.command(&self.bin_dir.join(program));
        // The user's PGPORT, PGDATA and the like speak of some other server.
        for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"PG")) {
            command.env_remove(name);
        }
        command.envs(download::library_path(&self.bin_dir)).env("LC_ALL", "C").stdin(Stdio::null());
        command
    }

    fn major_version(&self) -> Option<u32> {
        if !["initdb", "pg_ctl"].iter().all(|program| self.bin_dir.join(program).is_file()) {
            return None;
        }
        major_in(&String::from_utf8_lossy(&self.command("postgres").arg("--version").output().ok()?.stdout))
    }
}

/// The folder of the oldest `pg_dump` that can read a server of this version. A newer one may write what it cannot load.
pub(super) fn client_folder(chosen: Option<&Path>, downloads: &Path, server_major: u32) -> Result<PathBuf> {
    let folders = chosen.map(Path::to_owned).into_iter().chain(installed()).chain([download::bin_dir(downloads)]);
    let versioned = folders.filter_map(|folder| {
        let output = Command::new(folder.join("pg_dump")).arg("--version").output().ok()?;
        // Debian's wrapper in /usr/bin picks a version by itself, so a real folder wins a tie.
        Some((major_in(&String::from_utf8_lossy(&output.stdout))?, folder.join("pg_dump").is_symlink(), folder))
    });
    let best =
        versioned.filter(|(major, ..)| *major >= server_major).min_by_key(|(major, is_link, _)| (*major, *is_link));
    best.map(|(.., folder)| folder).ok_or_else(|| {
        let install = install_command(Some(server_major));
        LaunchError::Unsuitable(format!("this needs pg_dump {server_major} or later: install it with `{install}`"))
    })
}

pub(super) fn run(command: &mut Command) -> Result<()> {
    let program = PathBuf::from(command.get_program());
    let output = command.output().map_err(at(&program))?;
    if output.status.success() {
        return Ok(());
    }
    Err(LaunchError::of_program(program.display(), &output.stderr))
}

fn major_in(version: &str) -> Option<u32> {
    version.split(|character: char| !character.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

/// Folders that may hold the programs: the user's own choice by `PATH` first, then packages, newest first.
fn installed() -> impl Iterator<Item = PathBuf> {
    let on_path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let packaged = VERSIONED_FOLDERS.into_iter().flat_map(|(parent, start)| {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        let mut folders: Vec<_> =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(start)).map(|e| e.path()).collect();
        folders.sort();
        folders.into_iter().rev().flat_map(|folder| [folder.join("bin"), folder])
    });
    let configured = std::iter::once_with(|| Command::new("pg_config").arg("--bindir").output().ok())
        .flatten()
        .map(|output| PathBuf::from(String::from_utf8_lossy(&output.stdout).trim()));
    on_path.into_iter().chain(packaged).chain(configured).filter(|folder| folder.is_absolute())
}

fn install_command(major: Option<u32>) -> String {
    if cfg!(target_os = "macos") {
        return format!("brew install postgresql@{}", major.unwrap_or(download::MAJOR));
    }
    linux_install_command(&fs::read_to_string("/etc/os-release").unwrap_or_default(), major)
}

fn linux_install_command(os_release: &str, major: Option<u32>) -> String {
    let ids = os_release.lines().filter_map(|line| line.strip_prefix("ID=").or(line.strip_prefix("ID_LIKE=")));
    let version = major.map(|major| major.to_string()).unwrap_or_default();
    let known = ids.flat_map(|ids| ids.trim_matches('"').split(' ')).find_map(|id| match id {
        "fedora" | "rhel" => Some(format!("sudo dnf install postgresql{version}-server")),
        "suse" => Some(format!("sudo zypper install postgresql{version}-server")),
        "alpine" => Some(format!("apk add postgresql{version}")),
        "arch" => Some("sudo pacman -S postgresql".to_owned()),
        _ => None,
    });
    known.unwrap_or_else(|| format!("sudo apt install postgresql-{version}").trim_end_matches('-').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_major_version_is_the_first_number() {
        assert_eq!(major_in("postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)"), Some(15));
        assert_eq!(major_in("postgres (PostgreSQL) 19beta1"), Some(19));
        assert_eq!(major_in(""), None);
    }

    #[test]
    fn the_install_command_fits_the_system() {
        for (os_release, major, command) in [
            ("ID=ubuntu\nID_LIKE=debian", None, "sudo apt install postgresql"),
            ("ID=debian", Some(15), "sudo apt install postgresql-15"),
            ("ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"", None, "sudo dnf install postgresql-server"),
        ] {
            assert_eq!(linux_install_command(os_release, major), command);
        }
    }
}
