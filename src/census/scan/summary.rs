//! What `scan` prints at the end.

use std::io::{Result, Write};

use indicatif::{HumanBytes, HumanCount, HumanDuration};
use skillcensus_crawler::statistics::{Rate, Totals};
use skillcensus_crawler::store::read::Scan;

pub(super) fn write(out: &mut impl Write, scan: &Scan) -> Result<()> {
    let took = scan.finished_at.and_then(|end| (end - scan.started_at).to_std().ok()).unwrap_or_default();
    writeln!(out, "Scan {} of {} is complete, after {}.\n", scan.id, scan.list, HumanDuration(took))?;
    let width = scan.list_size.to_string().len();
    for (status, count) in &scan.counts {
        writeln!(out, "  {count:>width$} {status:11}  {}", status.meaning())?;
    }
    if let Some(totals) = &scan.totals {
        write_totals(out, totals)?;
    }
    if let Some(traffic) = scan.traffic {
        writeln!(
            out,
            "It sent {} requests, and downloaded {}.",
            HumanCount(traffic.requests),
            HumanBytes(traffic.bytes)
        )?;
    }
    if scan.curated {
        writeln!(out, "This list is curated, so it gives no adoption rate.")?;
    }
    writeln!(out, "\n`skillcensus serve` shows the results, and `skillcensus export --scan {}` writes them.", scan.id)
}

fn write_totals(out: &mut impl Write, totals: &Totals) -> Result<()> {
    let funnel = &totals.funnel;
    writeln!(
        out,
        "\nListed {}, conclusive {}, publishing {}, well-formed {}, verified {}, installable {}.",
        funnel.listed, funnel.conclusive, funnel.publishing, funnel.well_formed, funnel.verified, funnel.installable
    )?;
    writeln!(out, "Distinct indexes: {}. Skills: {}.", totals.distinct_indexes, totals.skills.listed)?;
    if let Some(rate) = &totals.adoption {
        writeln!(out, "Adoption: {}{}.", describe(rate), refusals(totals.refused))?;
    }
    if let Some(rate) = &totals.adoption_at_root {
        writeln!(out, "At the root alone: {}.", describe(rate))?;
    }
    for (count, what) in [
        (totals.aliases, "Aliases of another member, which are no adopters"),
        (totals.with_unseen_place, "Members with a place that we could not see"),
        (totals.publishing_with_unjudged_root, "Members that publish, but whose root could not be judged"),
    ] {
        if count > 0 {
            writeln!(out, "{what}: {count}.")?;
        }
    }
    if totals.saw_indexes() && totals.is_mostly_unjudged(funnel.conclusive) {
        writeln!(out, "Caution: we could judge less than half of the list, so these figures may not hold for it.")?;
    }
    if let Some(panel) = &totals.panel {
        writeln!(
            out,
            "Of the {} that were also conclusive in scan {}, {} published then and {} now, at the places that both looked at.",
            panel.size, panel.previous_scan, panel.publishing_before, panel.publishing_now
        )?;
    }
    if let Some(mcp) = &totals.mcp {
        let counts = || format!("{} of {} conclusive", mcp.serving, mcp.conclusive);
        writeln!(
            out,
            "Skills over MCP: {}{}.",
            mcp.adoption.as_ref().map_or_else(counts, describe),
            refusals(mcp.refused)
        )?;
    }
    for (stratum, funnel) in &totals.strata {
        writeln!(out, "Other places, by {stratum}: {} examined, {} publishing.", funnel.listed, funnel.publishing)?;
    }
    Ok(())
}

fn describe(rate: &Rate) -> String {
    let [share, low, high] = [rate.share, rate.low, rate.high].map(|share| share * 100.0);
    format!("{} of {} conclusive, {share:.2}% (95% interval {low:.2}% to {high:.2}%)", rate.count, rate.denominator)
}

fn refusals(refused: Option<Rate>) -> String {
    refused.map(|rate| format!("; {:.1}% of the list refused us", rate.share * 100.0)).unwrap_or_default()
}
