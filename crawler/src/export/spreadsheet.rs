//! Keeps a site's text from running as a formula.

use std::borrow::Cow;

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// `text` with an apostrophe wherever a spreadsheet could take it for the start of a formula, and with control
/// characters replaced. It still needs CSV's own quoting.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    // A spreadsheet that expects another separator ignores our quotes, and starts a cell after any of these.
    let ends_cell = |character| matches!(character, ';' | '\t' | '\n' | '\r');
    let is_formula =
        |cell: &str| cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_STARTS);
    let is_stray_control = |character: char| character.is_control() && !ends_cell(character);
    if !text.contains(is_stray_control) && !text.split(ends_cell).any(is_formula) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len() + 1);
    for cell in text.split_inclusive(ends_cell) {
        if is_formula(cell) {
            safe.push('\'');
        }
        safe.extend(cell.chars().map(|c| if is_stray_control(c) { char::REPLACEMENT_CHARACTER } else { c }));
    }
    safe.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_the_rest_is_left_alone() {
        for (text, safe) in [
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", "' @SUM(A1)"),
            ("\t+1", "\t'+1"),
            ("tides;\"=1+1", "tides;'\"=1+1"),
            ("\0=1\x1b", "\u{fffd}=1\u{fffd}"),
            ("high-tide = 6 m; low\nebb", "high-tide = 6 m; low\nebb"),
        ] {
            assert_eq!(spreadsheet_safe(text), safe);
        }
    }
}
