use std::process::ExitCode;

use anyhow::{bail, ensure};
use skillcensus_crawler::store::queue::ScanState;

use crate::census::options::database::DatabaseArgs;

/// Take a complete or held scan out of every figure, trend and change, for good
#[derive(clap::Args)]
#[command(
    after_help = "Its page stays, and gives the reason. A real change that it was the first to see is reported by \
the next scan that counts.

Example:
  skillcensus retract 12 --reason 'our address was on a block list'"
)]
pub(crate) struct Args {
    /// The scan's id, as `skillcensus scans` shows it
    #[arg(value_name = "ID")]
    scan: i32,
    /// Why; it is published on the scan's page
    #[arg(long, value_name = "TEXT")]
    reason: String,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let (scan, reason) = (self.scan, self.reason.trim());
        ensure!(!reason.is_empty(), "--reason is empty; say why, for those who have cited the scan");
        match self.database.store().await?.retract_scan(scan, reason).await? {
            ScanState::Complete | ScanState::Held => eprintln!("Retracted scan {scan}."),
            ScanState::Retracted => eprintln!("Scan {scan} was retracted already, and keeps its reason."),
            ScanState::Cancelled => bail!("scan {scan} was cancelled, so it counts nowhere already"),
            state => bail!("scan {scan} is {state}, so it cannot be retracted; `skillcensus cancel {scan}` ends it"),
        }
        Ok(ExitCode::SUCCESS)
    }
}
