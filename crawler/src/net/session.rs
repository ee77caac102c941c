//! One target's requests, one after another: redirects, robots.txt, retries, and when to give up on a host.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, SystemTime};

use reqwest::Method;
use reqwest::header::{HeaderValue, RETRY_AFTER};
use tokio::time::{Instant, sleep};
use url::{Position, Url};

use super::body::Reader;
use super::fault::{Trouble, separate};
use super::pacing::Seat;
use super::robots::Robots;
use super::transport::{Transport, redirect_target};
use super::{Ask, Fault, Holding, Net, retry_after};
use crate::model::{Failure, FailureKind, Fetch, Plan, Redirect, Response};
use crate::rules::{Answer, answer, clip};

const ROBOTS_REDIRECTS: usize = 5;
/// A longer `Retry-After` is not waited for here: the host is left alone, and the target may get a second try.
const SHORT_PAUSE: Duration = Duration::from_secs(2);
/// How long a 429 that names no time keeps us away.
const DEFAULT_PAUSE: Duration = Duration::from_secs(5);
/// Failures in a row after which an origin is not asked again.
const STRIKES: u32 = 3;
/// Bounds on what one target can make us do, however many files it lists and however slowly they come.
const MAX_ORIGINS: usize = 32;
const MAX_REQUESTS: usize = 10_000;
const MAX_TIMEOUTS_WORTH: u32 = 40;

pub(crate) struct Session<'a> {
    net: &'a Net,
    plan: &'a Plan,
    transport: Transport,
    reader: Reader,
    origins: HashMap<String, Origin>,
    seat: Option<Seat>,
    requests: usize,
    foreign_requests: usize,
    time_on_wire: Duration,
    pub(crate) robots_fetches: Vec<Fetch>,
    /// Whether any HTTP answer came.
    pub(crate) answered: bool,
    /// The longest that a host asked us to wait.
    pub(crate) asked_to_wait: Duration,
    /// The `Mcp-Session-Id` of the latest answer. It is volatile, so it is no part of the evidence.
    pub(crate) mcp_session: Option<HeaderValue>,
}

#[derive(Default)]
struct Origin {
    robots: Option<Result<Robots, Failure>>,
    /// Whether we came here by ourselves, and not only by an index entry's link.
    is_own: bool,
    /// Whether it is the target's, or serves the target's index.
    is_home: bool,
    strikes: u32,
    last_failure: Option<Failure>,
}

enum Hop {
    Redirect(u16, Url),
    Answer(Response),
}

fn origin_of(url: &Url) -> &str {
    &url[..Position::BeforePath]
}

impl<'a> Session<'a> {
    pub(crate) fn new(net: &'a Net, plan: &'a Plan) -> Self {
        Self {
            net,
            plan,
            transport: Transport::new(net),
            reader: Reader::new(net, plan.limits.site_bytes),
            origins: HashMap::new(),
            seat: None,
            requests: 0,
            foreign_requests: 0,
            time_on_wire: Duration::ZERO,
            robots_fetches: Vec::new(),
            answered: false,
            asked_to_wait: Duration::ZERO,
            mcp_session: None,
        }
    }

    /// The address at which `url` would be dialled.
    pub(crate) async fn address_of(&mut self, url: &Url) -> Result<Result<IpAddr, Failure>, Fault> {
        separate(self.transport.vet(url).await.map(|addresses| addresses[0]))
    }

    /// Counts this target as at work on `address`, unless too many are.
    pub(crate) fn take_seat(&mut self, address: IpAddr) -> bool {
        self.seat = self.net.0.pacer.take_seat(address);
        self.seat.is_some()
    }

    /// Drops a body that is no evidence, so that it does not count against the target's memory.
    pub(crate) fn forget_body(&mut self, fetch: Fetch) -> Fetch {
        self.reader.held = self.reader.held.saturating_sub(fetch.body().map_or(0, |body| body.bytes.len() as u64));
        fetch.without_body()
    }

    /// Counts the origin of `url` as the target's own from now on.
    pub(crate) fn settle_at(&mut self, url: &Url) {
        self.origins.entry(origin_of(url).to_owned()).or_default().is_home = true;
    }

