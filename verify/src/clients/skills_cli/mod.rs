//! The `skills` command from npm, which most people install skills with. A test compares this model with the program.

mod archive;
mod index;
mod skill_md;

pub(super) use index::MODEL;
