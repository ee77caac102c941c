//! The commands, and which module runs each.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands;
use crate::options::logs::LogArgs;

/// The public census of Agent Skills on the web.
#[derive(Parser)]
#[command(name = "skillcensus", version, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    logs: LogArgs,
}

impl Cli {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        self.logs.start(matches!(self.command, Command::Worker(_) | Command::Serve(_)));
        self.command.run().await
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    Check(commands::check::Args),
    Explain(commands::explain::Args),
    Pull(commands::pull::Args),
    Import(commands::import::Args),
    Lists(commands::lists::Args),
    Scan(commands::scan::Args),
    Scans(commands::scans::Args),
    Cancel(commands::cancel::Args),
    Serve(commands::serve::Args),
    Worker(commands::worker::Args),
    Schedule(commands::schedule::Args),
    Exclude(commands::exclude::Args),
    Rejudge(commands::rejudge::Args),
    Prune(commands::prune::Args),
    Export(commands::export::Args),
    Db(commands::db::Args),
    Completions(commands::completions::Args),
}

impl Command {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Check(args) => args.run().await,
            Self::Explain(args) => args.run(),
            Self::Pull(args) => args.run().await,
            Self::Import(args) => args.run().await,
            Self::Lists(args) => args.run().await,
            Self::Scan(args) => args.run().await,
            Self::Scans(args) => args.run().await,
            Self::Cancel(args) => args.run().await,
            Self::Serve(args) => args.run().await,
            Self::Worker(args) => args.run().await,
            Self::Schedule(args) => args.run().await,
            Self::Exclude(args) => args.run().await,
            Self::Rejudge(args) => args.run().await,
            Self::Prune(args) => args.run().await,
            Self::Export(args) => args.run().await,
            Self::Db(args) => args.run().await,
            Self::Completions(args) => args.run(),
        }
    }
}
