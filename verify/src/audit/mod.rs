//! Holds installed skills against their lock file, and against what their sites publish now.
//!
//! [`read_lock`] gives the entries. The caller reads each one's [`InstalledCopy`] from disk, asks a [`Supplier`] for
//! the site's [`Publication`], and hands them to [`audit`].

mod installed;
mod lock;
mod published;
mod supplier;
mod verdict;

pub use installed::{InstalledCopy, InstalledState};
pub use lock::{IndexLocation, Installer, LockEntry, LockError, LockKind, read_lock};
pub use published::{Difference, FileChange, NewExposure, PublishedState};
pub use supplier::{Publication, ServedVersion, Supplier};
pub use verdict::{AuditedSkill, audit};
