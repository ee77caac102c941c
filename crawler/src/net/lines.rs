//! Who is waiting at each address, in the order of their coming.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Front = Arc<tokio::sync::Mutex<()>>;

/// Each line's length, and the lock that its first member holds. An empty line takes no memory.
#[derive(Default)]
pub(super) struct Lines(Mutex<HashMap<IpAddr, (usize, Front)>>);

impl Lines {
    fn all(&self) -> MutexGuard<'_, HashMap<IpAddr, (usize, Front)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn length(&self, address: IpAddr) -> usize {
        self.all().get(&address).map_or(0, |(length, _)| *length)
    }

    pub(super) fn join(&self, address: IpAddr) -> PlaceInLine<'_> {
        let mut all = self.all();
        let (length, front) = all.entry(address).or_default();
        *length += 1;
        PlaceInLine { lines: self, address, front: front.clone() }
    }
}

/// Given up when it is dropped.
pub(super) struct PlaceInLine<'a> {
    lines: &'a Lines,
    address: IpAddr,
    front: Front,
}

impl PlaceInLine<'_> {
    pub(super) async fn reach_front(&self) -> impl Sized {
        self.front.lock().await
    }
}

impl Drop for PlaceInLine<'_> {
    fn drop(&mut self) {
        let mut all = self.lines.all();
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
    fn a_line_counts_those_in_it_and_is_forgotten_with_the_last() {
        let (lines, address) = (Lines::default(), Ipv4Addr::LOCALHOST.into());
        let mut places = vec![lines.join(address), lines.join(address)];
        assert_eq!((lines.length(address), lines.length(Ipv4Addr::UNSPECIFIED.into())), (2, 0));
        places.pop();
        assert_eq!(lines.length(address), 1);
        places.pop();
        assert!(lines.all().is_empty());
    }
}
