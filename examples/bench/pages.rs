//! How quickly a large census is served, and what exporting it takes.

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
use crate::routes::Browser;
use crate::web;

pub(crate) async fn measure(rig: &Rig, size: u32, scans: u32, requests: u32) -> Result<()> {
    let web = fill::fill(rig, size.next_multiple_of(BLOCK), scans).await?;
    let targets = rig.number("SELECT count(*) FROM targets").await?;
    let publishers = rig.number("SELECT count(*) FROM publishers").await?;
    let results = rig.number("SELECT count(*) FROM results").await?;
    println!("{targets} targets, {publishers} publishers, {scans} scans, {results} results");
    exports(rig)?;

    let (server, browser) = serve(rig, &web).await?;
    let most_edited = "SELECT coalesce(min(skill_id), 1)::bigint FROM skill_versions WHERE number = (SELECT max(number) FROM skill_versions)";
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
    ];
    // Cursors near the end of the targets, by id and by name, save us from paging through all of them.
    let late_name = "SELECT '0:' || min(name) FROM (SELECT name FROM targets ORDER BY name DESC LIMIT 5000) late";
    let leaps = [size.saturating_sub(5000).to_string(), sqlx::query_scalar(late_name).fetch_one(&rig.pool).await?];
    println!("\np95 in ms of {requests} requests, one at a time\n  first    last");
    let mut worst: f64 = 0.0;
    for first in browser.addresses(&examples).await? {
        let on_first = p95(&browser, &first, requests).await?;
        let on_last = match browser.last_page(&first, &leaps).await? {
            Some(last) => Some(p95(&browser, &last, requests).await?),
            None => None,
        };
        worst = worst.max(on_first).max(on_last.unwrap_or(0.0));
        let on_last = on_last.map_or("-".into(), |milliseconds| format!("{milliseconds:.1}"));
        println!("{on_first:7.1} {on_last:>7}  {}", &first[Position::BeforePath..]);
    }
    println!("worst p95: {worst:.1} ms; peak memory of serve: {:.1} MiB", server.peak_mib().unwrap_or(f64::NAN));
    Ok(())
}

pub(crate) async fn serve(rig: &Rig, web: &TestWeb) -> Result<(Running, Browser)> {
    let listen = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
    let mut serve = rig.command(&["serve", "--listen", &listen, "--schedule", "off", "--no-worker", "--api-rate", "0"]);
    let mut server = Running::start(serve.args(web.flags()).stderr(Stdio::null()))?;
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
    let mut times = Vec::new();
    for _ in 0..requests {
        let start = Instant::now();
        browser.get(url).await?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[(times.len() * 95).div_ceil(100) - 1].as_secs_f64() * 1000.0)
}
