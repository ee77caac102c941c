//! What exporting the whole study takes.

use anyhow::Result;

use crate::fill::{self, BLOCK};
use crate::process;
use crate::rig::Rig;

pub(crate) async fn measure(rig: &Rig, size: u32, scans: u32) -> Result<()> {
    fill::fill(rig, size.next_multiple_of(BLOCK), scans).await?;
    let (results, folder) = (rig.number("SELECT count(*) FROM results").await?, tempfile::tempdir()?);
    let cost = process::run(rig.command(&["export", "--all", "--dir"]).arg(folder.path()))?;
    println!("{results} results in {scans} scans: {:.1} s, peak memory {:.1} MiB", cost.seconds, cost.peak_mib);
    Ok(())
}
