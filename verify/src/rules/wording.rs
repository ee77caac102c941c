//! Builds findings, and keeps what they quote short.

use super::registry::{self, Rule};
use crate::model::{Failure, Finding, Source};

/// At most `most` characters of fetched text, with no NUL, which PostgreSQL refuses.
pub fn clip(text: &str, most: usize) -> String {
    if text.len() <= most && !text.contains('\0') {
        return text.to_owned();
    }
    let mut clipped: String = text.chars().take(most + 1).map(|c| if c == '\0' { '\u{fffd}' } else { c }).collect();
    if clipped.chars().count() > most {
        clipped.pop();
        clipped.pop();
        clipped.push('…');
    }
    clipped
}

/// Fetched text as a short JSON string.
pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(clip(text, 120)).to_string()
}

/// The first few of `items`, and how many more there are.
pub(crate) fn some_of(items: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown = Vec::from_iter(items.iter().take(SHOWN).map(|item| clip(item.as_ref(), 120))).join(", ");
    if items.len() > SHOWN { format!("{shown} and {} more", items.len() - SHOWN) } else { shown }
}

impl Rule {
    pub(crate) fn finding(&self, message: impl Into<String>) -> Finding {
        Finding {
            code: self.code.to_owned(),
            severity: self.severity,
            source: Source::Site,
            skill: None,
            cause: None,
            message: message.into(),
            fix: self.fix.to_owned(),
            expected: None,
            found: None,
            url: None,
            line: None,
        }
    }
}

impl Failure {
    /// `what` completes "Could not observe".
    pub(crate) fn finding(&self, what: &str) -> Finding {
        let rule = registry::find(self.kind.as_str()).expect("every kind of failure is a rule");
        let finding = rule.finding(format!("Could not observe {what}: {}.", clip(&self.detail, 400)));
        if self.is_our_limit {
            finding.with_fix("Nothing is required of the site if other clients reach it.")
        } else {
            finding
        }
    }
}

impl Finding {
    pub(crate) fn with_fix(self, fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub(crate) fn expecting(self, expected: &str) -> Self {
        Self { expected: Some(clip(expected, 200)), ..self }
    }

    pub(crate) fn but_found(self, found: &str) -> Self {
        Self { found: Some(clip(found, 200)), ..self }
    }

    pub(crate) fn on_line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Names the document at fault, unless one is named already.
    pub(crate) fn at(self, url: &str) -> Self {
        Self { url: self.url.or_else(|| Some(clip(url, 2000))), ..self }
    }

    pub(crate) fn within(self, source: Source) -> Self {
        Self { source, ..self }
    }

    pub(crate) fn is(&self, rule: &Rule) -> bool {
        self.code == rule.code
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{ExposureKind, FailureKind, Severity};

    #[test]
    fn clipping_counts_characters_and_removes_nul() {
        assert_eq!([clip("äöü", 3), clip("äöüß", 3), clip("a\0", 3)], ["äöü", "äö…", "a\u{fffd}"]);
    }

    #[test]
    fn every_failure_and_exposure_is_a_rule_of_the_right_severity() {
        let failures = FailureKind::ALL.iter().map(|kind| (kind.as_str(), Severity::Unobserved));
        for (code, severity) in failures.chain(ExposureKind::ALL.iter().map(|kind| (kind.as_str(), Severity::Info))) {
            assert_eq!(registry::find(code).map(|rule| rule.severity), Some(severity), "{code}");
        }
    }
}
