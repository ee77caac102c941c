use std::io::Write;

use anyhow::bail;
use serde_json::{Value, json};
use skillcensus_crawler::store::queue::ScanState;
use skillcensus_crawler::store::read::{Scan, ScanFilter, Window};

use crate::census::options::database::DatabaseArgs;
use crate::census::options::format::OutputFormat;
use crate::terminal;

/// Show scans, the newest first, or delete one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skillcensus scans --list tranco --limit 1 --format json\n  skillcensus scans --delete 12"
)]
pub(crate) struct Args {
    /// Only the scans of this list
    #[arg(long, value_name = "NAME")]
    list: Option<String>,
    /// How many to show
    #[arg(long, value_name = "N", default_value = "20", value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// How to print them; JSON has each complete scan's totals
    #[arg(long, default_value = "text")]
    format: OutputFormat,
    /// Delete this retracted or cancelled scan, with its page. This cannot be undone
    #[arg(long, value_name = "ID", conflicts_with = "list")]
    delete: Option<i32>,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let store = self.database.store().await?;
        if let Some(scan) = self.delete {
            match store.delete_scan(scan).await? {
                ScanState::Retracted | ScanState::Cancelled => eprintln!("Deleted scan {scan}."),
                ScanState::Complete => {
                    bail!("scan {scan} counts in the figures; `skillcensus retract {scan}` must come first")
                }
                state => bail!("scan {scan} is {state}; `skillcensus cancel {scan}` must come first"),
            }
            return Ok(());
        }
        let filter = ScanFilter { list: self.list, ..ScanFilter::default() };
        let scans = store.reader().scans(&filter, &Window::first(self.limit as usize)).await?.data;
        let mut out = std::io::stdout().lock();
        match self.format {
            OutputFormat::Json => writeln!(out, "{:#}", Value::from_iter(scans.iter().map(to_json)))?,
            OutputFormat::Text if scans.is_empty() => {
                eprintln!("No scan to show. `skillcensus scan --list NAME` starts one.")
            }
            OutputFormat::Text => write_table(&mut out, &scans)?,
        }
        Ok(())
    }
}

/// A scan as the API gives it, with `list_size` also under the name that scripts know it by.
pub(super) fn to_json(scan: &Scan) -> Value {
    let mut fields = json!(scan);
    fields["size"] = scan.list_size.into();
    fields
}

fn write_table(out: &mut impl Write, scans: &[Scan]) -> std::io::Result<()> {
    let width = scans.iter().map(|scan| scan.list.chars().count()).fold("LIST".len(), usize::max);
    writeln!(out, "   ID  {:width$}  STATE      STARTED (UTC)          DONE    TARGETS  PUBLISHING", "LIST")?;
    for scan in scans {
        // Members' other places are counted only once the scan is complete.
        let at_root = || scan.counts.iter().filter(|(status, _)| status.is_publishing()).map(|(_, n)| n).sum();
        let publishing = scan.totals.as_ref().map_or_else(at_root, |totals| totals.funnel.publishing);
        writeln!(
            out,
            "{:>5}  {:width$}  {:9}  {}  {:>9}  {:>9}  {publishing:>10}",
            scan.id,
            terminal::plain(&scan.list),
            scan.state,
            scan.started_at.format("%F %R"),
            scan.checked,
            scan.list_size,
        )?;
        if let Some(reason) =
            [&scan.pause_reason, &scan.retraction_reason, &scan.hold_reason].into_iter().flatten().next()
        {
            writeln!(out, "       {}", terminal::plain(reason))?;
        }
        if let Some(time) = scan.pruned_at {
            writeln!(out, "       pruned on {}: it keeps only publishers' results", time.date_naive())?;
        }
    }
    Ok(())
}
