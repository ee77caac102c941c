//! OpenCode, which installs from a v0.1.0 index that its user names.

use super::model::*;
use crate::model::{Format, Severity, Source};
use crate::rules::registry::{ARTIFACT_MISSING, FRONTMATTER_MISSING, REDIRECT_BASE};
use crate::rules::well_known::{Entry, JudgedEntry};

pub(super) const MODEL: ClientModel =
    ClientModel { title: "OpenCode 1.19.6", sources: &[Source::Skills], on_index, on_mcp: has_no_mcp };

fn on_index(Offer { document, entries, .. }: &Offer) -> Vec<Ruling> {
    document.entries.iter().zip(*entries).map(|(entry, judged)| on_entry(entry, judged, document.format)).collect()
}

fn on_entry(entry: &Entry, judged: &JudgedEntry, format: Format) -> Ruling {
    if !entry.fields.contains_key("files") || format == Format::FebruaryDraft {
        return rejects("It reads only entries whose `files` lists paths, as in v0.1.0.");
    }
    if format != Format::Legacy || !lists_skill_md(judged) {
        return uncertain("It would read the paths in `files`, and we examined no SKILL.md among them.");
    }
    let first = |severity| first_that_matters(judged, format, severity);
    match first(Severity::Error).or(first(Severity::Unobserved)) {
        Some(finding) if finding.is(&ARTIFACT_MISSING) || finding.is(&FRONTMATTER_MISSING) => rejects(&finding.message),
        Some(finding) => uncertain(&finding.message),
        None if judged.examined.finding_of(&REDIRECT_BASE).is_some() => {
            uncertain("The index's redirect gives its files two possible places.")
        }
        None => accepts("It downloads the listed files, and checks no digest."),
    }
}
