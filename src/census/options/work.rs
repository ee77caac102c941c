//! The flags of commands that work on scans or start them.

use std::time::Duration;

use skillcensus_crawler::net::Net;
use skillcensus_crawler::scan::worker::Worker;
use skillcensus_crawler::store::Store;
use skillcensus_crawler::store::queue::ScanSpec;

use crate::options::fetch::FetchArgs;

#[derive(clap::Args)]
#[command(next_help_heading = "Scans")]
pub(crate) struct WorkArgs {
    /// How long after a worker dies its work is handed on
    #[arg(long, env = "SKILLCENSUS_LEASE", value_name = "SECONDS", default_value = "60", value_parser = lease)]
    lease: Duration,
    /// A label for where new scans run from, such as eu-west; their rows in the study carry it
    #[arg(long, env = "SKILLCENSUS_VANTAGE", value_name = "LABEL")]
    vantage: Option<String>,
}

impl WorkArgs {
    pub(crate) fn spec(&self, fetch: &FetchArgs) -> ScanSpec {
        let vantage = self.vantage.as_deref().map(str::trim).filter(|label| !label.is_empty());
        ScanSpec::new(fetch.plan(), vantage.map(str::to_owned))
    }

    pub(crate) fn worker(&self, store: &Store, net: &Net, fetch: &FetchArgs) -> Worker {
        Worker::new(store.clone(), net.clone(), fetch.concurrency, self.lease)
    }
}

fn lease(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| (1.0..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 1 to 86400")
}
