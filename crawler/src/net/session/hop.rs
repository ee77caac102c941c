//! One hop of a request: reusing an answer, sending, trying again, and when to leave a host alone.

use std::time::{Duration, SystemTime};

use reqwest::header::{HeaderValue, RETRY_AFTER};
use skillcensus_verify::model::{Failure, FailureKind, Fetch, Response};
use skillcensus_verify::probe::{FetchRequest, Route};
use skillcensus_verify::rules::{Answer, answer};
use tokio::time::{Instant, sleep};
use url::Url;

use super::{Session, origin_of};
use crate::net::fault::RequestError;
use crate::net::redirect_cache::{Hop, RedirectCache};
use crate::net::retry_after;

/// A longer `Retry-After` is not waited for here: the host is left alone, and the target may get a second try.
const SHORT_COOLDOWN: Duration = Duration::from_secs(2);
/// At an address that has been slowed down, a 429 was caused by the pace of the whole scan, so it is worth a longer wait.
const SHARED_LIMIT_COOLDOWN: Duration = Duration::from_secs(10);
/// How long a 429 that names no time keeps us away.
const DEFAULT_COOLDOWN: Duration = Duration::from_secs(5);
/// Bounds on what one target can make us do, however many files it lists and however slowly they come.
const MAX_REQUESTS: usize = 10_000;
const MAX_TIMEOUTS_WORTH: u32 = 40;

