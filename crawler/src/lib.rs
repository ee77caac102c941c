//! The census without its terminal and its pages: fetching, judging and storing.
//!
//! docs/architecture.md walks one target through these modules.

pub mod export;
pub mod lists;
pub mod model;
pub mod net;
pub mod probe;
pub mod rules;
pub mod store;
pub mod survey;

/// Settings for property tests: the same few cases on every run.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
