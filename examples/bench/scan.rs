//! What a scan costs in CPU time, memory and storage.

use anyhow::{Result, ensure};

use crate::rig::Rig;
use crate::{process, web};

pub(crate) async fn rate(rig: &Rig, size: u32, channels: &str) -> Result<()> {
    let web = web::start(web::ordinary)?;
    rig.import(1..=size)?;
    let database_before = rig.database_cpu_seconds().await?;
    let cost = process::run(&mut rig.scan(web.unlimited_flags(), channels))?;
    let database = rig.database_cpu_seconds().await? - database_before;
    check_verdicts(rig, size).await?;

    let domains = f64::from(size);
    println!("{size} domains ({channels}) in {:.1} s, with every verdict right", cost.seconds);
    println!("CPU-seconds: {:.2} in scan, {database:.2} in PostgreSQL", cost.cpu_seconds);
    println!("domains per CPU-second: {:.0}", domains / (cost.cpu_seconds + database));
    println!("peak memory of scan: {:.1} MiB", cost.peak_mib);
    Ok(())
}

/// Measures storage, probing the default channels. The list is imported again each week, as the schedule does.
pub(crate) async fn storage(rig: &Rig, size: u32) -> Result<()> {
    const BYTES: &str = "
        SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables";
    let web = web::start(web::ordinary)?;
    let mut before = rig.number(BYTES).await?;
    for week in 1..=3 {
        rig.import(1..=size)?;
        process::run(&mut rig.scan(web.unlimited_flags(), web::BOTH_CHANNELS))?;
        check_verdicts(rig, size).await?;
        // This is what autovacuum would do between weeks. It does not compact the tables.
        rig.execute("VACUUM").await?;
        let after = rig.number(BYTES).await?;
        println!("week {week}: {:.1} more bytes a target, indexes included", (after - before) as f64 / f64::from(size));
        before = after;
    }
    Ok(())
}

/// A quick scan that got the verdicts wrong would be worth nothing.
async fn check_verdicts(rig: &Rig, size: u32) -> Result<()> {
    let wrong = "
        SELECT concat_ws(' ', count(*), p.status, p.body::json #>> '{findings,0,code}') FROM results r
        JOIN (SELECT id, status, replace(body, chr(1), 'host') AS body FROM reports) p ON p.id = r.report_id
        WHERE r.scan_id = (SELECT max(id) FROM scans) AND p.status <> CASE r.rank % 100 WHEN 0 THEN 'valid' ELSE 'absent' END
        GROUP BY p.status, p.body::json #>> '{findings,0,code}'";
    let wrong: Vec<String> = sqlx::query_scalar(wrong).fetch_all(&rig.pool).await?;
    ensure!(
        wrong.is_empty(),
        "unexpected verdicts: {}. Timeouts mean that the simulated web was short of CPU",
        wrong.join(", ")
    );
    let stored = rig.number("SELECT count(*) FROM results WHERE scan_id = (SELECT max(id) FROM scans)").await?;
    ensure!(stored == i64::from(size), "{stored} of {size} results are stored");
    Ok(())
}
