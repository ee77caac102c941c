use std::process::ExitCode;

use anyhow::bail;
use skillcensus_crawler::store::queue::ScanState;

use crate::census::options::database::DatabaseArgs;

/// End an unfinished or held scan for good; it will count in no figure or change
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skillcensus cancel 12")]
pub(crate) struct Args {
    /// The scan's id, as `skillcensus scans` shows it
    #[arg(value_name = "ID")]
    scan: i32,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let scan = self.scan;
        match self.database.store().await?.cancel_scan(scan).await? {
            state @ (ScanState::Complete | ScanState::Retracted) => {
                bail!("scan {scan} is {state}, so it cannot be cancelled")
            }
            ScanState::Cancelled => eprintln!("Scan {scan} was cancelled already."),
            _ => eprintln!("Cancelled scan {scan}."),
        }
        Ok(ExitCode::SUCCESS)
    }
}
