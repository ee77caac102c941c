//! What one copy of a skill is known to expose, and what a new report adds to that.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::{Exposure, ExposureKind};
use crate::rules::wording::some_of;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct KnownValues {
    values: BTreeSet<String>,
    /// More than there are `values` if the list was cut short. `None` if the report gave no list.
    count: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct KnownExposures(BTreeMap<ExposureKind, KnownValues>);

impl KnownExposures {
    pub(super) fn kinds(&self) -> Vec<ExposureKind> {
        self.0.keys().copied().collect()
    }

    /// What `exposure` has beyond what is known, in words.
    pub(crate) fn gain(&self, exposure: &Exposure) -> Option<String> {
        let Some(known) = self.0.get(&exposure.kind) else { return Some(in_words(exposure, |_| true)) };
        let (before, now) = known.count.zip(exposure.count)?;
        if before > known.values.len() {
            return (now > before).then(|| format!("{} more", now - before));
        }
        let is_covered = |value: &str| match exposure.kind {
            ExposureKind::AllowedTools => known.values.iter().any(|tool| grants(tool, value)),
            _ => known.values.contains(value),
        };
        match exposure.items.iter().any(|item| !is_covered(&item.value)) {
            true => Some(in_words(exposure, |value| !is_covered(value))),
            false => (now > before && now > exposure.items.len()).then(|| format!("{} more", now - before)),
        }
    }

    /// Unless all the skill's files were read, what is not in `exposures` may still be there.
    pub(crate) fn update(&mut self, exposures: &[Exposure], is_whole: bool) {
        if is_whole {
            self.0.clear();
        }
        for exposure in exposures {
            let known = self.0.entry(exposure.kind).or_default();
            known.values.extend(exposure.items.iter().map(|item| item.value.clone()));
            known.count = exposure.count.map(|count| count.max(known.count.unwrap_or(0)).max(known.values.len()));
        }
    }
}

fn in_words(exposure: &Exposure, is_new: impl Fn(&str) -> bool) -> String {
    let new = Vec::from_iter(exposure.items.iter().filter(|item| is_new(&item.value)).map(ToString::to_string));
    if new.is_empty() { exposure.detail.clone() } else { some_of(&new) }
}

/// Whether allowing `tool` already allows `other`, as `Bash` does `Bash(git:*)`, and that does `Bash(git log:*)`.
fn grants(tool: &str, other: &str) -> bool {
    let (start, next) = match tool.strip_suffix("*)").or_else(|| tool.strip_suffix('*')) {
        Some(start) if start.ends_with([':', ' ']) => (&start[..start.len() - 1], &[' ', ':', ')'][..]),
        Some(start) => return other.starts_with(start),
        None => (tool, &['('][..]),
    };
    other.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(next))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrower_tool_is_no_new_one() {
        for (tool, other, expected) in [
            ("Read", "Read", true),
            ("Read", "ReadAll", false),
            ("Bash", "Bash(git:*)", true),
            ("Bash(git:*)", "Bash(git log:*)", true),
            ("Bash(git:*)", "Bash(gitleaks:*)", false),
            ("Bash(git:*)", "Bash(*)", false),
            ("Bash(git:*)", "Bash", false),
            ("mcp__files__*", "mcp__files__read", true),
        ] {
            assert_eq!(grants(tool, other), expected, "{tool} {other}");
        }
    }
}
