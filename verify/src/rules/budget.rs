//! What judging one target may cost. Many entries can point at one small file that unpacks or parses to a great deal.

use super::cache::FileCache;
use crate::model::{Failure, FailureKind, Limits};

const MIB: u64 = 1 << 20;

/// Bytes that may still be kept in memory.
pub(super) struct Quota(u64);

impl Quota {
    /// False, with nothing taken, if they do not fit.
    pub(super) fn take(&mut self, bytes: u64) -> bool {
        self.0.checked_sub(bytes).inspect(|left| self.0 = *left).is_some()
    }
}

pub(crate) struct Budget {
    pub(super) limits: Limits,
    pub(super) cache: FileCache,
    bytes_to_read: u64,
    /// For SKILL.md files from archives. Verdicts need them, so they have a quota of their own.
    pub(super) skill_mds: Quota,
    /// For the other texts in archives, which serve only searches and diffs.
    pub(super) texts: Quota,
    /// For frontmatter, as parsed.
    pub(super) frontmatter: Quota,
    /// For the items of exposures.
    pub(super) exposures: Quota,
}

impl Budget {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            cache: FileCache::default(),
            bytes_to_read: limits.unpacked_bytes.max(limits.site_bytes).saturating_mul(4),
            skill_mds: Quota(32 * MIB),
            texts: Quota(32 * MIB),
            exposures: Quota(2 * MIB),
            frontmatter: Quota((limits.entries as u64).saturating_mul(16 << 10).max(4 * MIB)),
        }
    }

    /// A full budget, for judging the same files once more.
    pub(super) fn renewed(&self) -> Self {
        Self { cache: self.cache.clone(), ..Self::new(self.limits) }
    }

    pub(super) fn spend(&mut self, bytes: u64) -> Result<(), Failure> {
        self.bytes_to_read = self.bytes_to_read.saturating_sub(bytes);
        let detail = "the site's skills come to more than four times our limit on one (--max-unpacked-size)";
        if self.bytes_to_read == 0 { Err(FailureKind::TooLarge.because(detail)) } else { Ok(()) }
    }
}
