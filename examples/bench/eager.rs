//! One address that keeps within `--api-rate` but waits for no answer, beside an ordinary visitor and a health check.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;

use crate::fill::{self, BLOCK};
use crate::pages::serve_with;
use crate::rig::Rig;
use crate::routes::Browser;
use crate::times::Times;
use crate::web;

const COSTLY: [&str; 2] =
    ["/api/v1/scans/1/results?stage=publishing&limit=1000", "/api/v1/skills?q=%22figures+check%22&limit=1000"];

pub(crate) async fn measure(rig: &Rig, size: u32, seconds: u64) -> Result<()> {
    let web = fill::fill(rig, size.next_multiple_of(BLOCK), 1).await?;
    println!("{} publishers", rig.number("SELECT count(*) FROM publishers").await?);
    // A real reader asks for another page each time, which the response cache would not have.
    let (_server, browser) = serve_with(rig, &web, &["--trusted-proxy", "127.0.0.1", "--answer-cache", "0"]).await?;
    let domain = format!("/domains/{}", web::host(BLOCK));
    let pages = ["/", "/domains", &domain, "/skills", "/changes"];
    for costly in COSTLY.map(|path| [path]) {
        let (eager, visitor, health) = tokio::try_join!(
            keep_asking(&browser, "192.0.2.1", &costly, 19, seconds),
            keep_asking(&browser, "192.0.2.2", &pages, 3, seconds),
            keep_asking(&browser, "192.0.2.3", &["/healthz"], 1, seconds),
        )?;
        println!("\n{}", costly[0]);
        for (who, by_status) in [("the eager reader", eager), ("another visitor", visitor), ("/healthz", health)] {
            by_status.iter().for_each(|(status, times)| println!("  {who}, status {status}: {times}"));
        }
    }
    Ok(())
}

/// Goes through `paths` at a steady `rate` a second, and gives the times of each status.
async fn keep_asking(
    browser: &Browser,
    client: &str,
    paths: &[&str],
    rate: u64,
    seconds: u64,
) -> Result<BTreeMap<u16, Times>> {
    let ask = async |(number, path): (u64, &&str)| {
        tokio::time::sleep(Duration::from_millis(1000 * number / rate)).await;
        let start = Instant::now();
        let answer = browser.client.get(browser.base.join(path)?).header("x-forwarded-for", client).send().await?;
        let status = answer.status().as_u16();
        ensure!(status != 429 || answer.headers().contains_key("retry-after"), "a 429 has no Retry-After");
        answer.bytes().await?;
        anyhow::Ok((status, start.elapsed()))
    };
    let mut by_status = BTreeMap::<_, Times>::new();
    for (status, time) in try_join_all((0..rate * seconds).zip(paths.iter().cycle()).map(ask)).await? {
        by_status.entry(status).or_default().add(time);
    }
    Ok(by_status)
}
