//! Notices when the web stops answering in the middle of a scan, as it does behind a firewall or a lying resolver.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use tokio::sync::Mutex;

/// After this many silent targets in a row, we test our own network. Batches are random samples of the list, so a
/// live list rarely has such a run.
const SUSPICIOUS_RUN: usize = 40;

#[derive(Default)]
pub(super) struct Silence {
    answers: AtomicU64,
    /// Counts the silent targets since the last answer. One counts only if nothing else answered while it was examined.
    run: AtomicUsize,
    /// Held while the witnesses are asked, so that batches take turns at it.
    pub(super) testing: Mutex<()>,
}

/// The count of answers when a target began.
#[derive(Clone, Copy)]
pub(super) struct Listening(u64);

impl Silence {
    pub(super) fn listen(&self) -> Listening {
        Listening(self.answers.load(Relaxed))
    }

    pub(super) fn note(&self, since: Listening, answered: bool) {
        if answered {
            self.answers.fetch_add(1, Relaxed);
            self.reset();
        } else if self.answers.load(Relaxed) == since.0 {
            self.run.fetch_add(1, Relaxed);
        }
    }

    pub(super) fn is_suspicious(&self) -> bool {
        self.run.load(Relaxed) >= SUSPICIOUS_RUN
    }

    pub(super) fn reset(&self) {
        self.run.store(0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unbroken_run_of_silence_is_suspicious() {
        for (silent, is_broken_by_an_answer, expected) in [(39, false, false), (40, false, true), (400, true, false)] {
            let silence = Silence::default();
            let since = silence.listen();
            if is_broken_by_an_answer {
                silence.note(since, true);
            }
            (0..silent).for_each(|_| silence.note(since, false));
            assert_eq!(silence.is_suspicious(), expected, "{silent}");
        }
    }
}
