//! When a scan that has ended saw too little to count.

use skillcensus_verify::model::FailureKind;

use crate::statistics::{LostCoverage, Quality};

/// On a short list, a few sites that are down in the same week are a large share, and no sign of a fault of ours.
const FEWEST_LOST: u32 = 20;
const FEWEST_IN_A_FIRST_SCAN: u32 = 100;

/// The reason to give the operator, if there is one. `losses` has an entry for each earlier scan to compare with.
pub(crate) fn reason_to_hold(quality: &Quality, losses: &[LostCoverage]) -> Option<String> {
    if losses.is_empty() { judged_too_little(quality) } else { losses.iter().find_map(lost_too_much) }
}

/// Members that have opted out count neither way.
fn judged_too_little(Quality { members, judged, causes, .. }: &Quality) -> Option<String> {
    let (opted_out, causes): (Vec<_>, Vec<_>) =
        causes.iter().partition(|cause| cause.code == FailureKind::OptedOut.as_str());
    let asked = members - opted_out.first().map_or(0, |cause| cause.domains);
    (asked >= FEWEST_IN_A_FIRST_SCAN && u64::from(*judged) * 3 < u64::from(asked)).then(|| {
        let cause = causes.first().map(|cause| format!(", most often for {} ({})", cause.code, cause.domains));
        format!("it could not judge {} of its {asked} members{}", asked - judged, cause.unwrap_or_default())
    })
}

fn lost_too_much(LostCoverage { previous_scan, judged_before, lost, causes }: &LostCoverage) -> Option<String> {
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
    use skillcensus_verify::model::Channel;

    use super::*;

    #[test]
    fn a_scan_is_held_past_a_fifth_and_from_twenty() {
        for (lost, judged_before, is_held) in [(20, 99, true), (20, 100, false), (19, 19, false), (201, 1000, true)] {
            let loss = LostCoverage { previous_scan: 1, judged_before, lost, causes: Vec::new() };
            assert_eq!(lost_too_much(&loss).is_some(), is_held, "{lost} of {judged_before}");
        }
    }

    #[test]
    fn a_first_scan_is_held_under_a_third_and_from_a_hundred() {
        for (judged, members, is_held) in [(2, 600, true), (33, 100, true), (40, 120, false), (0, 99, false)] {
            let (causes, networks) = Default::default();
            let quality = Quality { scan: 1, channel: Channel::WellKnown, members, judged, causes, networks };
            assert_eq!(reason_to_hold(&quality, &[]).is_some(), is_held, "{judged} of {members}");
        }
    }
}
