//! The commands, and which module runs each.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tokio::runtime::Builder;

use crate::commands;

/// The public census of Agent Skills on the web.
#[derive(Parser)]
#[command(name = "skillcensus", version, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
    #[cfg(feature = "census")]
    #[command(flatten)]
    logs: crate::census::LogArgs,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a process has one")]
enum Command {
    Check(commands::check::CheckArgs),
    Build(commands::build::BuildArgs),
    Audit(commands::audit::AuditArgs),
    Explain(commands::explain::ExplainArgs),
    Pull(commands::pull::PullArgs),
    #[cfg(feature = "census")]
    #[command(flatten)]
    Census(crate::census::CensusCommand),
    Completions(commands::completions::CompletionsArgs),
}

impl Cli {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let mut runtime = Builder::new_multi_thread();
        #[cfg(feature = "census")]
        if matches!(&self.command, Command::Census(command) if command.is_single_threaded()) {
            runtime = Builder::new_current_thread();
        }
        runtime.enable_all().build()?.block_on(self.run_command())
    }

    async fn run_command(self) -> anyhow::Result<ExitCode> {
        #[cfg(feature = "census")]
        self.logs.start(matches!(&self.command, Command::Census(command) if command.is_service()));
        match self.command {
            Command::Check(args) => args.run().await,
            Command::Build(args) => args.run(),
            Command::Audit(args) => args.run().await,
            Command::Explain(args) => args.run().map(|()| ExitCode::SUCCESS),
            Command::Pull(args) => args.run().await,
            #[cfg(feature = "census")]
            Command::Census(command) => command.run().await,
            Command::Completions(args) => args.run(Self::command()).map(|()| ExitCode::SUCCESS),
        }
    }
}
