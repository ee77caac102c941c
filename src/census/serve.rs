use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use anyhow::Context;
use clap::builder::BoolishValueParser;
use ipnet::IpNet;
use skillcensus_crawler::scan::liveness::Liveness;
use skillcensus_crawler::scan::schedule::{Schedule, ScheduleError, Scheduler};
use skillcensus_crawler::scan::worker::Worker;
use skillcensus_crawler::store::lists::{LONG_TAIL, StoredList};
use skillcensus_web::Settings;
use tokio::net::TcpListener;

use crate::census::options::database::DatabaseArgs;
use crate::census::options::licence::LicenceArgs;
use crate::census::options::metrics::MetricsArgs;
use crate::census::options::work::WorkArgs;
use crate::census::signals::stop_on_signal;
use crate::options::fetch;
use crate::options::fetch::FetchArgs;

/// Run the dashboard, the API, the weekly schedule and a worker
#[derive(clap::Args)]
#[command(after_help = "On its first run it imports the bundled seeds and scans them, unless the schedule is off.

Examples:
  skillcensus serve
  skillcensus serve --public-url https://census.example.org --trusted-proxy 127.0.0.1 --contact census@example.org")]
pub(crate) struct Args {
    /// The address to answer on
    #[arg(long, env = "SKILLCENSUS_LISTEN", value_name = "IP:PORT", default_value = "127.0.0.1:8080", value_parser = listen)]
    listen: SocketAddr,
    /// When to scan the scheduled lists, as five cron fields in UTC; `off` starts no scan and imports nothing
    #[arg(long, env = "SKILLCENSUS_SCHEDULE", value_name = "CRON|off", default_value_t = When(Some(Schedule::default())))]
    schedule: When,
    /// Leave scans and checks to separate `worker` processes
    #[arg(long, env = "SKILLCENSUS_NO_WORKER", value_parser = BoolishValueParser::new())]
    no_worker: bool,
    /// Requests a second from one client, to pages and the API together; 0 lifts the limit
    #[arg(long, env = "SKILLCENSUS_API_RATE", value_name = "N", default_value_t = Settings::default().api_rate)]
    api_rate: u32,
    /// On-demand checks an hour from one client; 0 lifts the limit
    #[arg(long, env = "SKILLCENSUS_CHECK_RATE", value_name = "N", default_value_t = Settings::default().check_rate)]
    check_rate: u32,
    /// The size of the cache of downloads, in the temporary folder
    #[arg(long, env = "SKILLCENSUS_DOWNLOAD_CACHE", value_name = "MIB", default_value_t = Settings::default().download_cache_mib)]
    download_cache: u32,
    /// The size of the cache of pages and API responses, in memory; 0 turns it off
    #[arg(long, env = "SKILLCENSUS_ANSWER_CACHE", value_name = "MIB", default_value_t = Settings::default().response_cache_mib)]
    answer_cache: u32,
    /// A reverse proxy whose X-Forwarded-For is believed; repeatable
    #[arg(long, env = "SKILLCENSUS_TRUSTED_PROXY", value_name = "CIDR", value_delimiter = ',', value_parser = fetch::range)]
    trusted_proxy: Vec<IpNet>,
    /// Let visitors add a site that they checked to the curated list long-tail, until it has N members; 0 is off
    #[arg(long, env = "SKILLCENSUS_LONG_TAIL", value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=10_000))]
    long_tail: u32,
    #[command(flatten)]
    metrics: MetricsArgs,
    #[command(flatten)]
    licence: LicenceArgs,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    fetch: FetchArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

#[derive(Clone)]
struct When(Option<Schedule>);

impl FromStr for When {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, ScheduleError> {
        Ok(Self(if text.trim().eq_ignore_ascii_case("off") { None } else { Some(text.parse()?) }))
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(schedule) => schedule.fmt(f),
            None => f.write_str("off"),
        }
    }
}

fn listen(text: &str) -> Result<SocketAddr, &'static str> {
    text.replacen("localhost:", "127.0.0.1:", 1)
        .parse()
        .map_err(|_| "expected an address and a port, such as 0.0.0.0:8080")
}

fn is_in_the_way_of_the_long_tail(list: &StoredList) -> bool {
    list.name == LONG_TAIL && (!list.curated || list.source_url.is_some())
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        skillcensus_web::record_metrics();
        let net = self.fetch.net()?;
        let listener = TcpListener::bind(self.listen).await;
        let listener =
            listener.with_context(|| format!("cannot listen on {}; --listen names another address", self.listen))?;
        let metrics_listener = self.metrics.listener().await?;
        let store = self.database.create().await?.store().await?;
        if self.faces_the_public() {
            store.face_the_public().await?;
        }
        let stop = stop_on_signal();
        eprintln!("The dashboard is at http://{}", listener.local_addr()?);
        if self.fetch.contact.is_none() {
            tracing::warn!("no contact is set, so site owners cannot write to you to opt out; give --contact ADDRESS");
        }

        if self.long_tail > 0 && store.stored_lists().await?.iter().any(is_in_the_way_of_the_long_tail) {
            tracing::warn!(
                "--long-tail has no effect, because the list {LONG_TAIL} is not curated or comes from a URL"
            );
        }

        let worker = (!self.no_worker).then(|| self.work.worker(&store, &net, &self.fetch));
        let scheduler = |schedule| Scheduler::new(store.clone(), net.clone(), schedule, self.work.spec(&self.fetch));
        let scheduler = self.schedule.0.clone().map(scheduler);
        let settings = self
            .settings(worker.iter().map(Worker::liveness).chain(scheduler.iter().map(Scheduler::liveness)).collect());

        // Whichever of these ends, the others stop too, so that a supervisor never sees half a server as healthy.
        let site = async {
            let _others = stop.drop_guard_ref();
            skillcensus_web::serve(listener, metrics_listener, store.clone(), settings, stop.clone()).await
        };
        let worker = async {
            let Some(worker) = worker else { return Ok(()) };
            let _others = stop.drop_guard_ref();
            worker.run(stop.clone()).await
        };
        let schedule = async {
            if let Some(scheduler) = scheduler {
                scheduler.run(stop.clone()).await;
            }
        };
        let (served, worked, ()) = self.database.supervising(async { tokio::join!(site, worker, schedule) }).await?;
        served?;
        worked?;
        Ok(())
    }

    fn faces_the_public(&self) -> bool {
        self.fetch.public_url.is_some()
            || !self.trusted_proxy.is_empty()
            || !self.listen.ip().to_canonical().is_loopback()
    }

    fn settings(&self, liveness_probes: Vec<Liveness>) -> Settings {
        Settings {
            faces_the_public: self.faces_the_public(),
            public_url: self.fetch.public_url.clone(),
            api_rate: self.api_rate,
            check_rate: self.check_rate,
            download_cache_mib: self.download_cache,
            response_cache_mib: self.answer_cache,
            trusted_proxies: self.trusted_proxy.clone(),
            data_licence: self.licence.licence().map(str::to_owned),
            contact: self.fetch.contact.clone(),
            long_tail: self.long_tail,
            plan: self.fetch.plan(),
            liveness_probes,
        }
    }
}
