//! The types that every other module shares.

mod digest;
mod evidence;
mod fetch;
mod fields;
mod files;
mod finding;
mod hidden;
mod places;
mod plan;
mod report;
mod skill;
mod target;
mod text;
mod words;

pub use digest::{Body, Sha256};
pub use evidence::Evidence;
pub(crate) use evidence::{Call, Conversation, McpEvidence, MismatchClues, NearbySearch, WellKnown};
pub use fetch::{Failure, FailureKind, Fetch, Response};
pub(crate) use fetch::{HtmlPage, PageKind};
pub use fields::{FieldPlace, UndefinedField};
pub use files::{Files, UNHASHED_FOLDERS};
pub(crate) use files::{
    as_skills_cli_writes, computed_hash, git_tree_id, hermes_hash, is_in_unhashed_folder, legacy_digest,
};
pub use finding::{Cause, Finding, Severity, Source};
pub use hidden::{displayable_json, is_hidden, mark_hidden};
pub use places::{Guess, LINKED, OtherPlace, ROOT};
pub use plan::{Channel, Limits, Plan};
pub use report::{Correction, Endpoint, EndpointStatus, Format, Index, Redirect, Report, Request, Status};
pub(crate) use skill::Secret;
pub use skill::{Acceptance, DigestVerdict, ExposedItem, Exposure, ExposureKind, Skill, SkillFile, Snapshot};
pub use target::{Target, TargetError};
pub use text::{decode_text, is_text};
pub use words::UnknownWord;

pub use crate::clients::{Client, ClientChoice, Instruction, ListedSkill};
pub(crate) use crate::words;
