//! The commands, and which module runs each.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands;

/// The public census of Agent Skills on the web.
#[derive(Parser)]
#[command(name = "skillcensus", version, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    Check(commands::check::Args),
    Explain(commands::explain::Args),
    Pull(commands::pull::Args),
    Import(commands::import::Args),
    Lists(commands::lists::Args),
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
            Self::Export(args) => args.run().await,
            Self::Db(args) => args.run().await,
            Self::Completions(args) => args.run(),
        }
    }
}
