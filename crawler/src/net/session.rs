//! One target's requests, one after another: redirects, robots.txt, retries, and when to give up on a host.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use reqwest::Method;
use reqwest::header::{HeaderValue, RETRY_AFTER};
use skillcensus_verify::model::{Failure, FailureKind, Fetch, Plan, Response, Target};
use skillcensus_verify::probe::{FetchRequest, Fetcher, Route};
use skillcensus_verify::rules::{Answer, answer, clip};
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep};
use url::{Position, Url};

use super::body::BodyReader;
use super::circuit_breaker::CircuitBreaker;
use super::fault::{RequestError, separate};
use super::memory::off_io_threads;
use super::redirect_cache::{Hop, RedirectCache};
use super::robots::Robots;
use super::shortcuts::Shortcuts;
use super::transport::Transport;
use super::{Fault, HostRecords, MemoryPermits, Meter, Net, retry_after};

const ROBOTS_REDIRECTS: usize = 5;
/// A longer `Retry-After` is not waited for here: the host is left alone, and the target may get a second try.
const SHORT_COOLDOWN: Duration = Duration::from_secs(2);
/// At an address that has been slowed down, a 429 was caused by the pace of the whole scan, so it is worth a longer wait.
const SHARED_LIMIT_COOLDOWN: Duration = Duration::from_secs(10);
/// How long a 429 that names no time keeps us away.
const DEFAULT_COOLDOWN: Duration = Duration::from_secs(5);
/// Bounds on what one target can make us do, however many files it lists and however slowly they come.
const MAX_ORIGINS: usize = 32;
const MAX_REQUESTS: usize = 10_000;
const MAX_TIMEOUTS_WORTH: u32 = 40;

pub(crate) struct Session<'a> {
    net: &'a Net,
    plan: &'a Plan,
    transport: Transport,
    reader: BodyReader,
    origins: HashMap<String, OriginState>,
    shortcuts: Shortcuts,
    /// The scan that the target is part of, and the target's host. Together they decide what the redirect cache shares.
    scan: Option<(i32, String)>,
    /// The addresses that were not busy when the target came to them.
    admitted_at: Vec<IpAddr>,
    pub(crate) is_second_try: bool,
    /// Where to name a busy address, if the target can be set aside for later.
    set_aside: Option<oneshot::Sender<IpAddr>>,
    requests: usize,
    foreign_requests: usize,
    time_on_wire: Duration,
    /// How long the latest request took, from sending it to the end of its answer.
    last_exchange: Duration,
    robots_fetches: Vec<Fetch>,
    /// The URL for which the first HTTP answer came, if any did.
    pub(crate) first_answered: Option<Url>,
    /// The first address that was dialled or tried.
    pub(crate) first_address: Option<IpAddr>,
    /// The longest that a host asked us to wait.
    pub(crate) asked_to_wait: Duration,
}

#[derive(Default)]
struct OriginState {
    robots: Option<Result<Robots, Failure>>,
    /// Whether we chose to ask here. If only an index entry led us here, robots.txt applies only where it names us.
    is_own: bool,
    /// Whether it is the target's, or serves the target's index.
    is_home: bool,
    breaker: CircuitBreaker,
}

fn root_of(target: &Target) -> Url {
    let url = target.mcp_endpoint().map_or_else(|| format!("https://{}/", target.authority()), str::to_owned);
    Url::parse(&url).expect("a target is part of a valid URL")
}

impl Net {
    /// Connects to the target, TLS included, and sends it no request. `meter` counts that as one.
    pub(crate) async fn connect_only(&self, target: &Target, meter: Arc<Meter>) -> Result<Result<(), Failure>, Fault> {
        let mut transport = Transport::new(self);
        transport.meter = meter;
        separate(transport.can_connect(&root_of(target)).await)
    }

    /// Finds out whether the target's name resolves to an address that may be dialled, and does not dial it.
    pub(crate) async fn resolve_only(&self, target: &Target) -> Result<Result<(), Failure>, Fault> {
        separate(Transport::new(self).addresses_for(&root_of(target)).await.map(drop))
    }
}

fn origin_of(url: &Url) -> &str {
    &url[..Position::BeforePath]
}

