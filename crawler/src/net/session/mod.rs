//! One target's requests, one after another, each followed through its redirects.

mod admission;
mod hop;

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use skillcensus_verify::model::{Failure, Fetch, Plan, Target};
use skillcensus_verify::probe::{FetchRequest, Fetcher, Route};
use tokio::sync::oneshot;
use url::{Position, Url};

use super::body::BodyReader;
use super::circuit_breaker::CircuitBreaker;
use super::fault::separate;
use super::memory::off_io_threads;
use super::redirect_cache::Hop;
use super::robots::Robots;
use super::shortcuts::Shortcuts;
use super::transport::Transport;
use super::{Fault, HostRecords, MemoryPermits, Meter, Net};

const ROBOTS_REDIRECTS: usize = 5;

pub(crate) struct Session<'a> {
    net: &'a Net,
    plan: &'a Plan,
    transport: Transport,
    reader: BodyReader,
    origins: BTreeMap<String, OriginState>,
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

pub(super) fn origin_of(url: &Url) -> &str {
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
            origins: BTreeMap::new(),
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
}
