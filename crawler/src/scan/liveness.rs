//! Lets a health check see whether a loop in this process still does its work.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::locked;

/// Several times the longest pause between two beats of a worker or a scheduler.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);

/// Clones watch the same loop.
#[derive(Clone, Debug)]
pub struct Liveness {
    /// What the loop is, such as `worker`.
    pub name: &'static str,
    last_beat: Arc<Mutex<Instant>>,
}

impl Liveness {
    pub(super) fn new(name: &'static str) -> Self {
        Self { name, last_beat: Arc::new(Mutex::new(Instant::now())) }
    }

    pub(super) fn beat(&self) {
        *locked(&self.last_beat) = Instant::now();
    }

    /// Whether the loop has hung, or met nothing but errors, for some time.
    pub fn has_stopped(&self) -> bool {
        locked(&self.last_beat).elapsed() > LONGEST_SILENCE
    }
}
