use std::process::ExitCode;

use anyhow::bail;
use skillcensus_crawler::store::queue::ScanState;

use crate::census::options::database::DatabaseArgs;

/// Complete a held scan as it is, so that it counts in figures and changes
#[derive(clap::Args)]
#[command(
    after_help = "A scan is held when it loses sight of much that recent scans could judge, or is a first scan that judged little.

Example:
  skillcensus accept 12"
)]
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
        match self.database.store().await?.accept_scan(scan).await? {
            ScanState::Held => eprintln!("Accepted scan {scan}. It is complete now."),
            ScanState::Complete => eprintln!("Scan {scan} was complete already."),
            state => bail!("scan {scan} is {state}, and only a held scan can be accepted"),
        }
        Ok(ExitCode::SUCCESS)
    }
}
