//! The words that everything else uses.

mod digest;
mod evidence;
mod exclusions;
mod finding;
mod hidden;
mod plan;
mod report;
mod skill;
mod target;
mod words;

pub use digest::{Body, Sha256};
pub use evidence::Evidence;
pub(crate) use evidence::{
    Call, Conversation, Failure, FailureKind, Fetch, McpEvidence, Page, PageKind, Response, WellKnown,
};
pub(crate) use exclusions::Exclusions;
pub use finding::{Cause, Finding, Severity, Source};
pub use hidden::{displayable_json, is_hidden};
pub use plan::{Channel, Limits, Plan};
pub use report::{Correction, Endpoint, EndpointStatus, Format, Index, Redirect, Report, Request, Status};
pub use skill::{Acceptance, Client, DigestVerdict, Exposure, ExposureKind, Skill, SkillFile, Snapshot};
pub use target::{Target, TargetError};
pub use words::UnknownWord;
pub(crate) use words::words;
