//! Tests whether we can still reach what we could when a scan began.
//!
//! A failure is stored only after a second try, and the scan's witnesses must answer both between the two tries and
//! after the second. So no one outage of ours, however short or long, can lie behind both tries unnoticed.

use std::time::Instant;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use skillcensus_verify::model::Target;
use tokio::sync::Mutex;

use crate::net::{Fault, Net};
use crate::store::{Store, StoreError};

/// Why a batch cannot go on.
#[derive(Debug, thiserror::Error)]
pub(super) enum BatchError {
    /// A fault of our own machine or network, which pauses the scan.
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(
        "targets that answered earlier in this scan have stopped answering ({0}). Check the network, the resolver \
         and any firewall"
    )]
    Outage(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// The scan of the last test that passed, and when that test began. Batches take turns at it, and share a pass.
#[derive(Default)]
pub(super) struct OutageCheck(Mutex<Option<(i32, Instant)>>);

impl OutageCheck {
    /// Makes sure that a test which began at `since` or later has passed.
    pub(super) async fn confirm(&self, store: &Store, net: &Net, scan: i32, since: Instant) -> Result<(), BatchError> {
        let mut passed = self.0.lock().await;
        if passed.is_none_or(|(tested, began)| tested != scan || began < since) {
            let began = Instant::now();
            net.check_resolver().await?;
            // A scan in which nothing has answered has no witnesses. `store::queue::pauses` decides about that one.
            ask_witnesses(net, &store.witnesses(scan).await?).await?;
            *passed = Some((scan, began));
        }
        Ok(())
    }
}

/// Ends as soon as the answer is certain, so that one witness that has gone down holds up nothing.
async fn ask_witnesses(net: &Net, witnesses: &[Target]) -> Result<(), BatchError> {
    let mut asking = FuturesUnordered::from_iter(witnesses.iter().map(|witness| net.connect_only(witness)));
    let (mut silent, mut asked) = (0, witnesses.len());
    while is_outage(silent + asking.len(), asked) {
        match asking.next().await.transpose()? {
            // It has opted out since, or moved to an address that we may not dial.
            Some(Err(failure)) if failure.kind.is_refusal() => asked -= 1,
            Some(Err(failure)) if is_outage(silent + 1, asked) => return Err(BatchError::Outage(failure.detail)),
            Some(Err(_)) => silent += 1,
            Some(Ok(())) => {}
            None => break,
        }
    }
    Ok(())
}

/// Whether so many witnesses have fallen silent that the fault must be ours. One site may go down by itself.
fn is_outage(silent: usize, witnesses: usize) -> bool {
    silent > 0 && silent >= witnesses.div_ceil(8).max(2).min(witnesses)
}

/// Whether a batch of first tries went so badly that the witnesses should be asked at once. A batch is a random
/// sample of its list.
pub(super) fn is_suspicious(silent: usize, tried: usize) -> bool {
    silent >= 10 && silent * 4 >= tried * 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_eighth_of_the_witnesses_make_an_outage_but_never_one_of_several() {
        for (silent, witnesses, expected) in
            [(0, 0, false), (1, 1, true), (1, 2, false), (2, 16, true), (3, 32, false), (4, 32, true)]
        {
            assert_eq!(is_outage(silent, witnesses), expected, "{silent} of {witnesses}");
        }
        assert_eq!(
            [(9, 9), (14, 20), (15, 20)].map(|(silent, tried)| is_suspicious(silent, tried)),
            [false, false, true]
        );
    }
}
