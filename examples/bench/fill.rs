//! Builds a large census quickly. A hundredth of the list is really scanned each week, and SQL copies the rest.
//!
//! In each block of 200 hosts, the last one publishes, and the first one's result is copied to the other 198.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::Result;
use testweb::{Network, Reply, Site, TestWeb};

use crate::rig::Rig;
use crate::{process, web};

pub(crate) const BLOCK: u32 = 200;

/// Ranks are the hosts' numbers, and so are target ids, because the whole list is imported first. The cited totals
/// stay those of the real scans. That does not affect the timings, because they are one row however large the scan is.
const COPY_THE_REST: &str = "
    INSERT INTO results (checked_at, scan_id, target_id, report_id, cohort_id, rank)
    SELECT checked_at, scan_id, target_id + step, report_id, cohort_id, rank + step
    FROM results, generate_series(1, 198) step WHERE rank % 200 = 1 ORDER BY scan_id, target_id, step;

    UPDATE cohorts SET targets = counted.targets
    FROM (SELECT cohort_id, count(*) AS targets FROM results GROUP BY 1) counted WHERE id = cohort_id;

    UPDATE facet_counts f SET targets = (
        SELECT coalesce(sum(targets), f.targets) FROM cohorts c
        WHERE c.scan_id = f.scan_id AND c.stratum = f.stratum AND f.facet = ANY (c.facets));

    DELETE FROM rolls;

    UPDATE editions SET size = (SELECT count(*) FROM targets);

    UPDATE scans SET started_at = started_at - ago, finished_at = finished_at - ago
    FROM (SELECT id AS scan, (max(id) OVER () - id) * interval '1 week' AS ago FROM scans) past WHERE id = scan";

/// `size` is a whole number of blocks.
pub(crate) async fn fill(rig: &Rig, size: u32, scans: u32) -> Result<TestWeb> {
    let week = Arc::new(AtomicU32::new(0));
    let now = week.clone();
    let web = web::start(move |number, site| shape(number, now.load(Ordering::Relaxed), site))?;
    rig.import(1..=size)?;
    rig.import((1..=size).filter(|number| number % BLOCK <= 1))?;
    for scan in 1..=scans {
        week.store(scan, Ordering::Relaxed);
        let cost = process::run(&mut rig.scan(web.unlimited_flags(), "well-known"))?;
        eprintln!("scan {scan} of {scans}: {:.0} s", cost.seconds);
    }
    eprintln!("copying the other results");
    rig.execute(COPY_THE_REST).await?;
    rig.execute("VACUUM ANALYZE").await?;
    // Any command makes the deleted rolls anew.
    process::run(&mut rig.command(&["lists"]))?;
    rig.execute("CHECKPOINT").await?;
    Ok(web)
}

fn shape(number: u32, week: u32, site: Site) -> Site {
    let block = number / BLOCK;
    if !number.is_multiple_of(BLOCK) {
        return match block % 10 {
            1 | 2 => site.network(Network::NoSuchName),
            3 => site.otherwise(Reply::status(403)),
            _ => site,
        };
    }
    // A publisher edits a skill every fourth week.
    let skills = web::skills(number, (week + block) / 4);
    match block % 10 {
        2 => site.publishing_legacy(&skills),
        3 | 4 => site.publishing(&skills).route(&skills[1].path(), skills[1].clone().body("Edited.").artifact()),
        5 if (week + block / 10).is_multiple_of(6) => site,
        _ => site.publishing(&skills),
    }
}
