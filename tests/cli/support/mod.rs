//! The fixtures that the tests share.

mod binary;
mod census;
mod gate;
mod json;
mod organisations;
#[path = "../../../examples/demo/population.rs"]
pub(crate) mod population;
mod process;
mod project;
#[path = "../../../examples/demo/publishers.rs"]
mod publishers;
mod server;
mod sites;
#[path = "../../../examples/demo/skills.rs"]
mod skills;
mod study;
mod survey;

pub(crate) use binary::{Ran, net, run, skillcensus};
pub(crate) use census::{Census, DataDir, open_folder};
pub(crate) use gate::Gate;
pub(crate) use json::{codes, words};
pub(crate) use organisations::{EVERYWHERE, forwarding, organisations, publishing_under};
pub(crate) use process::{Running, http_get, wait_for};
pub(crate) use project::{Project, tides_with_files};
pub(crate) use server::{Answer, Served};
pub(crate) use sites::{publisher, slow_sites, tides, two_weeks};
pub(crate) use study::{STUDY_FLAGS, four_weeks};
pub(crate) use survey::Survey;
