//! Rate limits in all, by host and by address, and a count of the targets at work on each address.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::time::sleep;

use super::NetOptions;

/// Keyed limiters never forget by themselves.
const REQUESTS_BETWEEN_SWEEPS: usize = 4096;

type SlotCounts = Arc<Mutex<HashMap<IpAddr, usize>>>;

pub(super) struct Pacer {
    options: NetOptions,
    limiters: RwLock<Arc<Limiters>>,
    /// Callers queue here for the overall limit, so that one of them wakes for each permit rather than all.
    turn: tokio::sync::Mutex<()>,
    requests: AtomicUsize,
    slots_taken: SlotCounts,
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

impl Pacer {
    pub(super) fn new(options: &NetOptions) -> Self {
        Self {
            options: options.clone(),
            limiters: RwLock::new(Arc::new(Limiters::new(options, 1))),
            turn: tokio::sync::Mutex::default(),
            requests: AtomicUsize::default(),
            slots_taken: SlotCounts::default(),
        }
    }

    pub(super) fn set_fleet_size(&self, workers: usize) {
        let mut limiters = self.limiters.write().unwrap_or_else(PoisonError::into_inner);
        if limiters.fleet_size != workers.max(1) {
            *limiters = Arc::new(Limiters::new(&self.options, workers.max(1)));
        }
    }

    fn limiters(&self) -> Arc<Limiters> {
        self.limiters.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Returns when a request to `host` at `address` may be sent.
    pub(super) async fn wait(&self, host: &str, address: IpAddr) {
        let limiters = self.limiters();
        let sweep = self.requests.fetch_add(1, Ordering::Relaxed).is_multiple_of(REQUESTS_BETWEEN_SWEEPS);
        if let Some(limiter) = &limiters.by_host {
            wait_for_key(limiter, &host.trim_end_matches('.').to_owned(), sweep).await;
        }
        if let Some(limiter) = &limiters.by_address {
            wait_for_key(limiter, &address, sweep).await;
        }
        if let Some(limiter) = &limiters.overall {
            let _turn = self.turn.lock().await;
            while let Err(not_until) = limiter.check() {
                sleep(not_until.wait_time_from(limiter.clock().now())).await;
            }
        }
    }

    /// A place for one more target on `address`, unless a second's worth of its requests are spoken for.
    pub(super) fn take_address_slot(&self, address: IpAddr) -> Option<AddressSlot> {
        if self.options.ip_rate == 0.0 {
            return Some(AddressSlot(None));
        }
        let slots = (self.options.ip_rate / self.limiters().fleet_size as f64).ceil().max(2.0) as usize;
        let mut slots_taken = self.slots_taken.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = slots_taken.entry(address).or_default();
        (*taken < slots).then(|| {
            *taken += 1;
            AddressSlot(Some((self.slots_taken.clone(), address)))
        })
    }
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

/// Given up when it is dropped.
pub(super) struct AddressSlot(Option<(SlotCounts, IpAddr)>);

impl Drop for AddressSlot {
    fn drop(&mut self) {
        let Some((slots_taken, address)) = &self.0 else { return };
        let mut slots_taken = slots_taken.lock().unwrap_or_else(PoisonError::into_inner);
        match slots_taken.get_mut(address) {
            Some(taken @ 2..) => *taken -= 1,
            _ => drop(slots_taken.remove(address)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn a_burst_is_at_most_a_seconds_worth_and_zero_lifts_the_limit() {
        let shape =
            |rate| quota(rate, 1.0).map(|quota| (quota.replenish_interval().as_millis(), quota.burst_size().get()));
        assert_eq!([4.0, 0.5, 0.0].map(shape), [Some((250, 4)), Some((2000, 1)), None]);
    }

    #[test]
    fn a_fleet_divides_the_limits() {
        let pacer = Pacer::new(&NetOptions { host_rate: 0.004, ip_rate: 20.0, ..NetOptions::default() });
        pacer.set_fleet_size(4);
        let limiters = pacer.limiters();
        let (by_host, host) = (limiters.by_host.as_ref().unwrap(), "alpha.test".to_owned());
        by_host.check_key(&host).unwrap();
        let wait = by_host.check_key(&host).unwrap_err().quota().replenish_interval();
        assert_eq!(wait.as_secs(), 1000);

        let address = Ipv4Addr::LOCALHOST.into();
        let slots = Vec::from_iter(std::iter::from_fn(|| pacer.take_address_slot(address)));
        assert_eq!(slots.len(), 5);
        drop(slots);
        assert!(pacer.slots_taken.lock().unwrap().is_empty());
    }
}
