mod estimate;
mod progress;
mod summary;

use std::io::Write;
use std::process::ExitCode;

use anyhow::bail;
use skillcensus_crawler::lists;
use skillcensus_crawler::scan::estimate::Estimate;
use skillcensus_crawler::store::queue::ScanState;

use crate::INTERRUPTED;
use crate::census::options::database::DatabaseArgs;
use crate::census::options::format::OutputFormat;
use crate::census::options::work::WorkArgs;
use crate::census::scans;
use crate::census::signals::stop_on_signal;
use crate::options::fetch::FetchArgs;

/// Scan a stored list, or resume its unfinished scan
#[derive(clap::Args)]
#[command(after_help = "Examples:
  skillcensus scan --list seeds
  skillcensus scan --list tranco --estimate
  skillcensus scan --list tranco --subdomains none --paths none --detach

Exits 0 when the scan is complete, 1 if it is paused, held or cancelled, and 130 if it was interrupted.")]
pub(crate) struct Args {
    /// The list to scan
    #[arg(long, value_name = "NAME")]
    list: String,
    /// Only queue the scan for workers, and print its id
    #[arg(long)]
    detach: bool,
    /// Only say what the scan would take in requests, bytes, time and storage; nothing is sent
    #[arg(long, conflicts_with = "detach")]
    estimate: bool,
    /// How to print the closing summary or the estimate
    #[arg(long, default_value = "text")]
    format: OutputFormat,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    fetch: FetchArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<ExitCode> {
        if self.estimate {
            return self.print_estimate().await;
        }
        let net = self.fetch.net()?;
        let store = self.database.store().await?;
        let stop = stop_on_signal();
        let spec = self.work.spec(&self.fetch);
        if self.list == lists::SEEDS {
            lists::update_seeds(&store).await?;
        }
        let started = store.start_scan(&self.list, &spec).await?;
        let mut scan = store.scan(started.id).await?;
        let (id, list, size) = (scan.id, &self.list, scan.list_size);
        match (started.resumed, self.detach) {
            (true, _) => eprintln!("Resuming scan {id} of {list}: {} of {size} targets are done.", scan.checked),
            (false, true) => eprintln!("Queued scan {id} of {list}. `skillcensus worker` or `serve` will work on it."),
            (false, false) => eprintln!("Scan {id} of {list}: {size} targets."),
        }
        if scan.plan != spec.plan || scan.vantage != spec.vantage {
            eprintln!(
                "It keeps the channels, subdomains, paths, limits and vantage that it began with. To change them, cancel it."
            );
        }
        if !self.detach {
            let worker = self.work.worker(&store, &net, &self.fetch);
            scan = progress::shown(&store, &scan, &self.fetch.net_options(), worker.finish(id, stop)).await?;
            match scan.state {
                ScanState::Complete => {}
                ScanState::Cancelled => bail!("scan {id} was cancelled"),
                ScanState::Held => bail!(
                    "scan {id} is held: {}.\nIt counts nowhere for now. If the web really has changed so, run `skillcensus accept {id}`. \
                     If the fault was ours, mend it and scan again.",
                    scan.hold_reason.unwrap_or_default()
                ),
                ScanState::Paused => bail!(
                    "scan {id} is paused: {}.\nRun this command again to resume it. Running workers retry it by themselves.",
                    scan.pause_reason.unwrap_or_default()
                ),
                _ => {
                    eprintln!(
                        "Stopped with {} of {size} targets done. Run this command again to resume.",
                        scan.checked
                    );
                    return Ok(INTERRUPTED.into());
                }
            }
        }
        let mut out = std::io::stdout().lock();
        match self.format {
            OutputFormat::Json => writeln!(out, "{:#}", scans::to_json(&scan))?,
            OutputFormat::Text if self.detach => writeln!(out, "{id}")?,
            OutputFormat::Text => summary::write(&mut out, &scan)?,
        }
        Ok(ExitCode::SUCCESS)
    }

    async fn print_estimate(self) -> anyhow::Result<ExitCode> {
        let (store, spec) = (self.database.store().await?, self.work.spec(&self.fetch));
        let estimate =
            Estimate::of(&store, &self.list, &spec, &self.fetch.net_options(), self.fetch.concurrency).await?;
        let mut out = std::io::stdout().lock();
        match self.format {
            OutputFormat::Json => writeln!(out, "{}", serde_json::to_string_pretty(&estimate)?)?,
            OutputFormat::Text => estimate::write(&mut out, &self.list, &estimate)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
