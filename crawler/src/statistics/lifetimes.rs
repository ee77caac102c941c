//! How long faults last, by the Kaplan-Meier estimator.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skillcensus_verify::model::Channel;
use utoipa::ToSchema;

use super::faults::{FaultOutcome, FaultSpan};
use super::totals::Z;

/// How long the faults of one code lasted on one channel of a list. A fault is one code on one domain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FaultLifetime {
    pub code: String,
    pub channel: Channel,
    /// The faults whose start we saw: the sum of `fixed`, `unfixed` and `withdrawn`.
    pub faults: u32,
    pub fixed: u32,
    /// Those that we have not seen fixed. Each counts for as long as we saw it last.
    pub unfixed: u32,
    /// Those whose site stopped publishing. Each counts for as long as we saw it last.
    pub withdrawn: u32,
    /// Further faults, which were there when we first could look. They are in no estimate.
    pub of_unknown_age: u32,
    /// The first age at which half or fewer are unfixed. Null if there is none yet, and for a curated list.
    pub median_days: Option<u32>,
    /// A step for each age at which a fault was fixed or last seen, youngest first.
    pub curve: Vec<LifetimeStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LifetimeStep {
    pub days: u32,
    /// The faults that we followed to this age.
    pub at_risk: u32,
    /// Those found fixed at this age.
    pub fixed: u32,
    /// Those last seen, unfixed, at this age.
    pub censored: u32,
    /// The share of faults that outlast this age. Null for a curated list.
    pub surviving: Option<Survival>,
}

/// A Kaplan-Meier estimate from 0 to 1, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Survival {
    pub share: f64,
    pub low: f64,
    pub high: f64,
}

impl FaultLifetime {
    /// The estimate at an age. `None` if no fault was followed that long, unless all were fixed sooner.
    pub fn surviving_after(&self, days: u32) -> Option<Survival> {
        let at_the_end = self.curve.last()?.surviving?;
        let Some(followed) = self.curve.iter().find(|step| step.days >= days) else {
            return Some(at_the_end).filter(|it| it.share == 0.0);
        };
        let last_fix = self.curve.iter().rfind(|step| step.days <= days && step.fixed > 0);
        last_fix.map_or(Some(none_fixed(followed.at_risk)), |step| step.surviving)
    }
}

/// One for each channel and code, the commonest first.
pub(crate) fn lifetimes<'a>(
    spans: impl Iterator<Item = (Channel, &'a FaultSpan)>,
    is_curated: bool,
) -> Vec<FaultLifetime> {
    let mut grouped = BTreeMap::<_, Vec<_>>::new();
    spans.for_each(|(channel, span)| grouped.entry((channel, &span.code)).or_default().push(span));
    let mut all = Vec::from_iter(grouped.into_iter().map(|((channel, code), spans)| {
        let (dated, undated): (Vec<&FaultSpan>, Vec<_>) = spans.into_iter().partition(|span| span.is_start_known);
        let count = |outcome| dated.iter().filter(|span| span.outcome == outcome).count() as u32;
        let mut curve = kaplan_meier(dated.iter().map(|span| (span.days(), span.outcome == FaultOutcome::Fixed)));
        curve.iter_mut().filter(|_| is_curated).for_each(|step| step.surviving = None);
        FaultLifetime {
            code: code.clone(),
            channel,
            faults: dated.len() as u32,
            fixed: count(FaultOutcome::Fixed),
            unfixed: count(FaultOutcome::Unfixed),
            withdrawn: count(FaultOutcome::Withdrawn),
            of_unknown_age: undated.len() as u32,
            median_days: median(&curve),
            curve,
        }
    }));
    all.sort_by_key(|lifetime| Reverse((lifetime.faults, lifetime.of_unknown_age)));
    all
}

