use std::io::Write;
use std::time::Duration;

use clap::builder::ArgPredicate;
use indicatif::HumanBytes;

use crate::census::options::database::DatabaseArgs;

/// Drop old raw bodies and on-demand checks, or old results of sites that never published; figures and skills' texts stay
#[derive(clap::Args)]
#[command(
    after_help = "A publisher whose evidence is gone can no longer be rejudged. Neither kind of pruning can be undone.

Examples:
  skillcensus prune --older-than 90 --dry-run
  skillcensus prune --results-older-than 180"
)]
pub(crate) struct Args {
    /// Drop the evidence that no scan has met for this many days, and checks as old
    #[arg(long, env = "SKILLCENSUS_OLDER_THAN", value_name = "DAYS", default_value = "365")]
    #[arg(default_value_if("results_older_than", ArgPredicate::IsPresent, None))]
    older_than: Option<u16>,
    /// In scans this many days old, drop the results of sites that have never published. Evidence then stays, unless
    /// --older-than is set too
    #[arg(long, value_name = "DAYS")]
    results_older_than: Option<u16>,
    /// Only say what would be dropped
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let (store, mut out) = (self.database.store().await?, std::io::stdout());
        let verb = if self.dry_run { "Would drop" } else { "Dropped" };
        let age = |days| Duration::from_hours(24 * u64::from(days));
        if let Some(days) = self.older_than {
            let pruned = store.prune(age(days), self.dry_run).await?;
            writeln!(
                out,
                "{verb} {} sets of evidence, {} bodies ({}) and {} on-demand checks.",
                pruned.evidence,
                pruned.bodies,
                HumanBytes(pruned.bytes),
                pruned.checks
            )?;
        }
        if let Some(days) = self.results_older_than {
            let scans = store.prunable_scans(age(days)).await?;
            if scans.is_empty() {
                writeln!(out, "No scan is left to prune. Each list's newest complete scan always stays whole.")?;
            }
            for scan in scans {
                if !self.dry_run {
                    store.prune_scan(scan).await?;
                }
                writeln!(out, "{verb} {} results of scan {}.", scan.results, scan.id)?;
            }
        }
        Ok(())
    }
}
