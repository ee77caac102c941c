//! Holds back Ctrl-C and its like while a site is written, so that the build can stop where the site is whole.

use std::io;

use futures_util::FutureExt;
#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(not(unix))]
use tokio::signal::windows::{CtrlC as Signal, ctrl_c};

pub(super) struct Interrupts {
    signals: Vec<Signal>,
    has_come: bool,
}

impl Interrupts {
    /// From here on, these signals no longer end the process.
    pub(super) fn catch() -> io::Result<Self> {
        #[cfg(unix)]
        let signals = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal);
        #[cfg(not(unix))]
        let signals = [ctrl_c()];
        Ok(Self { signals: signals.into_iter().collect::<io::Result<_>>()?, has_come: false })
    }

    pub(super) fn has_come(&mut self) -> bool {
        self.has_come |= self.signals.iter_mut().any(|signal| signal.recv().now_or_never().is_some());
        self.has_come
    }
}
