//! Tells an outage on our side from failures of the sites, at as little cost to strangers as possible.
//!
//! A failure is stored only after a second try, and our network must be seen to work both between the two tries and
//! after the second. So no one outage of ours, however short or long, can lie behind both tries unnoticed. The scan's
//! ordinary answers show that. Only where there are none do we turn to witnesses: targets that answered earlier.

use std::collections::HashSet;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::future::try_join_all;
use skillcensus_verify::model::{Failure, Target};
use tokio::time::{sleep, timeout};

use crate::locked;
use crate::net::{Fault, Meter, Net};
use crate::probe::Layer;
use crate::store::{Store, StoreError};

/// How many addresses must have answered first tries, so that one route or one CDN does not speak for the whole web.
const SAMPLE_ADDRESSES: usize = 8;
/// How long a failure waits for ordinary answers to follow it.
const SAMPLE_WAIT: Duration = Duration::from_secs(30);
const SAMPLE_POLL: Duration = Duration::from_millis(250);
/// How many witnesses are asked at first, and how many more if any of those is silent.
const WITNESS_ROUNDS: [i64; 2] = [8, 24];

/// Why a batch cannot go on.
#[derive(Debug, thiserror::Error)]
pub(super) enum BatchError {
    /// A fault of our own machine or network, which pauses the scan.
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error("the scan has been paused or ended")]
    ScanStopped,
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// How far we got with a target.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    Answered(IpAddr),
    /// It has an address, at which nothing answered.
    Silent,
    Nameless,
}

/// How the first tries of one batch, or of several, went. A batch is a random sample of its list.
pub(super) struct FirstTries {
    began: Instant,
    answered_from: HashSet<IpAddr>,
    answered: usize,
    silent: usize,
    nameless: usize,
}

impl FirstTries {
    fn since(began: Instant) -> Self {
        Self { began, answered_from: HashSet::new(), answered: 0, silent: 0, nameless: 0 }
    }

    pub(super) fn add(&mut self, reach: Reach) {
        match reach {
            Reach::Answered(address) => {
                self.answered += 1;
                self.answered_from.insert(address);
            }
            Reach::Silent => self.silent += 1,
            Reach::Nameless => self.nameless += 1,
        }
    }

    /// Whether they show that our network works. `None` if they are too few to say.
    fn is_healthy(&self) -> Option<bool> {
        let is_broad = self.answered_from.len() >= SAMPLE_ADDRESSES;
        (is_broad || self.silent >= SAMPLE_ADDRESSES).then_some(is_broad && self.silent * 4 <= self.answered)
    }

    /// The layer to test at once, if so many failed that the rest of the list may be about to waste its first try.
    pub(super) fn suspect_layer(&self) -> Option<Layer> {
        let is_most = |failed: usize| failed >= 10 && failed >= 3 * self.answered;
        is_most(self.silent).then_some(Layer::Connection).or(is_most(self.silent + self.nameless).then_some(Layer::Dns))
    }
}

/// The first tries of a batch that is under way.
pub(super) struct OpenSample {
    pub(super) tries: FirstTries,
    _counted: Arc<()>,
}

/// What one worker knows of its own network.
#[derive(Default)]
pub(super) struct OutageCheck {
    health: Mutex<NetworkHealth>,
    /// Each [`OpenSample`] holds a clone.
    open_samples: Arc<()>,
    /// Batches take turns with the witnesses, so that one test serves all who wait for it.
    turn: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct NetworkHealth {
    /// When the latest test that passed began, by layer.
    dns_worked: Option<Instant>,
    connections_worked: Option<Instant>,
    /// When the latest sample began that looked unhealthy.
    doubted: Option<Instant>,
    /// Samples that are too small by themselves.
    pooled: Option<FirstTries>,
}

impl NetworkHealth {
    fn has_worked(&self, layer: Layer, since: Instant) -> bool {
        Some(since) <= if layer == Layer::Dns { self.dns_worked } else { self.connections_worked }
    }

    fn note_working(&mut self, layer: Layer, began: Instant) {
        self.dns_worked = self.dns_worked.max(Some(began));
        self.connections_worked = self.connections_worked.max((layer == Layer::Connection).then_some(began));
    }

    fn add_sample(&mut self, tries: FirstTries) {
        let mut pooled = self.pooled.take().unwrap_or(FirstTries::since(tries.began));
        pooled.began = pooled.began.min(tries.began);
        pooled.answered += tries.answered;
        pooled.silent += tries.silent;
        pooled.answered_from.extend(tries.answered_from);
        match pooled.is_healthy() {
            Some(true) => self.note_working(Layer::Connection, pooled.began),
            Some(false) => self.doubted = self.doubted.max(Some(pooled.began)),
            None => self.pooled = Some(pooled),
        }
    }
}

/// Whose witnesses are asked, and by what means.
pub(super) struct WitnessContext<'a> {
    pub(super) store: &'a Store,
    pub(super) net: &'a Net,
    pub(super) scan: i32,
    pub(super) meter: &'a Arc<Meter>,
}

impl OutageCheck {
    pub(super) fn open_sample(&self) -> OpenSample {
        OpenSample { tries: FirstTries::since(Instant::now()), _counted: self.open_samples.clone() }
    }

    pub(super) fn close_sample(&self, sample: OpenSample) {
        locked(&self.health).add_sample(sample.tries);
    }

