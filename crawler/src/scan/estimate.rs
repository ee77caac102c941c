//! How much a scan will cost, and how long it has left.

use std::time::Duration;

use serde::Serialize;
use skillcensus_verify::model::{Channel, Plan};
use skillcensus_verify::words;

use crate::net::NetOptions;
use crate::store::queue::ScanSpec;
use crate::store::summaries::traffic::PreviousScan;
use crate::store::summaries::{Backlog, Traffic};
use crate::store::{Result, Store};

/// Assumed for a list that was never scanned: an error page with its head, as it is sent.
const BYTES_A_REQUEST: u64 = 8 << 10;
/// Also assumed: one in this many guessed names exists and is asked. A wildcard counts as one.
const GUESSES_A_HOST: u64 = 12;
const SECONDS_A_REQUEST: f64 = 0.2;
/// A result with its index entries.
const STORED_A_TARGET: u64 = 150;

impl Backlog {
    /// The time left for a list of `size` with `done` results, whose members get their turns at `turns_a_second`.
    /// It assumes that the rest of the list is as crowded as the part that has had its turn.
    pub fn time_left(
        self,
        size: u32,
        done: u32,
        turns_a_second: f64,
        so_far: Traffic,
        net: &NetOptions,
    ) -> Option<Duration> {
        let [size, done, set_aside, crowd] = [size, done, self.set_aside, self.at_busiest_address].map(f64::from);
        if done == 0.0 || turns_a_second <= 0.0 {
            return None;
        }
        let (begun, requests_each) = ((done + set_aside).min(size), so_far.requests as f64 / done);
        let sent_to_crowd = so_far.busiest_address_requests as f64;
        let left_for_crowd = (sent_to_crowd + crowd * requests_each) * size / begun - sent_to_crowd;
        let seconds = ((size - begun) / turns_a_second)
            .max(seconds_for((size - done) * requests_each, net.rate))
            .max(seconds_for(left_for_crowd, net.ip_rate));
        Duration::try_from_secs_f64(seconds).ok()
    }
}

fn seconds_for(requests: f64, rate: f64) -> f64 {
    if rate > 0.0 { requests / rate } else { 0.0 }
}

words! {
    /// The flag that decides how long a scan takes.
    pub enum Bottleneck {
        Rate = "rate",
        IpRate = "ip-rate",
        HostRate = "host-rate",
        Concurrency = "concurrency",
    }
}

/// What a scan would take.
#[derive(Clone, Debug, Serialize)]
pub struct Estimate {
    /// The list's members. A guess that finds nothing costs requests, but no row.
    pub targets: u64,
    pub requests: u64,
    /// To download.
    pub bytes: u64,
    pub duration_seconds: u64,
    pub limited_by: Bottleneck,
    /// For the results. Files that publishers have added or changed come on top.
    pub storage_bytes: u64,
    /// The scan that the figures rest on. Without one, every target is taken to answer and to publish nothing.
    pub based_on_scan: Option<i32>,
}

impl Estimate {
    /// What a new scan of `list` would take, with `concurrency` targets in flight. It starts none.
    pub async fn of(store: &Store, list: &str, spec: &ScanSpec, net: &NetOptions, concurrency: usize) -> Result<Self> {
        let (members, previous) = store.size_and_previous_scan(list, spec).await?;
        Ok(Self::new(members, &spec.plan, previous, net, concurrency))
    }

