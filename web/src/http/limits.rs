//! How often one client may ask, and how often one site may be checked.

use std::hash::Hash;
use std::num::NonZeroU32;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};

use super::Client;
use crate::problem::{Problem, Result};
use crate::site::Site;

pub(crate) struct Limit<K: Clone + Eq + Hash> {
    limiter: Option<DefaultKeyedRateLimiter<K>>,
    reason: &'static str,
}

impl<K: Clone + Eq + Hash> Limit<K> {
    /// A `count` of 0 lifts the limit.
    pub(crate) fn new(count: u32, per: fn(NonZeroU32) -> Quota, reason: &'static str) -> Self {
        Self { limiter: NonZeroU32::new(count).map(|count| DefaultKeyedRateLimiter::keyed(per(count))), reason }
    }

    pub(crate) fn admit(&self, key: &K) -> Result<()> {
        let Some(limiter) = &self.limiter else { return Ok(()) };
        let refuse = |until: governor::NotUntil<_>| until.wait_time_from(limiter.clock().now());
        limiter.check_key(key).map_err(|until| Problem::too_many(self.reason, refuse(until)))
    }

    /// The limiter never drops a key by itself.
    pub(crate) fn forget_idle(&self) {
        if let Some(limiter) = &self.limiter {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

pub(crate) async fn limit_requests(
    State(site): State<Site>,
    client: Client,
    request: Request,
    next: Next,
) -> Result<Response> {
    site.requests.admit(&client)?;
    Ok(next.run(request).await)
}