    /// Closes the connections. The holding must live as long as the bodies do.
    pub(crate) fn finish(self) -> Holding {
        self.reader.holding
    }

    pub(crate) async fn fetch(&mut self, ask: Ask) -> Result<Fetch, Fault> {
        self.follow(ask, false).await
    }

    async fn follow(&mut self, ask: Ask, is_robots: bool) -> Result<Fetch, Fault> {
        let most = if is_robots { ROBOTS_REDIRECTS } else { self.plan.limits.redirects };
        let mut redirects = Vec::new();
        let mut next = None;
        let outcome = loop {
            let url = next.as_ref().unwrap_or(&ask.url);
            if !is_robots && let Err(failure) = separate(self.admit(&ask, url).await)? {
                break Err(failure);
            }
            match separate(self.hop_with_retry(&ask, url).await)? {
                Err(failure) => break Err(failure),
                Ok(Hop::Answer(response)) => break Ok(response),
                Ok(Hop::Redirect(_, to)) if to == *url || to == ask.url => {
                    break Err(FailureKind::RedirectFailed.because("its redirects go round in a loop"));
                }
                Ok(Hop::Redirect(..)) if redirects.len() == most => {
                    let detail = format!("it takes more than our limit of {most} redirects (--max-redirects)");
                    break Err(FailureKind::RedirectFailed.because(detail));
                }
                Ok(Hop::Redirect(status, to)) => {
                    // Queries in redirects carry signatures and nonces, which are private and never the same twice.
                    redirects.push(Redirect { status, to: to[..Position::AfterPath].to_owned() });
                    next = Some(to);
                }
            }
        };
        Ok(Fetch { method: ask.method.to_string(), url: ask.url.into(), redirects, outcome })
    }

