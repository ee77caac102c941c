//! How work is cut into pieces.

use crate::model::{Sha256, Target};

/// A round is cut into about this many batches, so that several workers can share even a short list.
const BATCHES_A_ROUND: i64 = 64;
const SMALLEST_BATCH: i64 = 20;
const LARGEST_BATCH: i64 = 500;

pub(crate) fn batch_size(targets: i64) -> i64 {
    (targets / BATCHES_A_ROUND).clamp(SMALLEST_BATCH, LARGEST_BATCH)
}

pub(crate) fn batch_count(targets: i64) -> i64 {
    (targets / batch_size(targets)).max(1)
}

/// Where a target lies among a list's members. All hosts of one registrable domain lie together, and so share a batch.
pub fn shard(target: &Target) -> i32 {
    let [a, b, c, d, ..] = *Sha256::of(target.registrable_domain()).as_bytes();
    i32::from_be_bytes([a & 0x7f, b, c, d])
}

/// How many of the first `sizes` fit within `limit` together. At least one, so that a huge item cannot stall the work.
pub(crate) fn count_that_fit(sizes: impl Iterator<Item = usize>, limit: usize) -> usize {
    sizes.scan(limit, |room, size| room.checked_sub(size).map(|left| *room = left)).count().max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_are_neither_tiny_nor_huge() {
        for (targets, size, count) in [(0, 20, 1), (39, 20, 1), (100, 20, 5), (6_400, 100, 64), (1_000_000, 500, 2_000)]
        {
            assert_eq!((batch_size(targets), batch_count(targets)), (size, count), "{targets}");
        }
    }

    #[test]
    fn items_are_taken_in_order_until_one_does_not_fit() {
        for (sizes, count) in [([4, 6, 0], 3), ([4, 7, 1], 1), ([11, 1, 1], 1), ([5, 5, 1], 2)] {
            assert_eq!(count_that_fit(sizes.into_iter(), 10), count, "{sizes:?}");
        }
    }
}
