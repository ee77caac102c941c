//! When the targets that were set aside go back on the queue. They go beside the rest of the list, so that neither a
//! crowded address nor the second tries leave a long tail, and a few at a time, so that they do not crowd it out.

use std::time::Duration;

/// While the list is under way, a second try comes a tenth of the scan's age after the first, within these bounds.
const SHORTEST_REST: Duration = Duration::from_secs(20);
const LONGEST_REST: Duration = Duration::from_secs(3600);
/// Each batch of second tries may make us call on the witnesses, so the last ones are gathered for this long.
const GATHERING: Duration = Duration::from_secs(2);

/// How many targets that were set aside may be on the queue at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Capacity {
    /// About a minute's work.
    each_address: i64,
    /// Half of the fleet's slots, since many of them will run into the deadline again.
    second_tries: i64,
    /// Small enough that every worker can get some of each address's targets.
    pub(crate) crowd_batch: i64,
}

impl Capacity {
    pub(crate) fn of_fleet(workers: usize, concurrency: usize, ip_rate: f64) -> Self {
        let each_address = if ip_rate > 0.0 { (ip_rate * 10.0).clamp(20.0, 1000.0) as i64 } else { 1000 };
        let second_tries = (workers.saturating_mul(concurrency) / 2).clamp(20, 100_000) as i64;
        Self { each_address, second_tries, crowd_batch: (each_address / 2 / workers as i64).max(10) }
    }

    /// How many more to queue for an address that has `queued`. They go in large lots, to keep the batches few.
    pub(crate) fn for_address(self, queued: i64) -> i64 {
        if queued * 2 <= self.each_address { self.each_address - queued } else { 0 }
    }
}

/// How far a scan has come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QueueState {
    pub(crate) age: Duration,
    pub(crate) has_batches: bool,
    /// Every batch of the list itself has been taken.
    pub(crate) is_list_begun: bool,
    pub(crate) second_tries_queued: i64,
    /// Since the first of the other second tries became due.
    pub(crate) longest_due: Duration,
}

/// Up to `most` of the targets that have been due for `rest` are queued, provided that there are `fewest` of them.
#[derive(Debug, PartialEq)]
pub(crate) struct RetryQuota {
    pub(crate) rest: Duration,
    pub(crate) fewest: i64,
    pub(crate) most: i64,
}

pub(crate) fn second_tries(state: QueueState, room: Capacity) -> Option<RetryQuota> {
    let QueueState { age, has_batches, is_list_begun, second_tries_queued: queued, longest_due } = state;
    if is_list_begun {
        return (!has_batches || longest_due >= GATHERING).then_some(RetryQuota {
            rest: Duration::ZERO,
            fewest: 1,
            most: i64::MAX,
        });
    }
    let (rest, fewest) = ((age / 10).clamp(SHORTEST_REST, LONGEST_REST), room.second_tries / 2);
    (queued <= fewest && longest_due >= rest).then_some(RetryQuota { rest, fewest, most: room.second_tries - queued })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_topped_up_when_half_of_its_work_is_done() {
        let room = Capacity::of_fleet(1, 512, 20.0);
        assert_eq!([0, 100, 101].map(|queued| room.for_address(queued)), [200, 100, 0]);
        assert_eq!([1, 4, 99].map(|workers| Capacity::of_fleet(workers, 512, 20.0).crowd_batch), [100, 25, 10]);
    }

    #[test]
    fn second_tries_rest_and_leave_room_until_the_list_has_been_begun() {
        let seconds = Duration::from_secs;
        let quota = |age, has_batches, is_list_begun, second_tries_queued, due| {
            let state = QueueState {
                age: seconds(age),
                has_batches,
                is_list_begun,
                second_tries_queued,
                longest_due: seconds(due),
            };
            second_tries(state, Capacity::of_fleet(1, 512, 20.0))
                .map(|quota| (quota.rest.as_secs(), quota.fewest, quota.most))
        };
        assert_eq!(quota(60, true, false, 0, 19), None);
        assert_eq!(quota(60, true, false, 6, 20), Some((20, 128, 250)));
        assert_eq!(quota(9000, true, false, 0, 900), Some((900, 128, 256)));
        assert_eq!(quota(9000, true, false, 129, 900), None);
        assert_eq!(quota(60, true, true, 999, 1), None);
        assert_eq!(quota(60, true, true, 999, 2), Some((0, 1, i64::MAX)));
        assert_eq!(quota(60, false, true, 0, 0), Some((0, 1, i64::MAX)));
    }
}
