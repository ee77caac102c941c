//! The commands that need the database. The light build leaves them out.

mod changes;
mod db;
mod decisions;
mod exclude;
mod export;
mod import;
mod key;
mod lists;
mod options;
mod prune;
mod rejudge;
mod scan;
mod scans;
mod schedule;
mod serve;
mod signals;
mod worker;

use std::process::ExitCode;

pub(crate) use options::logs::LogArgs;

#[derive(clap::Subcommand)]
pub(crate) enum CensusCommand {
    Import(import::Args),
    Lists(lists::Args),
    Scan(scan::Args),
    Scans(scans::Args),
    #[command(flatten)]
    Decision(decisions::Decision),
    Changes(changes::Args),
    Serve(serve::Args),
    Worker(worker::Args),
    Schedule(schedule::Args),
    Exclude(exclude::Args),
    Key(key::Args),
    Rejudge(rejudge::Args),
    Prune(prune::Args),
    Export(export::Args),
    Db(db::Args),
}

impl CensusCommand {
    /// Whether it runs until it is stopped.
    pub(crate) fn is_service(&self) -> bool {
        matches!(self, Self::Worker(_) | Self::Serve(_))
    }

    /// One thread is enough for several times the default rate, and its scheduler costs less than one that shares out
    /// work. Judging runs on other threads.
    pub(crate) fn is_single_threaded(&self) -> bool {
        matches!(self, Self::Scan(_) | Self::Worker(_))
    }

    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Import(args) => args.run().await?,
            Self::Lists(args) => args.run().await?,
            Self::Scan(args) => return args.run().await,
            Self::Scans(args) => args.run().await?,
            Self::Decision(args) => args.run().await?,
            Self::Changes(args) => return args.run().await,
            Self::Serve(args) => args.run().await?,
            Self::Worker(args) => args.run().await?,
            Self::Schedule(args) => args.run().await?,
            Self::Exclude(args) => args.run().await?,
            Self::Key(args) => args.run().await?,
            Self::Rejudge(args) => args.run().await?,
            Self::Prune(args) => args.run().await?,
            Self::Export(args) => args.run().await?,
            Self::Db(args) => args.run().await?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