impl Session<'_> {
    /// Whether other targets of the scan may come to this host too.
    fn is_elsewhere(&self, url: &Url) -> bool {
        self.scan.as_ref().zip(url.host_str()).is_some_and(|((_, own), host)| !host.ends_with(own))
    }

    pub(super) async fn hop_or_reuse(&mut self, route: &Route) -> Result<Hop, RequestError> {
        let (request, asked) = (route.request(), route.redirected_from());
        if let Some(known) = self.shortcuts.known_answer(request, asked.is_some()) {
            self.reader.held += known.body_size();
            return Ok(known);
        }
        // Whoever waits for another target's request must hold no permit that this other one may need.
        let may_wait = self.reader.memory.is_empty();
        let hop = match self.scan {
            Some((scan, _)) if may_wait && self.is_elsewhere(&request.url) && RedirectCache::is_cacheable(request) => {
                Box::pin(self.hop_through_cache(scan, request)).await?
            }
            _ => self.hop_with_retry(request).await?,
        };
        if let Some(name) = asked.and_then(|url| url.path().rsplit('/').next()) {
            self.shortcuts.note_landing(name, request, &hop);
        }
        Ok(hop)
    }

    async fn hop_through_cache(&mut self, scan: i32, request: &FetchRequest) -> Result<Hop, RequestError> {
        let (redirect_cache, held) = (&self.net.0.redirect_cache, self.reader.held);
        let send = async {
            let address = self.transport.addresses_for(&request.url).await?[0];
            self.stop_if_busy(address).await;
            self.hop_with_retry(request).await
        };
        let hop = redirect_cache.answer(scan, request, send).await?;
        self.reader.held = held + hop.body_size();
        Ok(hop)
    }

    async fn hop_with_retry(&mut self, request: &FetchRequest) -> Result<Hop, RequestError> {
        let url = &request.url;
        let breaker = self.origins.get(origin_of(url)).map(|origin| &origin.breaker);
        if let Some(failure) = breaker.and_then(|it| it.reason_to_stop(request.is_listed, self.is_second_try)) {
            return Err(failure.into());
        }
        let mut result = self.hop(request).await;
        let is_worth_retrying = match &result {
            Err(RequestError::Site(failure)) => failure.kind == FailureKind::ConnectionFailed,
            Ok(Hop::Answer(response @ Response { status: 429 | 503, .. })) if !response.is_challenge() => {
                self.net.0.cooldowns.remaining(url.authority()).is_some_and(|(wait, _)| wait <= self.patience(url))
            }
            _ => false,
        };
        if is_worth_retrying {
            result = self.hop(request).await;
        }
        result
    }

    /// Tells the circuit breakers of the origin that was asked, and of the one that it redirected to.
    pub(super) fn note_outcome(&mut self, fetch: &Fetch, is_listed: bool) {
        let [first, last] =
            [&fetch.url, fetch.final_url()].map(|url| &url[..url.match_indices('/').nth(2).map_or(0, |(at, _)| at)]);
        for (key, is_last) in (first != last).then_some((first, false)).into_iter().chain([(last, true)]) {
            let Some(breaker) = self.origins.get_mut(key).map(|origin| &mut origin.breaker) else { continue };
            match (fetch.failure(), answer(fetch)) {
                (Some(failure), _) if is_last && failure.is_unsent => {}
                (Some(failure), _) if is_last => breaker.note_no_answer(failure),
                // JSON-RPC has its own use for the statuses below 500.
                (_, Answer::Unobserved(failure))
                    if is_listed || fetch.response().is_some_and(|it| it.status >= 500) =>
                {
                    breaker
                        .note_answer(is_listed, Some(failure).filter(|failure| failure.kind != FailureKind::TooLarge));
                }
                _ => breaker.note_answer(is_listed, None),
            }
        }
    }

    async fn hop(&mut self, request: &FetchRequest) -> Result<Hop, RequestError> {
        let url = &request.url;
        let timeout = self.net.options().timeout;
        if self.requests >= MAX_REQUESTS || self.time_on_wire >= timeout * MAX_TIMEOUTS_WORTH {
            let limit = format!("{MAX_REQUESTS} requests, or {MAX_TIMEOUTS_WORTH} times --timeout, a target");
            return Err(FailureKind::TooLarge.because(format!("it is past our limit of {limit}")).unsent().into());
        }
        if let Some((wait, kind)) = self.net.0.cooldowns.remaining(url.authority()) {
            if wait > self.patience(url) {
                self.asked_to_wait = self.asked_to_wait.max(wait);
                return Err(kind.because("the host asked us to come back later").unsent().into());
            }
            sleep(wait).await;
            self.time_on_wire += wait;
        }
        self.requests += 1;
        if self.first_address.is_none() {
            self.first_address = Some(self.transport.addresses_for(url).await?[0]);
        }
        let sent = self.transport.send(request).await.inspect_err(|error| {
            if matches!(error, RequestError::Site(Failure { kind: FailureKind::Timeout, .. })) {
                self.time_on_wire += timeout;
            }
        })?;
        // Any other host gets only the few requests that every site does.
        if request.is_listed || self.is_elsewhere(url) {
            self.transport.meter.count_at_host(url.host_str().unwrap_or_default());
        }
        self.first_answered.get_or_insert_with(|| url.clone());
        let (began, status) = (sent.deadline - timeout, sent.response.status().as_u16());
        let address = sent.address;
        let retry_after = sent.response.headers().get(RETRY_AFTER).cloned();

        let hop = match request.redirect(status, sent.response.headers()) {
            Some(to) => {
                self.reader.discard(sent).await;
                to.map(|to| Hop::Redirect(status, to)).map_err(RequestError::from)
            }
            None => self.reader.read(sent, request).await.map(Hop::Answer),
        };
        self.last_exchange = began.elapsed().min(timeout);
        self.time_on_wire += self.last_exchange;
        let is_challenge = matches!(&hop, Ok(Hop::Answer(response)) if response.is_challenge());
        let backoff = &self.net.0.throttle.backoff;
        match self.begin_cooldown(url, status, is_challenge, retry_after.as_ref()) {
            Some((wait, FailureKind::RateLimited)) => {
                let host = url.host_str().unwrap_or_default();
                backoff.note_refusal(address, host, wait, began.into_std(), Instant::now().into_std());
            }
            _ => backoff.note_answer(address),
        }
        // The connection goes back to the pool on another task. Unless that runs first, the next request redials.
        tokio::task::yield_now().await;
        hop
    }

    /// The longest cool-down of this URL's host that the session waits for.
    fn patience(&self, url: &Url) -> Duration {
        let is_slowed = |address| self.net.0.throttle.backoff.is_slowed(address, Instant::now().into_std());
        if self.transport.known_address(url).is_some_and(is_slowed) { SHARED_LIMIT_COOLDOWN } else { SHORT_COOLDOWN }
    }

    /// Keeps the whole process away from a host whose answer asks for that. Gives for how long, and why.
    fn begin_cooldown(
        &mut self,
        url: &Url,
        status: u16,
        is_challenge: bool,
        retry_after: Option<&HeaderValue>,
    ) -> Option<(Duration, FailureKind)> {
        let asked = retry_after.and_then(|value| retry_after::parse(value.to_str().ok()?, SystemTime::now()));
        let (wait, kind) = match status {
            // Some bot walls use these statuses, and have no quarrel with our pace.
            429 | 503 if is_challenge => (asked?, FailureKind::BotChallenge),
            429 => (asked.unwrap_or(DEFAULT_COOLDOWN), FailureKind::RateLimited),
            503 => (asked?, FailureKind::ServerError),
            _ => return None,
        };
        self.asked_to_wait = self.asked_to_wait.max(wait);
        self.net.0.cooldowns.begin(url.authority(), wait.max(Duration::from_millis(100)), kind);
        Some((wait, kind))
    }
}
