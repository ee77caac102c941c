//! Slows down an address whose hosts share one rate limiter, as the shops of one platform do.
//!
//! The rate is halved whenever several hosts answer 429, and then climbs back. A single host's 429 is left to its
//! own cool-down, so that one strict tenant does not slow down a whole CDN.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::options::NetOptions;
use crate::locked;

/// An address is slowed down when this many of its hosts have answered 429 within its last `WINDOW` answers.
const REFUSING_HOSTS: usize = 3;
const WINDOW: u64 = 20;
/// Requests a second. An address that refuses everything must still come to an end.
const LOWEST_RATE: f64 = 0.5;
const DOUBLING_TIME: Duration = Duration::from_secs(60);
/// The longest that one host's `Retry-After` stops all the others.
const LONGEST_STOP: Duration = Duration::from_secs(30);
/// Older refusals say nothing about the present load.
const REFUSALS_EXPIRE: Duration = Duration::from_secs(60);
/// A slowdown that comes back from the database differs from the original by the time that the queries took.
const CLOCK_TOLERANCE: Duration = Duration::from_millis(500);

/// An address gets no request until `resumes`, and from then on `rate` a second from all workers together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slowdown {
    pub(crate) address: IpAddr,
    pub(crate) rate: f64,
    pub(crate) resumes: Instant,
}

impl Slowdown {
    fn rate_at(&self, now: Instant) -> f64 {
        self.rate * now.saturating_duration_since(self.resumes).div_duration_f64(DOUBLING_TIME).exp2()
    }
}

pub(super) struct Backoff {
    /// The rate from which an address is slowed down, and at which it has recovered.
    full_rate: f64,
    /// Only the addresses that have answered 429 lately.
    addresses: Mutex<HashMap<IpAddr, AddressLoad>>,
}

#[derive(Default)]
struct AddressLoad {
    answers: u64,
    refusals: Vec<HostRefusal>,
    slowdown: Option<Slowdown>,
    /// The other workers have not been told of `slowdown` yet.
    is_unshared: bool,
    last_request: Option<Instant>,
}

struct HostRefusal {
    host: String,
    answer_number: u64,
    at: Instant,
}

impl AddressLoad {
    fn slowdown_at(&self, now: Instant, full_rate: f64) -> Option<Slowdown> {
        self.slowdown.filter(|slowdown| now < slowdown.resumes || slowdown.rate_at(now) < full_rate)
    }
}

impl Backoff {
    pub(super) fn new(ip_rate: f64) -> Self {
        // Lifting our own limit does not lift the site's.
        let full_rate = if ip_rate > 0.0 { ip_rate } else { NetOptions::default().ip_rate };
        Self { full_rate, addresses: Mutex::default() }
    }

    pub(super) fn note_answer(&self, address: IpAddr) {
        locked(&self.addresses).entry(address).and_modify(|load| load.answers += 1);
    }

    /// Notes a 429 that came `now` for a request that was `sent` earlier.
    pub(super) fn note_refusal(&self, address: IpAddr, host: &str, wait: Duration, sent: Instant, now: Instant) {
        let mut addresses = locked(&self.addresses);
        let is_recent = |refusal: &HostRefusal| now.saturating_duration_since(refusal.at) < REFUSALS_EXPIRE;
        // Sweeping only when the table would grow keeps an insertion cheap.
        if addresses.len() == addresses.capacity() {
            addresses.retain(|_, load| {
                load.refusals.iter().any(is_recent) || load.slowdown_at(now, self.full_rate).is_some()
            });
        }
        let load = addresses.entry(address).or_default();
        // It was sent at the rate that has been halved already.
        if load.slowdown.is_some_and(|slowdown| sent < slowdown.resumes) {
            return;
        }
        load.answers += 1;
        let answers = load.answers;
        load.refusals.retain(|it| it.host != host && answers - it.answer_number < WINDOW && is_recent(it));
        load.refusals.push(HostRefusal { host: host.to_owned(), answer_number: answers, at: now });
        if load.refusals.len() >= REFUSING_HOSTS {
            let halved = load.slowdown_at(now, self.full_rate).map_or(self.full_rate, |it| it.rate_at(now)) / 2.0;
            let stop = if halved > LOWEST_RATE { wait.min(LONGEST_STOP) } else { Duration::ZERO };
            load.slowdown = Some(Slowdown { address, rate: halved.max(LOWEST_RATE), resumes: now + stop });
            load.is_unshared = true;
            load.refusals.clear();
        }
    }

    pub(super) fn is_slowed(&self, address: IpAddr, now: Instant) -> bool {
        locked(&self.addresses).get(&address).is_some_and(|load| load.slowdown_at(now, self.full_rate).is_some())
    }

