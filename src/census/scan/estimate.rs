//! What `scan --estimate` prints.

use std::io::{Result, Write};
use std::time::Duration;

use indicatif::{HumanBytes, HumanCount, HumanDuration};
use skillcensus_crawler::scan::estimate::Estimate;

pub(super) fn write(out: &mut impl Write, list: &str, estimate: &Estimate) -> Result<()> {
    let duration = HumanDuration(Duration::from_secs(estimate.duration_seconds));
    writeln!(out, "A scan of {list} would take about this much. Nothing has been sent.\n")?;
    writeln!(out, "  Targets   {}", HumanCount(estimate.targets))?;
    writeln!(out, "  Requests  {}", HumanCount(estimate.requests))?;
    writeln!(out, "  Download  {}", HumanBytes(estimate.bytes))?;
    writeln!(out, "  Duration  {duration}, set by --{}", estimate.limited_by)?;
    writeln!(out, "  Storage   {}, and the publishers' new files\n", HumanBytes(estimate.storage_bytes))?;
    match estimate.based_on_scan {
        Some(scan) => writeln!(out, "The figures rest on what scan {scan} of this list took."),
        None => writeln!(
            out,
            "No scan of this list has probed for the same things yet, so the figures assume that every target answers\n\
             and publishes nothing, and that one guessed host in twelve exists. If many share an address or a host,\n\
             --ip-rate or --host-rate will make the scan longer."
        ),
    }
}
