//! Characters that a reader cannot see. Reports name them, and terminals and pages show them as escapes.

/// Whether it is a control character, is invisible, or changes the direction of the text around it.
pub fn is_hidden(character: char) -> bool {
    character.is_control()
        || is_selector(character)
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{3164}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
        || matches!(character, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{206a}'..='\u{206f}')
        || matches!(character, '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' | '\u{1d173}'..='\u{1d17a}')
        || matches!(character, '\u{e0000}'..='\u{e00ff}')
}

fn is_selector(character: char) -> bool {
    matches!(character, '\u{180b}'..='\u{180d}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

/// Hebrew, Arabic and their neighbours.
fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && !is_hidden(character)
}

/// Each character, and whether it hides something where it stands. Emoji and many scripts need a joiner or one
/// variation selector after a letter of their own or a keycap's digit, and text from right to left needs a mark of
/// its direction, so those hide nothing.
pub fn mark_hidden(text: &str) -> impl Iterator<Item = (char, bool)> {
    let is_joiner = |character| matches!(character, '\u{200c}' | '\u{200d}');
    let is_key = |character| matches!(character, '0'..='9' | '#' | '*');
    // What follows a hidden character is judged as if it followed a space.
    text.chars().scan(' ', move |before, character| {
        let previous = *before;
        let hides = match character {
            ' '..='~' => false,
            '\u{200e}' | '\u{200f}' => !is_right_to_left(previous),
            _ if is_joiner(character) => previous.is_ascii() || is_joiner(previous),
            _ if is_selector(character) => is_selector(previous) || previous.is_ascii() && !is_key(previous),
            _ => is_hidden(character),
        };
        *before = if hides { ' ' } else { character };
        Some((character, hides))
    })
}

/// JSON that means the same and has no hidden character, so that it can be both shown and copied.
pub fn displayable_json(json: &str) -> String {
    let mut shown = String::with_capacity(json.len());
    for (character, is_hidden) in mark_hidden(json) {
        match character {
            // JSON has these three only between values, where an escape would be an error.
            '\n' | '\t' => shown.push(character),
            '\r' => {}
            _ if is_hidden => {
                shown.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
            }
            _ => shown.push(character),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn displayable_json_means_the_same() {
        let written = "{\r\n\t\"é\u{ad}\": \"\u{202e}\u{e0041}\u{9b}\"}";
        let shown = displayable_json(written);
        assert_eq!(shown, "{\n\t\"é\\u00ad\": \"\\u202e\\udb40\\udc41\\u009b\"}");
        assert_eq!(shown.parse::<Value>().unwrap(), written.parse::<Value>().unwrap());
    }
}
