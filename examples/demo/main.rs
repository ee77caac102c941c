//! The census on a simulated web: `cargo run --example demo`.
//!
//! A few hundred invented sites are served on loopback and crawled by the real crawler, week after simulated week.
//! The results go into a temporary database, which is removed when the demo ends. It needs no internet.

mod population;
mod publishers;
mod skills;

use std::net::SocketAddr;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, ensure};
use chrono::{TimeDelta, Utc};
use clap::Parser;
use skillcensus_crawler::lists;
use skillcensus_crawler::lists::ListSource;
use skillcensus_crawler::net::{Net, NetOptions};
use skillcensus_crawler::postgres::ScratchServer;
use skillcensus_crawler::scan::rejudge::rejudge;
use skillcensus_crawler::scan::worker::Worker;
use skillcensus_crawler::store::Store;
use skillcensus_crawler::store::queue::{ScanSpec, ScanState};
use skillcensus_verify::model::Plan;
use testweb::TestWeb;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

const WEEKS: u32 = 13;
/// The week in which no scan runs, to show what a gap in a chart looks like.
const MISSED_WEEK: u32 = 4;
/// The scans before this week ask only the root, to show that looking further is no growth.
const FIRST_WIDE_WEEK: u32 = 2;
const RANKED: &str = "simulated-top-sites";
const CURATED: &str = "simulated-dev-tools";

/// Crawl a simulated web for a dozen simulated weeks, and show the dashboard
#[derive(Parser)]
struct Args {
    /// The address to answer on
    #[arg(long, default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let listener = TcpListener::bind(args.listen).await.context("cannot listen there; try --listen 127.0.0.1:0")?;
    let stop = CancellationToken::new();
    tokio::spawn(cancel_on_ctrl_c(stop.clone()));

    let database = ScratchServer::start()?;
    let store = Store::connect(&database.new_database()?).await?;
    let web = TestWeb::start();
    let worker = || anyhow::Ok(Worker::new(store.clone(), net(&web)?, 64, Duration::from_secs(60)));
    for week in (0..WEEKS).filter(|week| *week != MISSED_WEEK) {
        eprintln!("Crawling simulated week {} of {WEEKS}", week + 1);
        // A week is long enough for every cache to expire, so each week has a new worker.
        match stop.run_until_cancelled(simulate(week, &web, &store, &worker()?)).await {
            Some(outcome) => outcome?,
            None => return Ok(()),
        }
    }
    store.exclude(&population::OPTED_OUT.parse()?, Some("simulated request"), false).await?;
    rejudge(&store, 1).await?;

    let address = format!("http://{}", listener.local_addr()?);
    println!("The dashboard is at {address}. Ctrl-C ends the demo.");
    if !args.no_open {
        open_browser(&address);
    }
    let mut settings = skillcensus_web::Settings::default();
    (settings.data_licence, settings.api_rate, settings.check_rate) = (Some("CC0-1.0".to_owned()), 0, 0);
    settings.long_tail = 100;
    let worker = worker()?;
    let (served, worked) =
        tokio::join!(skillcensus_web::serve(listener, None, store.clone(), settings, stop.clone()), worker.run(stop));
    Ok(served.and(worked.map_err(Into::into))?)
}

async fn simulate(week: u32, web: &TestWeb, store: &Store, worker: &Worker) -> anyhow::Result<()> {
    population::sites(week).into_iter().for_each(|site| web.put(site));
    web.clear_log();
    let at = Utc::now() - TimeDelta::weeks((WEEKS - 1 - week).into()) - TimeDelta::hours(1);
    let mut plan = Plan::default();
    if week >= FIRST_WIDE_WEEK {
        (plan.subdomains, plan.paths) = (["docs", "developers"].map(String::from).to_vec(), vec!["/docs".to_owned()]);
    }
    for (name, members) in [(CURATED, population::curated_list()), (RANKED, population::ranked_list(week))] {
        let mut options = lists::ListOptions::default();
        (options.curated, options.keep_paths) = (Some(name == CURATED), true);
        lists::import(store, name, ListSource::Bytes(members.into()), &options).await?;
        let scan = store.start_simulated_scan(name, &ScanSpec::new(plan.clone(), None), at).await?;
        let ended = worker.finish(scan.id, CancellationToken::new()).await?;
        ensure!(ended.state == ScanState::Complete, "the scan paused: {}", ended.pause_reason.unwrap_or_default());
    }
    Ok(())
}

/// A client that knows only the simulated web's names, and has no rate limits.
fn net(web: &TestWeb) -> anyhow::Result<Net> {
    let mut options = NetOptions::default();
    (options.resolver, options.ca_cert) = (Some(web.resolver), Some(web.ca_cert()));
    (options.https_port, options.http_port) = (Some(web.https_port), Some(web.http_port));
    options.allow_net = vec![testweb::ALLOWED.parse()?];
    (options.rate, options.host_rate, options.ip_rate) = (0.0, 0.0, 0.0);
    Ok(Net::new(options)?)
}

async fn cancel_on_ctrl_c(stop: CancellationToken) {
    if tokio::signal::ctrl_c().await.is_ok() {
        stop.cancel();
    }
}

/// A failure is ignored, because the address has already been printed.
fn open_browser(address: &str) {
    let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    let _ = Command::new(opener).arg(address).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
}
