//! What a rule consists of.

use crate::model::{Severity, words};

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub code: &'static str,
    pub severity: Severity,
    pub level: Level,
    pub citation: Citation,
    /// One sentence.
    pub summary: &'static str,
    pub explanation: &'static str,
    /// General advice. A finding's own `fix` is more exact where it can be.
    pub fix: &'static str,
    /// False where the finding only states a fact, and most publishers have nothing to do about it.
    pub needs_fixing: bool,
}

words! {
    /// How strongly the cited text asks for it.
    pub enum Level {
        Must = "MUST",
        Should = "SHOULD",
        /// No rule is broken: the citation gives the background.
        None = "none",
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Citation {
    pub title: &'static str,
    pub url: &'static str,
}

impl Rule {
    /// A rule that still lacks its three texts.
    pub(super) const fn new(code: &'static str, severity: Severity, level: Level, citation: Citation) -> Self {
        Self { code, severity, level, citation, summary: "", explanation: "", fix: "", needs_fixing: true }
    }
}

/// Declares each rule as a constant, and lists them all in `DECLARED`, so that none can be left out of the registry.
macro_rules! rules {
    ($($name:ident = Rule::new $head:tt { $($field:ident: $value:expr,)+ })+) => {
        $(pub(crate) const $name: Rule = Rule { $($field: $value,)+ ..Rule::new $head };)+
        pub(super) const DECLARED: &[Rule] = &[$($name),+];
    };
}
pub(super) use rules;