impl Fetcher for Session<'_> {
    type Fault = Fault;

    async fn fetch(&mut self, request: FetchRequest) -> Result<Fetch, Fault> {
        let is_listed = request.is_listed;
        let fetch = self.follow(request, false).await?;
        self.note_outcome(&fetch, is_listed);
        Ok(fetch)
    }

    fn note_own_origin(&mut self, url: &Url) {
        self.origins.entry(origin_of(url).to_owned()).or_default().is_home = true;
    }

    fn note_no_index(&mut self, indexes: [&Fetch; 2]) {
        self.shortcuts.note_forwarding(indexes, &self.robots_fetches);
    }

    fn note_dropped(&mut self, bytes: u64) {
        self.reader.held = self.reader.held.saturating_sub(bytes);
    }

    fn take_robots_fetches(&mut self) -> Vec<Fetch> {
        std::mem::take(&mut self.robots_fetches)
    }

    fn cnames(&self, host: &str) -> &[String] {
        self.transport.known_cnames(host)
    }

    async fn compute<T: Send + 'static>(bytes: usize, work: impl FnOnce() -> T + Send + 'static) -> T {
        off_io_threads(bytes, work).await
    }
}

impl<'a> Session<'a> {
    pub(crate) fn new(net: &'a Net, plan: &'a Plan) -> Self {
        Self {
            net,
            plan,
            transport: Transport::new(net),
            reader: BodyReader::new(net, plan.limits),
            origins: HashMap::new(),
            shortcuts: Shortcuts::default(),
            scan: None,
            admitted_at: Vec::new(),
            is_second_try: false,
            set_aside: None,
            requests: 0,
            foreign_requests: 0,
            time_on_wire: Duration::ZERO,
            last_exchange: Duration::ZERO,
            robots_fetches: Vec::new(),
            first_answered: None,
            first_address: None,
            asked_to_wait: Duration::ZERO,
        }
    }

    /// Signs the requests, and shares with the rest of `scan` what comes from hosts that the target is redirected to.
    pub(crate) fn in_scan(mut self, scan: i32, target: &Target, meter: Arc<Meter>) -> Self {
        (self.transport.meter, self.transport.signs_requests) = (meter, true);
        Self { scan: Some((scan, target.host().to_owned())), ..self }
    }

    /// Whether a robots.txt that we have read keeps our crawler, by its name, from the root's index.
    pub(crate) fn is_shut_out_by_name(&self) -> bool {
        let own = self.origins.values().filter(|origin| origin.is_own);
        let mut files = own.filter_map(|origin| origin.robots.as_ref()?.as_ref().ok());
        files.any(|robots| robots.forbidding("/.well-known/agent-skills/index.json", true).is_some())
    }

    /// From now on the session waits for a busy address, since setting the target aside would waste what it has fetched.
    pub(crate) fn stop_giving_way(&mut self) {
        self.set_aside = None;
    }

    /// Asks only DNS. Later requests to `host` use the same answer. The addresses are sorted, so that two hosts' compare.
    pub(crate) async fn look_up(&mut self, host: &str) -> Result<Result<HostRecords, Failure>, Fault> {
        let mut found = separate(self.transport.resolve(host).await.cloned())?;
        found.iter_mut().for_each(|records| records.addresses.sort_unstable());
        Ok(found)
    }

    /// If the target's address is busy, or later one that it is redirected to, the session names that address to
    /// `set_aside` and goes no further.
    pub(crate) async fn give_way(&mut self, target: &Target, set_aside: oneshot::Sender<IpAddr>) -> Result<(), Fault> {
        self.set_aside = Some(set_aside);
        let mut found = separate(self.transport.addresses_for(&root_of(target)).await)?;
        if let Some(www) = found.as_ref().is_err_and(|failure| failure.never_connected).then(|| target.www()).flatten()
        {
            found = separate(self.transport.addresses_for(&root_of(&www)).await)?;
        }
        if let Ok(addresses) = found {
            self.stop_if_busy(addresses[0]).await;
        }
        Ok(())
    }

    async fn stop_if_busy(&mut self, address: IpAddr) {
        if self.set_aside.is_none() || self.admitted_at.contains(&address) {
            return;
        }
        if !self.net.0.throttle.is_busy(address) {
            self.admitted_at.push(address);
        } else if self.set_aside.take().is_some_and(|set_aside| set_aside.send(address).is_ok()) {
            std::future::pending().await
        }
    }

    /// Closes the connections, and gives the hosts that answered. The permits must live as long as the bodies do.
    pub(crate) fn finish(self) -> (Vec<(String, IpAddr)>, MemoryPermits) {
        (self.transport.answered_from, self.reader.memory)
    }

    async fn follow(&mut self, request: FetchRequest, is_robots: bool) -> Result<Fetch, Fault> {
        let mut route = Route::new(request, if is_robots { ROBOTS_REDIRECTS } else { self.plan.limits.redirects });
        let mut elapsed = Duration::ZERO;
        loop {
            if !is_robots && let Err(failure) = separate(self.admit(route.request()).await)? {
                return Ok(route.end(Err(failure.unsent())));
            }
            self.last_exchange = Duration::ZERO;
            let hop = separate(self.hop_or_reuse(&route).await)?;
            elapsed += self.last_exchange;
            let outcome = match hop {
                Ok(Hop::Redirect(status, to)) => match route.follow(status, to) {
                    Ok(()) => continue,
                    Err(failure) => Err(failure),
                },
                Ok(Hop::Answer(response)) => Ok(response.taking(elapsed)),
                Err(failure) => Err(failure),
            };
            return Ok(route.end(outcome));
        }
    }

