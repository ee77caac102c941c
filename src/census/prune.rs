use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use indicatif::HumanBytes;

use crate::census::options::database::DatabaseArgs;

/// Drop old raw bodies and on-demand checks; results, figures and skills' texts stay
#[derive(clap::Args)]
#[command(after_help = "A publisher whose evidence is gone can no longer be rejudged.

Example:
  skillcensus prune --older-than 90 --dry-run")]
pub(crate) struct Args {
    /// Drop what no scan has met for this many days
    #[arg(long, env = "SKILLCENSUS_OLDER_THAN", value_name = "DAYS", default_value = "365")]
    older_than: u16,
    /// Only say what would be dropped
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let age = Duration::from_hours(24 * u64::from(self.older_than));
        let pruned = self.database.store().await?.prune(age, self.dry_run).await?;
        writeln!(
            std::io::stdout(),
            "{} {} sets of evidence, {} bodies ({}) and {} on-demand checks.",
            if self.dry_run { "Would drop" } else { "Dropped" },
            pruned.evidence,
            pruned.bodies,
            HumanBytes(pruned.bytes),
            pruned.checks
        )?;
        Ok(ExitCode::SUCCESS)
    }
}
