//! Whether one report shows a target serving given bytes.

use super::site::{is_conclusive, sources};
use crate::model::{Channel, Report, Severity, Sha256, Source};

/// Whether any copy of the skill `name` has one of `digests`, as its artifact's or its files'. `None` if we could not tell.
pub fn serves(report: &Report, channel: Channel, name: &str, digests: &[Sha256]) -> Option<bool> {
    let is_on_channel = |source: Source| sources(channel).contains(&source);
    let copies = report.skills.iter().filter(|skill| skill.name == name && is_on_channel(skill.source));
    let mut served = copies.flat_map(|skill| [skill.actual_digest, skill.content, skill.snapshot]).flatten();
    if served.any(|digest| digests.contains(&digest)) {
        return Some(true);
    }
    let mut unobserved = report.findings.iter().filter(|finding| finding.severity == Severity::Unobserved);
    let is_hidden = unobserved.any(|finding| finding.skill.as_deref() == Some(name) && is_on_channel(finding.source));
    (is_conclusive(report, channel) == Some(true) && !is_hidden).then_some(false)
}
