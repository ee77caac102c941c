//! Compares an import with a plain COPY, which is the cheapest way to store the same rows.

use std::fmt::Write;
use std::time::Instant;

use anyhow::{Result, ensure};
use skillcensus_crawler::store::queue::shard;
use skillcensus_verify::model::Target;

use crate::rig::Rig;
use crate::web;

/// Each side gets an empty database.
pub(crate) async fn compare(ours: &Rig, plain: &Rig, size: u32) -> Result<()> {
    let copy_seconds = plain_copy(plain, size).await?;
    plain.execute("CHECKPOINT").await?;
    println!("plain COPY of {size} rows into targets and members: {copy_seconds:.2} s");
    // In the second week, a twentieth of the list is new.
    for (what, first) in [("first import", 1), ("changed list", 1 + size / 20), ("unchanged list", 1 + size / 20)] {
        let cost = ours.import(first..first + size)?;
        ensure!(ours.number("SELECT count(*) FROM members").await? == i64::from(size), "members are missing");
        let times = cost.seconds / copy_seconds;
        println!("{what}: {:.2} s, {times:.2} times the COPY, peak memory {:.1} MiB", cost.seconds, cost.peak_mib);
    }
    Ok(())
}

/// The rows are prepared before the clock starts.
async fn plain_copy(rig: &Rig, size: u32) -> Result<f64> {
    let (mut targets, mut members) = (String::new(), String::new());
    for number in 1..=size {
        let target = Target::parse(&web::host(number))?;
        writeln!(targets, "{number}\t{target}\t{}", target.top_level_domain())?;
        writeln!(members, "1\t{}\t{number}\t{number}", shard(&target))?;
    }
    let mut connection = rig.pool.acquire().await?;
    let start = Instant::now();
    for (statement, rows) in [
        ("COPY targets (id, name, tld) FROM STDIN", targets),
        ("COPY members (edition_id, shard, target_id, rank) FROM STDIN", members),
    ] {
        let mut copy = connection.copy_in_raw(statement).await?;
        copy.read_from(rows.as_bytes()).await?;
        copy.finish().await?;
    }
    Ok(start.elapsed().as_secs_f64())
}
