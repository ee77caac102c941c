//! The bytes that came for a skill, sound or not. No verdict rests on them, but the history keeps and compares them.

use super::archive;
use super::budget::Budget;
use super::contents::{SKILL_MD, plain_file};
use crate::model::{Body, SkillFile};

/// The path under which an archive that cannot be unpacked is listed.
const WHOLE_ARCHIVE: &str = "(archive)";

#[derive(Default)]
pub(super) struct ServedFiles {
    pub(super) archive: Option<Body>,
    pub(super) files: Vec<(String, Body)>,
    /// Some file could not be observed. One that the site says is missing does not count.
    pub(super) is_partly_unseen: bool,
}

impl ServedFiles {
    /// `None` if we did not see all that is served, or if there is neither an archive nor a SKILL.md.
    pub(super) fn into_files(self, budget: &mut Budget) -> Option<Vec<SkillFile>> {
        if self.is_partly_unseen {
            return None;
        }
        let Some(body) = self.archive else {
            let files = self.files.iter().map(|(path, body)| plain_file(path, body, &budget.cache));
            return self.files.iter().any(|(path, _)| path == SKILL_MD).then(|| files.collect());
        };
        let unpacked = archive::inspect(&body, budget).0.files;
        let path = if body.bytes.starts_with(b"---") { SKILL_MD } else { WHOLE_ARCHIVE };
        Some(if unpacked.is_empty() { vec![plain_file(path, &body, &budget.cache)] } else { unpacked })
    }
}
