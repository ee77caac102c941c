//! Keeps untrusted text from acting on a terminal.

use std::process::ExitCode;

use skillcensus_verify::model::mark_hidden;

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

/// A fault in the arguments that shows only once the work has begun.
#[derive(Debug)]
pub(crate) struct WrongCall(pub(crate) String);

impl std::fmt::Display for WrongCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

/// Reports a fault in the arguments that their parser cannot see, with the parser's exit status.
pub(crate) fn wrong_call(error: &anyhow::Error) -> ExitCode {
    eprintln!("error: {}", plain(&error.to_string()));
    ExitCode::from(2)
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
