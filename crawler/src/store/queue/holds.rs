//! When a scan that has ended saw too little to count.

use crate::statistics::LostCoverage;

/// On a short list, a few sites that are down in the same week are a large share, and no sign of a fault of ours.
const FEWEST_LOST: u32 = 20;

/// The reason to give the operator, if the scan lost sight of more than a fifth of what the last one judged.
pub(crate) fn reason_to_hold(sight: &LostCoverage) -> Option<String> {
    let LostCoverage { previous_scan, judged_before, lost, causes } = sight;
    (*lost >= FEWEST_LOST && u64::from(*lost) * 5 > u64::from(*judged_before)).then(|| {
        let cause = causes.first().map(|cause| format!(", most often for {} ({})", cause.code, cause.domains));
        format!(
            "it lost sight of {lost} of the {judged_before} members that scan {previous_scan} could judge{}",
            cause.unwrap_or_default()
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scan_is_held_past_a_fifth_and_from_twenty() {
        for (lost, judged_before, is_held) in [(20, 99, true), (20, 100, false), (19, 19, false), (201, 1000, true)] {
            let sight = LostCoverage { previous_scan: 1, judged_before, lost, causes: Vec::new() };
            assert_eq!(reason_to_hold(&sight).is_some(), is_held, "{lost} of {judged_before}");
        }
    }
}