    /// While this worker is making first tries, waits for some that began at `since` or later.
    pub(super) async fn wait_for_sample(&self, since: Instant) {
        let is_settled = || {
            let health = locked(&self.health);
            health.has_worked(Layer::Connection, since) || health.doubted >= Some(since)
        };
        let wait = async {
            while Arc::strong_count(&self.open_samples) > 1 && !is_settled() {
                sleep(SAMPLE_POLL).await;
            }
        };
        let _ = timeout(SAMPLE_WAIT, wait).await;
    }

    /// Makes sure that `layer` has worked at `since` or later. If it does not work, the scan is paused.
    pub(super) async fn confirm(
        &self,
        context: &WitnessContext<'_>,
        layer: Layer,
        since: Instant,
    ) -> Result<(), BatchError> {
        if locked(&self.health).has_worked(layer, since) {
            return Ok(());
        }
        let _turn = self.turn.lock().await;
        // If every witness has had its share of connections, DNS is all that can still be tested.
        for layer in [Layer::Connection, Layer::Dns].into_iter().filter(|tested| *tested <= layer) {
            let began = Instant::now();
            if locked(&self.health).has_worked(layer, since) {
                break;
            }
            context.net.check_resolver().await?;
            if context.ask_witnesses(layer).await? {
                locked(&self.health).note_working(layer, began);
            }
        }
        Ok(())
    }
}

impl WitnessContext<'_> {
    /// False if none could be asked. `store::queue::pauses` decides about a scan in which nothing has answered.
    async fn ask_witnesses(&self, layer: Layer) -> Result<bool, BatchError> {
        let (mut asked, mut answered, mut silent, mut cause) = (Vec::new(), 0, Vec::new(), String::new());
        for count in WITNESS_ROUNDS {
            let witnesses = self.store.take_witnesses(self.scan, count, &asked, layer == Layer::Connection).await?;
            let witnesses = witnesses.ok_or(BatchError::ScanStopped)?;
            let outcomes = try_join_all(witnesses.iter().map(|witness| self.ask(witness, layer))).await?;
            for (witness, outcome) in witnesses.iter().zip(outcomes) {
                match outcome {
                    Ok(()) => answered += 1,
                    // It has opted out since, or moved to an address that we may not dial.
                    Err(failure) if failure.kind.is_refusal() => {}
                    Err(failure) => {
                        silent.push(witness.clone());
                        cause = failure.detail;
                    }
                }
            }
            asked.extend(witnesses);
            if silent.is_empty() && answered > 0 {
                return Ok(true);
            }
        }
        if !is_outage(silent.len(), silent.len() + answered) {
            self.store.drop_witnesses(self.scan, &silent).await?;
            return Ok(answered > 0);
        }
        let reason = format!(
            "targets that answered earlier in this scan have stopped answering ({cause}). Check the network, the \
             resolver and any firewall"
        );
        self.store.pause_for_outage(self.scan, &reason, &silent, answered > 0).await?;
        Err(BatchError::ScanStopped)
    }

    async fn ask(&self, witness: &Target, layer: Layer) -> Result<Result<(), Failure>, Fault> {
        if layer == Layer::Dns {
            return self.net.resolve_only(witness).await;
        }
        metrics::counter!("skillcensus_witness_connections_total").increment(1);
        self.net.connect_only(witness, self.meter.clone()).await
    }
}

/// Whether so many witnesses have fallen silent that the fault must be ours. One site may go down by itself.
fn is_outage(silent: usize, witnesses: usize) -> bool {
    silent > 0 && silent >= witnesses.div_ceil(8).max(2).min(witnesses)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One answer from each of `addresses`.
    fn tries(began: Instant, addresses: impl IntoIterator<Item = u8>, silent: usize, nameless: usize) -> FirstTries {
        let mut tries = FirstTries { silent, nameless, ..FirstTries::since(began) };
        addresses.into_iter().for_each(|last| tries.add(Reach::Answered([127, 0, 0, last].into())));
        tries
    }

    #[test]
    fn an_eighth_of_the_witnesses_make_an_outage_but_never_one_of_several() {
        for (silent, witnesses, expected) in
            [(0, 0, false), (1, 1, true), (1, 2, false), (2, 16, true), (3, 32, false), (4, 32, true)]
        {
            assert_eq!(is_outage(silent, witnesses), expected, "{silent} of {witnesses}");
        }
    }

    #[test]
    fn first_tries_vouch_for_the_network_if_many_addresses_answer_and_few_are_silent() {
        let now = Instant::now();
        for (tries, is_healthy, suspect) in [
            (tries(now, 0..8, 2, 0), Some(true), None),
            (tries(now, 0..8, 0, 400), Some(true), Some(Layer::Dns)),
            (tries(now, 0..50, 50, 0), Some(false), None),
            (tries(now, [1; 200], 0, 0), None, None),
            (tries(now, 0..5, 15, 0), Some(false), Some(Layer::Connection)),
            (tries(now, 0..0, 0, 9), None, None),
        ] {
            assert_eq!((tries.is_healthy(), tries.suspect_layer()), (is_healthy, suspect));
        }
    }

    #[test]
    fn small_samples_add_up_and_vouch_only_for_what_came_before_them_all() {
        let (mut health, first) = (NetworkHealth::default(), Instant::now());
        let second = first + Duration::from_secs(1);
        health.add_sample(tries(first, 0..4, 0, 50));
        assert!(!health.has_worked(Layer::Dns, first));
        health.add_sample(tries(second, 4..8, 0, 50));
        assert_eq!([first, second].map(|since| health.has_worked(Layer::Connection, since)), [true, false]);
    }
}
