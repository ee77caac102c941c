//! How quickly a large census is served, and what exporting and pruning it take.

use std::net::TcpListener;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use skillcensus_crawler::export::{Format, Table};
use testweb::TestWeb;
use url::{Position, Url};

use crate::fill::{self, BLOCK};
use crate::process::{self, Running};
use crate::rig::{LIST, Rig};
use crate::routes::{Browser, cursor_at};
use crate::times::Times;
use crate::{crowd, web};

pub(crate) async fn measure(rig: &Rig, size: u32, scans: u32, requests: u32, seconds: u64) -> Result<()> {
    let size = size.next_multiple_of(BLOCK);
    let web = fill::fill(rig, size, scans).await?;
    let targets = rig.number("SELECT count(*) FROM targets").await?;
    let publishers = rig.number("SELECT count(*) FROM publishers").await?;
    let results = rig.number("SELECT count(*) FROM results").await?;
    println!("{targets} targets, {publishers} publishers, {scans} scans, {results} results");
    exports(rig)?;

    let (server, browser) = serve(rig, &web).await?;
    let most_edited = "SELECT coalesce(min(skill_id), 1)::bigint FROM skill_versions WHERE number = (SELECT max(number) FROM skill_versions)";
    let served = "SELECT 'sha256:' || encode(digest, 'hex') FROM served_digests LIMIT 1";
    let examples = [
        ("scans/{id}", format!("scans/{scans}")),
        ("skills/{id}", format!("skills/{}", rig.number(most_edited).await?)),
        ("{scan}", scans.to_string()),
        ("{target}", web::host(BLOCK)),
        ("{name}", LIST.into()),
        ("{number}", "1".into()),
        ("{position}", "0".into()),
        ("{facet}", "code".into()),
        ("{code}", "digest-mismatch".into()),
        ("{digest}", sqlx::query_scalar(served).fetch_one(&rig.pool).await?),
    ];
    // Cursors near the end of the targets, by id, rank and name, save us from paging through all of them.
    let late_name = "SELECT min(name) FROM (SELECT name FROM targets ORDER BY name DESC LIMIT 5000) late";
    let late_name: String = sqlx::query_scalar(late_name).fetch_one(&rig.pool).await?;
    let late = size.saturating_sub(5000);
    let leaps = [late.to_string(), cursor_at(late, &late.to_string()), cursor_at(0, &late_name)];
    println!("\np95 in ms of {requests} requests, one at a time\n  first    last");
    let mut worst: f64 = 0.0;
    let addresses = browser.addresses(&examples).await?;
    for first in &addresses {
        let on_first = p95(&browser, first, requests).await?;
        let on_last = match browser.last_page(first, &leaps).await? {
            Some(last) => Some(p95(&browser, &last, requests).await?),
            None => None,
        };
        worst = worst.max(on_first).max(on_last.unwrap_or(0.0));
        let on_last = on_last.map_or("-".into(), |milliseconds| format!("{milliseconds:.1}"));
        println!("{on_first:7.1} {on_last:>7}  {}", &first[Position::BeforePath..]);
    }
    println!("worst p95: {worst:.1} ms");

    rig.import(1..=size)?;
    let stored = "SELECT coalesce(sum(targets), 0) FROM cohorts";
    let before_the_scan = rig.number(stored).await?;
    let mut scan = Running::start(rig.scan(web.flags(), web::BOTH_CHANNELS).stderr(Stdio::null()))?;
    while rig.number(stored).await? == before_the_scan {
        ensure!(scan.0.try_wait()?.is_none(), "the scan has failed");
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    let pauses = [Duration::from_secs(1), Duration::ZERO];
    for (cache, pause) in ["16", "0"].into_iter().flat_map(|cache| pauses.map(|pause| (cache, pause))) {
        // Each crowd meets a new server, whose cache is empty.
        let (server, browser) = serve_with(rig, &web, &["--api-rate", "0", "--answer-cache", cache]).await?;
        let before = rig.number(stored).await?;
        println!("\nwith --answer-cache {cache}");
        crowd::measure(&browser, &addresses, pause, Duration::from_secs(seconds)).await?;
        println!("peak memory of serve: {:.1} MiB", server.peak_mib().unwrap_or(f64::NAN));
        ensure!(scan.0.try_wait()?.is_none(), "the scan ended too soon: raise --size, or lower --seconds");
        println!("meanwhile a scan stored {} results", rig.number(stored).await? - before);
    }
    drop(scan);
    process::run(&mut rig.command(&["cancel", &(scans + 1).to_string()]))?;

    downloads(&browser, scans).await?;
    println!("peak memory of serve: {:.1} MiB", server.peak_mib().unwrap_or(f64::NAN));
    pruning(rig, scans).await
}

async fn downloads(browser: &Browser, scan: u32) -> Result<()> {
    println!();
    for file in ["domains.jsonl", "domains.parquet"] {
        let url = browser.base.join(&format!("/api/v1/scans/{scan}/downloads/{file}"))?;
        for time in ["first", "second"] {
            let start = Instant::now();
            let bytes = browser.download(&url).await?;
            println!("{file}, {time} download: {} MiB in {:.2} s", bytes >> 20, start.elapsed().as_secs_f64());
        }
    }
    Ok(())
}

/// Deletes the oldest scan, prunes the older half of the others, and then deletes the list.
async fn pruning(rig: &Rig, scans: u32) -> Result<()> {
    let (days, size) = ((scans / 2 * 7).to_string(), "SELECT pg_database_size(current_database()) >> 20");
    let calls: [&[&str]; 4] = [
        &["retract", "1", "--reason", "old"],
        &["scans", "--delete", "1"],
        &["prune", "--results-older-than", &days],
        &["lists", "--delete", LIST, "--with-scans"],
    ];
    for call in calls {
        let whole = "SELECT count(*) FROM scans WHERE pruned_at IS NULL";
        let (whole_before, before) = (rig.number(whole).await?, rig.number(size).await?);
        let seconds = process::run(&mut rig.command(call))?.seconds;
        let (scans, after) = (whole_before - rig.number(whole).await?, rig.number(size).await?);
        println!("{}: {seconds:.1} s, {scans} fewer whole scans, from {before} to {after} MiB", call.join(" "));
    }
    Ok(())
}

/// A server that makes every answer anew, so that asking again shows what an answer costs.
pub(crate) async fn serve(rig: &Rig, web: &TestWeb) -> Result<(Running, Browser)> {
    serve_with(rig, web, &["--api-rate", "0", "--answer-cache", "0"]).await
}

pub(crate) async fn serve_with(rig: &Rig, web: &TestWeb, flags: &[&str]) -> Result<(Running, Browser)> {
    let listen = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
    let mut serve = rig.command(&["serve", "--listen", &listen, "--schedule", "off", "--no-worker"]);
    let mut server = Running::start(serve.args(flags).args(web.flags()).stderr(Stdio::null()))?;
    let browser = Browser::new(format!("http://{listen}/").parse()?)?;
    while browser.get(&browser.base.join("/healthz")?).await.is_err() {
        ensure!(server.0.try_wait()?.is_none(), "serve has ended");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Ok((server, browser))
}

fn exports(rig: &Rig) -> Result<()> {
    let tables = Table::ALL.iter().flat_map(|table| Format::ALL.iter().map(move |format| (table, format)));
    let calls = tables.map(|(table, format)| vec!["export", "--table", table.as_str(), "--format", format.as_str()]);
    for call in calls.chain([vec!["export", "--manifest"]]) {
        let cost = process::run(&mut rig.command(&call))?;
        println!("{}: {:.1} s, peak memory {:.1} MiB", call.join(" "), cost.seconds, cost.peak_mib);
    }
    Ok(())
}

pub(crate) async fn p95(browser: &Browser, url: &Url, requests: u32) -> Result<f64> {
    let mut times = Times::default();
    for _ in 0..requests {
        let start = Instant::now();
        browser.get(url).await?;
        times.add(start.elapsed());
    }
    Ok(times.percentile(95))
}
