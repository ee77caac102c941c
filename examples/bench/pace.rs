//! How long awkward lists take under the default limits, beside the least time that those limits allow.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;
use skillcensus_crawler::net::NetOptions;
use testweb::Site;

use crate::awkward::List;
use crate::rig::Rig;
use crate::{process, web};

const ROUND_TRIP: Duration = Duration::from_millis(100);
const DEFAULT_PLACES: [&str; 2] = ["--subdomains=docs,developers,developer,agents", "--paths=/docs"];

/// The requests to each address, and to each host.
type RequestCounts = Arc<Mutex<(HashMap<Option<Ipv4Addr>, u32>, HashMap<String, u32>)>>;

/// The site as it is seen from afar. A visit's first answer also pays for connecting and for TLS.
fn distant(site: Site, counts: RequestCounts) -> Site {
    let mut distant = Site::new(&site.host).network(site.network);
    distant.address = site.address;
    distant.handle_otherwise(move |request| {
        let mut counts = counts.lock().unwrap();
        *counts.0.entry(site.address).or_default() += 1;
        *counts.1.entry(site.host.clone()).or_default() += 1;
        site.answer(request).after(ROUND_TRIP * if request.path == "/robots.txt" { 3 } else { 1 })
    })
}

pub(crate) async fn measure(rig: &Rig, list: List, times: u32) -> Result<()> {
    rig.import(1..=list.size() * times)?;
    let at_the_roots = scan(rig, list, &[]).await?;
    if list == List::Places {
        let everywhere = scan(rig, list, &DEFAULT_PLACES).await?;
        println!("with the default places: {:.2} times the requests", f64::from(everywhere) / f64::from(at_the_roots));
    }
    Ok(())
}

/// Gives the number of requests that the sites got.
async fn scan(rig: &Rig, list: List, flags: &[&str]) -> Result<u32> {
    let counts = RequestCounts::default();
    let counting = counts.clone();
    let shape = move |number, label: &str, site| Some(distant(list.site(number, label, site)?, counting.clone()));
    let web = web::start_with_subdomains(shape)?;
    let cost = process::run(rig.scan(web.flags(), web::BOTH_CHANNELS).args(flags))?;
    let healthy_done = check_verdicts(rig, list).await?;

    let ((addresses, hosts), limits) = (counts.lock().unwrap().clone(), NetOptions::default());
    let requests = addresses.values().sum::<u32>();
    let [at_address, at_host] = [addresses.into_values().max(), hosts.into_values().max()].map(|it| it.unwrap_or(0));
    let bounds = [(requests, limits.rate), (at_address, limits.ip_rate), (at_host, limits.host_rate)];
    let floor = bounds.into_iter().map(|(requests, rate)| f64::from(requests) / rate).fold(0.0, f64::max);
    let bytes = rig.number("SELECT bytes FROM scans ORDER BY id DESC LIMIT 1").await?;
    println!(
        "{list:?}: the sites got {requests} requests, the busiest address {at_address}, the busiest host {at_host}"
    );
    println!("  {} DNS questions, and {:.1} MB downloaded", web.dns_query_count(), bytes as f64 / 1e6);
    println!("  {:.1} s against a floor of {floor:.1} s: {:.2} times", cost.seconds, cost.seconds / floor);
    println!("  every healthy site was stored after {healthy_done:.1} s: {:.2} times", healthy_done / floor);
    println!("  {:.1} CPU-seconds and at most {:.0} MiB in scan", cost.cpu_seconds, cost.peak_mib);

    let estimate =
        rig.scan(web.flags(), web::BOTH_CHANNELS).args(flags).args(["--estimate", "--format=json"]).output()?;
    let estimate: Value = serde_json::from_slice(&estimate.stdout)?;
    println!("  --estimate now gives {} s, set by {}", estimate["duration_seconds"], estimate["limited_by"]);
    Ok(requests)
}

/// Gives the second in which the last healthy site was stored.
async fn check_verdicts(rig: &Rig, list: List) -> Result<f64> {
    let query = "
        SELECT rank, status, extract(epoch FROM checked_at - started_at)::float8
        FROM results JOIN reports ON reports.id = report_id JOIN scans ON scans.id = scan_id
        WHERE scan_id = (SELECT max(id) FROM scans)";
    let mut results: Vec<(Option<i32>, String, f64)> = sqlx::query_as(query).fetch_all(&rig.pool).await?;
    let (stored, size) =
        (results.iter().filter(|(rank, ..)| rank.is_some()).count(), rig.number("SELECT count(*) FROM members").await?);
    ensure!(stored as i64 == size, "{stored} of {size} results are stored");
    results.retain(|(rank, ..)| rank.is_none_or(|rank| !list.is_ailing(rank as u32)));
    for (rank, status, _) in &results {
        // Another place has a row only if it publishes.
        ensure!(status == rank.map_or("valid", |rank| list.status(rank as u32)), "host {rank:?} is {status}");
    }
    Ok(results.iter().map(|(.., seconds)| *seconds).fold(0.0, f64::max))
}
