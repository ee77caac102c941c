//! Splits a text into words. PostgreSQL's own parser keeps `PDF/DOCX` whole, and cannot part Chinese or Japanese.

use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;

/// How much of a text is searched by its words. PostgreSQL refuses a text vector of more than a megabyte.
const SEARCHED_CHARACTERS: usize = 50_000;
const LONGEST_WORD: usize = 64;

/// Whether it belongs to a script that puts no space between words, or joins particles to them.
pub(super) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3005}'..='\u{9fff}')
        || matches!(character, '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}')
        || matches!(character, '\u{20000}'..='\u{323af}')
}

/// In lower case, and without the accents of Latin, Greek and Cyrillic letters.
pub(crate) fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase).nfd().filter(|it| !matches!(it, '\u{300}'..='\u{36f}')).nfc()
}

/// The runs of letters and digits, [`folded`]. Of an unspaced script, each character with the one after it is a word.
pub(super) fn words(text: &str) -> Vec<String> {
    let characters = Vec::from_iter(folded(text).take(SEARCHED_CHARACTERS));
    let class = |character: &char| character.is_alphanumeric().then(|| is_unspaced(*character));
    let mut words = Vec::<String>::new();
    for run in characters.chunk_by(|one, next| class(one) == class(next)) {
        match (class(&run[0]), run, words.last_mut()) {
            (Some(true), ..) => words.extend((0..run.len()).map(|at| String::from_iter(run[at..].iter().take(2)))),
            (Some(false), ..) => words.push(run.iter().take(LONGEST_WORD).collect()),
            // C++ and C# are not C.
            (None, ['+', '+', ..], Some(word)) => word.push_str("++"),
            (None, ['#', ..], Some(word)) if word.len() == 1 => word.push('#'),
            (None, ..) => {}
        }
    }
    words
}

/// The words with their positions, as PostgreSQL writes a `tsvector`.
pub(crate) fn text_vector(text: &str) -> String {
    let mut vector = String::new();
    for (word, position) in words(text).iter().zip(1..) {
        let _ = write!(vector, "{word}:{position} ");
    }
    vector
}

/// The vector of what a listing says of a skill.
pub(crate) fn entry_vector(name: &str, description: Option<&str>) -> String {
    text_vector(&format!("{name} {}", description.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_and_a_change_of_script_part_words() {
        assert_eq!(
            words("PDF/DOCX, ÉTÉ o'\0k OAuth2で潮汐表。").join(" "),
            "pdf docx ete o k oauth2 で潮 潮汐 汐表 表"
        );
    }
}
