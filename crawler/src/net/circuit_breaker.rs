//! When to stop asking an origin that keeps failing.

use skillcensus_verify::model::{Failure, FailureKind};

const MAX_FAILURES: u32 = 3;
/// Lower than on the first try, so that a stalling host costs five timeouts in all.
const MAX_TIMEOUTS_ON_SECOND_TRY: u32 = 2;
/// An object store answers 403 for each file that is missing, so a few of those in a row say little about the rest.
const MAX_DENIALS: u32 = 10;

/// One origin's failures in a row.
#[derive(Default)]
pub(super) struct CircuitBreaker {
    unanswered: FailureStreak,
    /// Error answers are counted apart for listed files and for our other requests, so that a file store that is
    /// down does not keep us from asking for the other index.
    listed_files: FailureStreak,
    own_requests: FailureStreak,
}

#[derive(Default)]
struct FailureStreak {
    length: u32,
    last: Option<Failure>,
}

impl FailureStreak {
    fn note(&mut self, failure: Option<Failure>) {
        (self.length, self.last) = (if failure.is_some() { self.length + 1 } else { 0 }, failure);
    }

    fn too_long(&self, is_second_try: bool) -> Option<&Failure> {
        let most = |kind| match kind {
            FailureKind::AccessDenied => MAX_DENIALS,
            FailureKind::Timeout if is_second_try => MAX_TIMEOUTS_ON_SECOND_TRY,
            _ => MAX_FAILURES,
        };
        self.last.as_ref().filter(|last| self.length >= most(last.kind))
    }
}

impl CircuitBreaker {
    pub(super) fn note_no_answer(&mut self, failure: &Failure) {
        self.unanswered.note(Some(failure.clone()).filter(|failure| failure.kind.may_pass()));
    }

    /// `error` is what the answer amounts to, if it neither gives the file nor says that there is none.
    pub(super) fn note_answer(&mut self, is_listed: bool, error: Option<Failure>) {
        self.unanswered.note(None);
        if is_listed { &mut self.listed_files } else { &mut self.own_requests }.note(error);
    }

    /// Why such a request is no longer sent.
    pub(super) fn reason_to_stop(&self, is_listed: bool, is_second_try: bool) -> Option<Failure> {
        let answers = if is_listed { &self.listed_files } else { &self.own_requests };
        let mut failure = self.unanswered.too_long(is_second_try).or(answers.too_long(is_second_try))?.clone().unsent();
        failure.detail =
            format!("we stopped asking after several failures in a row, in the last of which {}", failure.detail);
        Some(failure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unbroken_run_stops_us_and_only_for_its_own_kind_of_request() {
        use FailureKind::{AccessDenied, BotChallenge, ServerError};
        let stops = |answers: &[Option<FailureKind>]| {
            let mut breaker = CircuitBreaker::default();
            answers.iter().for_each(|kind| breaker.note_answer(true, kind.map(|kind| kind.because(""))));
            [true, false].map(|is_listed| breaker.reason_to_stop(is_listed, false).is_some())
        };
        assert_eq!(stops(&[Some(ServerError), Some(BotChallenge), Some(ServerError)]), [true, false]);
        assert_eq!(stops(&[Some(ServerError), Some(ServerError), None, Some(ServerError)]), [false, false]);
        assert_eq!(
            [stops(&[Some(AccessDenied); 9]), stops(&[Some(AccessDenied); 10])],
            [[false, false], [true, false]]
        );
    }
}
