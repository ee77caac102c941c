//! How often one client may ask, and how often one site may be checked.

mod concurrency;

use std::hash::Hash;
use std::num::NonZeroU32;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use tokio::sync::Semaphore;

use self::concurrency::ConcurrencyLimit;
use crate::problem::{Problem, Result};
use crate::requester::Requester;

/// Counted for each registrable domain, whoever asks, because subdomains, ports and paths cost nothing to invent.
pub(crate) const CHECKS_OF_A_SITE_AN_HOUR: u32 = 20;
const REQUESTS_AT_ONCE: usize = 2;
/// A browser opens six connections, and a README may show several badges.
const REQUESTS_WAITING: usize = 10;
/// One for each table of a scan.
const DOWNLOADS_AT_ONCE: usize = 3;

pub(crate) struct RequestLimits {
    /// Lifting the limit on `requests` lifts these two as well.
    pub(crate) concurrent_requests: ConcurrencyLimit,
    pub(crate) concurrent_downloads: ConcurrencyLimit,
    pub(crate) requests: RateLimit<Requester>,
    pub(crate) checks_by_requester: RateLimit<Requester>,
    pub(crate) checks_of_site: RateLimit<String>,
    /// Keeps a misconfigured proxy from filling the log.
    pub(crate) proxy_warnings: RateLimit<()>,
}

impl RequestLimits {
    pub(crate) fn new(requests_a_second: u32, checks_an_hour: u32) -> Self {
        let hourly = Quota::per_hour;
        let concurrency = |at_once, waiting, reason| {
            ConcurrencyLimit::new(
                if requests_a_second == 0 { Semaphore::MAX_PERMITS } else { at_once },
                waiting,
                reason,
            )
        };
        Self {
            concurrent_requests: concurrency(REQUESTS_AT_ONCE, REQUESTS_WAITING, "You have many requests under way."),
            concurrent_downloads: concurrency(DOWNLOADS_AT_ONCE, 0, "You have many downloads under way."),
            requests: RateLimit::new(requests_a_second, Quota::per_second, "You are sending requests too quickly."),
            proxy_warnings: RateLimit::new(1, hourly, ""),
            checks_by_requester: RateLimit::new(checks_an_hour, hourly, "You have asked for many checks."),
            checks_of_site: RateLimit::new(
                CHECKS_OF_A_SITE_AN_HOUR,
                hourly,
                "That site has been checked often lately.",
            ),
        }
    }

    pub(crate) fn remove_idle(&self) {
        self.concurrent_requests.remove_idle();
        self.concurrent_downloads.remove_idle();
        self.requests.remove_idle();
        self.checks_by_requester.remove_idle();
        self.checks_of_site.remove_idle();
    }
}

pub(crate) struct RateLimit<K: Clone + Eq + Hash> {
    limiter: Option<DefaultKeyedRateLimiter<K>>,
    reason: &'static str,
}

impl<K: Clone + Eq + Hash> RateLimit<K> {
    /// A `count` of 0 lifts the limit.
    fn new(count: u32, per: fn(NonZeroU32) -> Quota, reason: &'static str) -> Self {
        Self { limiter: NonZeroU32::new(count).map(|count| DefaultKeyedRateLimiter::keyed(per(count))), reason }
    }

    pub(crate) fn admit(&self, key: &K) -> Result<()> {
        let Some(limiter) = &self.limiter else { return Ok(()) };
        let refuse = |until: governor::NotUntil<_>| until.wait_time_from(limiter.clock().now());
        limiter.check_key(key).map_err(|until| Problem::too_many(self.reason, refuse(until)))
    }

    /// Frees the memory of keys that have not been used lately, which the limiter never does by itself.
    fn remove_idle(&self) {
        if let Some(limiter) = &self.limiter {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}
