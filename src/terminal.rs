//! Keeps untrusted text from acting on a terminal.

/// `text` on one line, with control, invisible and direction-changing characters written as escapes.
pub(crate) fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if acts_on_display(character) {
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

/// The same JSON, with the characters that JSON lets through and a terminal acts on written as escapes.
pub(crate) fn json(json: &str) -> String {
    let mut shown = String::with_capacity(json.len());
    for character in json.chars() {
        if acts_on_display(character) && character != '\n' {
            shown.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            shown.push(character);
        }
    }
    shown
}

fn acts_on_display(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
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
