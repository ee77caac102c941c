//! The census without its terminal and its pages: fetching and, with the `census` feature, scanning and storing.
//!
//! docs/architecture.md walks one target through these modules.

#[cfg(feature = "census")]
pub mod export;
#[cfg(feature = "census")]
pub mod lists;
pub mod net;
#[cfg(feature = "census")]
pub mod postgres;
pub mod probe;
#[cfg(feature = "census")]
pub mod scan;
#[cfg(feature = "census")]
mod search;
pub mod signing;
#[cfg(feature = "census")]
pub mod statistics;
#[cfg(feature = "census")]
pub mod store;

/// Goes on after another thread has panicked with the lock, since a panic must cost only its own target.
fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Settings for property tests: the same few cases on every run.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
