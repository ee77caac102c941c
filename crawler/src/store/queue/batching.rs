//! How work is cut into pieces.

use skillcensus_verify::model::{Sha256, Target};

/// A round is cut into about this many batches, so that several workers can share even a short list.
const BATCHES_A_ROUND: i64 = 16;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_are_neither_tiny_nor_huge() {
        for (targets, size, count) in [(0, 20, 1), (39, 20, 1), (100, 20, 5), (1_600, 100, 16), (1_000_000, 500, 2_000)]
        {
            assert_eq!((batch_size(targets), batch_count(targets)), (size, count), "{targets}");
        }
    }
}
