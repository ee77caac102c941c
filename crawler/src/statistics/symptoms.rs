//! The faults that one report shows on one channel, and what may hide others from us.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skillcensus_verify::changes::publishes;
use skillcensus_verify::model::{Channel, Finding, Report, Severity};

/// How far an examination must get to meet a fault. One that stops it there hides all that lies deeper.
pub(super) type Depth = u8;

const LISTING: Depth = 0;
const ENTRY: Depth = 1;
const DOWNLOAD: Depth = 2;
const DIGEST: Depth = 3;
const CONTAINER: Depth = 4;
const CONTENT: Depth = 5;

/// The depth at which a fault ends the examination, if it does.
fn stops_at(code: &str) -> Option<Depth> {
    match code {
        "index-not-json" | "index-shape" | "mcp-method-missing" => Some(LISTING),
        "field-missing" | "url-invalid" | "files-invalid" | "digest-malformed" | "mcp-entry-invalid" => Some(ENTRY),
        "artifact-missing" => Some(DOWNLOAD),
        "digest-mismatch" | "mcp-size-mismatch" => Some(DIGEST),
        "archive-unreadable" | "archive-no-skill-md" | "frontmatter-missing" | "frontmatter-invalid" => Some(CONTAINER),
        _ => None,
    }
}

fn depth_of(finding: &Finding) -> Depth {
    let is_in_listing =
        finding.skill.is_none() || ["name-invalid", "type-unknown", "description-invalid"].contains(&&*finding.code);
    stops_at(&finding.code).unwrap_or(if is_in_listing { ENTRY } else { CONTENT })
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Symptoms {
    /// The codes of its errors and warnings.
    pub(super) faults: BTreeMap<String, Depth>,
    /// From this depth on, something could not be observed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) unseen_from: Option<Depth>,
}

impl Symptoms {
    /// For a target that its scan counted as a publisher on `channel`. `None` if it has no symptom.
    pub(crate) fn of(report: &Report, channel: Channel) -> Option<Self> {
        // A report that has been purged since shows nothing.
        let mut symptoms = Self { unseen_from: (!publishes(report, channel)).then_some(LISTING), ..Self::default() };
        for finding in report.findings.iter().filter(|it| it.source.channel() == channel) {
            match finding.severity {
                Severity::Error | Severity::Warning => {
                    let depth = symptoms.faults.entry(finding.code.clone()).or_default();
                    *depth = depth_of(finding).max(*depth);
                }
                Severity::Unobserved => {
                    let depth = if finding.skill.is_some() { DOWNLOAD } else { LISTING };
                    symptoms.unseen_from = Some(symptoms.unseen_from.map_or(depth, |other| other.min(depth)));
                }
                _ => {}
            }
        }
        (symptoms != Self::default()).then_some(symptoms)
    }

    /// For a member of which a whole place went unseen.
    pub(crate) fn out_of_sight() -> Self {
        Self { unseen_from: Some(LISTING), ..Self::default() }
    }

    /// Adds those of another place of the same member.
    pub(crate) fn merge(&mut self, other: Self) {
        for (code, depth) in other.faults {
            self.faults.entry(code).and_modify(|own| *own = depth.max(*own)).or_insert(depth);
        }
        self.unseen_from = self.unseen_from.into_iter().chain(other.unseen_from).min();
    }

    /// Whether a fault at `depth`, which `showing` has, could be here too although we do not see it.
    pub(super) fn may_hide(&self, depth: Depth, showing: &Self) -> bool {
        let mut others = self.faults.keys().filter(|code| !showing.faults.contains_key(*code));
        self.unseen_from.is_some_and(|unseen| unseen <= depth)
            || others.any(|code| stops_at(code).is_some_and(|stop| stop < depth))
    }
}

#[cfg(test)]
impl Symptoms {
    /// Takes codes with spaces between them. Each but `index-not-json` is about a skill.
    pub(super) fn with_codes(codes: &str) -> Option<Self> {
        let finding = |code| {
            let (severity, skill) =
                (skillcensus_verify::rules::find(code).unwrap().severity, (code != "index-not-json").then_some("a"));
            serde_json::json!({"code": code, "severity": severity, "source": "agent-skills", "skill": skill, "message": "", "fix": ""})
        };
        let report = serde_json::json!({
            "target": "a.test", "status": "broken", "findings": Vec::from_iter(codes.split_whitespace().map(finding)),
            "skills": [], "indexes": [], "mcp": [], "links": [], "requests": [],
        });
        Self::of(&serde_json::from_value(report).unwrap(), Channel::WellKnown)
    }
}
