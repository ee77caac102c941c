//! The commands by which the operator decides whether a scan counts.

use anyhow::{bail, ensure};
use skillcensus_crawler::store::queue::ScanState;

use crate::census::options::database::DatabaseArgs;

#[derive(clap::Subcommand)]
pub(crate) enum Decision {
    /// End an unfinished or held scan for good; it will count in no figure or change
    #[command(after_help = "Example:\n  skillcensus cancel 12")]
    Cancel(OneScan),
    /// Complete a held scan as it is, so that it counts in figures and changes
    #[command(
        after_help = "A scan is held when it loses sight of much that recent scans could judge, or is a first scan that judged little.

Example:
  skillcensus accept 12"
    )]
    Accept(OneScan),
    /// Take a complete or held scan out of every figure, trend and change, for good
    #[command(
        after_help = "Its page stays, and gives the reason. A real change that it was the first to see is reported by \
the next scan that counts.

Example:
  skillcensus retract 12 --reason 'our address was on a block list'"
    )]
    Retract {
        /// The scan's id, as `skillcensus scans` shows it
        #[arg(value_name = "ID")]
        scan: i32,
        /// Why; it is published on the scan's page
        #[arg(long, value_name = "TEXT")]
        reason: String,
        #[command(flatten)]
        database: DatabaseArgs,
    },
}

#[derive(clap::Args)]
pub(crate) struct OneScan {
    /// The scan's id, as `skillcensus scans` shows it
    #[arg(value_name = "ID")]
    scan: i32,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Decision {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Cancel(OneScan { scan, database }) => match database.store().await?.cancel_scan(scan).await? {
                state @ (ScanState::Complete | ScanState::Retracted) => {
                    bail!("scan {scan} is {state}, so it cannot be cancelled")
                }
                ScanState::Cancelled => eprintln!("Scan {scan} was cancelled already."),
                _ => eprintln!("Cancelled scan {scan}."),
            },
            Self::Accept(OneScan { scan, database }) => match database.store().await?.accept_scan(scan).await? {
                ScanState::Held => eprintln!("Accepted scan {scan}. It is complete now."),
                ScanState::Complete => eprintln!("Scan {scan} was complete already."),
                state => bail!("scan {scan} is {state}, and only a held scan can be accepted"),
            },
            Self::Retract { scan, reason, database } => {
                let reason = reason.trim();
                ensure!(!reason.is_empty(), "--reason is empty; say why, for those who have cited the scan");
                match database.store().await?.retract_scan(scan, reason).await? {
                    ScanState::Complete | ScanState::Held => eprintln!("Retracted scan {scan}."),
                    ScanState::Retracted => eprintln!("Scan {scan} was retracted already, and keeps its reason."),
                    ScanState::Cancelled => bail!("scan {scan} was cancelled, so it counts nowhere already"),
                    state => {
                        bail!("scan {scan} is {state}, so it cannot be retracted; `skillcensus cancel {scan}` ends it")
                    }
                }
            }
        }
        Ok(())
    }
}
