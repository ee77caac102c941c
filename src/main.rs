//! The `skillcensus` command: arguments, terminal output, wiring and exit codes.

#[cfg(feature = "census")]
mod census;
mod cli;
mod commands;
mod options;
#[cfg(all(test, feature = "census"))]
mod reference;
mod terminal;
mod webhook;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// A scan would spend an eighth of its time in the system's allocator.
#[cfg(feature = "census")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The status of a process that Ctrl-C ended.
const INTERRUPTED: u8 = 130;
/// The status of a process that SIGPIPE ended. Success would let `check | head` pass a broken site.
const PIPE_CLOSED: u8 = 141;

fn main() -> ExitCode {
    skillcensus_crawler::net::install_tls_provider();
    match cli::Cli::parse().run() {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => PIPE_CLOSED.into(),
        Err(error) if error.is::<terminal::WrongCall>() => {
            eprintln!("error: {}", terminal::plain(&error.to_string()));
            ExitCode::from(2)
        }
        Err(error) => {
            eprintln!("error: {}", terminal::paragraphs(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

/// Whether the reader of our output left early, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
