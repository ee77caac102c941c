//! Bloom filters of the short runs of bytes in a text. A text can hold a string only if its filter has all the string's
//! bits, so a search reads the filters and few of the texts. Stored signatures depend on every number here.

/// The longest string that can be searched for. Parts overlap by this much.
pub(crate) const MAX_STRING_BYTES: usize = 800;
const PART_BYTES: usize = 12_000;
/// Two fit in one of PostgreSQL's pages, and it can be halved often.
const LARGEST_BYTES: usize = 31 << 7;
/// More bits than this tell little more, and each costs time for every text that has them all.
const MOST_TESTED: usize = 96;

/// Hashes of each run of 1, 2, 3 and 4 bytes, and of half of those of 7. The long ones tell phrases of common words
/// apart. The shortest get several each, since a search for one has little else to go by.
fn each_hash(bytes: &[u8], shortest: usize, mut found: impl FnMut(i32)) {
    const LENGTHS: [usize; 13] = [2, 2, 3, 4, 7, 1, 1, 1, 1, 1, 1, 1, 1];
    let (mut recent, mut is_met) = (0_u64, [false; 256]);
    for (seen, byte) in (1..).zip(bytes) {
        recent = recent << 8 | u64::from(*byte);
        let is_known = std::mem::replace(&mut is_met[usize::from(*byte)], true);
        for (salt, length) in (1_u64..).zip(LENGTHS).take_while(|(_, length)| *length > 1 || !is_known) {
            let mixed = (recent & ((1 << (8 * length)) - 1) | salt << 56).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let hash = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32;
            if (shortest..=seen).contains(&length) && (length < 7 || hash & 1 == 0) {
                found((hash >> 1) as i32);
            }
        }
    }
}

/// One signature for each part of the text. A hash stands for the bit that is its remainder by the number of bits.
pub(crate) fn bloom_filters(text: &[u8]) -> Vec<Vec<u8>> {
    let parts = (0..text.len().max(1)).step_by(PART_BYTES);
    parts.map(|start| sign(&text[start..text.len().min(start + PART_BYTES + MAX_STRING_BYTES)])).collect()
}

fn sign(part: &[u8]) -> Vec<u8> {
    let mut bits = vec![0_u8; LARGEST_BYTES];
    each_hash(part, 1, |hash| bits[hash as usize / 8 % LARGEST_BYTES] |= 1 << (hash % 8));
    // It is folded in half for as long as most of its bits stay clear.
    while bits.len().is_multiple_of(2) {
        let (low, high) = bits.split_at(bits.len() / 2);
        let folded = Vec::from_iter(low.iter().zip(high).map(|(low, high)| low | high));
        if folded.iter().map(|byte| byte.count_ones() as usize).sum::<usize>() * 5 > folded.len() * 8 * 2 {
            break;
        }
        bits = folded;
    }
    bits
}

/// The hashes that some signature of any text that holds `string` has.
pub(crate) fn hashes_to_test(string: &[u8]) -> Vec<i32> {
    let mut hashes = Vec::new();
    each_hash(string, if string.len() > 8 { 3 } else { 1 }, |hash| hashes.push(hash));
    // Sorting by hash shuffles them, so those that are kept come from all over the string.
    hashes.sort_unstable();
    hashes.dedup();
    hashes.truncate(MOST_TESTED);
    hashes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn may_hold(text: &[u8], string: &[u8]) -> bool {
        let has = |bits: &[u8], hash: i32| bits[hash as usize / 8 % bits.len()] >> (hash % 8) & 1 == 1;
        bloom_filters(text).iter().any(|bits| hashes_to_test(string).iter().all(|hash| has(bits, *hash)))
    }

    #[test]
    fn the_same_words_in_another_order_are_ruled_out() {
        assert!(!may_hold(b"check the table, then read the figures", b"read the table, then check"));
    }

    #[test]
    fn stored_signatures_keep_their_meaning() {
        assert_eq!(hashes_to_test(b"a")[..2], [268_226_203, 276_718_058]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn no_string_that_a_text_holds_is_ruled_out(
            string in prop::collection::vec(any::<u8>(), 1..=MAX_STRING_BYTES),
            before in prop_oneof![0..9_usize, PART_BYTES - MAX_STRING_BYTES..PART_BYTES + 9],
        ) {
            prop_assert!(may_hold(&[&vec![b' '; before], &string[..], b"end"].concat(), &string));
        }
    }
}
