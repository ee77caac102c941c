//! Sites and networks that have opted out, and what is withheld because of that.

pub(crate) mod coverage;
pub(crate) mod exclusion;
pub(crate) mod exclusions;
pub(crate) mod redaction;

pub use exclusion::{Exclusion, ExclusionError};
pub use exclusions::Excluded;
