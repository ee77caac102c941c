//! Rate limits in all, by host and by address, and whether an address has all the work that its limit allows.

use std::hash::Hash;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::time::sleep;

use super::NetOptions;
use super::backoff::Backoff;
use super::queues::AddressQueues;

/// Keyed limiters never forget by themselves.
const REQUESTS_BETWEEN_SWEEPS: usize = 4096;

pub(super) struct Throttle {
    options: NetOptions,
    limiters: RwLock<Arc<Limiters>>,
    pub(super) backoff: Backoff,
    /// Callers queue here for the overall limit, so that one of them wakes for each permit rather than all.
    turn: tokio::sync::Mutex<()>,
    requests: AtomicUsize,
    /// Requests that wait for their host's or their address's limit. One that is on the wire is not among them, so a
    /// host that stalls does not make its address look busy.
    waiting_requests: AddressQueues,
    /// Targets that were set aside, and wait to begin.
    waiting_targets: AddressQueues,
}

struct Limiters {
    fleet_size: usize,
    overall: Option<DefaultDirectRateLimiter>,
    by_host: Option<DefaultKeyedRateLimiter<String>>,
    by_address: Option<DefaultKeyedRateLimiter<IpAddr>>,
}

impl Limiters {
    fn new(options: &NetOptions, fleet_size: usize) -> Self {
        let share = |rate: f64| rate / fleet_size as f64;
        // A host's burst lets the three requests to a site without skills go at once. The wider limits keep theirs
        // smaller, since handshakes bunch requests up on their way.
        Self {
            fleet_size,
            overall: quota(share(options.rate), 0.5).map(RateLimiter::direct),
            by_host: quota(share(options.host_rate), 1.0).map(RateLimiter::keyed),
            by_address: quota(share(options.ip_rate), 0.5).map(RateLimiter::keyed),
        }
    }
}

fn quota(rate: f64, burst_seconds: f64) -> Option<Quota> {
    let period = Duration::try_from_secs_f64(1.0 / rate).ok()?;
    let burst = NonZeroU32::new((rate * burst_seconds) as u32).unwrap_or(NonZeroU32::MIN);
    Some(Quota::with_period(period)?.allow_burst(burst))
}

impl Throttle {
    pub(super) fn new(options: &NetOptions) -> Self {
        Self {
            options: options.clone(),
            limiters: RwLock::new(Arc::new(Limiters::new(options, 1))),
            backoff: Backoff::new(options.ip_rate),
            turn: tokio::sync::Mutex::default(),
            requests: AtomicUsize::default(),
            waiting_requests: AddressQueues::default(),
            waiting_targets: AddressQueues::default(),
        }
    }

    pub(super) fn set_fleet_size(&self, workers: usize) {
        let mut limiters = self.limiters.write().unwrap_or_else(PoisonError::into_inner);
        if limiters.fleet_size != workers.max(1) {
            *limiters = Arc::new(Limiters::new(&self.options, workers.max(1)));
        }
    }

    pub(super) fn fleet_size(&self) -> usize {
        self.limiters().fleet_size
    }

    fn limiters(&self) -> Arc<Limiters> {
        self.limiters.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Returns when a request to `host` at `address` may be sent.
    pub(super) async fn wait(&self, host: &str, address: IpAddr) {
        let limiters = self.limiters();
        let sweep = self.requests.fetch_add(1, Ordering::Relaxed).is_multiple_of(REQUESTS_BETWEEN_SWEEPS);
        let is_limited = limiters.by_address.is_some() || self.backoff.is_slowed(address, Instant::now());
        let place = is_limited.then(|| self.waiting_requests.join(address));
        if let Some(limiter) = &limiters.by_host {
            wait_for_key(limiter, &host.trim_end_matches('.').to_owned(), sweep).await;
        }
        if let Some(place) = place {
            let _first = place.reach_front().await;
            if let Some(limiter) = &limiters.by_address {
                wait_for_key(limiter, &address, sweep).await;
            }
            while let Err(wait) = self.backoff.try_acquire(address, limiters.fleet_size, Instant::now()) {
                sleep(wait).await;
            }
        }
        if let Some(limiter) = &limiters.overall {
            let _turn = self.turn.lock().await;
            while let Err(not_until) = limiter.check() {
                sleep(not_until.wait_time_from(limiter.clock().now())).await;
            }
        }
    }

    /// Whether one more target at `address` would only wait.
    pub(super) fn is_busy(&self, address: IpAddr) -> bool {
        self.waiting_requests.length(address) >= busy_queue_length(&self.options, self.fleet_size())
    }

    /// Lets targets begin at `address` one by one, each when the address is not busy.
    pub(super) async fn wait_until_free(&self, address: IpAddr) {
        let Ok(pause) = Duration::try_from_secs_f64(self.fleet_size() as f64 / self.options.ip_rate) else { return };
        let place = self.waiting_targets.join(address);
        let _first = place.reach_front().await;
        // The first pause lets the target before this one send its first request.
        sleep(pause).await;
        while self.is_busy(address) {
            sleep(pause).await;
        }
    }
}

/// How many waiting requests keep an address at its limit: half a second's worth, and twice as many as the limit by
/// host could hold back.
fn busy_queue_length(options: &NetOptions, fleet_size: usize) -> usize {
    let hosts = if options.host_rate > 0.0 { options.ip_rate / options.host_rate } else { 0.0 };
    (options.ip_rate / fleet_size as f64 / 2.0).max(2.0 * hosts).max(2.0).ceil() as usize
}

async fn wait_for_key<K: Clone + Eq + Hash>(limiter: &DefaultKeyedRateLimiter<K>, key: &K, sweep: bool) {
    if sweep {
        limiter.retain_recent();
        limiter.shrink_to_fit();
    }
    while let Err(not_until) = limiter.check_key(key) {
        sleep(not_until.wait_time_from(limiter.clock().now())).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_at_most_a_seconds_worth_and_zero_lifts_the_limit() {
        let shape =
            |rate| quota(rate, 1.0).map(|quota| (quota.replenish_interval().as_millis(), quota.burst_size().get()));
        assert_eq!([4.0, 0.5, 0.0].map(shape), [Some((250, 4)), Some((2000, 1)), None]);
    }

    #[test]
    fn a_fleet_divides_the_limits() {
        let throttle = Throttle::new(&NetOptions { host_rate: 0.004, ip_rate: 20.0, ..NetOptions::default() });
        throttle.set_fleet_size(4);
        let limiters = throttle.limiters();
        let (by_host, host) = (limiters.by_host.as_ref().unwrap(), "alpha.test".to_owned());
        by_host.check_key(&host).unwrap();
        let wait = by_host.check_key(&host).unwrap_err().quota().replenish_interval();
        assert_eq!(wait.as_secs(), 1000);
    }

    #[test]
    fn an_address_is_busy_once_enough_requests_wait_to_fill_its_rate() {
        for (ip_rate, host_rate, fleet_size, length) in
            [(20.0, 4.0, 1, 10), (20.0, 0.5, 1, 80), (100.0, 0.0, 5, 10), (0.5, 4.0, 1, 2)]
        {
            assert_eq!(
                busy_queue_length(&NetOptions { ip_rate, host_rate, ..NetOptions::default() }, fleet_size),
                length
            );
        }
    }
}