/// Takes each fault's age in days, and whether it was fixed at that age.
fn kaplan_meier(ages: impl Iterator<Item = (u32, bool)>) -> Vec<LifetimeStep> {
    let (mut ends, mut remaining) = (BTreeMap::<u32, (u32, u32)>::new(), 0);
    for (days, is_fixed) in ages {
        let (fixed, censored) = ends.entry(days).or_default();
        *(if is_fixed { fixed } else { censored }) += 1;
        remaining += 1;
    }
    let (mut share, mut greenwood_sum, mut high) = (1.0, 0.0, 1.0);
    let step = |(days, (fixed, censored)): (u32, (u32, u32))| {
        let at_risk: u32 = remaining;
        let (n, lasting) = (f64::from(at_risk), f64::from(at_risk - fixed));
        share *= lasting / n;
        greenwood_sum += f64::from(fixed) / (n * lasting);
        remaining -= fixed + censored;
        let surviving = match share {
            1.0 => none_fixed(at_risk),
            0.0 => Survival { share, low: 0.0, high: high * (1.0 - none_fixed(at_risk).low) },
            _ => with_log_log_interval(share, greenwood_sum),
        };
        high = surviving.high;
        LifetimeStep { days, at_risk, fixed, censored, surviving: Some(surviving) }
    };
    ends.into_iter().map(step).collect()
}

fn with_log_log_interval(share: f64, greenwood_sum: f64) -> Survival {
    let power = (Z * greenwood_sum.sqrt() / -share.ln()).exp();
    Survival { share, low: share.powf(power), high: share.powf(power.recip()) }
}

/// The log-log interval is undefined at 0 and 1, so this is Wilson's for the faults followed that long.
fn none_fixed(at_risk: u32) -> Survival {
    Survival { share: 1.0, low: f64::from(at_risk) / (f64::from(at_risk) + Z * Z), high: 1.0 }
}

fn median(curve: &[LifetimeStep]) -> Option<u32> {
    // A product that is exactly one half may be rounded to just above it.
    curve.iter().find(|step| step.surviving.is_some_and(|it| it.share <= 0.5 + 1e-9)).map(|step| step.days)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The remission times of the 6-MP group in Freireich et al. (1963), the usual worked example.
    #[test]
    fn the_estimate_is_the_textbooks() {
        let ended = [6, 6, 6, 7, 10, 13, 16, 22, 23].map(|age| (age, true));
        let censored = [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35].map(|age| (age, false));
        let curve = kaplan_meier(ended.into_iter().chain(censored));
        for (days, at_risk, expected) in [(6, 21, [0.857, 0.620, 0.952]), (23, 6, [0.448, 0.188, 0.680])] {
            let step = curve.iter().find(|step| step.days == days).unwrap();
            let Survival { share, low, high } = step.surviving.unwrap();
            let found = [share, low, high];
            assert!(
                found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 6e-4) && step.at_risk == at_risk,
                "{step:?}"
            );
        }
        assert_eq!(median(&curve), Some(23));
    }

    #[test]
    fn nothing_is_estimated_beyond_the_oldest_fault() {
        for (ages, expected) in [
            (&[(7, true), (14, false)][..], None),
            (&[(7, true), (28, false)], Some(0.5)),
            (&[(7, true)], Some(0.0)),
            (&[(35, true)], Some(1.0)),
            (&[], None),
        ] {
            let lifetime = FaultLifetime { curve: kaplan_meier(ages.iter().copied()), ..empty() };
            assert_eq!(lifetime.surviving_after(28).map(|it| it.share), expected, "{ages:?}");
        }
    }

    #[test]
    fn a_few_faults_never_make_a_certainty() {
        let (early, late) = ((7, true), (35, false));
        for (ages, expected) in [
            (vec![late], [0.207, 1.0]),
            (vec![late; 10], [0.722, 1.0]),
            ([vec![(7, false); 9], vec![late]].concat(), [0.207, 1.0]),
            (vec![early], [0.0, 0.793]),
            (vec![early; 10], [0.0, 0.278]),
            // Of nine we lost sight, so one fix says little.
            ([vec![(7, false); 9], vec![(14, true)]].concat(), [0.0, 0.793]),
        ] {
            let lifetime = FaultLifetime { curve: kaplan_meier(ages.iter().copied()), ..empty() };
            let Survival { low, high, .. } = lifetime.surviving_after(28).unwrap();
            assert!((low - expected[0]).abs() < 6e-4 && (high - expected[1]).abs() < 6e-4, "{ages:?}: {low} {high}");
        }
    }

    fn empty() -> FaultLifetime {
        let json = r#"{"code": "", "channel": "mcp", "faults": 0, "fixed": 0, "unfixed": 0, "withdrawn": 0,
                       "of_unknown_age": 0, "curve": []}"#;
        serde_json::from_str(json).unwrap()
    }
}
