//! The YAML at the top of SKILL.md: reading it, the format's rules for it, and how to mend it.

mod fixes;
mod format;
mod misread;
mod read;
mod unusable;
mod written;

pub(crate) use fixes::finish_fixes;
pub(crate) use format::broken_rules;
pub(crate) use misread::{is_cut_at_hash, misread_values};
pub(crate) use read::{Frontmatter, FrontmatterError, between_fences, fields_of, read, read_cached, text_of};
pub(crate) use written::plain_word;
