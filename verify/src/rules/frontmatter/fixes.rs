//! What every fix for frontmatter has in common.

use crate::model::Finding;
use crate::rules::registry;

/// Fixes quote whole values, and many entries can point at one file, so a skill's fixes share this many bytes.
const MAX_FIX_BYTES: usize = 6000;
const REMINDER: &str = "update any digest of the skill";

/// Bounds the fixes of one skill's findings, and has each mention the digest that the edit will break.
pub(crate) fn finish_fixes(findings: &mut [Finding]) {
    let mut bytes = 0;
    for finding in findings {
        bytes += finding.fix.len();
        let general = registry::find(&finding.code).map(|rule| rule.fix).filter(|_| bytes > MAX_FIX_BYTES);
        // Lines to copy come last, so the reminder goes before them.
        finding.fix = match (general, finding.fix.split_once(":\n")) {
            (Some(general), _) => general.to_owned(),
            (None, Some((order, lines))) => format!("{order} (and then {REMINDER}):\n{lines}"),
            (None, None) => format!("{} Then {REMINDER}.", finding.fix),
        };
    }
}
