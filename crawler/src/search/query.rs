//! Reads a search for words: `"a phrase"`, `or`, and `-word`. A word also finds the words that begin with it.

use std::collections::HashMap;

use super::words::{is_unspaced, words};

struct Term {
    words: Vec<String>,
    is_quoted: bool,
    is_excluded: bool,
}

/// A text fits if it fits every term of one alternative.
pub(crate) struct WordQuery(Vec<Vec<Term>>);

impl WordQuery {
    pub(crate) fn parse(typed: &str) -> Self {
        let mut alternatives = vec![Vec::new()];
        let mut rest = typed.trim();
        while !rest.is_empty() {
            let unsigned = rest.strip_prefix('-');
            let quoted = unsigned.unwrap_or(rest).strip_prefix(['"', '“']);
            let split = match quoted {
                Some(quoted) => quoted.split_once(['"', '”']).unwrap_or((quoted, "")),
                None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
            };
            let term = Term { words: words(split.0), is_quoted: quoted.is_some(), is_excluded: unsigned.is_some() };
            match alternatives.last_mut() {
                Some(terms) if !terms.is_empty() && !term.is_quoted && split.0.eq_ignore_ascii_case("or") => {
                    alternatives.push(Vec::new());
                }
                Some(terms) if !term.words.is_empty() => terms.push(term),
                _ => {}
            }
            rest = split.1.trim_start();
        }
        alternatives.retain(|terms| !terms.is_empty());
        Self(alternatives)
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.0.iter().flatten()
    }

    pub(crate) fn words(&self) -> Vec<&str> {
        self.terms().flat_map(|term| &term.words).map(String::as_str).collect()
    }

    pub(crate) fn excludes(&self) -> bool {
        self.terms().any(|term| term.is_excluded)
    }

    /// For a search that only excludes: a `tsquery` of what it excludes, which an index can find.
    pub(crate) fn unwanted(&self, stems: &HashMap<String, String>) -> Option<String> {
        let [terms] = &self.0[..] else { return None };
        let unwanted = terms.iter().map(|term| Some(term.to_tsquery(stems).strip_prefix('!')?.to_owned()));
        Some(unwanted.collect::<Option<Vec<_>>>()?.join(" | "))
    }

    /// As PostgreSQL writes a `tsquery`. `stems` has each word's English stem, except for words as common as "the".
    pub(crate) fn to_tsquery(&self, stems: &HashMap<String, String>) -> String {
        let is_common = |term: &&Term| {
            matches!(&term.words[..], [word] if !stems.contains_key(word)) && !term.is_quoted && !term.is_excluded
        };
        let alternative = |terms: &Vec<Term>| {
            let has_more = terms.iter().any(|term| !term.is_excluded && !is_common(&term));
            let needed = terms.iter().filter(|term| !(has_more && is_common(term)));
            Vec::from_iter(needed.map(|term| term.to_tsquery(stems))).join(" & ")
        };
        Vec::from_iter(self.0.iter().map(alternative)).join(" | ")
    }
}

impl Term {
    fn to_tsquery(&self, stems: &HashMap<String, String>) -> String {
        let open_end = if self.is_quoted { "" } else { ":*" };
        let fits = match &self.words[..] {
            // A run's last character stands alone here, but may have another after it in the text.
            words if words.iter().any(|word| word.starts_with(is_unspaced)) => {
                Vec::from_iter(words.iter().map(|word| format!("{word}:*"))).join(" & ")
            }
            [word] if let Some(stem) = stems.get(word) => format!("{word}{open_end} | '{}'", stem.replace('\'', "''")),
            words => words.join(" <-> ") + open_end,
        };
        format!("{}({fits})", if self.is_excluded { "!" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_becomes_a_text_query() {
        let stems = HashMap::from([("tables", "tabl"), ("pdf", "pdf")].map(|(word, stem)| (word.into(), stem.into())));
        for (typed, expected) in [
            ("the Tables", "(tables:* | 'tabl')"),
            ("do", "(do:*)"),
            ("tables -pdf", "(tables:* | 'tabl') & !(pdf:* | 'pdf')"),
            ("tide-tab OR -\"the tide", "(tide <-> tab:*) | !(the <-> tide)"),
            ("潮汐", "(潮汐:* & 汐:*)"),
            ("' & ! - \\", ""),
        ] {
            assert_eq!(WordQuery::parse(typed).to_tsquery(&stems), expected, "{typed}");
        }
    }
}
