//! Sites and networks that have opted out, and what is withheld because of that.

pub(crate) mod coverage;
pub(crate) mod exclusions;

pub use coverage::{Exclusion, ExclusionError};
pub use exclusions::Excluded;
