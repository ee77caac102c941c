//! Why the server could not be started or stopped.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("cannot use {}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("{program} failed:\n{output}")]
    Program { program: String, output: String },
    #[error("{cause}. Install PostgreSQL with `{install}`, or set DATABASE_URL to a server that you have")]
    NotInstalled { cause: String, install: String },
    #[error("{0}")]
    Unsuitable(String),
}

impl LaunchError {
    pub(super) fn of_program(program: impl ToString, stderr: &[u8]) -> Self {
        Self::Program { program: program.to_string(), output: String::from_utf8_lossy(stderr).trim().to_owned() }
    }
}

pub(super) type Result<T> = std::result::Result<T, LaunchError>;

pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> LaunchError + '_ {
    move |source| LaunchError::File { path: path.to_owned(), source }
}
