//! What the model of a client must give, and the helpers that models share.

use url::Url;

use super::install::{Instruction, Origin};
use crate::model::{Acceptance, Source};
use crate::rules::cache::FileCache;
use crate::rules::examined::ExaminedSkill;
use crate::rules::well_known::{Document, JudgedEntry, ListedFile};

pub(super) struct ClientModel {
    pub(super) name: &'static str,
    /// The release, or the date, whose behaviour is modelled.
    pub(super) version: &'static str,
    /// Where it looks for skills in a format that it reads.
    pub(super) sources: &'static [Source],
    /// A verdict for each entry of one index.
    pub(super) on_index: fn(&IndexInput) -> Vec<Verdict>,
    pub(super) on_mcp: fn(&ExaminedSkill) -> Verdict,
    /// How to install a copy that it accepts.
    pub(super) install: fn(&Origin) -> Option<Instruction>,
}

/// One index, as a client meets it.
pub(super) struct IndexInput<'a> {
    pub(super) source: Source,
    /// Its URL, after redirects.
    pub(super) url: &'a Url,
    /// False if only a catalog leads to it.
    pub(super) is_at_a_well_known_path: bool,
    /// It took longer to come than npm `skills` waits.
    pub(super) is_late: bool,
    pub(super) document: &'a Document<'a>,
    /// In the order of the document's entries.
    pub(super) entries: &'a [JudgedEntry],
    /// For the old path: this client's best verdict at the current path. For the current path: `Rejects`.
    pub(super) at_current_path: Acceptance,
    pub(super) cache: &'a FileCache,
}

/// A verdict on one skill, with its reason.
#[derive(Clone)]
pub(super) struct Verdict {
    pub(super) verdict: Acceptance,
    pub(super) reason: String,
    /// What would get the skill installed whole, where no rule of a specification asks for it.
    pub(super) fix: Option<String>,
    /// Whether the reason lies in the index as a whole, and so is the same for every entry.
    pub(super) is_about_index: bool,
}

impl Verdict {
    fn new(verdict: Acceptance, reason: impl Into<String>) -> Self {
        Self { verdict, reason: reason.into(), fix: None, is_about_index: false }
    }

    pub(super) fn with_fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }
}

pub(super) fn accepts(reason: impl Into<String>) -> Verdict {
    Verdict::new(Acceptance::Accepts, reason)
}

pub(super) fn rejects(reason: impl Into<String>) -> Verdict {
    Verdict::new(Acceptance::Rejects, reason)
}

pub(super) fn uncertain(reason: impl Into<String>) -> Verdict {
    Verdict::new(Acceptance::Uncertain, reason)
}

pub(super) fn has_no_mcp(_: &ExaminedSkill) -> Verdict {
    rejects("It does not read skills over MCP.")
}

pub(super) fn lists_skill_md(judged: &JudgedEntry) -> bool {
    judged.files.first().is_some_and(ListedFile::is_skill_md)
}