    /// Whether this hop is within the target's bounds, and robots.txt allows it.
    async fn admit(&mut self, ask: &Ask, url: &Url) -> Result<(), Trouble> {
        let too_many =
            |what: String| Err(FailureKind::TooLarge.because(format!("it is past our limit of {what}")).into());
        let key = origin_of(url);
        if !self.origins.contains_key(key) {
            if self.origins.len() >= MAX_ORIGINS {
                return too_many(format!("{MAX_ORIGINS} origins a target"));
            }
            self.origins.insert(key.to_owned(), Origin::default());
        }
        let origin = self.origins.get_mut(key).expect("just added");
        origin.is_own |= !ask.is_listed;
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
                Err(FailureKind::RobotsDisallowed.because(detail).into())
            }
        }
    }

    async fn read_robots(&mut self, url: &Url) -> Result<(), Fault> {
        let location = url.join("/robots.txt").expect("an absolute path");
        let fetch = self.follow(Ask::new(Method::GET, location), true).await?;
        let is_client_error = fetch.response().is_some_and(|r| (400..500).contains(&r.status) && r.status != 429);
        let robots = || match answer(&fetch) {
            Answer::Found(response) => Ok(Robots::parse(response.body.as_ref().map_or(&[], |body| &body.bytes))),
            Answer::Missing(_) => Ok(Robots::default()),
            // RFC 9309: a file that is unavailable allows everything, and one that is unreachable forbids everything.
            Answer::Unobserved(Failure { kind: FailureKind::RedirectFailed | FailureKind::AccessDenied, .. }) => {
                Ok(Robots::default())
            }
            Answer::Unobserved(_) if is_client_error => Ok(Robots::default()),
            Answer::Unobserved(failure) if fetch.response().is_none() && fetch.redirects.is_empty() => Err(failure),
            Answer::Unobserved(Failure { kind, detail }) => Err(kind.because(format!("for robots.txt, {detail}"))),
        };
        // A redirect to another origin's robots.txt answers for that origin too.
        for key in [fetch.final_url().strip_suffix("/robots.txt"), Some(origin_of(url))].into_iter().flatten() {
            self.origins.entry(key.to_owned()).or_default().robots.get_or_insert_with(robots);
        }
        let fetch = self.forget_body(fetch);
        self.robots_fetches.push(fetch);
        Ok(())
    }

    async fn hop_with_retry(&mut self, ask: &Ask, url: &Url) -> Result<Hop, Trouble> {
        let struck_out = self.origins.get(origin_of(url)).filter(|origin| origin.strikes >= STRIKES);
        if let Some(failure) = struck_out.and_then(|origin| origin.last_failure.clone()) {
            return Err(failure.into());
        }
        let mut result = self.hop(ask, url).await;
        let is_worth_retrying = match &result {
            Err(Trouble::Theirs(failure)) => failure.kind == FailureKind::ConnectionFailed,
            Ok(Hop::Answer(Response { status: 429 | 503, .. })) => {
                self.net.0.pauses.remaining(url.authority()).is_some_and(|(wait, _)| wait <= SHORT_PAUSE)
            }
            _ => false,
        };
        if is_worth_retrying {
            result = self.hop(ask, url).await;
        }
        if let Some(origin) = self.origins.get_mut(origin_of(url)) {
            match &result {
                Err(Trouble::Theirs(failure)) if failure.kind.may_pass() => {
                    origin.strikes += 1;
                    origin.last_failure = Some(failure.clone());
                }
                _ => origin.strikes = 0,
            }
        }
        result
    }

    async fn hop(&mut self, ask: &Ask, url: &Url) -> Result<Hop, Trouble> {
        let timeout = self.net.options().timeout;
        if self.requests >= MAX_REQUESTS || self.time_on_wire >= timeout * MAX_TIMEOUTS_WORTH {
            let limit = format!("{MAX_REQUESTS} requests, or {MAX_TIMEOUTS_WORTH} times --timeout, a target");
            return Err(FailureKind::TooLarge.because(format!("it is past our limit of {limit}")).into());
        }
        if let Some((wait, kind)) = self.net.0.pauses.remaining(url.authority()) {
            if wait > SHORT_PAUSE {
                self.asked_to_wait = self.asked_to_wait.max(wait);
                return Err(kind.because("the host asked us to come back later").into());
            }
            sleep(wait).await;
            self.time_on_wire += wait;
        }
        self.requests += 1;
        let sent = self.transport.send(ask, url).await.inspect_err(|trouble| {
            if matches!(trouble, Trouble::Theirs(Failure { kind: FailureKind::Timeout, .. })) {
                self.time_on_wire += timeout;
            }
        })?;
        self.answered = true;
        let (began, status) = (sent.deadline - timeout, sent.response.status().as_u16());
        self.mcp_session = ask.message.as_ref().and_then(|_| sent.response.headers().get("mcp-session-id").cloned());
        let retry_after = sent.response.headers().get(RETRY_AFTER).cloned();

        // Only these two promise that a message may be sent again as it is.
        let redirect = redirect_target(&sent.response, url).filter(|_| ask.message.is_none() || status >= 307);
        let hop = match redirect {
            Some(to) => {
                self.reader.discard(sent).await;
                to.map(|to| Hop::Redirect(status, to)).map_err(Trouble::from)
            }
            None => self.reader.read(sent, ask).await.map(Hop::Answer),
        };
        self.time_on_wire += Instant::now().duration_since(began).min(timeout);
        self.note_pause(url, status, retry_after.as_ref());
        // The connection goes back to the pool on another task. Without its turn, the next request would dial anew.
        tokio::task::yield_now().await;
        hop
    }

    fn note_pause(&mut self, url: &Url, status: u16, retry_after: Option<&HeaderValue>) {
        let asked = retry_after.and_then(|value| retry_after::parse(value.to_str().ok()?, SystemTime::now()));
        let (wait, kind) = match (status, asked) {
            (429, _) => (asked.unwrap_or(DEFAULT_PAUSE), FailureKind::RateLimited),
            (503, Some(wait)) => (wait, FailureKind::ServerError),
            _ => return,
        };
        self.asked_to_wait = self.asked_to_wait.max(wait);
        self.net.0.pauses.begin(url.authority(), wait.max(Duration::from_millis(100)), kind);
    }
}
