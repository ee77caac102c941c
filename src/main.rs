//! The `skillcensus` command: arguments, terminal output, wiring and exit codes.

mod cli;
mod commands;
mod options;
#[cfg(test)]
mod reference;
mod signals;
mod terminal;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// A scan spends an eighth of its time in the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main]
async fn main() -> ExitCode {
    skillcensus_crawler::net::install_tls_provider();
    match cli::Cli::parse().run().await {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => signals::PIPE_CLOSED.into(),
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