    /// Whether this hop is within the target's bounds, and robots.txt allows it.
    async fn admit(&mut self, request: &FetchRequest) -> Result<(), RequestError> {
        let url = &request.url;
        let too_many =
            |what: String| Err(FailureKind::TooLarge.because(format!("it is past our limit of {what}")).into());
        let key = origin_of(url);
        if !self.origins.contains_key(key) {
            if self.origins.len() >= MAX_ORIGINS {
                return too_many(format!("{MAX_ORIGINS} origins a target"));
            }
            self.origins.insert(key.to_owned(), OriginState::default());
        }
        let origin = self.origins.get_mut(key).expect("just added");
        origin.is_own |= !request.is_listed;
        if let Some(most) = self.plan.limits.foreign_requests.filter(|_| !origin.is_home) {
            self.foreign_requests += 1;
            if self.foreign_requests > most {
                return too_many(format!("{most} requests to other origins in an on-demand check"));
            }
        }
        if !self.plan.obey_robots {
            return Ok(());
        }
        if origin.robots.is_none() {
            Box::pin(self.read_robots(url)).await?;
        }
        let origin = &self.origins[key];
        let robots = origin.robots.as_ref().expect("just read").as_ref().map_err(Failure::clone)?;
        match robots.forbidding(&url[Position::BeforePath..Position::AfterQuery], !origin.is_own) {
            None => Ok(()),
            Some(pattern) => {
                let detail = format!("{key}/robots.txt says \"Disallow: {}\"", clip(pattern, 100));
                let robots_rule = Some(clip(pattern, 500));
                Err(Failure { robots_rule, ..FailureKind::RobotsDisallowed.because(detail) }.into())
            }
        }
    }

    async fn read_robots(&mut self, url: &Url) -> Result<(), Fault> {
        let location = url.join("/robots.txt").expect("an absolute path");
        let fetch = self.follow(FetchRequest::new(Method::GET, location), true).await?;
        let status = fetch.response().map_or(0, |response| response.status);
        let robots = || match answer(&fetch) {
            Answer::Found(response) => Ok(Robots::parse(response.body.as_ref().map_or(&[], |body| &body.bytes))),
            Answer::Missing(_) => Ok(Robots::default()),
            // RFC 9309: a file that is unavailable allows everything, and one that is unreachable forbids everything.
            Answer::Unobserved(Failure { kind: FailureKind::RedirectFailed, .. }) => Ok(Robots::default()),
            Answer::Unobserved(Failure { kind: FailureKind::AccessDenied, .. }) if status == 200 => {
                Ok(Robots::default())
            }
            Answer::Unobserved(_) if (400..500).contains(&status) && status != 429 => Ok(Robots::default()),
            Answer::Unobserved(failure) if fetch.response().is_none() && fetch.redirects.is_empty() => Err(failure),
            Answer::Unobserved(Failure { kind, detail, .. }) => Err(kind.because(format!("for robots.txt, {detail}"))),
        };
        // A redirect to another origin's robots.txt answers for that origin too.
        let others = fetch.redirects.iter().filter_map(|hop| hop.to.strip_suffix("/robots.txt"));
        for key in others.filter(|other| other.matches('/').count() == 2).chain([origin_of(url)]) {
            self.origins.entry(key.to_owned()).or_default().robots.get_or_insert_with(robots);
        }
        self.note_dropped(fetch.body().map_or(0, |body| body.bytes.len() as u64));
        self.robots_fetches.push(fetch.without_body());
        Ok(())
    }

    /// Whether other targets of the scan may come to this host too.
    fn is_elsewhere(&self, url: &Url) -> bool {
        self.scan.as_ref().zip(url.host_str()).is_some_and(|((_, own), host)| !host.ends_with(own))
    }

    async fn hop_or_reuse(&mut self, route: &Route) -> Result<Hop, RequestError> {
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
    fn note_outcome(&mut self, fetch: &Fetch, is_listed: bool) {
        let urls = [Some(&*fetch.url), fetch.redirects.last().map(|hop| &*hop.to)];
        let mut origins =
            Vec::from_iter(urls.into_iter().flatten().filter_map(|url| Some(&url[..url.match_indices('/').nth(2)?.0])));
        origins.dedup();
        let last = origins.pop();
        for (key, is_last) in origins.into_iter().map(|key| (key, false)).chain(last.map(|key| (key, true))) {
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
