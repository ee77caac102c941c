//! Waiting for asynchronous work.

pub(super) type AnyError = Box<dyn std::error::Error + Send + Sync>;

/// Runs `work` on a thread of its own, because the caller may be inside a runtime already.
pub(super) fn block_on(work: impl Future<Output = Result<(), AnyError>> + Send) -> Result<(), AnyError> {
    let run = || tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work);
    std::thread::scope(|scope| scope.spawn(run).join()).map_err(|_| "its thread crashed")?
}
