//! How long awkward lists take under the default limits, beside the least time that those limits allow.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use anyhow::{Result, ensure};
use skillcensus_crawler::net::NetOptions;
use testweb::build::{INDEX, OLD_INDEX};
use testweb::{Fault, Network, Reply, Site};

use crate::rig::Rig;
use crate::{process, web};

const ROUND_TRIP: Duration = Duration::from_millis(100);
/// It is on no list.
const PARKING_HOST: u32 = 999_999;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum List {
    /// 10,000 hosts: 10% are dead, and four addresses carry 3.5, 3, 2 and 1%
    Skewed,
    /// 5,000 hosts: 10% are dead, and three addresses carry 10, 5 and 3%
    Crowded,
    /// 10,000 hosts: 1,000 redirect every path to one host's home page
    Parked,
    /// 1,470 hosts: 7% stall or drip their answers
    Slow,
    /// 1,300 hosts: 300 answer every path with a gzipped page of 2 MiB
    Fat,
}

impl List {
    fn size(self) -> u32 {
        match self {
            Self::Skewed | Self::Parked => 10_000,
            Self::Crowded => 5_000,
            Self::Slow => 1_470,
            Self::Fat => 1_300,
        }
    }

    /// Whether the host is one that does not answer as it should. No publisher is.
    fn is_ailing(self, number: u32) -> bool {
        match self {
            Self::Skewed | Self::Crowded => number % 10 == 1,
            Self::Slow => (1..=7).contains(&(number % 100)),
            Self::Parked | Self::Fat => false,
        }
    }

    fn site(self, number: u32, site: Site) -> Site {
        static FAT_PAGE: LazyLock<Reply> = LazyLock::new(|| web::gzipped_page(2 << 20));
        match self {
            _ if number == PARKING_HOST => site.route("/", web::gzipped_page(40 << 10)),
            Self::Slow if self.is_ailing(number) => slow(number, site),
            _ if self.is_ailing(number) => dead(number, site),
            Self::Skewed => crowd(number, web::ordinary(number, site), &[35, 30, 20, 10]),
            Self::Crowded => crowd(number, web::ordinary(number, site), &[100, 50, 30]),
            Self::Parked if number % 10 == 1 => {
                site.otherwise(Reply::redirect(&format!("https://{}/", web::host(PARKING_HOST))))
            }
            Self::Fat if number % 13 < 3 && !number.is_multiple_of(100) => site.handle_otherwise(|_| FAT_PAGE.clone()),
            _ => web::ordinary(number, site),
        }
    }
}

/// Moves so many of each thousand hosts to each of the spare addresses.
fn crowd(number: u32, site: Site, shares: &[u32]) -> Site {
    // The tenth that is dead is left out of the count.
    let place = number % 1000 - (number % 1000 + 8) / 10;
    let mut ends = shares.iter().scan(0, |end, share| {
        *end += share;
        Some(*end)
    });
    match ends.position(|end| place < end) {
        Some(index) => site.at(web::spare_address(index as u32)),
        None => site,
    }
}

fn dead(number: u32, site: Site) -> Site {
    match number / 10 % 3 {
        0 => site.network(Network::NoSuchName),
        1 => site.at(web::closed_address(number)),
        _ => site.otherwise(Reply::not_found().fault(Fault::Stall)),
    }
}

fn slow(number: u32, site: Site) -> Site {
    let (stall, drip) = (Reply::not_found().fault(Fault::Stall), Reply::text("").fault(Fault::Drip));
    match number % 100 {
        1 => site.otherwise(stall),
        2 => site.otherwise(drip),
        3 | 4 => site.otherwise(Reply::not_found().fault(Fault::Drip)),
        5 => site.route("/robots.txt", Reply::not_found()).otherwise(stall),
        6 => site.route("/robots.txt", Reply::not_found()).otherwise(drip),
        _ => site.route(INDEX, stall).route(OLD_INDEX, drip),
    }
}

type RequestCounts = Arc<Mutex<HashMap<Option<Ipv4Addr>, u32>>>;

/// The site as it is seen from afar. A visit's first answer also pays for connecting and for TLS.
fn distant(site: Site, counts: RequestCounts) -> Site {
    let mut distant = Site::new(&site.host).network(site.network);
    distant.address = site.address;
    distant.handle_otherwise(move |request| {
        *counts.lock().unwrap().entry(site.address).or_default() += 1;
        site.answer(request).after(ROUND_TRIP * if request.path == "/robots.txt" { 3 } else { 1 })
    })
}

pub(crate) async fn measure(rig: &Rig, list: List, times: u32) -> Result<()> {
    let size = list.size() * times;
    let counts = RequestCounts::default();
    let counting = counts.clone();
    let web = web::start(move |number, site| distant(list.site(number, site), counting.clone()))?;
    rig.import(1..=size)?;
    let cost = process::run(&mut rig.scan(web.flags(), web::BOTH_CHANNELS))?;

    let query = "
        SELECT rank, status, extract(epoch FROM checked_at - started_at)::float8
        FROM results JOIN reports ON reports.id = report_id JOIN scans ON scans.id = scan_id";
    let mut results: Vec<(i32, String, f64)> = sqlx::query_as(query).fetch_all(&rig.pool).await?;
    ensure!(results.len() == size as usize, "{} of {size} results are stored", results.len());
    results.retain(|(rank, ..)| !list.is_ailing(*rank as u32));
    for (rank, status, _) in &results {
        ensure!(status == if rank % 100 == 0 { "valid" } else { "absent" }, "host {rank} is {status}");
    }
    let healthy_done = results.iter().map(|(.., seconds)| *seconds).fold(0.0, f64::max);

    let (counts, limits) = (Vec::from_iter(counts.lock().unwrap().values().copied()), NetOptions::default());
    let (requests, busiest) = (counts.iter().sum::<u32>(), counts.into_iter().max().unwrap_or(0));
    let floor = (f64::from(requests) / limits.rate).max(f64::from(busiest) / limits.ip_rate);
    println!("{list:?}: the sites got {requests} requests, and the busiest address {busiest}");
    println!("  {:.1} s against a floor of {floor:.1} s: {:.2} times", cost.seconds, cost.seconds / floor);
    println!("  every healthy site was stored after {healthy_done:.1} s");
    println!("  {:.1} CPU-seconds and at most {:.0} MiB in scan", cost.cpu_seconds, cost.peak_mib);
    Ok(())
}
