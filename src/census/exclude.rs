use std::io::Write;

use anyhow::Context;
use skillcensus_crawler::store::delete::{Pruned, Purged};
use skillcensus_crawler::store::opt_outs::Exclusion;
use skillcensus_verify::model::Target;

use crate::census::options::database::DatabaseArgs;
use crate::terminal;

/// A dry run names them all.
const NAMED_TARGETS: usize = 20;

/// Opt a domain or an address range out of the census, or show those that are
#[derive(clap::Args)]
#[command(
    after_help = "Running workers obey within a second or two. The site's pages and rows are withheld, and so are \
those of any name whose content came from it; past totals stay as they were.

Examples:
  skillcensus exclude example.org --reason 'asked by its owner'
  skillcensus exclude example.org --purge --dry-run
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
    /// Also delete all that came from them: results, bodies, texts, skills, changes and checks. This cannot be undone
    #[arg(long, requires = "exclusions", conflicts_with = "remove")]
    purge: bool,
    /// Say which stored targets this would withhold or purge, and change nothing
    #[arg(long, requires = "exclusions", conflicts_with = "remove")]
    dry_run: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let store = self.database.store().await?;
        for exclusion in &self.exclusions {
            if self.remove {
                let shown = store.readmit(exclusion).await?.with_context(|| format!("{exclusion} is not excluded"))?;
                eprintln!("Lifted the exclusion of {exclusion}. Stored targets shown again: {shown}.");
                continue;
            }
            let (reason, done) = (self.reason.as_deref(), if self.dry_run { "Would exclude" } else { "Excluded" });
            if self.purge {
                let Purged { blanked, trimmed, deleted } = store.purge(exclusion, reason, self.dry_run).await?;
                let Pruned { evidence, bodies, bytes, checks } = deleted;
                let purged = if self.dry_run { "purge" } else { "purged" };
                eprintln!("{done} and {purged} {exclusion}.");
                eprintln!("Sets of evidence: {evidence}; bodies: {bodies} ({bytes} bytes); checks: {checks}.");
                self.name_targets("Stored targets with nothing left", &blanked);
                self.name_targets("Other publishers, which lose only the files that lay there", &trimmed);
            } else {
                let withheld = store.exclude(exclusion, reason, self.dry_run).await?;
                eprintln!("{done} {exclusion}.");
                self.name_targets("Stored targets newly withheld", &withheld);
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
        Ok(())
    }

    fn name_targets(&self, what: &str, targets: &[Target]) {
        eprintln!("{what}: {}.", targets.len());
        let named = if self.dry_run { targets.len() } else { targets.len().min(NAMED_TARGETS) };
        targets[..named].iter().for_each(|target| eprintln!("  {target}"));
        if named < targets.len() {
            eprintln!("  and {} more", targets.len() - named);
        }
    }
}
