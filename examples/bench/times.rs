//! Percentiles of the times that answers took.

use std::fmt;
use std::time::Duration;

#[derive(Default)]
pub(crate) struct Times(Vec<Duration>);

impl Times {
    pub(crate) fn add(&mut self, time: Duration) {
        self.0.insert(self.0.partition_point(|other| *other < time), time);
    }

    /// In milliseconds.
    pub(crate) fn percentile(&self, percent: usize) -> f64 {
        let place = (self.0.len() * percent).div_ceil(100).checked_sub(1);
        place.map_or(f64::NAN, |place| self.0[place].as_secs_f64() * 1000.0)
    }
}

impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [median, p95, slowest] = [50, 95, 100].map(|percent| self.percentile(percent));
        write!(f, "{} answers, median {median:.1} ms, p95 {p95:.1} ms, slowest {slowest:.1} ms", self.0.len())
    }
}
