//! Fields that publishers use although no specification defines them.

use serde::{Deserialize, Serialize};

use super::words;

words! {
    /// Where a field stands. The set may grow.
    pub enum FieldPlace {
        /// At the top of an index.
        Index = "index",
        /// In an entry of an index.
        Entry = "entry",
        /// At the top of a SKILL.md's frontmatter, on any channel.
        Frontmatter = "frontmatter",
    }
}

/// A field that the specification of its format does not define. That is no fault: agents must ignore it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct UndefinedField {
    pub place: FieldPlace,
    /// As the site wrote it, cut at 100 characters.
    pub name: String,
}
