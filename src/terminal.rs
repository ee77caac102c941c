//! Keeps untrusted text from acting on a terminal.

use std::io::{self, Write};

use skillcensus_verify::model::{displayable_json, mark_hidden};

/// `text` on one line, with control, invisible and direction-changing characters written as escapes.
pub(crate) fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (character, is_hidden) in mark_hidden(text) {
        if is_hidden {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// As [`plain`], but line breaks stay.
pub(crate) fn paragraphs(text: &str) -> String {
    text.lines().map(plain).collect::<Vec<_>>().join("\n")
}

pub(crate) fn print_json(json: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{}", displayable_json(json))
}

/// A fault in the arguments that their parser cannot see. It ends the command with the parser's exit status.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct WrongCall(pub(crate) String);

pub(crate) fn wrong_call(error: impl ToString) -> WrongCall {
    WrongCall(error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_direction_changes_become_visible() {
        assert_eq!(plain("é\x1b[2J\u{9b}\u{202e}\r\n"), r"é\u{1b}[2J\u{9b}\u{202e}\r\n");
        assert_eq!(paragraphs("a\x07\nb"), "a\\u{7}\nb");
    }
}
