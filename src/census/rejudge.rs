use std::io::Write;

use skillcensus_crawler::scan::rejudge::{RejudgeSummary, rejudge};

use crate::census::options::database::DatabaseArgs;
use crate::census::options::format::OutputFormat;
use crate::census::options::scan_choice::ScanChoice;

/// Judge a past scan's publishers again under today's rules, from stored evidence and with no network
#[derive(clap::Args)]
#[command(after_help = "The new reports are stored beside the originals, which stay as they were.

Example:
  skillcensus rejudge --scan 12")]
pub(crate) struct Args {
    /// The scan's id, or latest for the newest complete one
    #[arg(long, value_name = "ID|latest", default_value = "latest")]
    scan: ScanChoice,
    /// How to print what changed
    #[arg(long, default_value = "text")]
    format: OutputFormat,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let store = self.database.store().await?;
        let rejudged = rejudge(&store, self.scan.id(&store, None).await?).await?;
        let mut out = std::io::stdout().lock();
        match self.format {
            OutputFormat::Json => writeln!(out, "{}", serde_json::to_string_pretty(&rejudged)?)?,
            OutputFormat::Text => write_text(&mut out, &rejudged)?,
        }
        Ok(())
    }
}

fn write_text(out: &mut impl Write, rejudged: &RejudgeSummary) -> std::io::Result<()> {
    for revision in &rejudged.revisions {
        let added = revision.codes_added.iter().map(|code| format!(" +{code}"));
        let codes: String = added.chain(revision.codes_removed.iter().map(|code| format!(" -{code}"))).collect();
        writeln!(out, "{}: {} -> {}{codes}", revision.target, revision.original, revision.revised)?;
    }
    let RejudgeSummary { scan, ruleset, unchanged, changed, without_evidence, .. } = rejudged;
    writeln!(
        out,
        "Publishers of scan {scan} under ruleset {ruleset}: {changed} changed, {unchanged} unchanged, \
         {without_evidence} with their evidence pruned."
    )
}
