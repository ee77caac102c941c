//! Limits the requests that one client has in flight, so that it cannot crowd out the others.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::problem::{Problem, Result};
use crate::requester::Requester;

pub(crate) struct ConcurrencyLimit {
    /// A client's semaphore lives as long as one of its requests holds or awaits a permit.
    clients: Mutex<HashMap<Requester, Weak<Semaphore>>>,
    at_once: usize,
    waiting: usize,
    reason: &'static str,
}

impl ConcurrencyLimit {
    pub(crate) fn new(at_once: usize, waiting: usize, reason: &'static str) -> Self {
        Self { clients: Mutex::default(), at_once, waiting, reason }
    }

    /// Waits for the client's earlier requests, or refuses at once if its queue is full.
    pub(crate) async fn acquire(&self, requester: Requester) -> Result<OwnedSemaphorePermit> {
        let semaphore = self.join_queue(requester)?;
        semaphore.acquire_owned().await.map_err(Problem::internal)
    }

    fn join_queue(&self, requester: Requester) -> Result<Arc<Semaphore>> {
        let mut clients = self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        let known = clients.entry(requester).or_default();
        if known.strong_count() >= self.at_once + self.waiting {
            return Err(Problem::too_many(self.reason, Duration::ZERO));
        }
        let semaphore = known.upgrade().unwrap_or_else(|| Arc::new(Semaphore::new(self.at_once)));
        *known = Arc::downgrade(&semaphore);
        Ok(semaphore)
    }

    pub(crate) fn remove_idle(&self) {
        self.clients.lock().unwrap_or_else(PoisonError::into_inner).retain(|_, known| known.strong_count() > 0);
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_client_waits_for_its_own_requests_only_and_its_excess_is_refused() {
        let client = |address: &str| Requester::behind(&[], address.parse().unwrap(), &Default::default());
        let (limit, eager) = (ConcurrencyLimit::new(1, 1, "Busy."), client("192.0.2.1"));
        let first = limit.acquire(eager).now_or_never().unwrap().unwrap();
        let mut second = pin!(limit.acquire(eager));
        assert!(second.as_mut().now_or_never().is_none());
        assert_eq!(limit.acquire(eager).now_or_never().unwrap().unwrap_err().status, 429);
        assert!(limit.acquire(client("192.0.2.2")).now_or_never().unwrap().is_ok());

        drop(first);
        assert!(second.now_or_never().unwrap().is_ok());
        limit.remove_idle();
        assert!(limit.clients.lock().unwrap().is_empty());
    }
}
