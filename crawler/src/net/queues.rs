//! A first-in, first-out queue for each address.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use crate::locked;

type FrontLock = Arc<tokio::sync::Mutex<()>>;

/// Each queue's length, and the lock that its first member holds. An empty queue takes no memory.
#[derive(Default)]
pub(super) struct AddressQueues(Mutex<HashMap<IpAddr, (usize, FrontLock)>>);

impl AddressQueues {
    pub(super) fn length(&self, address: IpAddr) -> usize {
        locked(&self.0).get(&address).map_or(0, |(length, _)| *length)
    }

    pub(super) fn join(&self, address: IpAddr) -> QueueTicket<'_> {
        let mut all = locked(&self.0);
        let (length, front) = all.entry(address).or_default();
        *length += 1;
        QueueTicket { queues: self, address, front: front.clone() }
    }
}

/// A place in a queue, which is given up when this is dropped.
pub(super) struct QueueTicket<'a> {
    queues: &'a AddressQueues,
    address: IpAddr,
    front: FrontLock,
}

impl QueueTicket<'_> {
    pub(super) async fn reach_front(&self) -> impl Sized {
        self.front.lock().await
    }
}

impl Drop for QueueTicket<'_> {
    fn drop(&mut self) {
        let mut all = locked(&self.queues.0);
        match all.get_mut(&self.address) {
            Some((length @ 2.., _)) => *length -= 1,
            _ => drop(all.remove(&self.address)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn a_queue_counts_those_in_it_and_is_forgotten_with_the_last() {
        let (queues, address) = (AddressQueues::default(), Ipv4Addr::LOCALHOST.into());
        let mut places = vec![queues.join(address), queues.join(address)];
        assert_eq!((queues.length(address), queues.length(Ipv4Addr::UNSPECIFIED.into())), (2, 0));
        places.pop();
        assert_eq!(queues.length(address), 1);
        places.pop();
        assert!(locked(&queues.0).is_empty());
    }
}