    /// Takes this worker's next turn to send to `address`, or says how long that is away.
    pub(super) fn try_acquire(&self, address: IpAddr, fleet_size: usize, now: Instant) -> Result<(), Duration> {
        let mut addresses = locked(&self.addresses);
        let Some(load) = addresses.get_mut(&address) else { return Ok(()) };
        if let Some(slowdown) = load.slowdown_at(now, self.full_rate) {
            let interval = Duration::from_secs_f64(fleet_size as f64 / slowdown.rate_at(now));
            let due = load.last_request.map_or(slowdown.resumes, |last| slowdown.resumes.max(last + interval));
            if now < due {
                return Err(due - now);
            }
        }
        load.last_request = Some(now);
        Ok(())
    }

    /// The slowdowns that this worker has decided on since it was last asked.
    pub(super) fn take_unshared(&self) -> Vec<Slowdown> {
        let take = |load: &mut AddressLoad| load.slowdown.filter(|_| std::mem::take(&mut load.is_unshared));
        locked(&self.addresses).values_mut().filter_map(take).collect()
    }

    /// Takes over the slowdowns of all workers. For each address the latest one holds.
    pub(super) fn adopt(&self, slowdowns: Vec<Slowdown>) {
        let mut addresses = locked(&self.addresses);
        for slowdown in slowdowns {
            let load = addresses.entry(slowdown.address).or_default();
            if load.slowdown.is_none_or(|own| own.resumes + CLOCK_TOLERANCE < slowdown.resumes) {
                (load.slowdown, load.is_unshared) = (Some(slowdown), false);
                load.refusals.clear();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;
    use std::net::Ipv4Addr;

    use super::*;

    const ADDRESS: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
    const SECOND: Duration = Duration::from_secs(1);

    fn refuse(backoff: &Backoff, hosts: &[&str], wait: Duration, now: Instant) {
        hosts.iter().for_each(|host| backoff.note_refusal(ADDRESS, host, wait, now, now));
    }

    /// Sends as fast as it may for an hour, each request to a new host. Gives the answers and the refusals.
    fn simulate(mut is_refused: impl FnMut(Instant) -> bool) -> (u32, u32) {
        let (backoff, start) = (Backoff::new(20.0), Instant::now());
        let (mut now, mut answered, mut refused) = (start, 0, 0);
        while now < start + 3600 * SECOND {
            now += SECOND / 20;
            while let Err(wait) = backoff.try_acquire(ADDRESS, 1, now) {
                now += wait;
            }
            if is_refused(now) {
                refused += 1;
                refuse(&backoff, &[&refused.to_string()], SECOND, now);
            } else {
                answered += 1;
                backoff.note_answer(ADDRESS);
            }
        }
        (answered, refused)
    }

    #[test]
    fn a_shared_limit_is_mostly_used_and_seldom_met() {
        for limit in [1, 2, 5, 12] {
            let mut allowed = VecDeque::new();
            let (answered, refused) = simulate(|now| {
                allowed.retain(|at| now - *at < SECOND);
                let is_over = allowed.len() == limit;
                allowed.extend((!is_over).then_some(now));
                is_over
            });
            assert!(answered > 1800 * limit as u32 && refused * 10 < answered, "{limit}: {answered}, {refused}");
        }
    }

    #[test]
    fn a_few_strict_tenants_do_not_slow_their_neighbours() {
        let mut count = 0;
        let (answered, refused) = simulate(|_| {
            count += 1;
            count % 25 == 0
        });
        assert_eq!(answered + refused, 20 * 3600);

        let (backoff, now) = (Backoff::new(20.0), Instant::now());
        refuse(&backoff, &["a", "b", "a", "b", "a"], SECOND, now);
        assert!(!backoff.is_slowed(ADDRESS, now));
    }

    #[test]
    fn an_address_that_refuses_everything_still_comes_to_an_end() {
        let (_, refused) = simulate(|_| true);
        assert!((1800..2000).contains(&refused), "{refused}");
    }

    #[test]
    fn one_burst_halves_the_rate_once_and_it_recovers() {
        let (backoff, now) = (Backoff::new(0.0), Instant::now());
        refuse(&backoff, &["a", "b", "c", "d", "e", "f"], 3600 * SECOND, now);
        let resumes = now + LONGEST_STOP;
        assert_eq!(backoff.take_unshared(), [Slowdown { address: ADDRESS, rate: 10.0, resumes }]);
        assert_eq!((backoff.take_unshared(), backoff.try_acquire(ADDRESS, 1, now)), (vec![], Err(LONGEST_STOP)));
        assert_eq!([59, 61].map(|seconds| backoff.is_slowed(ADDRESS, resumes + seconds * SECOND)), [true, false]);
    }

    #[test]
    fn workers_divide_the_latest_rate_that_any_of_them_found() {
        let (backoff, now) = (Backoff::new(20.0), Instant::now());
        let slowdown = |rate, resumes| vec![Slowdown { address: ADDRESS, rate, resumes }];
        backoff.adopt(slowdown(2.0, now + SECOND));
        backoff.adopt(slowdown(10.0, now));
        let turns = [(); 2].map(|()| backoff.try_acquire(ADDRESS, 4, now + SECOND));
        assert_eq!((turns, backoff.take_unshared()), ([Ok(()), Err(2 * SECOND)], vec![]));
    }
}
