//! Stopping cleanly on Ctrl-C and SIGTERM.

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::INTERRUPTED;

/// A token that the first signal cancels. A second signal ends the process at once.
pub(crate) fn stop_on_signal() -> CancellationToken {
    let stop = CancellationToken::new();
    // Listening begins here and not in the task, so that no early signal is missed.
    let signals = [signal(SignalKind::interrupt()), signal(SignalKind::terminate())];
    for mut signal in signals.into_iter().flatten() {
        let stop = stop.clone();
        tokio::spawn(async move {
            while signal.recv().await.is_some() {
                if stop.is_cancelled() {
                    std::process::exit(INTERRUPTED.into());
                }
                stop.cancel();
            }
        });
    }
    stop
}
