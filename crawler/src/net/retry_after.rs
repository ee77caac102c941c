//! Hosts that asked us to stay away for a while.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use skillcensus_verify::model::FailureKind;

use crate::locked;

const LONGEST: Duration = Duration::from_secs(3600);

/// Reads a `Retry-After` value: seconds, whole or not, or a date.
pub(super) fn parse(value: &str, now: SystemTime) -> Option<Duration> {
    match value.trim().parse::<f64>() {
        Ok(seconds) if seconds.is_nan() => None,
        Ok(seconds) => Some(Duration::from_secs_f64(seconds.clamp(0.0, LONGEST.as_secs_f64()))),
        Err(_) => {
            Some(httpdate::parse_http_date(value.trim()).ok()?.duration_since(now).unwrap_or_default().min(LONGEST))
        }
    }
}

#[derive(Default)]
pub(super) struct Cooldowns(Mutex<HashMap<String, (Instant, FailureKind)>>);

impl Cooldowns {
    pub(super) fn begin(&self, host: &str, length: Duration, kind: FailureKind) {
        let now = Instant::now();
        let mut cooldowns = locked(&self.0);
        // Sweeping only when the table would grow keeps an insertion cheap.
        if cooldowns.len() == cooldowns.capacity() {
            cooldowns.retain(|_, (end, _)| *end > now);
        }
        cooldowns.insert(host.to_owned(), (now + length, kind));
    }

    /// How much longer `host` wants to be left alone, and what its answer amounted to.
    pub(super) fn remaining(&self, host: &str) -> Option<(Duration, FailureKind)> {
        let (end, kind) = *locked(&self.0).get(host)?;
        Some((end.checked_duration_since(Instant::now())?, kind))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_read_and_clamped() {
        let now = httpdate::parse_http_date("Mon, 01 Jun 2026 12:00:00 GMT").unwrap();
        for (value, millis) in [
            (" 3 ", Some(3000)),
            ("0.25", Some(250)),
            ("-1", Some(0)),
            (&"9".repeat(30), Some(3_600_000)),
            ("Mon, 01 Jun 2026 12:00:30 GMT", Some(30_000)),
            ("Sun, 31 May 2026 12:00:00 GMT", Some(0)),
            ("NaN", None),
            ("soon", None),
        ] {
            assert_eq!(parse(value, now).map(|wait| wait.as_millis()), millis, "{value}");
        }
    }
}
