//! Whether the files that SKILL.md sends an agent to will be there once the skill is installed.

mod check;
mod mentions;
mod paths;
mod prose;

pub(super) use check::check;
pub(super) use mentions::mentions;
