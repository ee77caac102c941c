//! The benchmark. It drives the built binary against a simulated web and a PostgreSQL of its own, on Linux.
//!
//! docs/performance.md has the method and the figures.

mod awkward;
mod crowd;
mod eager;
mod fill;
mod heavy;
mod import;
mod pace;
mod pages;
mod process;
mod rig;
mod routes;
mod scan;
mod search;
mod study;
mod times;
mod web;

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::rig::Rig;

/// Measures skillcensus. Build both first: cargo build --release --bins --example bench
#[derive(Parser)]
struct Cli {
    /// The binary to measure [default: the one that was built with this]
    #[arg(long, global = true)]
    binary: Option<PathBuf>,
    /// A further flag for every scan, such as --scan-flag=--concurrency=64; repeatable
    #[arg(long, global = true, allow_hyphen_values = true)]
    scan_flag: Vec<String>,
    #[command(subcommand)]
    measure: Measure,
}

#[derive(Subcommand)]
enum Measure {
    /// Domains per CPU-second, PostgreSQL included, and peak memory, with the rate limits lifted
    Scan {
        #[arg(long, default_value_t = 20_000)]
        size: u32,
        #[arg(long, default_value = web::BOTH_CHANNELS)]
        channels: String,
    },
    /// The time that an awkward list takes under the default limits, beside the least that they allow
    Pace {
        list: awkward::List,
        /// Makes the list this many times as long
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=50))]
        times: u32,
    },
    /// Each week's cost of one publisher that renames its 2,000 skills weekly, and in the end stops
    Renames {
        #[arg(long, default_value_t = 50)]
        weeks: u32,
    },
    /// The cost of one file of 1 MiB when one entry lists it, and when 1,000 do
    Repeats,
    /// The time and peak memory of `build --legacy` on 200 MiB of skills
    Build,
    /// An import's time and memory, beside a plain COPY into the same indexed tables
    Import {
        #[arg(long, default_value_t = 1_000_000)]
        size: u32,
    },
    /// Bytes a target for one more unchanged week
    Storage {
        #[arg(long, default_value_t = 20_000)]
        size: u32,
    },
    /// The p95 of searches for words and for exact strings
    Search {
        #[arg(long, default_value_t = 25_000)]
        skills: u32,
        /// Timed requests for each search
        #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
        requests: u32,
    },
    /// The time and peak memory of `export --all`
    Study {
        /// Targets, of which 1 in 200 publishes
        #[arg(long, default_value_t = 1_000_000)]
        size: u32,
        #[arg(long, default_value_t = 12)]
        scans: u32,
    },
    /// What other visitors wait while one address asks for costly answers as often as the default limits allow
    Eager {
        /// Targets, of which 1 in 200 publishes
        #[arg(long, default_value_t = 1_000_000)]
        size: u32,
        /// For each kind of costly answer
        #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..))]
        seconds: u64,
    },
    /// The p95 of every page and API list, alone and with 20 clients and a scan at once; exports, downloads and pruning
    Pages {
        /// Targets, of which 1 in 200 publishes
        #[arg(long, default_value_t = 1_000_000)]
        size: u32,
        #[arg(long, default_value_t = 52)]
        scans: u32,
        /// Timed requests for each address
        #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
        requests: u32,
        /// For each of the two runs with 20 clients
        #[arg(long, default_value_t = 45, value_parser = clap::value_parser!(u64).range(1..))]
        seconds: u64,
    },
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let cli = Cli::parse();
    if cfg!(debug_assertions) {
        eprintln!("This is a debug build: its figures say nothing of a release.");
    }
    let rig = || Rig::start(cli.binary.clone(), &cli.scan_flag);
    match &cli.measure {
        Measure::Scan { size, channels } => scan::rate(&rig().await?, *size, channels).await,
        Measure::Storage { size } => scan::storage(&rig().await?, *size).await,
        Measure::Import { size } => import::compare(&rig().await?, &rig().await?, *size).await,
        Measure::Pace { list, times } => pace::measure(&rig().await?, *list, *times).await,
        Measure::Renames { weeks } => heavy::renames(&rig().await?, *weeks),
        Measure::Repeats => heavy::repeats(&rig().await?),
        Measure::Build => heavy::build(&rig().await?),
        Measure::Search { skills, requests } => search::measure(&rig().await?, *skills, *requests).await,
        Measure::Study { size, scans } => study::measure(&rig().await?, *size, *scans).await,
        Measure::Eager { size, seconds } => eager::measure(&rig().await?, *size, *seconds).await,
        Measure::Pages { size, scans, requests, seconds } => {
            pages::measure(&rig().await?, *size, *scans, *requests, *seconds).await
        }
    }
}