    fn new(members: u32, plan: &Plan, previous: Option<PreviousScan>, net: &NetOptions, concurrency: usize) -> Self {
        let targets = u64::from(members);
        let growth = previous.as_ref().map_or(1.0, |last| f64::from(members) / f64::from(last.members.max(1)));
        let (Traffic { requests, bytes, busiest_address_requests }, at_busiest_host) = match &previous {
            Some(last) => (last.traffic.scaled(growth), last.busiest_host_requests as f64 * growth),
            None => (Traffic::assumed(targets, plan), 0.0),
        };
        let seconds_a_request = seconds_for(1.0, net.host_rate).max(SECONDS_A_REQUEST);
        let bounds = [
            (seconds_a_request * requests as f64 / targets.max(1) as f64, Bottleneck::HostRate),
            (seconds_a_request * requests as f64 / concurrency as f64, Bottleneck::Concurrency),
            (seconds_for(at_busiest_host, net.host_rate), Bottleneck::HostRate),
            (seconds_for(busiest_address_requests as f64, net.ip_rate), Bottleneck::IpRate),
            (seconds_for(requests as f64, net.rate), Bottleneck::Rate),
        ];
        let (seconds, limited_by) = bounds.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are several");
        Self {
            targets,
            requests,
            bytes,
            duration_seconds: seconds.ceil() as u64,
            limited_by,
            storage_bytes: targets * STORED_A_TARGET,
            based_on_scan: previous.map(|last| last.scan),
        }
    }
}

impl Traffic {
    fn scaled(self, factor: f64) -> Self {
        let [requests, bytes, busiest_address_requests] = [self.requests, self.bytes, self.busiest_address_requests]
            .map(|count| (count as f64 * factor).round() as u64);
        Self { requests, bytes, busiest_address_requests }
    }

    /// Of sites that publish nothing, each on an address of its own.
    fn assumed(targets: u64, plan: &Plan) -> Self {
        let paths = plan.channels.iter().map(|channel| if *channel == Channel::Mcp { 5 } else { 2 });
        let robots_txt = 1;
        let (hosts, bases) = if plan.looks_further() { (plan.subdomains.len(), plan.paths.len()) } else { (0, 0) };
        let each = robots_txt + paths.sum::<u64>() + 2 * bases as u64;
        let requests = targets * each + targets * hosts as u64 / GUESSES_A_HOST * (robots_txt + 2);
        Self { requests, bytes: requests * BYTES_A_REQUEST, busiest_address_requests: each }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_is_that_of_the_list_or_of_its_most_crowded_address() {
        let left = |done, set_aside, at_busiest_address, busiest_address_requests| {
            let so_far = Traffic { requests: u64::from(done) * 8, bytes: 0, busiest_address_requests };
            let backlog = Backlog { set_aside, at_busiest_address };
            backlog.time_left(10_000, done, 50.0, so_far, &NetOptions::default()).map(|time| time.as_secs())
        };
        assert_eq!(left(0, 0, 0, 0), None);
        assert_eq!(left(1_000, 0, 0, 8), Some(180));
        // A tenth of the list has had its turn, and 250 of those are at one address: 2,500 in all, of which 50 are done.
        assert_eq!(left(800, 200, 200, 400), Some((2_500 - 50) * 8 / 20));
        assert_eq!(left(9_000, 1_000, 1_000, 12_000), Some(1_000 * 8 / 20));
    }

    #[test]
    fn an_estimate_names_the_limit_that_decides_the_duration() {
        let estimate = |members, busiest: Option<u64>, concurrency| {
            let traffic = |busiest_address_requests| Traffic { requests: 7_000, bytes: 1, busiest_address_requests };
            let previous = busiest.map(|busiest| PreviousScan {
                scan: 1,
                members: 1_000,
                traffic: traffic(busiest),
                busiest_host_requests: busiest / 10,
            });
            let estimate = Estimate::new(members, &Plan::default(), previous, &NetOptions::default(), concurrency);
            (estimate.requests, estimate.duration_seconds, estimate.limited_by)
        };
        assert_eq!(estimate(1_000, None, 512), (8_000, 16, Bottleneck::Rate));
        assert_eq!(estimate(1_000, None, 10), (8_000, 200, Bottleneck::Concurrency));
        assert_eq!(estimate(3, None, 512), (24, 2, Bottleneck::HostRate));
        assert_eq!(estimate(2_000, Some(8), 512), (14_000, 28, Bottleneck::Rate));
        assert_eq!(estimate(2_000, Some(3_000), 512), (14_000, 300, Bottleneck::IpRate));
    }
}
