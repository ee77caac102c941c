//! Builds a large census quickly. A hundredth of the list is really scanned in a few weeks, and SQL copies the rest.
//!
//! In each block of 200 hosts, the last one publishes, and the first one's result is copied to the other 198.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use anyhow::Result;
use testweb::{Network, Reply, Site, TestWeb};

use crate::rig::Rig;
use crate::{process, web};

pub(crate) const BLOCK: u32 = 200;

/// The first week is scanned, and so are this many at the end. Those between repeat the first.
const LAST_WEEKS: u32 = 2;

/// The copies get no `finished_at` yet, or the next scan would gather them, small as they still are, into one partition.
const REPEAT_THE_FIRST_WEEK: &str = "
    INSERT INTO scans (list_id, edition_id, state, plan, subdomains, ruleset, started_at, totals, counted_as)
    SELECT list_id, edition_id, state, plan, subdomains, ruleset, started_at, totals, week
    FROM scans, generate_series(2, LAST_COPY) week ORDER BY week;

    CREATE TEMPORARY TABLE weeks AS SELECT id AS week FROM scans WHERE id > 1;
    INSERT INTO cohorts (scan_id, hash, stratum, facets, targets) SELECT week, hash, stratum, facets, targets FROM weeks, cohorts;
    INSERT INTO facet_counts SELECT week, stratum, facet, targets FROM weeks, facet_counts;
    INSERT INTO tld_totals SELECT week, tld, listed, slice FROM weeks, tld_totals;
    INSERT INTO shared_names SELECT week, name FROM weeks, shared_names WHERE scan_id = 1;
    INSERT INTO skill_cohorts SELECT week, facets, size, skills FROM weeks, skill_cohorts;
    INSERT INTO results (checked_at, scan_id, target_id, report_id, cohort_id, rank, evidence_id)
    SELECT checked_at, copy.scan_id, target_id, report_id, copy.id, rank, evidence_id
    FROM results JOIN cohorts own ON own.id = cohort_id JOIN cohorts copy ON copy.hash = own.hash AND copy.scan_id > 1";

/// Ranks are the hosts' numbers, and so are target ids, because the whole list is imported first. The indexes are built
/// afterwards, which is several times quicker. The cited totals stay those of the real scans. That does not affect the
/// timings, because they are one row however large the scan is.
const COPY_THE_REST: &str = "
    UPDATE cohorts SET targets = targets + 198 * copied
    FROM (SELECT cohort_id, count(*) AS copied FROM results WHERE rank % 200 = 1 GROUP BY 1) counted WHERE id = cohort_id;

    DO $$
    DECLARE
        indexes text[] := ARRAY(SELECT indexdef FROM pg_indexes WHERE tablename = 'results' AND indexname <> 'results_pkey');
        one text;
    BEGIN
        ALTER TABLE results DROP CONSTRAINT results_pkey;
        FOR one IN SELECT indexname FROM pg_indexes WHERE tablename = 'results' LOOP
            EXECUTE format('DROP INDEX %I', one);
        END LOOP;
        INSERT INTO results (checked_at, scan_id, target_id, report_id, cohort_id, rank)
        SELECT checked_at, scan_id, target_id + step, report_id, cohort_id, rank + step
        FROM (SELECT *, generate_series(1, 198) AS step FROM (
            SELECT * FROM results WHERE rank % 200 = 1 ORDER BY scan_id, target_id) originals) copies;
        ALTER TABLE results ADD PRIMARY KEY (scan_id, target_id);
        FOREACH one IN ARRAY indexes LOOP
            EXECUTE replace(one, ' ONLY ', ' ');
        END LOOP;
    END $$;

    UPDATE facet_counts f SET targets = (
        SELECT coalesce(sum(targets), f.targets) FROM cohorts c
        WHERE c.scan_id = f.scan_id AND c.stratum = f.stratum AND f.facet = ANY (c.facets));

    DELETE FROM member_sets;

    UPDATE editions SET size = (SELECT count(*) FROM targets);

    UPDATE scans SET started_at = started_at - ago, finished_at = coalesce(finished_at, started_at) - ago
    FROM (SELECT id AS scan, (max(id) OVER () - id) * interval '1 week' AS ago FROM scans) past WHERE id = scan";

/// `size` is a whole number of blocks.
pub(crate) async fn fill(rig: &Rig, size: u32, scans: u32) -> Result<TestWeb> {
    let (week, start) = (Arc::new(AtomicU32::new(0)), Instant::now());
    let now = week.clone();
    let web = web::start(move |number, site| shape(number, now.load(Ordering::Relaxed), site))?;
    rig.import(1..=size)?;
    rig.import((1..=size).filter(|number| number % BLOCK <= 1))?;
    let last_copy = scans.saturating_sub(LAST_WEEKS).max(1);
    for scan in [1].into_iter().chain(last_copy + 1..=scans) {
        week.store(scan, Ordering::Relaxed);
        let cost = process::run(&mut rig.scan(web.unlimited_flags(), "well-known"))?;
        eprintln!("scan {scan} of {scans}: {:.0} s", cost.seconds);
        if scan == 1 {
            rig.execute(&REPEAT_THE_FIRST_WEEK.replace("LAST_COPY", &last_copy.to_string())).await?;
        }
    }
    eprintln!("copying the other results");
    rig.execute(COPY_THE_REST).await?;
    rig.execute("VACUUM ANALYZE").await?;
    // Any command makes the deleted member sets anew.
    process::run(&mut rig.command(&["lists"]))?;
    rig.execute("CHECKPOINT").await?;
    eprintln!("filled in {:.0} s", start.elapsed().as_secs_f64());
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
