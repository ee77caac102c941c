//! Every finding code, declared once. The command line, the site and docs/rules.md all read this.

mod artifact;
mod causes;
mod citations;
mod entry;
mod exposure;
mod index;
mod mcp;
mod network;
mod rule;

use std::sync::LazyLock;

pub use self::causes::explain_cause;
pub use self::rule::{Citation, Level, Rule};
pub(crate) use self::{artifact::*, entry::*, index::*, mcp::*, network::*};

/// Raise this once in each release in which the same evidence could get another report. Scans record it, so that a
/// change of rules is never mistaken for a change on the web.
pub const RULESET: i32 = 3;

/// The most severe first.
pub static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let mut rules =
        [index::DECLARED, entry::DECLARED, artifact::DECLARED, exposure::DECLARED, mcp::DECLARED, network::DECLARED]
            .concat();
    rules.sort_by_key(|rule| rule.severity);
    rules
});

pub fn find(code: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.code == code)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_rule_has_its_own_code_and_all_its_texts() {
        assert_eq!(RULES.iter().map(|rule| rule.code).collect::<HashSet<_>>().len(), RULES.len());
        for Rule { code, citation, summary, explanation, fix, .. } in RULES.iter() {
            assert!([code, &citation.url, summary, explanation, fix].iter().all(|text| !text.is_empty()), "{code}");
        }
    }
}
