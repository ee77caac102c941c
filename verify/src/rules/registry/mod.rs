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

pub use self::causes::explain_cause;
pub use self::rule::{Citation, Level, Rule};
pub(crate) use self::{artifact::*, entry::*, index::*, mcp::*, network::*};
use crate::model::Severity;

/// Raise this once in each release in which the same evidence could get another report. Scans record it, so that a
/// change of rules is never mistaken for a change on the web.
pub const RULESET: i32 = 2;

const TOPICS: [&[Rule]; 6] =
    [index::DECLARED, entry::DECLARED, artifact::DECLARED, exposure::DECLARED, mcp::DECLARED, network::DECLARED];

/// The most severe first.
pub const RULES: &[Rule] = &{
    // Constants have no iterators, so this counts with `while`.
    let mut rules = [TOPICS[0][0]; count_rules()];
    let (mut filled, mut step) = (0, 0);
    while step < Severity::ALL.len() * TOPICS.len() {
        let (severity, mut rest) = (Severity::ALL[step / TOPICS.len()], TOPICS[step % TOPICS.len()]);
        while let [rule, later @ ..] = rest {
            if rule.severity as u8 == severity as u8 {
                rules[filled] = *rule;
                filled += 1;
            }
            rest = later;
        }
        step += 1;
    }
    rules
};

const fn count_rules() -> usize {
    let (mut count, mut rest) = (0, TOPICS.as_slice());
    while let [topic, later @ ..] = rest {
        (count, rest) = (count + topic.len(), later);
    }
    count
}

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
        for Rule { code, citation, summary, explanation, fix, .. } in RULES {
            assert!([code, &citation.url, summary, explanation, fix].iter().all(|text| !text.is_empty()), "{code}");
        }
    }
}
