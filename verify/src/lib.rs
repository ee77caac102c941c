//! Verifies the Agent Skills that a site publishes. It needs no runtime, socket, database or clock.
//!
//! [`probe`] decides what to fetch, asks a [`probe::Fetcher`] for it, and keeps what came as [`model::Evidence`].
//! [`rules::judge`] turns that evidence into a [`model::Report`], and [`changes`] follows one site from report to report.
//!
//! ```
//! use http::Response;
//! use skillcensus_verify::model::{Cause, Plan, Sha256, Status};
//! use skillcensus_verify::probe::InMemory;
//! use skillcensus_verify::rules::judge;
//!
//! let skill = "---\nname: tides\ndescription: Reads tide tables.\n---\n";
//! let index = serde_json::json!({
//!     "$schema": "https://schemas.agentskills.io/discovery/0.2.0/schema.json",
//!     "skills": [{
//!         "name": "tides", "type": "skill-md", "description": "Reads tide tables.",
//!         "url": "/tides.md", "digest": Sha256::of(skill),
//!     }],
//! });
//! let mut site = InMemory::new(|request| match request.url.path() {
//!     "/.well-known/agent-skills/index.json" => Response::new(index.to_string().into()),
//!     // The file was hashed on one machine, and deployed from another with other line endings.
//!     "/tides.md" => Response::new(skill.replace('\n', "\r\n").into()),
//!     _ => Response::builder().status(404).body(Vec::new()).unwrap(),
//! });
//!
//! let evidence = site.gather(&"example.org".parse()?, &Plan::default());
//! let report = judge(&evidence, &[]).report;
//! assert_eq!(report.status, Status::Broken);
//! assert_eq!(report.findings[0].cause, Some(Cause::LineEndings));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod audit;
pub mod changes;
mod clients;
pub mod model;
pub mod probe;
pub mod publish;
pub mod rules;

/// Settings for property tests: the same few cases on every run.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
