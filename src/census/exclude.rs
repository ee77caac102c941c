use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;
use skillcensus_crawler::store::delete::Pruned;
use skillcensus_crawler::store::opt_outs::Exclusion;

use crate::census::options::database::DatabaseArgs;
use crate::terminal;

/// Opt a domain or an address range out of the census, or show those that are
#[derive(clap::Args)]
#[command(
    after_help = "Running workers obey within a second or two. The site's pages and rows are withheld, and so are \
those of any name whose content came from it; past totals stay as they were.

Examples:
  skillcensus exclude example.org --reason 'asked by its owner'
  skillcensus exclude example.org --purge
  skillcensus exclude 192.0.2.0/24
  skillcensus exclude --remove example.org"
)]
pub(crate) struct Args {
    /// Domains (each with everything below it), addresses or ranges; none shows the stored ones
    #[arg(value_name = "DOMAIN|CIDR")]
    exclusions: Vec<Exclusion>,
    /// A note for operators; it is never published
    #[arg(long, value_name = "TEXT", requires = "exclusions")]
    reason: Option<String>,
    /// Lift these exclusions
    #[arg(long, requires = "exclusions", conflicts_with = "reason")]
    remove: bool,
    /// Also delete the bodies, texts, skills, changes and checks that are stored of them. This cannot be undone
    #[arg(long, requires = "exclusions", conflicts_with = "remove")]
    purge: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        let store = self.database.store().await?;
        for exclusion in &self.exclusions {
            if self.remove {
                let shown = store.readmit(exclusion).await?.with_context(|| format!("{exclusion} is not excluded"))?;
                eprintln!("Lifted the exclusion of {exclusion}. Stored targets shown again: {shown}.");
            } else {
                let withheld = store.exclude(exclusion, self.reason.as_deref()).await?;
                eprintln!("Excluded {exclusion}. Stored targets newly withheld: {withheld}.");
            }
            if self.purge {
                let Pruned { evidence, bodies, bytes, checks, .. } = store.purge(exclusion).await?;
                eprintln!("Purged. Sets of evidence: {evidence}; bodies: {bodies} ({bytes} bytes); checks: {checks}.");
            }
            if matches!(exclusion, Exclusion::Range(_)) {
                eprintln!(
                    "Only publishers' addresses are stored, so other names in this range follow when next scanned."
                );
            }
        }
        if self.exclusions.is_empty() {
            let stored = store.list_exclusions().await?;
            if stored.is_empty() {
                eprintln!("Nothing is excluded.");
            }
            for excluded in stored {
                let reason = terminal::plain(excluded.reason.as_deref().unwrap_or_default());
                writeln!(std::io::stdout(), "{}\t{}\t{reason}", excluded.exclusion, excluded.added_at.date_naive())?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
